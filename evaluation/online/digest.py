"""All that a report needs, without the raw logs. It outlives them, and a person can still be taken out."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from evaluation.online.logs import Floats, Ints, Logs, Mask
from evaluation.online.matching import NEVER, Lists, Matched, Reactions, match
from evaluation.online.robots import flags_of

UNASSIGNED = -1


@dataclass(frozen=True, eq=False)
class Digest:
    arms: Sequence[str]
    people: Ints  # the caller's own id of each person
    first_arms: Ints  # for each person, or `UNASSIGNED`
    flags: Ints  # for each person: `robots.Flag`
    matched: Matched
    # By metric, rows of (person, arm, x, n). For "weeks", of (person, arm, week, active).
    outcomes: dict[str, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, logs: Logs) -> "Digest":
        """Everyone is taken to have been assigned the arm of their first list."""
        shown, count = logs.impressions, len(logs.clients)
        earliest, first_arms = np.full(count, NEVER), np.full(count, UNASSIGNED)
        np.minimum.at(earliest, shown.users, shown.times)
        firsts = np.flatnonzero(shown.times == earliest[shown.users])[::-1]
        first_arms[shown.users[firsts]] = shown.arms[firsts]
        return cls(logs.arms, np.arange(count), first_arms, flags_of(logs), match(logs))

    def only(self, people: Mask) -> "Digest":
        """Nothing is left of the others but an empty place."""
        return replace(
            self,
            people=np.where(people, self.people, UNASSIGNED),
            first_arms=np.where(people, self.first_arms, UNASSIGNED),
            flags=self.flags * people,
            matched=self.matched.only(people),
            outcomes={key: rows[people[rows[:, 0].astype(int)]] for key, rows in self.outcomes.items()},
        )

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {f"outcomes.{key}": rows for key, rows in self.outcomes.items()}
        for part in (self.matched.lists, self.matched.reactions):
            arrays |= {f"{type(part).__name__}.{name}": array for name, array in vars(part).items()}
        arrays |= {
            name: np.asarray(getattr(self, name)) for name in ("arms", "people", "first_arms", "flags")
        }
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
                Matched(Lists(*lists), Reactions(*reactions), arrays["strays"]),
                {
                    name.removeprefix("outcomes."): arrays[name]
                    for name in arrays
                    if name.startswith("outcomes.")
                },
            )
