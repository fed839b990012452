"""What a barcode stands for: a person's own label, a loaded USDA product, or one of Open Food Facts."""

from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.foods.current import loaded_product
from mealplanner.foods.food import Food
from mealplanner.foods.models import NAME_LENGTH, PackagedFood
from mealplanner.foods.packaged import open_food_facts, personal
from mealplanner.foods.packaged.barcodes import printed
from mealplanner.foods.packaged.labels import FIGURES
from mealplanner.measures import STATED_NUTRIENTS

SOURCES = ("own_label", "fooddata_central", "open_food_facts")


@dataclass(frozen=True)
class Product:
    source: str
    food: Food
    label: PackagedFood | None = None  # one of Open Food Facts is not stored until it is kept
    left_out: tuple[str, ...] = ()  # measures whose figures could not be right

    @property
    def credit(self) -> str:
        return self.label.credit if self.label else self.food.source

    @property
    def as_label(self) -> PackagedFood:
        """A loaded product has none stored."""
        if self.label:
            return self.label
        per_100g = self.food.per_100g
        return PackagedFood(
            name=self.food.name[:NAME_LENGTH],
            per="100g",
            serving_grams=dict(self.food.portions).get("serving"),
            nutrition={key: amount for key in STATED_NUTRIENTS if (amount := per_100g[key]) is not None},
            carbohydrate_includes_fibre=per_100g["net_carbohydrate_g"] != per_100g["carbohydrate_g"],
        )

    def kept(self) -> "Product":
        """Ready for a plan or the diary: one of Open Food Facts becomes a food of the person's own."""
        if self.label is None or self.label.pk:
            return self
        label = personal.keep_copy(self.label)
        return Product("own_label", label.food, label, self.left_out)


@dataclass(frozen=True)
class NoProduct:
    reason: str
    name: str = ""  # where that much is known
    unanswered: bool = False  # asking again may find it


def find_product(user: User, barcode: str) -> Product | NoProduct:
    """It may wait for another site, so call it outside a transaction."""
    if own := personal.with_barcode(user.pk, barcode):
        return Product("own_label", own.food, own)
    if food := loaded_product(barcode):
        return Product("fooddata_central", food)
    try:
        given = open_food_facts.look_up(barcode)
    except open_food_facts.Unavailable as error:
        return NoProduct(str(error), unanswered=True)
    if given is None:
        where = "here or to Open Food Facts" if open_food_facts.is_on() else "here yet"
        return NoProduct(f"This barcode is not known {where}.")
    if given.keys().isdisjoint(FIGURES):
        return NoProduct("Open Food Facts has this product, but no figures that can be used.", given["name"])
    name = given["name"] or f"Product {printed(barcode)}"
    label = personal.copied_label(
        user, given | {"name": name, "barcode": barcode, "credit": open_food_facts.CREDIT}
    )
    return Product("open_food_facts", label.food, label, tuple(given["left_out"]))
