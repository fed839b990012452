"""A packaged food as its label describes it. What the label does not say stays unknown."""

from collections.abc import Mapping
from dataclasses import dataclass

from mealplanner.foods.findings import Findings
from mealplanner.foods.food import Food
from mealplanner.foods.nutrition import Nutrition
from mealplanner.measures import KJ_PER_KCAL, MEASURE_BY_KEY, MICRONUTRIENTS, STATED_NUTRIENTS

BASES = ("100g", "serving")
SODIUM_MG_PER_SALT_G = 400  # labels reckon salt as 2.5 times the sodium
MAX_KCAL = 10_000
MOST_GRAMS = 5000

# The measure, the other way that labels print it, its factor, and how far rounding may part the two.
_OTHER_FORMS = (
    ("energy_kcal", "energy_kj", 1 / KJ_PER_KCAL, 5, "The kcal and the kJ"),
    ("sodium_mg", "salt_g", SODIUM_MG_PER_SALT_G, 60, "The salt and the sodium"),
)
_AGREEMENT = 0.1
_PARTS = {"saturated_fat_g": "fat_g", "sugar_g": "carbohydrate_g"}
_BULK = ("protein_g", "fat_g", "carbohydrate_g")
_ROUNDING_GRAMS = 1
_MOST_KCAL_A_GRAM = 9.1
_MOST_MG_SODIUM_A_GRAM = 400


@dataclass(frozen=True)
class Figure:
    """A number that a label may print. Forms and the API make their fields from these."""

    label: str
    unit: str
    most: float  # in any serving
    measure: str  # what it gives


def _figures() -> dict[str, Figure]:
    figures = {}
    first = ("energy_kcal", "fat_g", "saturated_fat_g", "carbohydrate_g", "sugar_g", "fibre_g")  # as printed
    for key in dict.fromkeys((*first, *STATED_NUTRIENTS)):
        measure = MEASURE_BY_KEY[key]
        if key == "energy_kcal":
            figures[key] = Figure(measure.label, measure.unit, MAX_KCAL, key)
            figures["energy_kj"] = Figure("or energy", "kJ", MAX_KCAL * KJ_PER_KCAL, key)
        elif key == "sodium_mg":
            figures["salt_g"] = Figure("Salt", "g", 100, key)
            figures[key] = Figure("or sodium", measure.unit, 100 * SODIUM_MG_PER_SALT_G, key)
        else:
            most = MOST_GRAMS if measure.unit == "g" else 10 * measure.most_per_100g
            figures[key] = Figure(measure.label, measure.unit, most, key)
    return figures


FIGURES = _figures()


def with_net_carbohydrate(
    figures: Mapping[str, float | None], includes_fibre: bool
) -> dict[str, float | None]:
    """A US or Canadian label counts fibre as carbohydrate. Elsewhere it has been taken off already.

    Taking it off twice would understate what raises blood sugar, so in doubt it is not taken off.
    """
    net, fibre = figures.get("carbohydrate_g"), figures.get("fibre_g")
    if includes_fibre and net is not None:
        net = None if fibre is None else net - fibre if fibre <= net else net
    return {**figures, "net_carbohydrate_g": net}


