from typing import Any

from django.core.management import CommandError, CommandParser

from evaluation.online.errors import OnlineError
from evaluation.online.metrics import DECIDING_METRICS
from evaluation.online.report import Options, parse_now, parse_weights, report_on_files
from evaluation.online.robots import LEAVE_OUT
from evaluation.online.text import as_text
from evaluation.online.windows import DEFAULT_WINDOW, parse_window
from mealplanner.tabular import TableError
from mealplanner.web import commands
from mealplanner.web.database import prepare_database


class Command(commands.Command):
    help = "Report CTR, iCTR and the A/B statistics of an experiment, or of two log files."
    needs_database = False
    input_errors = (OnlineError, TableError)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--experiment", metavar="NAME")
        parser.add_argument("--impressions", metavar="A.csv", help="impression_id,user_id,arm,time,items")
        parser.add_argument(
            "--events", metavar="B.csv", help="user_id,recipe_id,time,kind,impression_id[,value]"
        )
        parser.add_argument("--window", default=DEFAULT_WINDOW, help="iCTR's d (default: %(default)s)")
        parser.add_argument("--now", metavar="TIME", help="windows that end after it are still open")
        parser.add_argument(
            "--weights", metavar="a=1,b=1", help="for the sample-ratio check (default: equal)"
        )
        parser.add_argument(
            "--control", metavar="ARM", help="default: the experiment's, or the first by name in any case"
        )
        parser.add_argument(
            "--leave-out", choices=list(LEAVE_OUT), help="default: robots for an experiment, nobody for files"
        )
        parser.add_argument(
            "--metric",
            choices=DECIDING_METRICS,
            help="what the verdict is on (default: the experiment's, or ctr)",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        files = options["impressions"], options["events"]
        if any(files) if options["experiment"] else not all(files):
            raise CommandError("Give either --experiment, or both --impressions and --events.")
        parse_window(options["window"])
        given = {
            name: options[name] for name in ("window", "leave_out", "metric", "control") if options[name]
        }
        if options["weights"]:
            given["weights"] = parse_weights(options["weights"])
        if options["now"]:
            given["now"] = parse_now(options["now"])
        if options["experiment"]:
            return self._on_experiment(options["experiment"], given)
        report = report_on_files(*files, Options(**given))
        for note in report["notes"] if options["json"] else ():  # the text has them anyway
            self.note(note)
        return report

    def _on_experiment(self, name: str, given: dict[str, Any]) -> dict[str, Any]:
        # A report on files should not wait for the planner's code to load.
        from evaluation.experiments import results
        from evaluation.experiments.models import Experiment

        prepare_database()
        known = list(Experiment.objects.filter(deleted_at=None))
        exact = [experiment for experiment in known if experiment.name == name]
        found = exact or [experiment for experiment in known if experiment.name.casefold() == name.casefold()]
        if not found:
            others = f"Choose from: {'; '.join(map(str, known[:20]))}." if known else "There are none yet."
            raise CommandError(f"No experiment is called {name!r}. {others}")
        if not found[0].started_at:
            raise CommandError(f"{found[0]} has not started, so it has no results.")
        return results.fresh_report(found[0], results.summarise(found[0], self.progress), **given)

    def describe(self, result: dict[str, Any]) -> str:
        return as_text(result)
