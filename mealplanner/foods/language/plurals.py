"""One onion, two onions: the number of a noun, and which noun a line counts."""

import re
from collections.abc import Iterator

from mealplanner.foods.language.wordlists import rules

_IRREGULAR: dict[str, str] = rules("counted")["irregular"]
_SAME_IN_PLURAL = re.compile(r"(?:[^s]s|choy|sum|zucchini|broccoli|fruit|kohlrabi|naan|roti|bread|toast)$")
_MORE_THAN_ONE = 1.06  # what is below this is written as 1

_WORD = re.compile(r"[\s)\]]*(?:\([^()]*\)\s*)?(?:[x×]\s+)?([^\W\d_]+(?:[-'’][^\W\d_]+)*)")
_ENDS_THE_NAME = r"(?:for|from|in|into|on|per|plus|to|with|without|at|about|each|if|as|such|weighing|of)\b"
_PAST_THE_NAME = re.compile(_ENDS_THE_NAME, re.IGNORECASE)
_SIZE = r"(?:small|medium|large|big)"
_AFTER_THE_NOUN = re.compile(
    rf"\s*(?:$|[^\w\s(&'’-]|-\s|\((?!e?s\))|(?:and |& |or )?[\d¼-¾⅐-⅞])|\s+(?:{_ENDS_THE_NAME}|{_SIZE}\b"
    r"|(?:[a-z]{3,}ed|[a-z]+ly|cut|torn|beaten|split|very|optional|cooked|ripe|only)\b(?!-)"
    rf"|or (?:an? |{_SIZE} )?[a-z]+\s*(?:$|[,(;]))",
    re.IGNORECASE,
)
_ADJECTIVE = re.compile(rf"\w+(?:less|ed|-in|-on)|{_SIZE}|ripe|firm|fresh|thin|thick|soft", re.IGNORECASE)
_ARTICLE = re.compile(r"\s*(?:of\s+)?(?:an?\s)?", re.IGNORECASE)


def plural(name: str) -> str:
    head, on, rest = name.partition(" on ")
    if on:
        return f"{head}{on}{plural(rest)}"
    start, space, last = name.rpartition(" ")
    if last in _IRREGULAR:
        return start + space + _IRREGULAR[last]
    if _SAME_IN_PLURAL.search(last) or not last.isalpha():
        return name
    if re.search(r"[^aeiou]y$", last):
        return f"{name[:-1]}ies"
    return name + ("es" if re.search(r"(?:ch|sh|ss|x)$", last) else "s")


_PLURALS = {
    word: plural(word) for word in (*rules("counted")["nouns"].split(), *rules("units")["counted"].split())
}
_SINGULARS = {many: one for one, many in _PLURALS.items()} | rules("counted")["also"]


def agreeing(word: str, count: float) -> str:
    """In the number that goes with this count, and in its own letter case. An unknown word stays as it is."""
    new = (_PLURALS if count > _MORE_THAN_ONE else _SINGULARS).get(word.lower())
    if new is None:
        return word
    return new.upper() if word.isupper() else word[0] + new[1:]


def counted_nouns(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Where the noun stands that the number before `start` counts: "leaf" in "1 bay leaf, torn".

    There are two in "1 lemon or lime".
    """
    article = _ARTICLE.match(text, start)
    position = article.end() if article else start
    while (word := _WORD.match(text, position)) and not _PAST_THE_NAME.fullmatch(word[1]):
        position, name = word.end(), word[1].lower()
        if text.startswith(",", position) and _ADJECTIVE.fullmatch(name):
            position += 1  # "2 skinless, boneless thighs"
        elif (name in _PLURALS or name in _SINGULARS) and _AFTER_THE_NOUN.match(text, position):
            yield word.span(1)
            if not text.startswith(" or ", position):
                return
