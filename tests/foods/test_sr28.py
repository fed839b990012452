"""sr28_foods.csv has 100 g of each food, as in NUT_DATA.txt of USDA's Standard Reference, release 28."""

import csv
from pathlib import Path

import pytest

from mealplanner.foods.table import builtin_table
from mealplanner.foods.whole_recipe.analysis import analyse
from mealplanner.measures import NUTRIENTS

ROWS = list(csv.DictReader((Path(__file__).parent / "sr28_foods.csv").read_text().splitlines()))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["name"])
def test_every_nutrient_of_a_single_food_is_usdas(row):
    expected = {key: float(text) for key, text in row.items() if key not in ("name", "number")}
    expected["net_carbohydrate_g"] = expected["carbohydrate_g"] - expected["fibre_g"]
    by_name = analyse([f"100 g {row['name']}"], 1).nutrition
    for nutrition in (by_name, builtin_table().get(f"usda-{row['number']}").per_100g):
        assert {key: nutrition[key] for key in NUTRIENTS} == pytest.approx(expected)
        assert nutrition.ranges_as_dict() == {}
