"""A person's word that their own brand of a product is free of what only some brands hold."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.diets.models import MAX_OWN_BRANDS, DietVersion
from mealplanner.diets.rules import DietError
from mealplanner.diets.store import change_diet, locked_version
from mealplanner.foods.current import current_table
from mealplanner.foods.packaged.personal import may_use
from mealplanner.measures import ALLERGENS, allergen_mask
from mealplanner.recipes.catalogue import Catalogue, current_catalogue
from mealplanner.recipes.exclusions import Brand, Exclusions, allergen_words, product_name


@dataclass(frozen=True)
class BrandNote:
    product: str
    allergen: str
    recipes: int = 0  # how many it keeps from the person

    @property
    def name(self) -> str:
        return product_name(self.product)

    @property
    def allergen_name(self) -> str:
        return allergen_words([self.allergen])


def brands_of(version: DietVersion) -> set[Brand]:
    """Also those whose allergen is not excluded at present."""
    return {(product, allergen) for product, allergen in version.own_brands}


@transaction.atomic
def set_own_brand(user: User, brand: Brand, *, free: bool) -> bool:
    """Says whether anything changed."""
    if brand[1] not in ALLERGENS:
        raise DietError(f"“{brand[1][:40]}” is not an allergen. Use one of: {', '.join(ALLERGENS)}.")
    current = locked_version(user)
    before = brands_of(current)
    after = before | {brand} if free else before - {brand}
    if after != before:
        change_diet(user, own_brands=checked_brands(after, current))
    return after != before


def checked_brands(brands: Iterable[Brand], current: DietVersion) -> list[list[str]]:
    """As they are stored. Raises `DietError` for a new one whose allergen does not depend on the brand."""
    wanted = set(brands)
    if len(wanted) > MAX_OWN_BRANDS:
        raise DietError(f"You can record at most {MAX_OWN_BRANDS} brands.")
    for brand in sorted(wanted - brands_of(current)):
        _check(brand, current.user_id)
    return [list(brand) for brand in sorted(wanted)]


def _check(brand: Brand, user_id: int) -> None:
    (product, allergen), catalogue = brand, current_catalogue()
    food = current_table().get(product) if may_use(user_id, product) else None
    held = allergen_words([allergen])
    if food and brand in food.findings.by_brand:
        return
    if brand in catalogue.brand_columns:
        holding = catalogue.brands[:, [catalogue.brand_columns[brand]]].nonzero()[0]
        if catalogue.readable_by(user_id)[holding].any():
            return
    if food and allergen in food.findings.contained:
        raise DietError(f"Every brand of {food.name} counts as containing {held}, so none can be recorded.")
    raise DietError(f"“{product[:60]}” is not a product of which only some brands contain {held}.")


def most_in_the_way(catalogue: Catalogue, user_id: int, exclude: Exclusions, count: int) -> list[BrandNote]:
    """The products that keep most recipes from this person, among those that only brands keep from them."""
    if not exclude:
        return []
    otherwise_safe = catalogue.allergens_known & (catalogue.contained_mask & allergen_mask(exclude) == 0)
    rows = catalogue.brands[np.flatnonzero(otherwise_safe & catalogue.visible_to(user_id))]
    recipes = np.bincount(rows.indices, minlength=rows.shape[1]) * catalogue.doubted_brands(exclude)
    notes = [
        BrandNote(*brand, int(n)) for brand, n in zip(catalogue.brand_columns, recipes, strict=True) if n
    ]
    return sorted(notes, key=lambda note: (-note.recipes, note.product, note.allergen))[:count]
