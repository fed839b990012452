"""What the object that the setting EXPERIMENTS names must do."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from django.conf import settings

from recommender.wired import wired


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


def register_experiments(experiments: Experiments) -> None:
    """Takes the setting's place."""
    settings.EXPERIMENTS = experiments


def current_experiments() -> Experiments:
    experiments: Experiments = wired("EXPERIMENTS")
    return experiments


def __getattr__(name: str) -> list[Experiments]:
    if name == "registered":  # what 0.1.0 called it
        return [current_experiments()]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
