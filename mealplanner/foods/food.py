"""One food: what it holds, how it is measured and how it is bought."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mealplanner.foods.findings import UNKNOWN, Findings
from mealplanner.foods.nutrition import Nutrition

ML_PER_CUP = 236.6

AISLES = (
    "Fruit and vegetables",
    "Meat and fish",
    "Dairy and eggs",
    "Chilled",
    "Bakery",
    "Pasta, rice and grains",
    "Cans and jars",
    "Baking",
    "Herbs and spices",
    "Oils and sauces",
    "Nuts and dried fruit",
    "Snacks and sweets",
    "Drinks",
    "Frozen",
    "Other",
)
ANIMAL_FAMILIES = ("beef", "pork", "lamb", "poultry", "fish", "shellfish")
FAMILIES = (
    *ANIMAL_FAMILIES,
    *("game", "eggs", "tofu", "pulses", "pasta", "rice", "grains", "bread", "cheese", "dairy"),
    *("vegetables", "fruit", "nuts"),
)

SoldBy = Literal["grams", "ml", "pieces", "cans", "nothing"]


class Portion(NamedTuple):
    """A household measure. The label names one of them: "cup", "medium", "slice"."""

    label: str
    grams: float


@dataclass(frozen=True, slots=True)
class Food:
    """`allergens` is None where they are unknown.

    Pieces are weighed without peel or stone. Food with bones or shells is weighed with them, and `per_100g`
    allows for that.
    """

    key: str
    name: str
    per_100g: Nutrition
    group: str | None = None
    allergens: frozenset[str] | None = None
    aisle: str = "Other"
    family: str = ""
    piece_grams: float | None = None
    portions: tuple[Portion, ...] = ()
    staple: bool = False
    perishable: bool = False
    # The everyday name that variants share: "rice" for cooked and for brown rice.
    base: str = ""
    aliases: tuple[str, ...] = ()
    grams_per_ml: float | None = None
    sold_by: SoldBy = "grams"
    # What to buy instead, and how many grams of it for one gram of this: cooked rice is bought dry.
    bought_as: tuple[str, float] | None = None
    # The net weight of the usual can, and the share of it that is left after draining.
    can_grams: float | None = None
    drained_share: float = 1.0
    # Whether the liquid is much like the food, as with tomatoes and fruit in juice.
    liquid_is_food: bool = False
    # Used in amounts too small to matter, so that a line may leave the amount out.
    seasoning: bool = False
    # Already a mixture, so that "mix" or "seasoning" after its name adds nothing to it.
    blend: bool = False
    # Grams in one of each of this food's own units: "clove", "bunch", "large".
    unit_grams: Mapping[str, float] = field(default_factory=dict, compare=False)
    source: str = ""
    # Those of `allergens` that only some brands hold.
    brand_allergens: frozenset[str] = frozenset()
    # Of a built-in food that an admin has renamed.
    original_name: str = ""

    @property
    def stable_name(self) -> str:
        """What word lists, rules and people's dislikes know it by, whatever it is shown as."""
        return self.original_name or self.name

    @property
    def findings(self) -> Findings:
        if self.allergens is None:
            return UNKNOWN
        by_brand = self.allergens & self.brand_allergens
        return Findings.of(self.allergens - by_brand, {self.key: by_brand}, known=True)

    def nutrition(self, grams: float) -> Nutrition:
        return self.per_100g * (grams / 100)
