"""ζ: a person's events on an item, folded into one value. Serving, snapshots and event files share it."""

from dataclasses import dataclass

DISMISSED = 2.0
EATEN = 4.5
PLANNED_OR_PRINTED = 4.0


@dataclass(frozen=True)
class Values:
    """What each deed is worth in stars, in order of precedence. One that is worth None is passed over."""

    dismissed: float | None = DISMISSED
    eaten: float | None = EATEN
    planned: float | None = PLANNED_OR_PRINTED
    printed: float | None = PLANNED_OR_PRINTED

    def __str__(self) -> str:
        return ", ".join(
            f"{deed}={'none' if stars is None else f'{stars:g}'}" for deed, stars in vars(self).items()
        )


LIVE = Values()


def zeta(
    stars: float | None = None,
    *,
    dismissed: bool = False,
    eaten: bool = False,
    planned: bool = False,
    printed: bool = False,
    values: Values = LIVE,
) -> float | None:
    """The latest stars if there are any; otherwise what the person did. A view alone gives no value."""
    if stars is not None:
        return stars
    deeds = zip((dismissed, eaten, planned, printed), vars(values).values(), strict=True)
    return next((worth for done, worth in deeds if done and worth is not None), None)
