"""A recipe's nutrition, allergens and features, from its ingredient lines."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mealplanner.foods.food import ANIMAL_FAMILIES
from mealplanner.foods.lines import Correction, LineReading, read_line
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.table import FoodTable


@dataclass(frozen=True, slots=True)
class Analysis:
    lines: list[LineReading]
    nutrition: Nutrition
    complete: bool
    allergens: frozenset[str] | None
    known_allergens: frozenset[str]
    features: list[str]
    main_ingredient: str


def analyse(
    lines: Iterable[str],
    servings: float | None,
    table: FoodTable | None = None,
    corrections: Mapping[str, Correction] | None = None,
) -> Analysis:
    read = [read_line(line, table, (corrections or {}).get(line)) for line in lines]
    total = Nutrition.total(line.food.nutrition(line.grams) for line in read if line.food and line.grams)
    known = frozenset(allergen for line in read for allergen in line.allergens or ())
    families = [line.food.family for line in read if line.food and line.food.family]
    names = [line.food.base if line.food else line.name for line in read]
    return Analysis(
        lines=read,
        nutrition=total * (1 / (servings or 1)),
        complete=all(line.grams is not None for line in read if line.matters),
        allergens=None if any(line.allergens is None for line in read) else known,
        known_allergens=known,
        features=list(dict.fromkeys(names + [family for family in families if family in ANIMAL_FAMILIES])),
        main_ingredient=families[0] if families else "",
    )


def features_for(text: str, table: FoodTable | None = None) -> list[str]:
    line = read_line(text, table)
    return [line.food.base if line.food else line.name]
