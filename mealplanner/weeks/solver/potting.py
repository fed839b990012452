"""How the meals of one dish fall into pots: as few as its keeping time and the size of a pan allow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

_LARGEST_POT = 8.0  # servings; more where two batches or three meals need it


class Sitting(NamedTuple):
    date: int  # as an ordinal
    servings: float  # for everyone
    at_least: float = 0.0  # in its pot


@dataclass
class Pot:
    date: int
    sittings: list[int]  # places in what was given
    eaten: float
    servings: float = 0.0
    thawed: int = 0  # sittings


def whole(servings: float, batch: float) -> float:
    """The least amount that can be made and is enough."""
    return math.ceil(servings / batch - 1e-9) * batch if batch else servings


def pots_of(sittings: Sequence[Sitting], keeps: int, thaws: bool, batch: float) -> list[Pot]:
    """`sittings` are in order, each on a day of its own."""
    pots: list[Pot] = []
    for index, (date, servings, _) in enumerate(sittings):
        pot = pots[-1] if pots else None
        is_fresh = pot is not None and date - pot.date <= keeps
        if pot and (is_fresh or thaws) and pot.eaten + servings <= max(_LARGEST_POT, 2 * batch, 3 * servings):
            pot.sittings.append(index)
            pot.eaten += servings
            pot.thawed += not is_fresh
        else:
            pots.append(Pot(date, [index], servings))
    for pot in pots:
        pot.eaten = max(pot.eaten, *(sittings[index].at_least for index in pot.sittings))
        pot.servings = whole(pot.eaten, batch)
    return pots
