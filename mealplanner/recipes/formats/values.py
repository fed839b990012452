"""Text, lists, links and durations out of whatever a file holds in their place."""

import html
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from mealplanner.foods.reading.amounts import is_in_thousands
from mealplanner.recipes.formats.limits import MAX_BLOCK_CHARS
from mealplanner.tabular.header import header_key
from mealplanner.tabular.numbers import MISSING, parse_number

AMOUNT = r"\d{1,6} \d/\d{1,2}|\d{1,3}/\d{1,3}|\d{1,9}(?:[.,]\d{1,20})?"

_UNSTORABLE = re.compile("\x1b\\[[0-9;]{0,12}m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ud800-\udfff]")
_FENCE = re.compile(r"^```\w{0,20} *$", re.MULTILINE)
_BREAK_TAG = re.compile(r"<br\s{0,3}/?>|</(?:p|li|div|h\d)>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]{0,20}(?:\s[^<>]{0,1000})?/?>")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});")
_FRACTION_SIGN = re.compile("[¼-¾⅐-⅞]")
_STEP_NUMBER = re.compile(r"^(?:(?:step )?\d{1,2}[.):](?: |$)|step \d{1,2}$|[-*•] )", re.IGNORECASE)
_SPAN = re.compile(rf"({AMOUNT}) ?(d|tag|h|st|w|mon|m|s)[a-z]*")
_MINUTES_IN = {
    "mon": 30 * 1440,
    "w": 7 * 1440,
    "d": 1440,
    "tag": 1440,
    "h": 60,
    "st": 60,
    "m": 1,
    "s": 1 / 60,
}
_MAX_MINUTES = 366 * 1440


def keyed(value: Any) -> dict[str, Any]:
    """An object whose keys have lost case and punctuation, so that recipeYield and recipe_yield are one."""
    if not isinstance(value, Mapping):
        return {}
    return {
        header_key(str(key).rpartition("/")[2].removeprefix("schema:")): item for key, item in value.items()
    }


def first(fields: Mapping[str, Any], *keys: str) -> Any:
    return next((fields[key] for key in keys if fields.get(key) not in (None, "", [], {})), None)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def objects(value: Any) -> list[dict[str, Any]]:
    return [keyed(item) for item in as_list(value) if isinstance(item, dict)]


def paragraphs(value: Any) -> list[str]:
    """The non-empty lines of a string or number, without markup."""
    if isinstance(value, float):
        return [f"{value:.12g}"] if math.isfinite(value) else []
    if isinstance(value, bool) or not isinstance(value, str | int):
        return []
    content = str(value)
    if len(content) > MAX_BLOCK_CHARS and not content.startswith("data:"):  # its words would fill the memory
        raise ValueError(f"one piece of text has over {MAX_BLOCK_CHARS:,} characters.")
    if "&" in content:
        for _ in range(2):  # many sites escape twice
            content = _ENTITY.sub(lambda entity: html.unescape(entity[0]), content)
    if "<" in content:
        content = _TAG.sub("", _BREAK_TAG.sub("\n", content))
    if not content.isprintable():
        content = _UNSTORABLE.sub("", content)
    if not content.isascii():
        # A no-break space that a site has decoded twice would join itself to the amount or the food.
        content = unicodedata.normalize("NFC", content).replace("Â\xa0", " ")
    return [line for part in content.splitlines() if (line := " ".join(part.split()))]


def as_typed(content: str) -> str:
    """For a strict parser: without the code fence, no-break spaces and control codes that copying adds."""
    return _FENCE.sub("", _UNSTORABLE.sub("", content).replace("\xa0", " "))


def text(value: Any) -> str:
    """One line. An object gives its name, and a list its first item."""
    if isinstance(value, list):
        value = value[0] if value else None
    if isinstance(value, dict):
        value = first(keyed(value), "name", "text", "value")
    return " ".join(paragraphs(value))


def prose(*values: Any) -> str:
    return "\n".join(line for value in values for item in as_list(value) for line in paragraphs(item))


def words(value: Any) -> list[str]:
    """Tags or categories, from a list or from text with commas."""
    return [
        word for item in as_list(value) for part in re.split("[,;|]", text(item)) if (word := part.strip())
    ]


def steps_in(value: Any) -> list[str]:
    return [step for line in paragraphs(value) if (step := _STEP_NUMBER.sub("", line))]


def heading(value: Any) -> list[str]:
    """A group's name as it stands among lines or steps: with a colon. Empty where there is none."""
    name = text(value).rstrip(": ")
    return [name + ":"] if name else []


