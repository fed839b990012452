"""Which arm a person is in. It imports nothing heavy, since every suggestion asks it."""

import hashlib
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate


def first_arm(salt: str, user_id: int, weights: Sequence[float]) -> int:
    """The same for one person whenever it is asked, and unrelated between salts."""
    point = int.from_bytes(hashlib.sha256(f"{salt}:{user_id}".encode()).digest()[:6]) / 2**48
    edges = list(accumulate(weights))
    return bisect(edges, point * edges[-1], hi=len(edges) - 1)


def arm_in_period(first: int, period: int, arms: int) -> int:
    """A crossover rotates, so that every period has the same share of people in each arm."""
    return (first + period) % arms
