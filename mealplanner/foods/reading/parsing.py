"""Parses a line, once, into all that the rest of the reader asks about.

It is a set of rules, since a trained parser was no more accurate and too slow for imports.
"""

import html
import re
from dataclasses import dataclass
from functools import cached_property

from mealplanner.foods.food import Food
from mealplanner.foods.language.units import is_exact
from mealplanner.foods.language.wordlists import grammar, pattern
from mealplanner.foods.language.words import BREAK, words_of
from mealplanner.foods.reading.amounts import Quantity, read_quantity
from mealplanner.foods.reading.bullets import split_bullet
from mealplanner.foods.reading.clauses import Clause, name_position
from mealplanner.foods.reading.vocabulary import Vocabulary

_MARKUP = re.compile(r"</?[a-z][^<>]{0,200}>|\]\([^()\s]*\)|https?://\S+|\(\$[\d.]+\**\)|[*_\x00-\x1f\x7f]")
_HEADING, _LABEL = pattern("heading"), pattern("label")
_CAPITALISED = re.compile(r"(?<=[^\w'’])[A-ZÀ-Þ][\w'’]+|^[A-ZÀ-Þ][\w'’]+(?= [A-Z])")
_UNITS_IN_NAMES = grammar("heads")["units"]


@dataclass
class ParsedLine:
    text: str  # without markup
    quantity: Quantity
    clauses: list[Clause]
    is_heading: bool = False
    has_address: bool = False  # of a web page, or a Markdown link

    @cached_property
    def name(self) -> Clause | None:
        position = name_position(self.clauses)
        return None if position is None else self.clauses[position].whole

    @property
    def flavours(self) -> tuple[Food, ...]:
        """The foods in the name before its head."""
        name = self.name
        if name is None:
            return ()
        end = name.head.start if name.head else len(name.words)
        return tuple(phrase.term.food for phrase in name.phrases if phrase.end <= end and phrase.term.food)

    @cached_property
    def proper_names(self) -> frozenset[str]:
        """The words with a capital. The line's first counts only where the next has one too."""
        capitalised = _CAPITALISED.findall(self.text)
        return frozenset(words_of(" ".join(capitalised)) if capitalised else ())


def parse_line(text: str, vocabulary: Vocabulary) -> ParsedLine:
    clean = _plain_text(text)
    is_heading = bool(_HEADING.fullmatch(clean))
    clean = split_bullet(clean)[1]
    quantity = read_quantity(_LABEL.sub("", clean))
    return ParsedLine(
        clean, quantity, _clauses(vocabulary, quantity), is_heading, "](" in text or "://" in text
    )


def _plain_text(text: str) -> str:
    return " ".join(_MARKUP.sub(" ", html.unescape(text) if "&" in text else text).split())


def _clauses(vocabulary: Vocabulary, quantity: Quantity) -> list[Clause]:
    words = words_of(quantity.description)
    clauses = vocabulary.clauses(words)
    unit = quantity.item or quantity.unit
    if unit not in _UNITS_IN_NAMES:
        return clauses
    with_unit = vocabulary.clauses((unit, *words))
    first = next(iter(with_unit[0].foods), None)
    # "2 ribs (1 cup) celery" goes on to its food, but "2 lb ribs, with celery" has named it.
    named = next((clause for clause in clauses if clause.phrases), None)
    joined_by = set(named.joined_by if named else ())
    is_apart = bool(joined_by) and (named is clauses[0] or BREAK in joined_by)
    is_over = is_apart and (is_exact(quantity.unit) or bool(joined_by - {BREAK, "about", "from"}))
    names_no_other = named is None or is_over
    return with_unit if first and first.start == 0 and (first.end > 1 or names_no_other) else clauses
