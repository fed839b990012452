"""A person's word that a food which the title, a step or the description names is not in the dish.

It covers only the text that they saw: once a new or reworded step names that food, they are asked again.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from hashlib import blake2b
from typing import Any

from mealplanner.foods.whole_recipe.mentions import Mention
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.notes import additions_in


def searched_steps(recipe: Recipe) -> list[str]:
    """Its steps, and as one more whatever its description adds to the dish."""
    additions = additions_in(recipe.description)
    return [*recipe.steps, additions] if additions else recipe.steps


def place_of(mention: Mapping[str, Any]) -> str:
    """Where a stored mention was found."""
    step = mention["step"]
    return "the description" if step is None else f"step {step}" if step else "the title"


def wording_of(recipe: Recipe) -> list[str]:
    """What a ruling that is made now would cover."""
    return sorted({_digest(text) for text in (recipe.title, *searched_steps(recipe))})


def standing(
    recipe: Recipe, mentions_in: Callable[[str, Sequence[str]], Collection[Mention]]
) -> dict[str, list[str]]:
    """Those of `not_in_dish` that still hold. `mentions_in` reads a title and steps beside its lines.

    A plain list of names, as a file gives it, covers the text as it is.
    """
    given = recipe.not_in_dish
    rulings = given if isinstance(given, dict) else dict.fromkeys(given, wording_of(recipe))
    held = {}
    for name, covered in rulings.items():
        title = "" if _digest(recipe.title) in covered else recipe.title
        steps = [step for step in searched_steps(recipe) if _digest(step) not in covered]
        if not (title or steps) or all(mention.name != name for mention in mentions_in(title, steps)):
            held[name] = covered
    return held


def _digest(text: str) -> str:
    return blake2b(" ".join(text.split()).encode(errors="replace"), digest_size=6).hexdigest()
