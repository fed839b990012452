"""A food's British or American name, so that one person reads one spelling. Plain Python."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from mealplanner.foods.food import Food
from mealplanner.foods.sources.everyday import everyday_foods
from mealplanner.foods.sources.usda import DATA

_WHOLE = "^"
_COUNT = re.compile(r"[\d.,]+ ")
_COUNT_OF_SEVERAL = re.compile(r"(?!1 )[\d.,]+ ")


def local_name(text: str, *, us: bool) -> str:
    """For a food's name, which may follow a count: “2 zucchini” are “2 courgettes”."""
    phrases, pattern = _wording(us)
    count = found[0] if (found := _COUNT.match(text)) else ""
    name = text.removeprefix(count)

    def reworded(said: str, key: str) -> str:
        local = phrases[key]
        if local.lower() == said.lower():
            return said
        if said.lower() == "zucchini" and name.endswith(said) and _COUNT_OF_SEVERAL.match(count):
            local += "s"  # the one countable name whose plural does not show
        return local[0].upper() + local[1:] if said[0].isupper() and name.startswith(said) else local

    if (whole := _WHOLE + name.lower()) in phrases:
        return count + reworded(name, whole)
    return count + pattern.sub(lambda found: reworded(found[0], found[0].lower()), name)


def local_food(food: Food, *, us: bool) -> Food:
    """The same food under that name. What people or USDA named keeps its name."""
    name = local_name(food.name, us=us) if food.name in _everyday_names() else food.name
    return food if name == food.name else replace(food, name=name)


@cache
def _everyday_names() -> frozenset[str]:
    return frozenset(food.name for food in everyday_foods())


def name_pairs() -> list[tuple[str, str]]:
    """Each British name with an American one, whichever way it is reworded."""
    return [(one.removeprefix(_WHOLE), other.removeprefix(_WHOLE)) for one, _, other in _pairs()]


def _pairs() -> Iterator[list[str]]:
    for line in (DATA / "local_names.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            yield re.split(" ([=<>]) ", line) if re.search("[=<>]", line) else [line, "=", line]


@cache
def _wording(us: bool) -> tuple[dict[str, str], re.Pattern[str]]:
    """What each phrase becomes, and a pattern that finds the longest."""
    phrases = {}
    for british, sign, american in _pairs():
        if sign in ("=", ">" if us else "<"):
            said, local = (british, american) if us else (american, british)
            phrases[said.lower()] = local.removeprefix(_WHOLE)
    within = sorted((each for each in phrases if not each.startswith(_WHOLE)), key=len, reverse=True)
    return phrases, re.compile(rf"\b(?:{'|'.join(map(re.escape, within))})\b", re.IGNORECASE | re.ASCII)
