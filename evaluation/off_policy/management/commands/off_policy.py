from typing import Any

from django.core.management import CommandError, CommandParser

from evaluation.off_policy.errors import OffPolicyError
from evaluation.off_policy.files import report_on_files
from evaluation.off_policy.text import as_text
from mealplanner.tabular import TableError
from mealplanner.web import commands
from mealplanner.web.database import prepare_database


class Command(commands.Command):
    help = "Estimate the item CTR that another policy would have had, from a log with probabilities."
    needs_database = False
    input_errors = (OffPolicyError, TableError)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--algorithm", metavar="SPEC", help="on the site's own logs, such as cb+varied")
        parser.add_argument("--log", metavar="L.csv", help="item_id,position,click,propensity[,user_id]")
        parser.add_argument("--target", metavar="T.csv", help="item_id,position,probability")

    def run(self, **options: Any) -> dict[str, Any]:
        files = options["log"], options["target"]
        if any(files) if options["algorithm"] else not all(files):
            raise CommandError("Give either --algorithm, or both --log and --target.")
        if not options["algorithm"]:
            return report_on_files(*files)
        # An estimate on files should not wait for the recommender's code to load.
        from evaluation.off_policy import site_estimates

        prepare_database()
        return site_estimates.estimate(options["algorithm"], self.progress)

    def describe(self, result: dict[str, Any]) -> str:
        return as_text(result)
