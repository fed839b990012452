"""iCTR's window, as people write it."""

import re

from evaluation.online.errors import OnlineError
from evaluation.online.logs import DAY, HOUR, MINUTE, SECOND
from mealplanner.tabular import parse_number

DEFAULT_WINDOW = "10m"
CURVE_WINDOWS = ("10s", "30s", "1m", "2m", "5m", "10m", "20m", "30m", "1h", "2h", "6h", "12h", "1d")
LONGEST_WINDOW = 366 * DAY

_UNITS = {"w": 7 * DAY, "d": DAY, "h": HOUR, "m": MINUTE, "s": SECOND}
_PART = r"([0-9]{1,12}(?:[.,][0-9]{1,6})?) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:inutes?|ins?)?|s(?:econds?|ecs?)?) ?"  # noqa: E501


def parse_window(text: str) -> int:
    """`90s`, `10m`, `1h30m` or `2 days`, in microseconds."""
    spelt = text.strip().lower()[:80]
    if spelt == "0":
        return 0
    if not re.fullmatch(f"(?:{_PART})+", spelt):
        raise OnlineError(f"The window needs a unit, as in 90s, 10m, 2h or 1d; {text[:40]!r} is not one.")
    parts = re.findall(_PART, spelt)
    window = sum(round(parse_number(amount, decimal=".") * _UNITS[unit[0]]) for amount, unit in parts)
    if window > LONGEST_WINDOW:
        raise OnlineError(f"The window can be at most {LONGEST_WINDOW // DAY} days, not {text[:40]!r}.")
    return window


def window_text(window: int) -> str:
    for unit in "dhm":
        if window and not window % _UNITS[unit]:
            return f"{window // _UNITS[unit]}{unit}"
    return f"{window / SECOND:.6f}".rstrip("0").rstrip(".") + "s"
