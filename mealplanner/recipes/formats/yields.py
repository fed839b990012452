"""How many servings a yield such as "Serves 4-6", "2 dozen" or "1 cake" means."""

import re
from dataclasses import dataclass
from typing import Any

from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats.values import AMOUNT, amount_value, as_list, first, keyed, plain_digits, text

MAX_SERVINGS = 1000

_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_WORD_VALUES = {word: value for value, word in enumerate(_NUMBER_WORDS.split(), 1)}
_WORD = re.compile(rf"\b(?:{'|'.join(_WORD_VALUES)})\b")
_COUNT = rf"(?<![\d.,/])(?P<low>{AMOUNT})(?: ?(?:[-–—~à]|\(?(?:up )?to|or|bis) ?(?P<high>{AMOUNT})\)?)?"
_PEOPLE = r"serv|porti|porç|porc|porz|porsj|pers|people|pessoa|adult|guest|人"
_ABOUT = r"(?:about |around |approx\w*\.? |up to )?"
_SERVED = (
    re.compile(rf"(?:serves|feeds)[: ]*{_ABOUT}{_COUNT}"),
    re.compile(rf"{_COUNT} ?(?:\([^()]*\) )?(?:(?!per |a |each )[a-z]+ )?(?:{_PEOPLE})"),
    re.compile(rf"\b(?:serving|serve|feeding|feed|for) {_ABOUT}{_COUNT}(?: as .*| ?[).,;].*)?$"),
)
_PIECES_A_SERVING = re.compile(r"\b([1-9]\d?) (?:[a-z]+ )?(?:per|a|each) (?:serving|person|portion)")
_ANY_COUNT = re.compile(rf"{_COUNT}[ -]?(?P<what>.*)")
_WEIGHT = re.compile(
    r"(?:k?g|gr|grams?|kilo\w*|[mcd]?l|lit(?:re|er)s?|oz|ounces?|lbs?|pounds?|quarts?|pints?|gallons?)\b"
)
_SHARED = re.compile(
    r"\b(?:cups?|(?<!mini )(?:cakes?|loaf|loaves|pies?|tarts?|pizzas?)|batch(?:es)?|jars?)\b"
)
_ONE_HELPING = re.compile(r"\b(?:bowl|plate|glass|drink|cocktail|smoothie|sandwich|wrap|burger|mug|omelet)")


@dataclass(frozen=True)
class Yield:
    servings: float | None
    text: str
    doubt: str = ""


def read_yield(value: Any) -> Yield:
    """A range gives its middle. Of ["4", "4-6 servings"], the bare number is the source's own count."""
    spellings = [spelling for item in as_list(value) if (spelling := _spelling(item))]
    if not spellings:
        return Yield(None, "", "No yield is given, so the number of servings is unknown.")
    fullest = max(spellings, key=len)
    count, sure = _count(fullest)
    bare = next((spelling for spelling in spellings if spelling.isdecimal() and len(spelling) < 5), None)
    unit = fullest.lower().removeprefix(bare or "").strip()
    served = _served(_plain(fullest))
    counts_pieces = bool(bare and served and bare in fullest and bare not in served[0])
    if bare and int(bare) > 1 and not (counts_pieces or unit.startswith("doz") or _WEIGHT.match(unit)):
        count, sure = float(bare), sure or bare not in fullest
    if count is None or not 0 < count <= MAX_SERVINGS:
        return Yield(None, fullest, f"The yield “{fullest[:80]}” does not say how many it serves.")
    return Yield(
        count, fullest, "" if sure else f"The yield “{fullest[:80]}” was read as {count:g} servings."
    )


def set_yield(draft: RecipeDraft, value: Any) -> None:
    found = read_yield(value)
    draft.servings, draft.yield_text = found.servings, found.text
    if found.doubt:
        draft.review_notes.append(found.doubt)


def counts_people(spelling: str) -> bool:
    return bool(_served(_plain(spelling)))


def _spelling(item: Any) -> str:
    if not isinstance(item, dict):
        return text(item)
    fields = keyed(item)
    count = text(fields.get("value")) or "-".join(
        filter(None, (text(fields.get(k)) for k in ("minvalue", "maxvalue")))
    )
    return f"{count} {text(first(fields, 'unittext', 'name'))}".strip()


def _plain(spelling: str) -> str:
    content = _WORD.sub(lambda word: str(_WORD_VALUES[word[0]]), plain_digits(spelling))
    content = re.sub(r"^(makes )?(?:an? )?dozen", "1 dozen", content.replace("half a dozen", "6"))
    return re.sub(r"^(\d)/(\d)$", lambda m: f"{m[1]}-{m[2]}" if "1" < m[1] < m[2] else m[0], content)


def _served(content: str) -> re.Match[str] | None:
    return next(filter(None, (form.search(content) for form in _SERVED)), None)


def _count(spelling: str) -> tuple[float | None, bool]:
    """The number of servings, and whether the words really say so."""
    content = _plain(spelling)
    if re.match(r"-\d|\d+(?:\.\d+)?e[+-]?\d", content):
        return None, False
    if match := _served(content):
        return _middle(match), True
    match = _ANY_COUNT.search(content)
    if not match or _WEIGHT.match(match["what"]):
        return None, False
    count, what = _middle(match), match["what"]
    count *= 12 if what.startswith("doz") else 1
    if each := _PIECES_A_SERVING.search(what):
        return count / int(each[1]), True
    if what.startswith("doz"):
        return count, True
    if count <= 1 and re.match(r"\(?\d.*[a-z]{3}.* |[a-z]", what) and not _ONE_HELPING.search(what):
        return None, False
    if re.match(r"days?|weeks?|hours?|min(?:ute)?s?\b", what):
        return None, False
    return count, match.start() < 20 and not (_SHARED.search(what) and (count < 4 or "cup" in what))


def _middle(match: re.Match[str]) -> float:
    low = amount_value(match["low"])
    high = amount_value(match["high"] or match["low"])
    return (low + high) / 2 if low <= high <= 4 * low else low
