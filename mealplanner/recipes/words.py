"""Text as the words that search compares: no letter case, no accents, no punctuation."""

import re
import unicodedata
from collections.abc import Iterable

_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Letters that Unicode does not take apart into a base and an accent.
_PLAIN = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "’": "'"})
_NO_FOOD = re.compile(
    r"\d.*|k?g|m?l|oz|(?:lb|tsp|tbsp|cup|teaspoon|tablespoon|ounce|pound)s?|finely|into|about"
)


def fold(text: str) -> str:
    if text.isascii():
        return text.lower().replace("'", "")
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN).replace("'", "")


def words_in(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def ingredient_words(lines: Iterable[str]) -> str:
    """Each word of the lines once, without amounts and units."""
    words = dict.fromkeys(words_in(" ".join(lines)))
    return " ".join(word for word in words if not _NO_FOOD.fullmatch(word))
