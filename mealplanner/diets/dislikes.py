"""A person's dislikes in the catalogue: which recipes they cover, and how to say so."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.diets.editing import Saved, save_changes
from mealplanner.diets.eligibility import disliked, names_covered
from mealplanner.diets.models import MAX_DISLIKE_LENGTH, MAX_DISLIKES
from mealplanner.diets.rules import DietError
from mealplanner.diets.store import locked_version
from mealplanner.diets.wording import listed
from mealplanner.foods.lookup.dislikes import split_dislikes, understand
from mealplanner.recipes.catalogue import current_catalogue

_FOODS_NAMED = 4
_LONGEST_LIST = MAX_DISLIKES * (MAX_DISLIKE_LENGTH + 2)


@dataclass(frozen=True)
class Understood:
    text: str
    means: str  # empty where it is just what the text says
    foods: list[str]  # those in this person's recipes, the commonest first
    recipes: int

    @property
    def in_words(self) -> str:
        read_as = f"Read as {self.means}. " if self.means else ""
        if not self.recipes and self.means:
            return f"{read_as}No recipe here has any."
        if not self.recipes:
            return f"No recipe here has an ingredient called “{self.text}”. Try another name for it."
        foods = [] if self.foods == [self.text] else self.foods
        named, more = foods[:_FOODS_NAMED], foods[_FOODS_NAMED:]
        such_as = listed([*named, *([f"{len(more)} more"] if len(more) > 1 else more)])
        count = f"{self.recipes:,} recipe{'s' * (self.recipes > 1)}"
        return f"{read_as}Leaves out {count}{f', with {such_as}' if such_as else ''}."


def explain(user_id: int, dislikes: Iterable[str]) -> list[Understood]:
    """Counts only the recipes that this person can see, so that it tells nothing of private ones."""
    texts = split_dislikes(dislikes)
    if not texts:
        return []
    catalogue = current_catalogue()
    visible = catalogue.visible_to(user_id)
    weights = visible.astype(np.float64)
    uses = dict(zip(catalogue.variety_columns, weights @ catalogue.varieties, strict=True))
    uses |= zip(catalogue.feature_columns, weights @ catalogue.features, strict=True)

    def understood(text: str) -> Understood:
        foods = sorted(
            (name for name in names_covered(catalogue, text) if uses[name]), key=lambda n: (-uses[n], n)
        )
        recipes = int((disliked(catalogue, (text,)) & visible).sum())
        return Understood(text, understand(text).means, foods, recipes)

    return [understood(text) for text in texts]


def checked_dislikes(texts: Sequence[str], stored: Collection[str] = ()) -> list[str]:
    """Split into single ones. Raises `DietError` past the limits, which do not apply to those `stored`."""
    refusal = DietError(
        f"Name at most {MAX_DISLIKES} ingredients, of up to {MAX_DISLIKE_LENGTH} characters each."
    )
    if sum(map(len, texts)) > _LONGEST_LIST + sum(len(text) + 2 for text in stored):
        raise refusal
    dislikes, old = split_dislikes(texts), {text.casefold() for text in split_dislikes(stored)}
    new = [text for text in dislikes if text.casefold() not in old]
    if new and (len(dislikes) > MAX_DISLIKES or max(map(len, new)) > MAX_DISLIKE_LENGTH):
        raise refusal
    return dislikes


@transaction.atomic
def change_dislikes(user: User, *, add: Sequence[str] = (), remove: Collection[str] = ()) -> Saved | None:
    """None if there is nothing to do."""
    current = locked_version(user)
    gone, before = {text.casefold() for text in remove}, split_dislikes(current.dislikes)
    after = checked_dislikes([*(text for text in before if text.casefold() not in gone), *add], before)
    return save_changes(user, current, dislikes=after) if after != before else None
