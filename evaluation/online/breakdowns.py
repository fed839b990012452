"""The lists' metrics by window, position, step and day."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evaluation.online.logs import ADD, DAY, DISMISS, EAT, PRINT, VIEW, Floats, Ints, moment_of
from evaluation.online.matching import ACCEPTED, NOT_IGNORED, Matched
from evaluation.online.sequential import Effect, Sums
from evaluation.online.windows import CURVE_WINDOWS, parse_window, window_text

FUNNEL = {"opened": VIEW, "printed": PRINT, "added": ADD, "eaten": EAT, "dismissed": DISMISS}
POSITIONS_REPORTED = 20
_MOST_LOOKS = 90

Counts = tuple[Ints, Ints]  # a metric's x and n for each list


def list_counts(matched: Matched, window: int, now: int) -> dict[str, Counts]:
    lists, accepted = matched.lists, matched.items_with(ACCEPTED)
    each = np.ones(len(accepted), np.int8)
    return {
        "ctr": (np.minimum(accepted, 1), each),
        "item_ctr": (accepted, lists.sizes),
        "ictr": _implicit(matched, window, now),
        "conversion": (np.minimum(matched.items_with(1 << ADD), 1), each),
    }


def _implicit(matched: Matched, window: int, now: int) -> Counts:
    closed = matched.lists.times <= now - window
    return (closed & (matched.lists.lags <= window)).view(np.int8), closed.view(np.int8)


def ictr_curves(matched: Matched, arms: int, window: int, now: int) -> list[list[dict[str, Any]]]:
    curves: list[list[dict[str, Any]]] = [[] for _ in range(arms)]
    for arm, curve in enumerate(curves):
        own = matched.lists.arms == arm
        times, lags = matched.lists.times[own], matched.lists.lags[own]
        for length in sorted({window, *map(parse_window, CURVE_WINDOWS)}):
            closed = times <= now - length
            count, credited = int(np.count_nonzero(closed)), np.count_nonzero(closed & (lags <= length))
            curve.append({"window": window_text(length), "lists": count, "ictr": _share(credited, count)})
    return curves


def by_position(matched: Matched, arm: int) -> list[dict[str, Any]]:
    reactions = matched.reactions
    sizes = np.minimum(matched.lists.sizes[matched.lists.arms == arm], POSITIONS_REPORTED)
    shown = np.cumsum(np.bincount(sizes)[::-1])[::-1][1:]
    own = (matched.lists.arms[reactions.lists] == arm) & (reactions.kinds & ACCEPTED > 0)
    accepted = np.bincount(reactions.positions[own], minlength=len(shown))
    return [
        {
            "position": at + 1,
            "shown": int(count),
            "accepted": int(accepted[at]),
            "ctr": _share(accepted[at], count),
        }
        for at, count in enumerate(shown)
    ]


def funnel(matched: Matched, arm: int) -> dict[str, int]:
    """Suggestions that reached each step through their list. One can be added without being opened."""
    kinds = matched.reactions.kinds[matched.lists.arms[matched.reactions.lists] == arm]
    shown = int(matched.lists.sizes[matched.lists.arms == arm].sum())
    steps = {step: int(np.count_nonzero(kinds & 1 << kind)) for step, kind in FUNNEL.items()}
    return {"shown": shown, "ignored": shown - int(np.count_nonzero(kinds & NOT_IGNORED)), **steps}


class Days:
    """The lists by the day, in UTC, on which they were shown."""

    def __init__(self, matched: Matched, arms: int) -> None:
        self.lists, self.arms = matched.lists, arms
        numbers = self.lists.times // DAY
        first = int(numbers.min()) if len(numbers) else 0
        used = np.bincount(numbers - first) > 0
        self.dates = [moment_of((first + int(day)) * DAY).date().isoformat() for day in np.flatnonzero(used)]
        self.rows = (np.cumsum(used) - 1)[numbers - first]

    def series(self, counts: dict[str, Counts]) -> list[list[dict[str, Any]]]:
        """Each arm's metrics, day by day."""
        cells, shape = self.lists.arms * len(self.dates) + self.rows, (self.arms, len(self.dates))
        totals = {
            key: [np.bincount(cells, side, shape[0] * shape[1]).reshape(shape) for side in sides]
            for key, sides in counts.items()
        }
        return [
            [
                {"date": date, "impressions": int(totals["ctr"][1][arm, day])}
                | {key: _share(x[arm, day], n[arm, day]) for key, (x, n) in totals.items()}
                for day, date in enumerate(self.dates)
            ]
            for arm in range(self.arms)
        ]

    def look_days(self) -> range:
        """Each day, or every few days of a long experiment, ending with the last."""
        step = -(-len(self.dates) // _MOST_LOOKS) or 1
        return range(len(self.dates) - 1, -1, -step)[::-1]

    def looks(
        self,
        counts: Counts,
        control: int,
        arm: int,
        test: Callable[[Sums, Sums], Effect],
        units: Ints | None = None,
    ) -> list[dict[str, Any]]:
        """The arm's effect on the lists shown up to each of `look_days`. `units` has each person's unit."""
        ends = self.look_days()
        rows = np.flatnonzero((self.lists.arms == control) | (self.lists.arms == arm))
        look_of = np.searchsorted(ends, np.arange(len(self.dates))).astype(np.uint8)[self.rows[rows]]
        rows = rows[np.argsort(look_of, kind="stable")]
        units = np.arange(self.lists.users.max(initial=0) + 1) if units is None else units
        people = len(units)
        cells = (self.lists.arms[rows] == arm) * people + units[self.lists.users[rows]]
        edges = np.concatenate([[0], np.cumsum(np.bincount(look_of, minlength=len(ends)))])
        sides, totals = [side[rows] for side in counts], np.zeros((2, 2 * people))
        looks = []
        for look, day in enumerate(ends):
            new = slice(edges[look], edges[look + 1])
            for total, side in zip(totals, sides, strict=True):
                total += np.bincount(cells[new], side[new], 2 * people)
            x, n = totals.reshape(2, 2, people)
            effect = test(Sums(x[0], n[0]), Sums(x[1], n[1]))
            looks.append(
                {"date": self.dates[day], "difference": effect.difference, "interval": effect.interval}
            )
        return looks


def retention_by_week(weeks: Floats, arm: int) -> list[dict[str, Any]]:
    """`weeks` has a row of (person, arm, week, active) for each week that a person has completed."""
    own = weeks[weeks[:, 1] == arm]
    numbers = own[:, 2].astype(int)
    people, active = np.bincount(numbers), np.bincount(numbers, own[:, 3])
    return [
        {"week": week + 1, "people": int(count), "active": _share(active[week], count)}
        for week, count in enumerate(people)
    ]


def _share(part: Any, whole: Any) -> float | None:
    return float(part / whole) if whole else None
