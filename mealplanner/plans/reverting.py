"""Putting the entries of a change back as they were, as far as nobody has touched them since."""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from mealplanner.plans import along, entries
from mealplanner.plans.models import Change, Entry
from mealplanner.plans.recording import PORTION_FIELDS, SPARE_FIELDS, Edit, State, state_of
from mealplanner.plans.settling import settle

_WHILE_IT_WAS_STORED = dt.timedelta(minutes=1)


def revert_entries(change: Change, kitchen: Collection[int], report: Change) -> int:
    """Gives how many were put back. `report` is told who followed, and what stays."""
    edits: list[Edit] = change.edits or _edits_of_summary(change)
    stored = Entry.objects.select_related("user").in_bulk([edit["entry"] for edit in edits])
    reversals = [
        _Reversal(stored[edit["entry"]], edit["before"], edit["after"], edit.get("edits_before"))
        for edit in edits
        if edit["entry"] in stored
    ]
    # What was added goes first, and the person's own first of all: the rest depends on whether it could.
    reversals.sort(key=lambda each: (not each.takes_out, each.entry.user_id != change.user_id))
    for entry in {entry.pot_id: entry for entry in stored.values()}.values():
        settle(entry)
    reverter = _Reverter(change, kitchen, report, set(stored))
    done = [each for each in reversals if reverter.revert(each)]
    for each in done:
        if each.takes_out:
            each.entry.refresh_from_db()
            along.pass_amount_on(each.entry)
    return len(done)


@dataclass(frozen=True)
class _Reversal:
    entry: Entry
    before: State
    after: State
    edits_before: int | None = None

    @property
    def takes_out(self) -> bool:
        return self.before.get("removed") is True

    @property
    def brings_back(self) -> bool:
        return self.before.get("removed") is False

    @property
    def moves(self) -> bool:
        return "day" in self.before or "meal" in self.before

    @property
    def is_of_portion(self) -> bool:
        """Not just of how much its pot cooks."""
        return bool(self.before.keys() & PORTION_FIELDS)

    @property
    def place(self) -> tuple[dt.date, str]:
        """Where it goes back to."""
        day = dt.date.fromisoformat(self.before["day"]) if "day" in self.before else self.entry.day
        return day, self.before.get("meal", self.entry.meal)

    @property
    def sitting(self) -> tuple[int, Any, Any]:
        """The same for the portions of one dish that the change left at one table."""
        return self.entry.pot_id, self.after.get("day"), self.after.get("meal")

    def differs(self, names: Collection[str]) -> bool:
        now = state_of(self.entry) | {"edits": self.entry.edits}
        return any(now[name] != self.after[name] for name in names if name in self.after)


