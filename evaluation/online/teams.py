"""The report on interleaved lists: whose suggestions people took."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evaluation.online.breakdowns import Days
from evaluation.online.cautions import Fallbacks, with_fallbacks
from evaluation.online.digest import Digest
from evaluation.online.interleaving import FEWEST_UNITS, Preference, preference
from evaluation.online.logs import TEAMS, Floats, Ints
from evaluation.online.matching import ACCEPTED
from evaluation.online.verdicts import Verdict, undecided

_ONLY_PREFERENCE = "That says which is preferred, not what its CTR would be alone."


def preference_for(lift: float) -> float:
    """The share of acceptances won by a ranker whose suggestions are taken that much more often."""
    return (1 + lift) / (2 + lift)


@dataclass(frozen=True, eq=False)
class Match:
    """The two teams of a digest, the control first."""

    digest: Digest

    @cached_property
    def _taken(self) -> list[Ints]:
        """For each team, the list of every suggestion of its own that was accepted."""
        matched = self.digest.matched
        accepted = matched.reactions.kinds & ACCEPTED > 0
        return [matched.reactions.lists[accepted & matched.marked(team)[matched.slots]] for team in TEAMS]

    def wins_by_person(self) -> list[Floats]:
        return [self._count(self.digest.matched.lists.users[lists]) for lists in self._taken]

    def _wins_by_unit(self, taken: list[Ints]) -> list[Floats]:
        return [self._count(self.digest.unit_of[self.digest.matched.lists.users[lists]]) for lists in taken]

    def _count(self, codes: Ints) -> Floats:
        return np.bincount(codes, minlength=len(self.digest.people)).astype(float)

    @cached_property
    def result(self) -> Preference:
        return preference(*self._wins_by_unit(self._taken))

    @cached_property
    def fallbacks(self) -> dict[str, Fallbacks]:
        matched = self.digest.matched
        return {
            name: Fallbacks.of_items(matched, matched.marked(team))
            for name, team in zip(self.digest.teams, TEAMS, strict=True)
        }

    def document(self, days: Days) -> dict[str, Any]:
        wins, result = self._wins_by_unit(self._taken), self.result
        return {
            "rankers": [
                {
                    "ranker": name,
                    "shown": int(self.digest.matched.marked(TEAMS[at]).sum()),
                    "accepted": int(wins[at].sum()),
                    "preferred_by": int(np.count_nonzero(wins[at] > wins[1 - at])),
                    "fallbacks": self.fallbacks[name].filled_lists,
                    "fallback_share": self.fallbacks[name].share,
                }
                for at, name in enumerate(self.digest.teams)
            ],
            "preference": result.share,
            "interval": result.interval,
            "p": result.p,
            "units": result.units,
            "ties": int(np.count_nonzero((wins[0] == wins[1]) & (wins[0] > 0))),
            "looks": [self._look(days, day) for day in days.look_days()],
        }

    def _look(self, days: Days, day: int) -> dict[str, Any]:
        so_far = preference(*self._wins_by_unit([lists[days.rows[lists] <= day] for lists in self._taken]))
        return {"date": days.dates[day], "preference": so_far.share, "interval": so_far.interval}

    def verdict(self, lift: float, ended: bool) -> Verdict:
        return with_fallbacks(self._verdict(lift, ended), self.fallbacks, self.digest.teams[0])

    def _verdict(self, lift: float, ended: bool) -> Verdict:
        result, names = self.result, self.digest.teams
        if result.interval is None or result.share is None:
            needs = f"{FEWEST_UNITS} people or households who have taken a suggestion"
            return undecided(ended, f"A verdict needs {needs}. So far: {result.units}.")
        low, high = result.interval
        share, low, high = (
            (1 - result.share, 1 - high, 1 - low) if result.winner == 0 else (result.share, low, high)
        )
        ours, theirs = names if result.winner == 0 else names[::-1]
        text = f"The preference for {ours} is {share:.1%}, likely {low:.1%} to {high:.1%}; 50% would be none."
        if result.winner is not None:
            return Verdict("winner", f"People prefer {ours} to {theirs}", f"{text} {_ONLY_PREFERENCE}", ours)
        if 1 - preference_for(lift) < low and high < preference_for(lift):
            return Verdict("no_difference", "No preference that matters", text)
        return undecided(ended, text)
