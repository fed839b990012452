"""What the recipe pages need to know of a person's diet. Diets lie above recipes, and register it here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mealplanner.accounts.models import User
from mealplanner.foods.measures import ALLERGEN_LABELS
from mealplanner.recipes.models import Recipe

if TYPE_CHECKING:  # every command imports this module, and few need scipy
    from mealplanner.recipes.catalogue import Catalogue
    from recommender.algorithms.data import Mask


@dataclass(frozen=True)
class Avoided:
    exclude: frozenset[str]
    acceptable: Callable[["Catalogue"], "Mask"]  # known to hold nothing excluded or disliked

    def found_in(self, recipe: Recipe) -> list[str]:
        return [ALLERGEN_LABELS[name] for name in recipe.seen_allergens if name in self.exclude]

    def cannot_check(self, recipe: Recipe) -> bool:
        return bool(self.exclude) and not recipe.allergens_known

    def warning(self, recipe: Recipe) -> str:
        """In a few words, for a card."""
        if found := self.found_in(recipe):
            return f"Contains {', '.join(found).lower()}"
        return "Allergens unknown" if self.cannot_check(recipe) else ""


_source: Callable[[User], Avoided]


def register_avoided(source: Callable[[User], Avoided]) -> None:
    global _source
    _source = source


def avoided_by(user: User) -> Avoided:
    return _source(user)