def part_heading(value: Any) -> list[str]:
    """For a name that is sure to be no ingredient: "Cake:" could be a food, and "For the cake:" cannot."""
    if re.match(r"(?i)to \w+:?$|for (?:serving|garnish\w*):?$|für |pour |para |optional", text(value)):
        return heading(value)
    name = re.sub(r"(?i)^(?:for )?(?:the )?", "", text(value))
    return (
        heading(f"For the {name.lower() if name[1:].islower() or name.isupper() else name}") if name else []
    )


def sectioned_steps(rows: Iterable[tuple[Any, bool]]) -> list[str]:
    """From rows that each say whether they name a section. Its name opens its first step."""
    steps: list[str] = []
    names: list[str] = []
    for content, is_name in rows:
        if is_name:
            names += heading(" ".join(steps_in(content)))
        elif found := steps_in(content):
            steps += [" ".join([*names, found[0]]), *found[1:]]
            names = []
    return steps + [name.rstrip(":") for name in names]


def link(value: Any) -> str:
    """A web address, or "". No other scheme is kept, because pages link to it."""
    for item in as_list(value):
        address = first(keyed(item), "url", "contenturl", "id") if isinstance(item, dict) else item
        if isinstance(address, str) and len(address) < 2000:
            address = _UNSTORABLE.sub("", address).strip()
            address = "https://" + address.lstrip("/") if address.startswith(("www.", "//")) else address
            if re.fullmatch(r"https?://[^\s/]\S*", address, re.IGNORECASE):
                return address
    return ""


def plain_digits(content: str) -> str:
    """Lower case, with 1½ as "1 1/2" and wide digits as ordinary ones."""
    spaced = _FRACTION_SIGN.sub(r" \g<0>", content[:300])
    return " ".join(unicodedata.normalize("NFKC", spaced).replace("⁄", "/").lower().split())


def amount_value(amount: str) -> float:
    """The value of a match of AMOUNT, where 1,500 is in the thousands; NaN where it divides by zero."""
    try:
        return parse_number(amount, decimal=".", fractions=True)
    except ValueError:
        return math.nan


def positive_number(value: Any, *, thousands: bool | None = None) -> float | None:
    """`thousands` settles the texts "1,250" and "1.250". Without it, they are read as in English."""
    decimal = "." if thousands is None or not isinstance(value, str) else None
    try:
        number = parse_number(text(value), decimal, thousands=thousands, fractions=True)
    except ValueError:
        return None
    return number if 0 < number < 1e9 else None


def ingredient_line(amount: Any, unit: Any, food: Any, note: Any) -> str:
    """A line from the parts in which other recipe managers keep it."""
    name, remark = text(food), text(note)
    if not (name or remark):
        return ""
    figure = _figure(amount, text(unit))
    quantity = f"{figure} {text(unit)}" if figure else ""
    return " ".join(f"{quantity} {name}{', ' if name and remark else ''}{remark}".split())


def _figure(amount: Any, unit: str) -> str:
    """An amount as a line must have it to be read right. Words and ranges stay as they are; 0 is none."""
    written = text(amount)
    number = positive_number(amount, thousands=is_in_thousands(written, unit))
    if number is None:
        return (
            "" if written.lower() in MISSING or re.fullmatch(r"[-+]?[\d.,]+(?:[eE].*)?", written) else written
        )
    figure = f"{round(number, 3):.10g}"
    misleads = len(figure) == 5 and is_in_thousands(figure, unit)  # as "1.125 g" would
    return f"{round(number, 2):.10g}" if misleads else figure


def minutes(value: Any) -> int | None:
    """From PT1H30M, "1 hr 30 min", "1h30", "1:30" or a bare number of minutes. A range gives its top."""
    if isinstance(value, dict):
        value = first(keyed(value), "maxvalue", "value", "minvalue")
    content = plain_digits(text(value))
    if re.match(r"p[\dt]", content):
        days, _, clock = content[1:].partition("t")
        content = re.sub(r"(?<=[a-z])", " ", re.sub(r"\d+[ym]", "", days) + clock)  # P30M is a slip
    content = re.sub(r"^(\d+) ?(?::|h ?)(\d\d)(?::\d\d)?$", r"\1 h \2 m", content)
    content = re.sub(r"\d+ ?(?:-|–|to) ?(?=\d)", "", content)
    spans = _SPAN.findall(content)
    total = sum(amount_value(amount) * _MINUTES_IN[unit] for amount, unit in spans) or positive_number(
        content
    )
    return math.ceil(total) if total and 0 < total <= _MAX_MINUTES else None


def total_minutes(total: Any, parts: Iterable[Any]) -> int | None:
    return minutes(total) or sum(minutes(part) or 0 for part in parts) or None


def storable(content: str) -> bool:
    """No database takes a NUL or half of a surrogate pair."""
    return not re.search("[\x00\ud800-\udfff]", content)
