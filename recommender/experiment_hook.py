"""Where an app with experiments plugs in. Every command imports this at start-up, so it stays light."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Assignment:
    spec: str | None  # None: this person sees no suggestions
    arm: str = ""
    rival: str | None = None  # a second spec, whose list is interleaved with the first's
    length: int | None = None  # of the list, where the arm sets it
    reasons: bool = True
    stars: bool = False  # whether predicted stars are shown


class Experiments(Protocol):
    def assignment(self, user_id: int) -> Assignment | None:
        """None for a person who is in no experiment."""

    def specs(self) -> Iterable[str]:
        """Of every arm that needs a trained model."""


registered: list[Experiments] = []


def register_experiments(experiments: Experiments) -> None:
    registered[:] = [experiments]
