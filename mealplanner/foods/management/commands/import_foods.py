from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from mealplanner.foods.sources.loading import load_download
from mealplanner.tabular import TableError
from mealplanner.web import commands

_PRODUCT_COUNTS = {
    "superseded": "Earlier revisions of products, which are not offered",
    "without_barcode": "Products with no valid barcode in branded_food.csv, which only a search finds",
    "without_figures": "Products left out, since their latest revision has no figures",
}


class Command(commands.Command):
    help = "Load USDA FoodData Central's CSV download, as a zip or its unpacked folder."
    input_errors = (TableError,)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", metavar="PATH", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        return load_download(options["path"], self.progress)

    def describe(self, result: dict[str, Any]) -> str:
        counts = ", ".join(f"{result[key]:,} {key}" for key in ("created", "updated", "unchanged"))
        failures = (f"{failure['where']}: {failure['reason']}" for failure in result["failed"])
        products = (f"{words}: {result[key]:,}." for key, words in _PRODUCT_COUNTS.items() if result.get(key))
        return "\n".join(
            [f"Foods: {counts}. Rows or values left out: {result['failed_count']:,}.", *products, *failures]
        )
