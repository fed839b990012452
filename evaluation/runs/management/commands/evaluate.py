import dataclasses
import os
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evaluation.offline import Data, EvaluationError, evaluate, load, models, simulate, sweep
from evaluation.offline.settings import PROTOCOLS, Settings
from evaluation.offline.summary import summary_text
from mealplanner.web import commands
from mealplanner.web.database import prepare_database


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
        add("--resolve-foods", action="store_true", help="replace each ingredient by its food")
        add("--skip-bad-rows", action="store_true", help="report bad rows and go on without them")
        add("--date-order", choices=["day-first", "month-first"], help="for dates such as 01/02/2024")
        add("--protocol", choices=PROTOCOLS, default="loo-rating", help="default: loo-rating")
        add("--algorithm", action="append", required=True, metavar="NAME[:KEY=VALUE,...]", help="repeatable")
        add("--sweep", action="append", default=[], metavar="KEY=A,B,...", help="such as neighbours=5,20,50")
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
        add("--seed", type=int, default=0)
        add("--resamples", type=int, help="of users, for intervals (default 1000)")
        add("--predictions", type=Path, metavar="OUT.csv", help="write every prediction")

    def run(self, **options: Any) -> dict[str, Any]:
        chosen = {field.name: options[field.name] for field in dataclasses.fields(Settings)}
        specs = options["algorithm"]
        for parameter, _, values in (text.partition("=") for text in options["sweep"]):
            specs = sweep(specs, parameter.strip(), values.replace(",", " ").split())
        # Mistakes in the arguments should not wait for a large file to be read.
        protocol = chosen.pop("protocol")
        models.named(specs, Settings.of(protocol, **chosen).seed)
        if output := options["predictions"]:
            _check_output(output, inputs=[options["ratings"], options["recipes"]])
        report = evaluate(
            _data(options),
            specs,
            protocol,
            baselines=not options["no_baselines"],
            progress=self._percent,
            **chosen,
        )
        if output:
            with output.open("w", newline="", encoding="utf-8") as stream:
                report.write_predictions(stream)
        return report.to_dict()

    def describe(self, result: dict[str, Any]) -> str:
        return summary_text(result)

    def _percent(self, done: int, total: int, message: str) -> None:
        self.progress(done, message=f"{100 * done // total}% {message}")


def _data(options: dict[str, Any]) -> Data:
    reading = {name: options[name] for name in ("resolve_foods", "skip_bad_rows", "date_order")}
    if options["ratings"] is not None:
        return load(options["ratings"], options["recipes"], **reading)
    if options["recipes"] or any(reading.values()):
        raise EvaluationError("--recipes and the options for reading files need --ratings.")
    if options["simulated"]:
        return simulate(options["seed"])
    from evaluation.runs.live import live_data  # the other sources need no models

    prepare_database()
    return live_data()


def _check_output(path: Path, inputs: list[str | None]) -> None:
    if path.exists() and any(name and Path(name).exists() and path.samefile(name) for name in inputs):
        raise EvaluationError(f"--predictions would overwrite the input {path}. Choose another file.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise EvaluationError(f"--predictions cannot write to {path}. Give a file in a folder that exists.")
