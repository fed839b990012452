import dataclasses
import os
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evaluation.offline import Data, EvaluationError, Report, evaluate, load, own_metrics, simulate
from evaluation.offline.diet_file import read_diet
from evaluation.offline.engine import planned
from evaluation.offline.settings import HALVES, PROTOCOLS, Settings
from evaluation.offline.summary import summary_text
from mealplanner.recipes.courses import MEALS
from mealplanner.web import commands
from mealplanner.web.database import prepare_database

_INPUTS = ("ratings", "recipes", "test", "diet")
_WRITERS = {
    "predictions": Report.write_predictions,
    "lists": Report.write_lists,
    "per_user": Report.write_per_user,
}


class Command(commands.Command):
    help = "Evaluate algorithms offline on a file of ratings."
    needs_database = False
    input_errors = (EvaluationError,)

    def add_arguments(self, parser: CommandParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True).add_argument
        source("--ratings", metavar="FILE", help="user_id,recipe_id,rating[,date]; Food.com; MovieLens")
        source("--simulated", action="store_true", help="the simulated study, drawn with --seed")
        source("--live", action="store_true", help="this installation's ratings and implicit events")
        add = parser.add_argument
        add("--recipes", metavar="FILE", help="recipe_id,title,ingredients")
        add("--test", metavar="FILE", help="split: the ratings to predict, after fitting on --ratings")
        add("--implicit", action="store_true", help="read every row as a plain interaction, with no stars")
        add(
            "--zeta",
            metavar="eaten=5,...",
            help="the values that events fold into, for event files and --live",
        )
        add("--resolve-foods", action="store_true", help="replace each ingredient by its food")
        add("--skip-bad-rows", action="store_true", help="report bad rows and go on without them")
        add("--date-order", choices=["day-first", "month-first"], help="for dates such as 01/02/2024")
        add("--protocol", choices=PROTOCOLS, default="loo-rating", help="default: loo-rating")
        add("--algorithm", action="append", required=True, metavar="NAME[:KEY=VALUE,...]", help="repeatable")
        add("--sweep", action="append", default=[], metavar="KEY=A,B,...", help="such as neighbours=5,20,50")
        add("--tune", action="store_true", help="choose among the --sweep values on a validation part")
        add("--tune-on", metavar="METRIC", help="what --tune chooses by (default: the headline)")
        add("--no-baselines", action="store_true", help="do not add the trivial baselines")
        add("--k", type=int, nargs="+", action="extend", help="list length, besides 1, 3, 5 and 10")
        add("--beta", type=float, nargs="+", action="extend", help="of stratified recall (default 0.3)")
        add("--gamma", type=float, help="of the F-gamma score (default 0.5)")
        add("--relevant", type=float, metavar="STARS", help="the least relevant rating (default 4)")
        add("--folds", type=int, help="kfold (default 5)")
        add("--test-users", type=float, metavar="SHARE", help="loo and lloo (default 0.2)")
        add("--history", choices=["all", "relevant"], help="what a top-K profile holds (default all)")
        add("--history-window", metavar="30d|N", help="lloo and replay: only this much of the history")
        add("--repeats", action="store_true", help="lloo and replay: repeat interactions are targets too")
        add("--from", dest="start", metavar="DATE", help="replay: fit on what is earlier, test from here")
        add("--until", metavar="DATE", help="replay: test only what is earlier")
        add("--established", type=int, metavar="N", help="replay: only recipes with N ratings before --from")
        add("--refit", metavar="30d|N|never", help="replay: how often to refit models that do not update")
        add("--half", choices=HALVES, help="test only this half of the users")
        add("--as-served", action="store_true", help="score the list that a person would see")
        add("--diet", metavar="D.json", help="in the shape of PUT diet/; --as-served keeps to it")
        add("--meal", choices=MEALS, help="the meal that --diet is held to (default dinner)")
        add("--seed", type=int, default=0)
        add("--seeds", type=int, metavar="N", help="repeat the run with N seeds, counting up from --seed")
        add("--metric", action="append", default=[], metavar="NAME", help="one of MEALPLANNER_METRICS")
        add("--resamples", type=int, help="of users, for intervals (default 1000)")
        add("--predictions", type=Path, metavar="OUT.csv", help="write every prediction")
        add("--lists", type=Path, metavar="OUT.csv", help="write every list")
        add("--per-user", type=Path, metavar="OUT.csv", help="write each user's results")
        add(
            "--table",
            choices=["markdown", "latex"],
            help="print a table with intervals and significance marks",
        )
        add("--table-metric", action="append", metavar="METRIC", help="a column of --table; repeatable")

    def run(self, **options: Any) -> dict[str, Any]:
        chosen = {field.name: options[field.name] for field in dataclasses.fields(Settings)}
        chosen |= {"diet": options["diet"] and read_diet(options["diet"]), "sweep": _sweep(options["sweep"])}
        # Mistakes in the arguments should not wait for a large file to be read.
        planned(options["algorithm"], **chosen)
        own_metrics.chosen(options["metric"])
        _check_files(options)
        report = evaluate(
            _data(options),
            options["algorithm"],
            baselines=not options["no_baselines"],
            progress=self._percent,
            metrics=options["metric"],
            **chosen,
        )
        for name, write in _WRITERS.items():
            if options[name]:
                with options[name].open("w", newline="", encoding="utf-8") as stream:
                    write(report, stream)
        document = report.to_dict()
        if options["table"]:
            document["table"] = report.table(options["table"], options["table_metric"])
            for note in document["notes"]:
                self.note(note)
        return document

    def describe(self, result: dict[str, Any]) -> str:
        return result.get("table") or summary_text(result)

    def _percent(self, done: int, total: int, message: str) -> None:
        self.progress(done, message=f"{100 * done // total}% {message}")


def _sweep(texts: list[str]) -> dict[str, list[str]]:
    swept: dict[str, list[str]] = {}
    for parameter, _, values in (text.partition("=") for text in texts):
        swept.setdefault(parameter.strip(), []).extend(values.replace(",", " ").split())
    return swept


def _data(options: dict[str, Any]) -> Data:
    reading = {
        name: options[name] for name in ("resolve_foods", "skip_bad_rows", "date_order", "test", "implicit")
    }
    if options["ratings"] is not None:
        return load(options["ratings"], options["recipes"], zeta=options["zeta"], **reading)
    if options["recipes"] or any(reading.values()):
        raise EvaluationError("--recipes, --test and the options for reading files need --ratings.")
    if options["simulated"]:
        if options["zeta"]:
            raise EvaluationError("--zeta folds events into values, and the simulation has only ratings.")
        return simulate(options["seed"])
    from evaluation.runs.live import live_data  # the other sources need no models

    prepare_database()
    return live_data(options["zeta"])


def _check_files(options: dict[str, Any]) -> None:
    if (options["protocol"] == "split") != (options["test"] is not None):
        raise EvaluationError("--protocol split and --test go together: give both, or neither.")
    if options["table_metric"] and not options["table"]:
        raise EvaluationError("--table-metric needs --table.")
    taken = {Path(options[name]): "the input" for name in _INPUTS if options[name]}
    for name in filter(options.get, _WRITERS):
        path, flag = options[name], f"--{name.replace('_', '-')}"
        for other, what in taken.items():
            if (
                path.samefile(other)
                if path.exists() and other.exists()
                else path.resolve() == other.resolve()
            ):
                raise EvaluationError(f"{flag} would overwrite {what} {path}. Choose another file.")
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise EvaluationError(f"{flag} cannot write to {path}. Give a file in a folder that exists.")
        taken[path] = f"what {flag} writes to"
