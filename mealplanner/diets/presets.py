"""Ready-made diets to start from. docs/diets.md gives their sources and the reasons."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from mealplanner.diets.rules import DietError, Rule
from mealplanner.foods.groups import with_group_units
from mealplanner.measures import MICRONUTRIENTS

LOWEST_KCAL = 1200
USUAL_KCAL = 2000
HIGHEST_KCAL = 6000

# The sex term of Mifflin–St Jeor; without an answer, the middle of the two.
SEX_TERMS = {"female": -161, "male": 5, "unstated": -78}
ACTIVITY_FACTORS = {"sitting": 1.2, "light": 1.375, "moderate": 1.55, "high": 1.725}
GOAL_KCAL = {"lose": -500, "keep": 0, "gain": 300}

_KCAL_PER_GRAM = {"protein_g": 4, "carbohydrate_g": 4, "fat_g": 9, "saturated_fat_g": 9}
_FIBRE_PER_KCAL = 14 / 1000
_DASH_POTASSIUM_PER_KCAL = 4700 / 2100
_UNDERWEIGHT_BMI = 18.5
_KCAL_IN_100_G_OF_BREAD = 260
_OUNCE = 28.35


def daily_energy(
    *, sex: str, age: float, height_cm: float, weight_kg: float, activity: str, goal: str
) -> int:
    """A target in kcal, to the nearest 10. An underweight person is not given a deficit."""
    resting = 10 * weight_kg + 6.25 * height_cm - 5 * age + SEX_TERMS[sex]
    change = GOAL_KCAL[goal]
    if weight_kg / (height_cm / 100) ** 2 < _UNDERWEIGHT_BMI:
        change = max(change, 0)
    return min(
        max(round(round(resting * ACTIVITY_FACTORS[activity] + change, -1)), LOWEST_KCAL), HIGHEST_KCAL
    )


def _energy_band(kcal: float, width: float = 100) -> Rule:
    return Rule("energy_kcal", min=max(round(kcal - width), LOWEST_KCAL), max=round(kcal + width))


def _share(kcal: float, measure: str, low: float | None, high: float | None) -> Rule:
    """`low` and `high` are percent of the day's energy."""
    least, most = (share and round(kcal * share / 100 / _KCAL_PER_GRAM[measure]) for share in (low, high))
    return Rule(measure, min=least, max=most)


def _macronutrients(kcal: float, **shares: tuple[float | None, float | None]) -> list[Rule]:
    return [_energy_band(kcal), *(_share(kcal, name, *ends) for name, ends in shares.items())]


def _fibre(kcal: float) -> Rule:
    return Rule("fibre_g", min=round(kcal * _FIBRE_PER_KCAL))


def _balanced(kcal: float) -> list[Rule]:
    return _macronutrients(kcal, protein_g=(12, 35), carbohydrate_g=(40, 65), fat_g=(20, 40))


def _high_protein(kcal: float) -> list[Rule]:
    return _macronutrients(kcal, protein_g=(25, 40), carbohydrate_g=(25, 50), fat_g=(20, 40))


def _lower_carbohydrate(kcal: float) -> list[Rule]:
    return _macronutrients(kcal, protein_g=(18, 40), carbohydrate_g=(None, 26), fat_g=(35, 65))


def _carbohydrate_by_meal(kcal: float) -> list[Rule]:
    def grams(at_1800_kcal: int) -> int:
        return 5 * round(at_1800_kcal * kcal / 1800 / 5)

    meals = ("breakfast", "lunch", "dinner")
    return [
        _energy_band(kcal),
        *(Rule("carbohydrate_g", "meal", grams(30), grams(60), meal) for meal in meals),
        Rule("carbohydrate_g", "meal", max=grams(25), meal="snack"),
        _fibre(kcal),
    ]


def _mediterranean(kcal: float) -> list[Rule]:
    def units(at_2000_kcal: float) -> float:
        return round(at_2000_kcal * kcal / 2000, 1)

    return [
        _energy_band(kcal, width=150),
        _share(kcal, "fat_g", 30, 45),
        _share(kcal, "saturated_fat_g", None, 10),
        _fibre(kcal),
        Rule("vegetable_units", min=units(2.5)),
        Rule("fruit_units", min=units(1.5)),
        Rule("bread_units", min=units(2)),
        Rule("fat_units", min=units(4)),
        Rule("indulgence_units", "week", max=units(3)),
    ]