class LabelError(ValueError):
    def __init__(self, field: str, message: str, others: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.field = field
        self.others = others  # the figures that it contradicts


@dataclass(frozen=True, slots=True)
class LabelledFood(Food):
    """What was ticked on a label counts even where the rest of its allergens are unknown."""

    declared: frozenset[str] = frozenset()
    per_serving: Nutrition | None = None  # where the label is for one, which it may not have weighed

    @property
    def findings(self) -> Findings:
        return Findings(self.declared, known=self.allergens is not None)


def per_serving_of(food: Food) -> Nutrition | None:
    """None for a food that has no servings."""
    if isinstance(food, LabelledFood) and food.per_serving:
        return food.per_serving
    return food.nutrition(food.unit_grams["serving"]) if "serving" in food.unit_grams else None


@dataclass(frozen=True)
class Label:
    per: str
    nutrition: Mapping[str, float]  # only what is printed
    serving_grams: float | None = None
    carbohydrate_includes_fibre: bool = False

    @classmethod
    def read(
        cls,
        per: str,
        figures: Mapping[str, float | None],
        serving_grams: float | None,
        carbohydrate_includes_fibre: bool = False,
    ) -> "Label":
        """`figures` holds any of `FIGURES`. A likely slip is a `LabelError`."""
        nutrition = {key: amount for key in STATED_NUTRIENTS if (amount := figures.get(key)) is not None}
        for measure, other, factor, slack, names in _OTHER_FORMS:
            if (amount := figures.get(other)) is None:
                continue
            kept = nutrition.setdefault(measure, amount * factor)
            if abs(kept - amount * factor) > slack + _AGREEMENT * kept:
                raise LabelError(other, f"{names} do not agree. One of the two is enough.")
        if not nutrition:
            raise LabelError("energy_kcal", "Give at least one figure from the label, such as the energy.")
        label = cls(per, nutrition, serving_grams, carbohydrate_includes_fibre)
        label._check_parts()
        if grams := label.basis_grams:
            label._check_fits(grams, figures)
        return label

    @property
    def basis_grams(self) -> float | None:
        """The weight that the figures are for."""
        return 100 if self.per == "100g" else self.serving_grams

    @property
    def amounts(self) -> dict[str, float | None]:
        """What is printed, and what follows from it."""
        return with_net_carbohydrate(self.nutrition, self.carbohydrate_includes_fibre)

    def portion(self, grams: float | None, servings: float | None) -> tuple[float | None, float]:
        """An entry's grams and servings for an amount given as one of the two."""
        if self.per == "100g" and grams is not None:
            return grams, 1
        if self.per == "serving" and grams is None:
            return None, servings or 1
        if not self.serving_grams:
            asked = "grams" if self.per == "100g" else "servings"
            raise LabelError("amount", f"The weight of a serving is not known. Give the amount in {asked}.")
        return (self.serving_grams, servings or 1) if grams is None else (None, grams / self.serving_grams)

    def _check_parts(self) -> None:
        fibre = {"fibre_g": "carbohydrate_g"} if self.carbohydrate_includes_fibre else {}
        for part, whole in (_PARTS | fibre).items():
            if (
                whole in self.nutrition
                and self.nutrition.get(part, 0) > self.nutrition[whole] + _ROUNDING_GRAMS
            ):
                names = MEASURE_BY_KEY[part].label, MEASURE_BY_KEY[whole].noun
                raise LabelError(
                    part, f"{names[0]} is part of the {names[1]}, so it cannot be more.", (whole,)
                )

    def _check_fits(self, grams: float, figures: Mapping[str, float | None]) -> None:
        too_much = f"That is more than {grams:g} g of any food holds."
        if self.nutrition.get("energy_kcal", 0) > grams * _MOST_KCAL_A_GRAM + 5:
            if figures.get("energy_kcal") is None:
                raise LabelError("energy_kj", too_much)
            raise LabelError("energy_kcal", f"{too_much} Is it the figure in kJ?")
        if self.nutrition.get("sodium_mg", 0) > grams * _MOST_MG_SODIUM_A_GRAM:
            raise LabelError("salt_g" if figures.get("sodium_mg") is None else "sodium_mg", too_much)
        if grams >= 100:  # a tablet can be far richer than any food
            for key in MICRONUTRIENTS:
                if self.nutrition.get(key, 0) > MEASURE_BY_KEY[key].most_per_100g * grams / 100:
                    raise LabelError(key, f"{too_much} Is it in {MEASURE_BY_KEY[key].unit}?")
        weighed = {key: amount for key, amount in self.nutrition.items() if key.endswith("_g")}
        together = sum(weighed.get(key, 0) for key in _BULK)
        if max([together, *weighed.values()]) > grams * 1.02 + 2 * _ROUNDING_GRAMS:
            heaviest = max(weighed, key=weighed.__getitem__)
            message = f"The nutrients add up to more than the {grams:g} g that they are in."
            raise LabelError(heaviest, message, () if weighed[heaviest] > grams else _BULK)
