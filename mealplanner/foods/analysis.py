"""A recipe's nutrition, allergens and features, from its ingredient lines."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from mealplanner.foods.eaten import eaten_grams
from mealplanner.foods.features import features_for, features_of, main_ingredient_of
from mealplanner.foods.lines import Correction, LineReading, read_line
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.table import FoodTable

__all__ = ["Analysis", "analyse", "features_for"]


@dataclass(frozen=True, slots=True)
class Analysis:
    """`nutrition` is per serving, of the resolved lines; `complete` says that no others matter."""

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
    """`corrections` are by the text of the line. Without a number of servings, the whole recipe is one."""
    read = [read_line(line, table, corrections.get(line) if corrections else None) for line in lines]
    share = 1 / servings if servings and servings > 0 else 1.0
    eaten = zip(read, eaten_grams(read), strict=True)
    parts = [line.food.nutrition(grams * share) for line, grams in eaten if line.food and grams]
    needed = [line for line in read if line.matters and not line.optional]
    known = frozenset[str]().union(*(line.known_allergens for line in read))
    has_food = any(line.name for line in read)
    return Analysis(
        lines=read,
        nutrition=Nutrition.total(parts),
        complete=any(line.grams is not None for line in read)
        and all(n.food and n.grams is not None for n in needed),
        allergens=known if has_food and all(line.allergens is not None for line in read) else None,
        known_allergens=known,
        features=features_of(read),
        main_ingredient=main_ingredient_of(read),
    )
