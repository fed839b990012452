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
    arms: Sequence[str]  # in order of name, so the control is first
    clients: Ints  # for each person, the highest `Client` that they were seen with
    impressions: Impressions
    events: Events


class Numbering(dict[Any, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: Any) -> int:
        self[key] = number = len(self)
        return number
