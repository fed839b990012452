"""An answer in the review queue: what it would remember, and which lines that would change."""

import json
from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Q

from mealplanner.foods.models import RememberedName
from mealplanner.foods.reading.identifying import identify
from mealplanner.foods.reading.lines import Correction, LineReading, read_line, split_line
from mealplanner.foods.reading.parsing import parse_line
from mealplanner.foods.reading.weights import Counted, counted_in
from mealplanner.foods.store import remembered_name
from mealplanner.foods.table import FoodTable
from mealplanner.imports.review import problem_of
from mealplanner.recipes.exclusions import allergen_words
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import reading_json

PREVIEWED_RECIPES = 1000


@dataclass(frozen=True)
class Answer:
    remembered: RememberedName  # not saved
    table: FoodTable  # as it would be
    weighed: str = ""  # the label of what was given a weight
    unused_grams: bool = False  # the line has no amount, or states its own weight


@dataclass(frozen=True)
class LineChange:
    before: LineReading
    after: LineReading
    recipes: int

    @property
    def was(self) -> str:
        return _in_words(self.before, self.after)

    @property
    def becomes(self) -> str:
        return _in_words(self.after, self.before)


@dataclass
class Preview:
    changed: list[LineChange] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)  # other lines of that name
    is_partial: bool = False


def counted_by(line: str, table: FoodTable, food_key: str) -> Counted | None:
    """What the line would count of this food. Of several foods with amounts, the first is meant."""
    parsed = parse_line(split_line(line, table)[0], table.vocabulary)
    food = table.get(food_key)
    return counted_in(parsed.quantity, food, identify(parsed, table).match.words) if food else None


def problem_in(line: str, table: FoodTable) -> str:
    return problem_of(line, reading_json(read_line(line, table)))


def answer_for(name: str, food_key: str, grams: float | None, line: str, table: FoodTable) -> Answer:
    """`grams` are of one of whatever `line` counts. Without a line, that is a piece."""
    row = remembered_name(name)
    counted = counted_by(line, table, food_key) if line else Counted("piece")
    weighed = counted.label if grams and counted else ""
    if grams and weighed:
        row.weights = {**row.weights, weighed: grams}
    # Where only a weight is at issue, other lines keep their own variant: thyme by the spoon stays dried.
    is_read_so = bool(line) and _key(read_line(line, table)) == food_key
    if not (weighed and is_read_so and problem_in(line, table) in ("", "weight")):
        row.piece_grams, row.food_key = row.piece_grams if row.food_key == food_key else None, food_key
    after = table.remembering(row.name, row.food_key, row.piece_grams, row.weights)
    return Answer(row, after, weighed, unused_grams=bool(grams) and not weighed)


def preview_of(answer: Answer, table: FoodTable) -> Preview:
    """Among the collections' recipes, the commonest line first. People's own follow too, unseen."""
    name = answer.remembered.name
    # SQLite keeps JSON with its escapes, and PostgreSQL without.
    named = Q(readings__icontains=json.dumps(name)) | Q(readings__icontains=f'"{name}"')
    recipes = Recipe.objects.filter(named, collection__isnull=False, archived=False).order_by("pk")
    rows = list(recipes.values_list("lines", "readings", "corrections")[: PREVIEWED_RECIPES + 1])
    counts: Counter[tuple[str, Correction | None]] = Counter()
    for lines, readings, corrections in rows[:PREVIEWED_RECIPES]:
        for line, reading in dict(zip(lines, readings, strict=False)).items():
            if any(item["name"] == name for item in (reading, *reading.get("further", ()))):
                counts[line, Correction(**corrections[line]) if line in corrections else None] += 1
    preview = Preview(is_partial=len(rows) > PREVIEWED_RECIPES)
    for (line, correction), count in counts.most_common():
        before, after = (_item(read_line(line, each, correction), name) for each in (table, answer.table))
        if (_key(before), before.grams, before.allergens) == (_key(after), after.grams, after.allergens):
            preview.unchanged.append(line)
        else:
            preview.changed.append(LineChange(before, after, count))
    return preview


def _in_words(reading: LineReading, other: LineReading) -> str:
    """Its weight, and whatever else sets it apart from the other."""
    said = ["no weight" if reading.grams is None else f"{round(reading.grams, 1):,g} g"]
    if _key(reading) != _key(other):
        said.append(reading.food.name if reading.food else "no food")
    if reading.allergens is None:
        said += ["allergens unknown"] * (other.allergens is not None)
    elif reading.allergens != other.allergens:
        said.append(f"with {allergen_words(reading.allergens)}" if reading.allergens else "no allergens")
    return ", ".join(said)


def _item(reading: LineReading, name: str) -> LineReading:
    return next((item for item in (reading, *reading.further) if item.name == name), reading)


def _key(reading: LineReading) -> str | None:
    return reading.food.key if reading.food else None