class _Reverter:
    def __init__(self, change: Change, kitchen: Collection[int], report: Change, ids: set[int]) -> None:
        self.change, self.kitchen, self.report, self.ids = change, kitchen, report, ids
        self.now = timezone.now()
        self.taken_meals: set[tuple[int, dt.date, str]] = set()  # in which something that was added stays
        self.kept_sittings: set[tuple[int, Any, Any]] = set()  # at which the person's own portion stays
        self.own_sittings: set[tuple[int, Any, Any]] = set()  # at which it has been put back

    def revert(self, each: _Reversal) -> bool:
        entry, now = each.entry, state_of(each.entry)
        is_own = entry.user_id == self.change.user_id
        if all(now[name] == value for name, value in each.before.items()):
            return False
        if not is_own and each.is_of_portion and each.sitting in self.kept_sittings:
            self._keep(each)
            return False
        if each.brings_back and (entry.user_id, *each.place) in self.taken_meals:
            self._keep(each)
            return False
        if sentence := self._own_obstacle(each) if is_own else self._housemates_obstacle(each):
            self.report.notes.append(sentence)
            self._keep(each)
            return False
        self._write(each, is_own)
        return True

    def _keep(self, each: _Reversal) -> None:
        entry = each.entry
        if each.takes_out and entry.counts:
            self.taken_meals.add((entry.user_id, entry.day, entry.meal))
        if entry.user_id == self.change.user_id and each.is_of_portion:
            self.kept_sittings.add(each.sitting)

    def _own_obstacle(self, each: _Reversal) -> str:
        entry = each.entry
        dish = f"{entry.title} on {entry.day:%A}"
        if since := _what_happened(each):
            return f"{dish} has been {since} since, so it stays as it is."
        is_eaten = each.before.get("status", entry.status) == Entry.Status.EATEN
        if is_eaten and each.before.keys() & {"status", "day"} and each.place[0] > entry.user.today():
            return f"{dish} stays as it is: nothing is eaten on a day that is still to come."
        is_arriving = each.brings_back or "day" in each.before
        if is_arriving and not entries.has_room(entry.user_id, each.place[0]):
            return f"{each.place[0]:%A} is full, so {entry.title} is not back."
        return ""

    def _housemates_obstacle(self, each: _Reversal) -> str:
        entry = each.entry
        theirs = f"{entry.user.username}’s portion of {entry.title}"
        if entry.user_id not in self.kitchen:
            return "Someone is no longer in your household, so their plan stays as it is."
        is_touched = each.is_of_portion and each.differs([*PORTION_FIELDS, "edits"])
        if since := _what_happened(each) or ("changed" if is_touched else ""):
            return f"{theirs} has been {since} since, so it stays as it is."
        if each.is_of_portion and not each.brings_back and entry.day < entry.user.today():
            return f"{entry.day:%A} has passed, so {theirs} stays as it is."
        if (each.brings_back or each.moves) and (
            reason := along.why_not_back(entry, *each.place, self.change.created_at, self.ids)
        ):
            return f"{theirs} is not back. {reason}"
        return ""

    def _write(self, each: _Reversal, is_own: bool) -> None:
        entry, fields = each.entry, dict(each.before)
        if "day" in fields:
            fields["day"] = each.place[0]
        if "removed" in fields:
            fields["removed_at"] = self.now if fields.pop("removed") else None
        if not is_own:
            entries.rewrite(entry, **fields)
            if each.is_of_portion and each.sitting in self.own_sittings:
                self.report.followed = list(dict.fromkeys([*self.report.followed, entry.user.username]))
            return
        if each.is_of_portion:
            self.own_sittings.add(each.sitting)
        # For portions that were shared after the change
        if each.takes_out:
            along.remove(entry, self.now, self.report, but=self.ids)
        elif each.moves:
            along.move(entry, *each.place, self.report, but=self.ids)
        is_as_left = not each.differs(["edits"])
        entries.put_back(entry, **fields)
        # It is untouched again, so it follows its cook, and Try another may replace it.
        if is_as_left and each.edits_before is not None:
            entries.rewrite(entry, edits=each.edits_before)


def _what_happened(each: _Reversal) -> str:
    """To the entry since the change, as far as undoing would overwrite it."""
    entry, names = each.entry, set(each.before)
    if each.takes_out:
        names |= {*PORTION_FIELDS, "cooked_servings"}
    elif each.is_of_portion:
        names |= {"removed", *(("day", "meal") if each.moves else ())}
    is_eaten_since = entry.status == Entry.Status.EATEN and each.differs(["status"])
    if is_eaten_since and not names.issubset(SPARE_FIELDS):
        return "eaten"
    if not each.differs(names):
        return ""
    return "removed" if entry.removed_at and each.differs(["removed"]) else "changed"


def _edits_of_summary(change: Change) -> list[Edit]:
    """Of a change that an earlier release stored, which says only what it added, removed and resized."""
    planned = {"status": Entry.Status.PLANNED}
    edits = [Edit(entry=pk, before={"removed": True}, after=planned) for pk in change.added]
    edits += [Edit(entry=pk, before={"removed": False}, after={}) for pk in change.removed]
    for entry in Entry.objects.filter(pk__in=change.resized):
        is_as_left = entry.changed_at <= change.created_at + _WHILE_IT_WAS_STORED
        after = planned | {"servings": entry.servings if is_as_left else None}
        edits.append(Edit(entry=entry.pk, before={"servings": change.resized[str(entry.pk)]}, after=after))
    return edits
