from typing import Any

from django.core.management import CommandParser

from mealplanner.imports.management.common import ImportCommand, default_collection, existing_collection
from mealplanner.imports.ratings import import_ratings
from mealplanner.imports.report import Report
from mealplanner.recipes.retraining import request_retrain
from mealplanner.tabular import Source


class Command(ImportCommand):
    help = "Import ratings of a collection's recipes. Raters become accounts that cannot sign in."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="PATH")
        parser.add_argument("--collection", metavar="NAME", help="default: the name of the file's folder")
        parser.add_argument(
            "--date-order", choices=["day-first", "month-first"], help="how to read dates such as 01/02/2024"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        source = Source.of_path(options["path"])
        collection = existing_collection(options["collection"] or default_collection(options["path"]))
        report = Report()
        import_ratings(source, collection, report, self._report_progress, options["date_order"])
        if report.counts["created"] or report.counts["updated"]:
            request_retrain()
        return report.document() | {"skipped": report.counts["skipped"]}

    def _report_progress(self, count: int) -> None:
        if count % 10_000 == 0:
            self.progress(count, message=f"Stored {count:,} ratings")
