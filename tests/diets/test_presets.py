import pytest

from mealplanner.diets.presets import PRESETS, daily_energy, preset_rules
from mealplanner.diets.rules import Diet, DietError

WOMAN = {"sex": "female", "age": 40, "height_cm": 165, "weight_kg": 70, "activity": "light", "goal": "keep"}


@pytest.mark.parametrize(
    ("changes", "kcal"),
    [
        ({}, 1880),  # (700 + 1031.25 - 200 - 161) × 1.375
        ({"sex": "male", "activity": "moderate"}, 2380),
        ({"goal": "lose"}, 1380),
        ({"goal": "lose", "activity": "sitting"}, 1200),
        ({"goal": "lose", "weight_kg": 48}, 1580),  # underweight, so no deficit
    ],
)
def test_the_energy_target_follows_mifflin_st_jeor(changes, kcal):
    assert daily_energy(**WOMAN | changes) == kcal


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("kcal", [None, 0, 900, 1250, 6000])
def test_every_preset_is_a_diet_of_at_least_1200_kcal(name, kcal):
    energy = Diet.of(preset_rules(name, energy_kcal=kcal)).rules[0]
    assert energy.measure == "energy_kcal"
    assert 1200 <= energy.min < energy.max


def test_an_unknown_preset_is_named():
    with pytest.raises(DietError, match="cabbage"):
        preset_rules("cabbage")
