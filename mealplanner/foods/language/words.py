"""Text as comparable words: lower case, singular, and one spelling for each idea."""

import re
import unicodedata
from functools import lru_cache

from mealplanner.foods.language.wordlists import by_spelling, rules, word_set

__all__ = ["BREAK", "Words", "word_set", "words_of"]

Words = tuple[str, ...]
BREAK = ","

_JOINED: dict[str, str] = rules("spellings")["joined"]
_JOINED_NAMES = tuple(_JOINED)
_JOINED_PATTERN = re.compile(
    r"\b(?=\w)(?:" + "|".join(f"({pattern})" for pattern in _JOINED.values()) + r")(?![a-z])"
)
_SPELLINGS = by_spelling(rules("spellings")["spellings"])
_NOT_PLURAL = word_set(rules("spellings")["not_plural"])
# Pictures count as words, so that a line with an emoji for peanuts is not taken as understood.
_TOKEN = re.compile(r"[^\W\d_]+|[&+/\U0001f300-\U0001faff]|[,;:()\[\]{}!?=]|\s-+\s|\.\s+(?=\w{3})")
_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+|&")
_ACCENTS = re.compile("[\u0300-\u036f'’`®™\u00ad\u200b]")
_ABBREVIATION = re.compile(r"\b(mrs|dr|st|approx|e\.g|i\.e)\.")


@lru_cache(maxsize=50_000)
def _canonical(token: str) -> str:
    if token in _SPELLINGS:
        return _SPELLINGS[token]
    if not token[0].isalpha():
        return token if token >= "\U0001f300" else BREAK
    if len(token) < 4 or token[-1] != "s" or token.endswith(("ss", "us")) or token in _NOT_PLURAL:
        return token
    if token.endswith("ies") and len(token) > 4:
        return token[:-3] + "y"
    return token[:-2] if token.endswith(("oes", "ches", "shes", "xes", "sses")) else token[:-1]


def single_words(text: str) -> set[str]:
    """Quicker than `words_of`, for telling whether a long text is worth reading. No words are joined."""
    return set(map(_canonical, set(_TOKEN.findall(_without_accents(text)))))


def spelt_words(text: str) -> list[tuple[str, str]]:
    """Each word or number as it is spelt, and as it is compared. No words are joined."""
    return [
        (token, token if token.isdecimal() else _canonical(token))
        for token in _WORD_OR_NUMBER.findall(_without_accents(text))
    ]


def _without_accents(text: str) -> str:
    text = text.lower().replace("’", "'").replace("s's", "s").replace("'", "")
    if text.isascii():
        return text
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", _ACCENTS.sub("", text))).replace("–", "-")


def _joined(found: re.Match[str]) -> str:
    return f" {_JOINED_NAMES[(found.lastindex or 1) - 1]} "


@lru_cache(maxsize=5000)
def words_of(text: str) -> Words:
    """Numbers are dropped, and punctuation that ends a phrase becomes `BREAK`."""
    text = _ABBREVIATION.sub(lambda found: found[1], _without_accents(text)).replace("w/", "with ")
    text = _JOINED_PATTERN.sub(_joined, text)
    return tuple(map(_canonical, _TOKEN.findall(text)))
