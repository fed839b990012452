"""A food that an admin added or corrected. What a correction leaves as it was shown stays exactly so."""

from collections.abc import Mapping
from dataclasses import replace

from mealplanner.foods.food import ML_PER_CUP, Food, Portion, SoldBy
from mealplanner.foods.groups import with_group_units
from mealplanner.foods.models import OwnFood
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.sources.everyday import implied
from mealplanner.foods.table import builtin_table
from mealplanner.measures import FOOD_GROUPS, STATED_NUTRIENTS

_NET = "net_carbohydrate_g"


def shown_figures(food: Food) -> dict[str, float | None]:
    figures = food.per_100g.as_dict()
    return {key: figures[key] for key in STATED_NUTRIENTS}


def shown_cup_grams(food: Food) -> float | None:
    return food.grams_per_ml and round(food.grams_per_ml * ML_PER_CUP, 1)


def shown_unit_grams(food: Food) -> float | None:
    units = food.per_100g[f"{food.group}_units"] if food.group else None
    return round(100 / units, 1) if units else None


def changed_figures(given: Mapping[str, float | None], original: Food | None) -> dict[str, float | None]:
    """A measure that `given` leaves out is unchanged, and one that is None has become unknown."""
    shown = shown_figures(original) if original else {}
    return {key: amount for key, amount in given.items() if amount != shown.get(key)}


def own_food(row: OwnFood, original: Food | None) -> Food:
    per_100g = _per_100g(row, original)
    sold_by: SoldBy = "pieces" if row.piece_grams else "grams"
    food = original or Food(row.key, row.name, per_100g, base=row.name.lower(), sold_by=sold_by)
    cup, contained = row.cup_grams, set(row.allergens or ()).difference(row.brand_allergens)
    if (row.piece_grams, cup) != (food.piece_grams, shown_cup_grams(food)):
        measures = dict(food.portions) | {
            "piece": row.piece_grams,
            "cup": cup,
            "tablespoon": cup and cup / 16,
        }
        portions = tuple(Portion(label, round(grams, 1)) for label, grams in measures.items() if grams)
        food = replace(food, portions=portions, grams_per_ml=cup and cup / ML_PER_CUP)
    original_name = food.name if row.key in builtin_table().foods and row.name != food.name else ""
    return replace(
        food,
        name=row.name,
        original_name=original_name,
        aliases=tuple(dict.fromkeys(filter(None, (original_name, *row.aliases)))),
        per_100g=per_100g,
        allergens=None if row.allergens is None else implied(set(row.allergens)),
        brand_allergens=implied(set(row.brand_allergens)) - implied(contained),
        group=row.group or None,
        family=row.family,
        aisle=row.aisle,
        piece_grams=row.piece_grams,
        sold_by="grams" if food.sold_by == "pieces" and not row.piece_grams else food.sold_by,
        source="Corrected on this site" if original else "Added on this site",
    )


def _per_100g(row: OwnFood, original: Food | None) -> Nutrition:
    group = row.group or None
    if original is None:
        return with_group_units(row.nutrients, group, row.unit_grams)
    before, changed = original.per_100g, changed_figures(row.nutrients, original)
    figures = before.as_dict(None) | changed
    if not changed.keys().isdisjoint(("carbohydrate_g", "fibre_g")):
        leaves_out_fibre = (
            before["fibre_g"] and before["carbohydrate_g"] and before[_NET] == before["carbohydrate_g"]
        )
        figures[_NET] = figures["carbohydrate_g"] if leaves_out_fibre else None
    figures = with_group_units(figures, group, row.unit_grams).as_dict(None)
    if (group, row.unit_grams) == (original.group, shown_unit_grams(original)):
        figures |= {f"{each}_units": before[f"{each}_units"] for each in FOOD_GROUPS}
    ranges = {key: each for key, each in before.ranges.items() if key not in changed}
    return Nutrition(Nutrition.of(figures).amounts, ranges)
