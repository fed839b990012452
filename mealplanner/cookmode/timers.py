"""The lengths of time that a step names. Plain Python."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mealplanner.foods.reading.amounts import parse_number

LONGEST_SECONDS = 24 * 3600

_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_IN_WORDS: dict[str, float] = {"a": 1, "an": 1, "another": 1, "a further": 1, "a couple of": 2, "a few": 3}
_IN_WORDS |= {
    "half a": 0.5,
    "half an": 0.5,
    "a half": 0.5,
    "a quarter of an": 0.25,
    "three quarters of an": 0.75,
}
_ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_IN_WORDS |= {word: value for value, word in enumerate(_ONES, 1)} | {"fifteen": 15, "ninety": 90}
for _ten, _word in enumerate(("twenty", "thirty", "forty", "fifty", "sixty"), 2):
    _IN_WORDS |= {_word: _ten * 10, f"{_word}-five": _ten * 10 + 5, f"{_word} five": _ten * 10 + 5}

_FIGURES = r"(?:\d{1,2}[ -])?\d[/⁄]\d|(?:\d{1,2} ?)?[¼½¾⅓⅔]|\d{1,3}(?:[.,]\d{1,2})?"
_NUMBER = rf"(?:{_FIGURES}|(?:{'|'.join(sorted(_IN_WORDS, key=len, reverse=True))})\b)(?: and a half)?"
_UNIT = r"(?:hours?|hrs?|h|minutes?|mins?|seconds?|secs?)(?![a-z])"
_MORE = r"(?: (?:more|further|additional|extra|full|good))?"
_TO = r"(?: ?[-–—] ?| to | or )"
_LENGTH = re.compile(
    rf"(?<![\w.,/⁄])(?P<low>{_NUMBER})(?:(?:{_TO}|(?<=\d) and (?=\d))(?P<high>{_NUMBER}))?"
    rf"{_MORE} ?(?P<unit>{_UNIT})"
    r"(?:(?P<half> and a half)|(?:,? and| ?)? ?(?P<rest>(?<=[a-z ])\d{1,2})"
    r"(?: ?(?P<rest_unit>minutes?|mins?|m|seconds?|secs?)(?![a-z])|(?<=h\d\d)\b))?",
    re.IGNORECASE,
)
_JOINS = re.compile(_TO)
# "Within 2 hours" and "an hour ahead" are nothing to wait for.
_NO_WAIT_BEFORE = re.compile(
    r"\b(?:within|keeps?(?: for)?(?: up to)?|the last|the final|per) $", re.IGNORECASE
)
_NO_WAIT_AFTER = re.compile(
    r" (?:ahead|in advance|before|earlier|per (?:kg|kilo|pound|lb|\d))", re.IGNORECASE
)


class Timer(NamedTuple):
    start: int  # where its words stand in the step
    end: int
    seconds: int
    most_seconds: int  # more than `seconds` for a range


def timers_in(step: str) -> list[Timer]:
    timers: list[Timer] = []
    for timer in _lengths_in(step.replace("\u00a0", " ")):
        last = timers[-1] if timers else None
        # "45 minutes to 1 hour"
        if last and timer.seconds > last.most_seconds and _JOINS.fullmatch(step, last.end, timer.start):
            timers[-1] = last._replace(end=timer.end, most_seconds=timer.most_seconds)
        else:
            timers.append(timer)
    return timers


def _lengths_in(step: str) -> Iterator[Timer]:
    for found in _LENGTH.finditer(step):
        unit, start, end = _SECONDS_IN[found["unit"][0].lower()], *found.span()
        if _NO_WAIT_BEFORE.search(step, max(start - 20, 0), start) or _NO_WAIT_AFTER.match(step, end):
            continue
        low = _value(found["low"])
        high = max(_value(found["high"]), low) if found["high"] else low
        extra = unit / 2 if found["half"] else 0
        if found["rest"]:
            extra = int(found["rest"]) * _SECONDS_IN[(found["rest_unit"] or "m")[0].lower()]
        seconds, most = (round(each * unit + extra) for each in (low, high))
        if seconds >= 5 and most <= LONGEST_SECONDS:  # "a second batch" is no time
            yield Timer(start, end, seconds, most)


def _value(number: str) -> float:
    whole = number.lower().removesuffix(" and a half")
    value = _IN_WORDS[whole] if whole in _IN_WORDS else parse_number(whole)
    return value + 0.5 * (len(whole) < len(number))
