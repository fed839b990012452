"""The form of a dish: the first that its title names and its lines bear out, or else a guess.

A rule reads "conditions -> target", and the first whose conditions all hold is followed. The target is a
form, a list in `data/guesses.toml`, or "next", which gives up this name for the next one. A condition is

    pasta        the dish holds this look or role (`data/looks.txt`) or group (`data/signs.toml`); a "joint"
                 is any food that can be the centre of a plate
    flour>0.3    more than this share of its weight
    is:sweet     a course, or one of `evidence.QUALITIES`
    says:baked   a sign in its wording (`data/signs.toml`)

with "-" in front for "not", and "|" between alternatives.
"""

from collections.abc import Sequence, Set
from itertools import chain

from mealplanner.recipes.pictures.evidence import Evidence
from mealplanner.recipes.pictures.forms import Form, forms, table
from mealplanner.recipes.pictures.naming import forms_named_by


def form_of(dish: Evidence) -> Form:
    names = chain(forms_named_by(dish.wording.title), ["unnamed"])
    return next(filter(None, (_settled(name, dish, frozenset()) for name in names)), forms()["covered"])


def rules_of(name: str) -> Sequence[str]:
    return forms()[name].instead if name in forms() else table("guesses")[name]


def _settled(name: str, dish: Evidence, passed: Set[str]) -> Form | None:
    """A guess that its form rejects gives way to the next guess."""
    for rule in rules_of(name):
        conditions, _, target = rule.rpartition("-> ")
        if target in passed or not all(_any_holds(each, dish) for each in conditions.split()):
            continue
        if target == "next":
            return None
        if form := _settled(target, dish, {*passed, name}):
            return form
    return forms().get(name)


def _any_holds(alternatives: str, dish: Evidence) -> bool:
    return any(
        _holds(each.removeprefix("-"), dish) != each.startswith("-") for each in alternatives.split("|")
    )


def _holds(condition: str, dish: Evidence) -> bool:
    kind, _, name = condition.rpartition(":")
    if kind:
        return dish.is_(name) if kind == "is" else dish.says(name)
    food, _, least = name.partition(">")
    return dish.share(food) > float(least) if least else dish.holds(food)
