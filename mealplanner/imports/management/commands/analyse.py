from typing import Any

from django.core.management import CommandError, CommandParser

from mealplanner.foods.analysis import analyse
from mealplanner.foods.current import current_table
from mealplanner.foods.lines import Correction
from mealplanner.foods.table import FoodTable
from mealplanner.imports.management.common import add_column_option
from mealplanner.imports.sources import read_named
from mealplanner.recipes.formats import Failure, Found
from mealplanner.web import commands


class Command(commands.Command):
    help = "Show the nutrition and allergens that a file's ingredient lines give. Nothing is stored."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, folder or web address")
        add_column_option(parser)

    def run(self, **options: Any) -> list[dict[str, Any]]:
        table = current_table()
        recipes, failures = [], []
        for path in options["paths"]:
            for result in read_named(path, dict(options["column"]), photos=False):
                if isinstance(result, Failure):
                    failures.append(f"{result.where}: {result.reason}")
                else:
                    recipes.append(_analysed(result, table))
        if not recipes:
            raise CommandError("\n".join(failures[:20]))
        for failure in failures:
            self.note(f"Left out: {failure}")
        return recipes

    def describe(self, result: list[dict[str, Any]]) -> str:
        return "\n\n".join(map(_described, result))


def _analysed(found: Found, table: FoodTable) -> dict[str, Any]:
    draft = found.draft
    corrections = {line: Correction(**fix) for line, fix in found.corrections.items()}
    analysis = analyse(draft.lines, draft.servings or 1, table, corrections)
    return {
        "title": draft.title,
        "servings": int(draft.servings) if draft.servings and draft.servings % 1 == 0 else draft.servings,
        "complete": analysis.complete,
        "nutrition": analysis.nutrition.as_dict(),
        "allergens": None if analysis.allergens is None else sorted(analysis.allergens),
        "lines": [
            {
                "text": text,
                "food": line.food.name if line.food else None,
                "grams": None if line.grams is None else round(line.grams, 2),
                "allergens": None if line.allergens is None else sorted(line.allergens),
            }
            for text, line in zip(draft.lines, analysis.lines, strict=True)
        ],
        "review": draft.review_notes,
    }


def _described(recipe: dict[str, Any]) -> str:
    energy, allergens = recipe["nutrition"]["energy_kcal"], recipe["allergens"]
    share = f"a serving, serves {recipe['servings']:g}" if recipe["servings"] else "in all"
    rows = [
        recipe["title"],
        f"  {'Unknown' if energy is None else f'{energy:.0f}'} kcal {share}"
        + ("" if recipe["complete"] else " (incomplete: not every line was resolved)"),
        f"  Allergens: {'unknown' if allergens is None else ', '.join(allergens) or 'none'}",
    ]
    for line in recipe["lines"]:
        weight = "?" if line["grams"] is None else f"{line['grams']:.4g} g"
        rows.append(f"  {weight:>9}  {line['food'] or '?':<28} {line['text']}")
    return "\n".join(rows + [f"  Review: {note}" for note in recipe["review"]])
