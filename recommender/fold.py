"""ζ: a person's events on an item, folded into one value. Live serving and snapshots share it."""

DISMISSED = 2.0
EATEN = 4.5
PLANNED_OR_PRINTED = 4.0


def zeta(
    stars: float | None = None,
    *,
    dismissed: bool = False,
    eaten: bool = False,
    planned: bool = False,
    printed: bool = False,
) -> float | None:
    """The latest stars if there are any; otherwise what the person did. A view alone gives no value."""
    if stars is not None:
        return stars
    if dismissed:
        return DISMISSED
    if eaten:
        return EATEN
    return PLANNED_OR_PRINTED if planned or printed else None
