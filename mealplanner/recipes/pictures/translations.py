"""The food of a line in another language, which the reader does not know: `data/translations.txt`.

This is for drawings alone, and never for nutrition or allergens. The first row that matches is used, and the
look "-" is no food to draw. A hyphen joins a phrase. A longer name may begin a compound word, and one with
a "*" may have anything before it.
"""

import re
from collections.abc import Sequence
from functools import cache

from mealplanner.recipes.pictures.looks import DATA, Look, look_named
from mealplanner.recipes.words import words_in

_SHORTEST_IN_A_COMPOUND = 5


def looks_in_translation(unread: Sequence[str], known: int) -> list[Look]:
    """A few unread lines among many `known` foods are no sign of another language."""
    return list(filter(None, map(_look_of, unread))) if len(unread) > known / 3 else []


def _look_of(line: str) -> Look | None:
    text = " ".join(words_in(line))
    return next((look_named(name) for name, names in rows() if names.search(text)), None)


@cache
def rows() -> list[tuple[str, re.Pattern[str]]]:
    lines = (DATA / "translations.txt").read_text(encoding="utf-8").splitlines()[1:]
    table = (line.split(": ") for line in lines)
    return [(look, re.compile("|".join(map(_pattern, names.split())))) for look, names in table]


def _pattern(name: str) -> str:
    letters = name.removeprefix("*").replace("-", " ")
    before = "" if name.startswith("*") else r"\b"
    return before + letters + (r"\b" if len(letters) < _SHORTEST_IN_A_COMPOUND else "")
