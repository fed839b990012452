"""The form in which a dish is drawn, such as a soup, a sandwich or a glass: `data/forms.toml`."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from mealplanner.foods.lookup.name_index import words_near
from mealplanner.foods.table import builtin_table
from mealplanner.recipes.dishes import KIND_OF, stem
from mealplanner.recipes.pictures.looks import DATA
from mealplanner.recipes.words import words_in

_LONGEST_NAME = 3
_SHORTEST_RESPELT = 5
_SERVED_BESIDE = ("jar", "side")  # as in "biscuits and gravy"


@dataclass(frozen=True)
class Form:
    name: str
    words: str = ""
    sweet_steps: str = ""
    savoury_steps: str = ""
    leads: bool = False
    needs: Sequence[str] = ()
    otherwise: str = ""
    otherwise_sweet: str = ""
    sweet: str = ""
    savoury: str = ""
    blends: Sequence[str] = ()
    colour: str = "#d9a65c"


@cache
def forms() -> dict[str, Form]:
    table = tomllib.loads((DATA / "forms.toml").read_text(encoding="utf-8"))
    return {name: Form(name, **facts) for name, facts in table.items()}


def form_named_by(words: Sequence[str]) -> str | None:
    """English names the dish last: a "pasta salad" is a salad."""
    is_before_a_food = False
    for end in range(len(words), 0, -1):
        for start in range(max(end - _LONGEST_NAME, 0), end):
            form = _names().get(tuple(words[start:end]))
            if form in _SERVED_BESIDE and start and words[start - 1] == "and":
                return form_named_by(words[: start - 1]) or form
            if form and (forms()[form].leads or not is_before_a_food):
                return form
        is_before_a_food |= KIND_OF.get((words[end - 1],)) in ("flesh", "plant")
        is_before_a_food &= words[end - 1] != "and"  # "pie and peas" is a pie
    return None


def respelt(words: Sequence[str]) -> list[str]:
    """With the last word put right, if it is no word at all and is a slip away from a dish: "bagles"."""
    if not words or len(words[-1]) < _SHORTEST_RESPELT or words[-1] in builtin_table().vocabulary.known:
        return list(words)
    # With another letter it may well be another dish: a sundal is no sundae.
    near = (name for name in words_near(words[-1], _single_names()) if set(name) == set(words[-1]))
    return [*words[:-1], next(near, words[-1])]


def form_shown_by(steps: Sequence[str], is_sweet: bool) -> str | None:
    """The last sign counts, since the dish is finished there: "ladle the soup", "cut into squares"."""
    text = f" {' '.join(map(stem, words_in(' '.join(steps))))} "
    at, form = max((text.rfind(sign), form) for sign, form in _signs(is_sweet).items())
    return form if at >= 0 else None


@cache
def _signs(is_sweet: bool) -> dict[str, str]:
    return {
        f" {' '.join(map(stem, sign.split('-')))} ": form.name
        for form in forms().values()
        for sign in (form.sweet_steps if is_sweet else form.savoury_steps).split()
    }


@cache
def _names() -> dict[tuple[str, ...], str]:
    return {
        tuple(map(stem, name.split("-"))): form.name
        for form in forms().values()
        for name in form.words.split()
    }


@cache
def _single_names() -> list[str]:
    return sorted(name[0] for name in _names() if len(name) == 1)
