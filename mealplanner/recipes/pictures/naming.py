"""The forms that a title may name, the likeliest first. `rules` then checks each against the recipe."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from mealplanner.foods.lookup.name_index import words_near
from mealplanner.foods.table import builtin_table
from mealplanner.recipes.dishes import KIND_OF, kind_of_food, spans_from_the_end, stem, stems
from mealplanner.recipes.inference import title_phrases
from mealplanner.recipes.pictures.forms import forms, table
from mealplanner.recipes.words import words_in

_LONGEST_NAME = 4
_SHORTEST_RESPELT = 5
_SHORTEST_FIRST_PART = 3
_BRACKETS = re.compile(r"\(([^()]*)\)")
_SUBTITLE = re.compile(r"[:|!;–—(]|\s-+\s?|-\s|--|\s/|\baka\b|\ba\.k\.a", re.IGNORECASE)
_SERVED_AS = re.compile(
    r"\b(on) (?:\w+ )?(toast|rye|sourdough|bread|baguette|muffin|english)s?\b"
    r"|\b(in|on) (a )?(bowl|stick|skewer|blanket)s?\b",
    re.IGNORECASE,
)
# The dish comes before these: "salad of beetroot", "risotto de queso".
_OF = stems("of de di del della al alla all aux con e y et en mit met med com")
_SERVED_BESIDE = ("jar", "side", "dip")  # as in "biscuits and gravy"
_SERVED_AS_THEY_ARE = ("soup", "salad", "ice")
_VESSELS = stems("cup pot")
# Letters that spellings of a foreign name trade for each other.
_SOUNDS = str.maketrans("cqvwyo", "kkffiu", "h")


class _Name(NamedTuple):
    form: str
    start: int
    end: int


def forms_named_by(title: str) -> Iterator[str]:
    """The name may follow a colon, and brackets often translate it: "Lohikeitto (salmon soup)"."""
    title = title.replace("&", " and ")
    texts = (*_SUBTITLE.split(_BRACKETS.sub(" ", title)), *_BRACKETS.findall(title))
    headings = [words for text in texts if (words := title_phrases(text)[0])]
    named = [(words, names) for words in headings if (names := _names_in(words))]
    named.sort(key=lambda each: each[0][-1] in _VESSELS)  # A vessel says less than a dish.
    found = [name.form for _, names in named for name in names]
    if (served := _SERVED_AS.search(title)) and set(found[:1]).isdisjoint(_SERVED_AS_THEY_ARE):
        yield from (name.form for name in _names_in(words_in(" ".join(filter(None, served.groups())))))
    yield from found
    yield from filter(None, (_resembled(word) for words in headings for word in (words[-1], words[0])))
    first, *others = title_phrases(title)
    if others and KIND_OF.keys().isdisjoint(zip(first)) and "with" not in words_in(title):
        yield from (name.form for words in others for name in _names_in(words))  # "To die for banana bread"


def _names_in(words: list[str]) -> list[_Name]:
    """English names the dish last: a "pasta salad" is a salad."""
    names, is_before_a_food = [], False
    for start, end in spans_from_the_end(words, _names(), _LONGEST_NAME):
        form = _names().get(tuple(words[start:end]))
        if form and (forms()[form].leads or not is_before_a_food):
            names.append(_Name(form, start, end))
        # "Pie and peas" is a pie.
        is_before_a_food = words[start] not in ("and", *_OF) and (
            is_before_a_food or kind_of_food(words[end - 1]) is not None
        )
    inside = {index for name in names for index in range(name.start, name.end)}

    def rank(name: _Name) -> tuple[int, bool]:
        joins = sum(word in _OF and index not in inside for index, word in enumerate(words[: name.start]))
        is_beside = name.form in _SERVED_BESIDE and "and" in words[name.start - 1 : name.start]
        # A "burger stuffed with cheese" is a burger.
        return joins, is_beside or words[name.start :] == ["stuffed"]

    return sorted(names, key=rank)


@lru_cache(maxsize=20_000)
def _resembled(word: str) -> str | None:
    """For what is no English word: a compound such as "Gurkensalat", or a slip such as "bagles"."""
    if len(word) < _SHORTEST_RESPELT or word in builtin_table().vocabulary.known:
        return None
    for start in range(_SHORTEST_FIRST_PART, len(word)):
        if form := _endings().get(word[start:]):
            return form
    # With another sound it may well be another dish: a sundal is no sundae.
    sounds = set(word.translate(_SOUNDS))
    near = (name for name in words_near(word, _single_names()) if set(name.translate(_SOUNDS)) == sounds)
    return next((_names()[name,] for name in near), None)


@cache
def _names() -> dict[tuple[str, ...], str]:
    lists = {form.name: form.words for form in forms().values()} | {"": table("signs")["no_dish"]}
    words = {tuple(map(stem, name.split("-"))): form for form in lists for name in lists[form].split()}
    return {(ending,): form for ending, form in _endings().items()} | words


@cache
def _endings() -> dict[str, str]:
    return {ending: form.name for form in forms().values() for ending in stems(form.endings)}


@cache
def _single_names() -> list[str]:
    return sorted(name[0] for name in _names() if len(name) == 1)
