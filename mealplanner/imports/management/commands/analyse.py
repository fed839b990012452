from typing import Any

from django.core.management import CommandError, CommandParser

from mealplanner.foods.current import current_table
from mealplanner.imports.management.common import add_column_option
from mealplanner.imports.rehearsal import computed
from mealplanner.imports.report import link_sentence
from mealplanner.imports.sources import read_named
from mealplanner.recipes.formats import Failure
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.representation import nutrition_json
from mealplanner.web import commands

_OF_A_LINE = ("food", "grams", "allergens", "links", "batches")


class Command(commands.Command):
    help = "Show the nutrition and allergens that a file's ingredient lines give. Nothing is stored."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, folder or web address")
        add_column_option(parser)

    def run(self, **options: Any) -> list[dict[str, Any]]:
        recipes, failures = [], []
        for path in options["paths"]:
            for result in read_named(
                path, dict(options["column"]), photos=False, on_unread=self._note_unread
            ):
                if isinstance(result, Failure):
                    failures.append(f"{result.where}: {result.reason}")
                else:
                    recipes.append(result)
        if not recipes:
            raise CommandError("\n".join(failures[:20]))
        for failure in failures:
            self.note(f"Left out: {failure}")
        if left_out := dict.fromkeys(what for found in recipes for what in found.left_out):
            self.note(f"Not read: {', '.join(left_out)}.")
        return [_analysed(recipe) for recipe in computed(recipes, current_table())]

    def _note_unread(self, part: Failure) -> None:
        self.note(f"Not read: {part.where}: {part.reason}")

    def describe(self, result: list[dict[str, Any]]) -> str:
        return "\n\n".join(map(_described, result))


def _analysed(recipe: Recipe) -> dict[str, Any]:
    servings = recipe.servings
    return {
        "title": recipe.title,
        "servings": int(servings) if servings and servings % 1 == 0 else servings,
        "complete": recipe.complete,
        **nutrition_json(recipe.computed_nutrition),
        "allergens": sorted(recipe.seen_allergens) if recipe.allergens_known else None,
        "lines": [
            {"text": text} | _item(reading)
            for text, reading in zip(recipe.lines, recipe.readings, strict=True)
        ],
        "mentions": [mention for mention in recipe.mentions if mention["name"] not in recipe.not_in_dish],
        "review": recipe.to_review + [link_sentence(recipe, *pair) for pair in recipe.link_problems.items()],
    }


def _item(reading: dict[str, Any]) -> dict[str, Any]:
    item = {name: reading[name] for name in _OF_A_LINE if name in reading}
    return item | ({"further": list(map(_item, reading["further"]))} if "further" in reading else {})


def _described(recipe: dict[str, Any]) -> str:
    energy, allergens = recipe["nutrition"]["energy_kcal"], recipe["allergens"]
    share = f"a serving, serves {recipe['servings']:g}" if recipe["servings"] else "in all"
    rows = [
        recipe["title"],
        f"  {'Unknown' if energy is None else f'{energy:.0f}'} kcal {share}"
        + ("" if recipe["complete"] else " (incomplete: not every line was resolved)"),
        f"  Allergens: {'unknown' if allergens is None else ', '.join(allergens) or 'none'}",
    ]
    rows += [f"  Named in no line: {mention['name']}" for mention in recipe["mentions"]]
    for line in recipe["lines"]:
        rows.append(_row(line, line["text"]))
        rows += [_row(item, "(on the same line)") for item in line.get("further", ())]
    return "\n".join(rows + [f"  Review: {note}" for note in recipe["review"]])


def _row(item: dict[str, Any], text: str) -> str:
    weight = "?" if item["grams"] is None else f"{item['grams']:.4g} g"
    if item.get("batches") is not None:
        weight = f"{item['batches']:.2g} ×"
    food = item["food"] or ("a linked recipe" if "links" in item else "?")
    return f"  {weight:>9}  {food:<28} {text}"
