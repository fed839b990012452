"""Telling people from programs, by agent and by rate."""

from enum import IntFlag

import numpy as np

from evaluation.online.errors import OnlineError
from evaluation.online.logs import DAY, MINUTE, VIEW, Ints, Logs, Mask
from recommender.clients import Client

# More lists than this, or more recipes opened, in any such span is no person reading them.
RATE_LIMITS = ((60, MINUTE), (1500, DAY))


class Flag(IntFlag):
    SCRIPT = 1
    ROBOT_AGENT = 2
    ROBOT_RATE = 4


LEAVE_OUT = {
    "robots": Flag.ROBOT_AGENT | Flag.ROBOT_RATE,
    "robots-and-scripts": Flag.ROBOT_AGENT | Flag.ROBOT_RATE | Flag.SCRIPT,
    "nobody": Flag(0),
}


def flags_of(logs: Logs) -> Ints:
    """The `Flag` bits of each person."""
    flags = np.zeros(len(logs.clients), np.int8)
    flags[logs.clients == Client.SCRIPT] = Flag.SCRIPT
    flags[logs.clients == Client.ROBOT] = Flag.ROBOT_AGENT
    shown, events, views = logs.impressions, logs.events, logs.events.kinds == VIEW
    for users, times in ((shown.users, shown.times), (events.users[views], events.times[views])):
        flags[_too_fast(users, times)] |= int(Flag.ROBOT_RATE)
    return flags


def left_out(flags: Ints, leave_out: str) -> Mask:
    if leave_out not in LEAVE_OUT:
        raise OnlineError(f"Leave out one of {', '.join(LEAVE_OUT)}, not {leave_out[:40]!r}.")
    return flags & int(LEAVE_OUT[leave_out]) > 0


def _too_fast(users: Ints, times: Ints) -> Ints:
    busy = np.flatnonzero(np.bincount(users, minlength=1)[users] > RATE_LIMITS[0][0])
    busy = busy[np.argsort(times[busy], kind="stable")]
    # numpy sorts 16-bit numbers in linear time.
    narrow = users[busy].astype(np.uint16) if users.max(initial=0) < 1 << 16 else users[busy]
    busy = busy[np.argsort(narrow, kind="stable")]
    users, times = users[busy], times[busy]
    return np.concatenate(
        [
            users[most:][(users[most:] == users[:-most]) & (times[most:] - times[:-most] < span)]
            for most, span in RATE_LIMITS
        ]
    )
