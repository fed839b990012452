import pytest
from support.kitchen import make_recipe


@pytest.fixture
def dishes(db):
    return [make_recipe(f"Dish {number}", nutrition={"energy_kcal": 500}) for number in range(4)]