def _food_units(kcal: float) -> list[Rule]:
    return [
        _energy_band(kcal, width=150),
        Rule("protein_units", "meal", 0.5, 1.5, meal="lunch"),
        Rule("protein_units", "meal", 1.25, 2.5, meal="dinner"),
        Rule("protein_units", min=2.25, max=3.75),
        Rule("bread_units", min=1, max=3),
        Rule("cereal_units", min=0.5, max=1.5),
        Rule("dairy_units", min=1, max=3),
        Rule("fruit_units", min=1.25, max=3),
        Rule("vegetable_units", min=2),
        Rule("fat_units", min=1.5, max=5),
        Rule("indulgence_units", "week", max=2),
    ]


def _dash(kcal: float) -> list[Rule]:
    def band(group: str, serving_grams: float, low: float | None, high: float | None) -> Rule:
        """`low` and `high` are servings at 2,000 kcal."""
        measure = f"{group}_units"
        units_in_100_g = with_group_units({"energy_kcal": _KCAL_IN_100_G_OF_BREAD}, group)[measure] or 0
        units = units_in_100_g * serving_grams / 100 * kcal / 2000
        least, most = (servings and round(servings * units, 1) for servings in (low, high))
        return Rule(measure, min=least, max=most)

    return [
        _energy_band(kcal, width=150),
        band("bread", _OUNCE, 5, 8),  # a sixth serving is left to breakfast cereal
        band("vegetable", 75, 4, None),
        band("fruit", 90, 4, 6),
        band("dairy", 245, 2, 3),
        band("protein", _OUNCE / 0.75, None, 6),  # meat loses a quarter of its weight in cooking
        Rule("fat_units", max=round(3 * kcal / 2000, 1)),  # teaspoons
        Rule("indulgence_units", "week", max=round(2.5 * kcal / 2000, 1)),  # five sweets of half a unit
        _share(kcal, "saturated_fat_g", None, 6),
        Rule("sodium_mg", max=2300),
        Rule("potassium_mg", min=min(round(kcal * _DASH_POTASSIUM_PER_KCAL / 100) * 100, 4700)),
    ]


@dataclass(frozen=True)
class Preset:
    label: str
    summary: str
    rules: Callable[[float], list[Rule]]
    fixed_kcal: int | None = None  # for one that does not follow the person's target
    advice: str = ""  # shown with its rules


PRESETS = {
    "energy": Preset(
        "Balanced", "An energy target, with wide bands for protein, carbohydrate and fat.", _balanced
    ),
    "food_units": Preset(
        "Food units",
        "A fixed, low-energy plan that counts units of each food group.",
        _food_units,
        fixed_kcal=1340,  # 5,600 kJ
    ),
    "dash": Preset(
        "DASH-style",
        "Plenty of vegetables, fruit, grains and dairy; little meat, fat, sugar and salt.",
        _dash,
        advice="It is high in potassium: ask first if you have kidney disease, or a medicine that raises it.",
    ),
    "high_protein": Preset("High protein", "At least a quarter of your energy from protein.", _high_protein),
    "lower_carb": Preset(
        "Lower carbohydrate", "At most about a quarter of your energy from carbohydrate.", _lower_carbohydrate
    ),
    "carb_by_meal": Preset(
        "Carbohydrate by meal",
        "A steady amount of carbohydrate at each meal, as is often advised with diabetes.",
        _carbohydrate_by_meal,
        advice="If you were given your own amounts, or take insulin, put in those of your care team.",
    ),
    "mediterranean": Preset(
        "Mediterranean",
        "Vegetables, fruit, grains and oil, with little saturated fat and few sweets.",
        _mediterranean,
        advice="Auto-plan’s settings can also ask for fish twice a week, and for little red meat.",
    ),
}


def preset_rules(name: str, energy_kcal: float | None = None) -> list[dict[str, Any]]:
    """The rules as `Diet.of` and the API take them. A target under 1,200 kcal is raised to that."""
    if name not in PRESETS:
        raise DietError(f"“{name}” is not a preset. Use one of: {', '.join(PRESETS)}.")
    preset = PRESETS[name]
    kcal = preset.fixed_kcal or max(USUAL_KCAL if energy_kcal is None else energy_kcal, LOWEST_KCAL)
    return [rule.as_dict() for rule in preset.rules(kcal)]


def lasting_limits(rules: Iterable[Rule]) -> list[Rule]:
    """What a preset never replaces. None proposes such a maximum, so it is likely to be a doctor's."""
    return [rule for rule in rules if rule.measure in MICRONUTRIENTS and rule.max is not None]
