"""What was shown and what people did, as arrays. People, arms and items are numbered from 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

KINDS = ("view", "print", "add", "eat", "rate", "dismiss", "remove")
VIEW, PRINT, ADD, EAT, RATE, DISMISS, REMOVE = range(len(KINDS))
NO_LIST, UNKNOWN_LIST = -1, -2
# The bits that mark a listed item: which of two interleaved rankers placed it, and that a fallback stood in.
TEAMS, FILLED = (1, 2), 4

# Times are whole microseconds since the epoch, so that the edges of a window are exact.
SECOND = 1_000_000
MINUTE, HOUR, DAY = 60 * SECOND, 3600 * SECOND, 86_400 * SECOND
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


def microseconds(moment: datetime) -> int:
    return (moment - EPOCH) // _TICK


def moment_of(time: int) -> datetime:
    return EPOCH + int(time) * _TICK


@dataclass(frozen=True, eq=False)
class Impressions:
    """One row for each list. `items` holds all the lists end to end, and `sizes` their lengths."""

    users: Ints
    arms: Ints
    times: Ints
    sizes: Ints
    items: Ints
    fallbacks: Mask
    marks: Ints | None = None  # `TEAMS` and `FILLED` for each of `items`, where the logs tell


@dataclass(frozen=True, eq=False)
class Events:
    """`lists` is the impression's row, `NO_LIST` for another route, or `UNKNOWN_LIST`."""

    users: Ints
    items: Ints
    times: Ints
    kinds: Ints
    lists: Ints
    values: Floats  # NaN where there is none


@dataclass(frozen=True, eq=False)
class Logs:
    arms: Sequence[str]  # the control is first
    clients: Ints  # for each person, the highest `Client` that they were seen with
    impressions: Impressions
    events: Events
    teams: Sequence[str] = ()  # the two rankers of interleaved lists, the control first
    units: Ints | None = None  # for each person, a number that housemates share
    notes: Sequence[str] = ()  # what the reader of the report should know of its source


def by_name(name: str) -> tuple[str, str]:
    """The order of arms, in which the first is the control unless another is chosen."""
    return name.casefold(), name


class Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Any) -> int:
        self[key] = number = len(self)
        return number
