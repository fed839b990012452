"""All that a report needs, without the raw logs. It outlives them, and a person can still be taken out."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from evaluation.online.errors import OnlineError
from evaluation.online.logs import TEAMS, Floats, Ints, Logs, Mask
from evaluation.online.matching import NEVER, Lists, Matched, Reactions, match
from evaluation.online.robots import flags_of

UNASSIGNED = -1
BEFORE = "before."  # in front of a metric's key in `outcomes`: from the weeks before the start, as arm 0
MOVED = "moved"  # in `outcomes`: a row for each person who joined or left a household meanwhile


@dataclass(frozen=True, eq=False)
class Digest:
    arms: Sequence[str]
    people: Ints  # the caller's own id of each person
    first_arms: Ints  # for each person, or `UNASSIGNED`
    flags: Ints  # for each person: `robots.Flag`
    matched: Matched
    # By metric, rows of (person, arm, x, n). For "weeks", of (person, arm, week, active).
    outcomes: dict[str, Floats] = field(default_factory=dict)
    teams: Sequence[str] = ()  # as in `Logs`
    units: Ints | None = None

    @classmethod
    def of(cls, logs: Logs) -> "Digest":
        """Everyone is taken to have been assigned the arm of their first list."""
        shown, count = logs.impressions, len(logs.clients)
        earliest, first_arms = np.full(count, NEVER), np.full(count, UNASSIGNED)
        np.minimum.at(earliest, shown.users, shown.times)
        firsts = np.flatnonzero(shown.times == earliest[shown.users])[::-1]
        first_arms[shown.users[firsts]] = shown.arms[firsts]
        flags = flags_of(logs)
        return cls(logs.arms, np.arange(count), first_arms, flags, match(logs), {}, logs.teams, logs.units)

    @property
    def unit_of(self) -> Ints:
        """For each person, the unit that they count in. There are no more units than people."""
        return np.arange(len(self.people)) if self.units is None else self.units

    def assigned_units(self) -> list[Mask]:
        """For each arm, the units that began in it."""
        return [
            np.bincount(self.unit_of[self.first_arms == arm], minlength=len(self.people)) > 0
            for arm in range(len(self.arms))
        ]

    def with_control(self, name: str) -> "Digest":
        """The same, with that arm or interleaved ranker first. Raises `OnlineError`."""
        names = list(self.teams or self.arms)
        found = [one for one in names if one == name] or [
            one for one in names if one.casefold() == name.strip().casefold()
        ]
        if not found:
            raise OnlineError(f"The control must be one of the arms ({', '.join(names)}), not {name[:40]!r}.")
        if found[0] == names[0]:
            return self
        if self.teams:
            return self._with_teams_swapped()
        order = sorted(names, key=lambda one: one != found[0])
        number = np.array([*map(order.index, names), UNASSIGNED])
        outcomes = {key: rows.copy() for key, rows in self.outcomes.items()}
        for key, rows in outcomes.items():
            if not key.startswith(BEFORE):
                rows[:, 1] = number[rows[:, 1].astype(int)]
        matched = replace(
            self.matched, lists=replace(self.matched.lists, arms=number[self.matched.lists.arms])
        )
        return replace(
            self, arms=order, first_arms=number[self.first_arms], matched=matched, outcomes=outcomes
        )

    def _with_teams_swapped(self) -> "Digest":
        marks, both = self.matched.marks, sum(TEAMS)
        swapped = None if marks is None else np.where(marks & both, marks ^ both, marks)
        return replace(self, teams=self.teams[::-1], matched=replace(self.matched, marks=swapped))

    def only(self, people: Mask) -> "Digest":
        """Nothing is left of the others but an empty place."""
        return replace(
            self,
            people=np.where(people, self.people, UNASSIGNED),
            first_arms=np.where(people, self.first_arms, UNASSIGNED),
            flags=self.flags * people,
            matched=self.matched.only(people),
            outcomes={key: rows[people[rows[:, 0].astype(int)]] for key, rows in self.outcomes.items()},
            units=None if self.units is None else self.units * people,
        )

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {f"outcomes.{key}": rows for key, rows in self.outcomes.items()}
        for part in (self.matched.lists, self.matched.reactions):
            arrays |= {f"{type(part).__name__}.{name}": array for name, array in vars(part).items()}
        arrays |= {
            name: np.asarray(getattr(self, name)) for name in ("arms", "people", "first_arms", "flags")
        }
        optional = {"marks": self.matched.marks, "teams": self.teams or None, "units": self.units}
        arrays |= {name: np.asarray(array) for name, array in optional.items() if array is not None}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, allow_pickle=False, strays=self.matched.strays, **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Digest":
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            lists, reactions = (
                [arrays[f"{part.__name__}.{column.name}"] for column in fields(part)]
                for part in (Lists, Reactions)
            )
            return cls(
                arrays["arms"].tolist(),
                arrays["people"],
                arrays["first_arms"],
                arrays["flags"],
                Matched(Lists(*lists), Reactions(*reactions), arrays["strays"], arrays.get("marks")),
                {
                    name.removeprefix("outcomes."): arrays[name]
                    for name in arrays
                    if name.startswith("outcomes.")
                },
                arrays["teams"].tolist() if "teams" in arrays else (),
                arrays.get("units"),
            )
