"""What is cooked when, for the week page, an offer and the calendar feed."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from mealplanner.accounts.models import User
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans.days import Day
from mealplanner.plans.eaters import Table
from mealplanner.plans.models import Entry
from mealplanner.plans.pot_notes import PotNote, notes_on
from mealplanner.plans.pots import Pot, load_pots, sitting
from mealplanner.weeks.changes import PREVIEW_IDS_FROM, Edits
from mealplanner.weeks.week import REST_DAY_MINUTES


class Source(StrEnum):
    COOKING = "cooking"
    LEFTOVERS = "leftovers"
    FREEZER = "freezer"


_ICONS = {Source.COOKING: "cooking-pot", Source.LEFTOVERS: "refrigerator", Source.FREEZER: "snowflake"}
_MARKS = {Source.COOKING: "Cook", Source.LEFTOVERS: "Leftovers", Source.FREEZER: "Freezer"}


@dataclass(frozen=True)
class Origin:
    """Where a planned dish comes from."""

    source: Source | None  # None for a single food, and for what was skipped or eaten off the plan
    minutes: int | None  # of a cooking, where its recipe says
    note: PotNote
    is_quick: bool = False  # made in a few minutes, for this meal alone

    @property
    def icon(self) -> str:
        return _ICONS[self.source] if self.source else ""

    @property
    def mark(self) -> str:
        """The word on its picture. What takes a few minutes has none, so that the real work stands out."""
        is_slight = self.source == Source.COOKING and self.is_quick
        return _MARKS[self.source] if self.source and not is_slight else ""


def origins(user: User, own: Sequence[Entry], pots: Mapping[int, Pot]) -> dict[int, Origin]:
    """By entry id, as `pots` are."""
    notes = notes_on(user, own, pots)

    def origin(entry: Entry) -> Origin:
        source = _source(entry, pots[entry.pk])
        recipe = entry.followed_recipe if source == Source.COOKING else None
        minutes, pot = recipe.minutes if recipe else None, pots[entry.pk]
        is_quick = takes_little(minutes) and len(pot.sittings) == 1 and not pot.servings_to_freeze
        return Origin(source, minutes, notes.get(entry.pk, PotNote()), is_quick)

    return {entry.pk: origin(entry) for entry in own}


def takes_little(minutes: int | None) -> bool:
    return 0 < (minutes or 0) <= REST_DAY_MINUTES


def _source(entry: Entry, pot: Pot) -> Source | None:
    if not entry.counts or entry.off_plan:
        return None
    if pot.is_leftover(entry):
        return Source.FREEZER if pot.is_thawed(entry) else Source.LEFTOVERS
    return None if entry.food_key else Source.COOKING


def to_thaw(own: Iterable[Entry], pots: Mapping[int, Pot], today: dt.date) -> dict[dt.date, list[str]]:
    """The titles to take out of the freezer on each day, for the next one."""
    titles: dict[dt.date, list[str]] = defaultdict(list)
    for entry in own:
        eve, pot = entry.day - dt.timedelta(days=1), pots[entry.pk]
        is_ahead = entry.status == Entry.Status.PLANNED and eve >= max(today, pot.first.day)
        if is_ahead and pot.is_thawed(entry) and entry.title not in titles[eve]:
            titles[eve].append(entry.title)
    return dict(titles)


def previewed_pots(after: Sequence[Day], edits: Edits) -> dict[int, Pot]:
    """As `pots_of` would give them once the edits are stored. `after` is their preview."""
    user, own = after[0].user, [entry for day in after for entry in day.entries]
    numbers = {(item.day, item.meal, item.recipe_id): item.pot for item in edits.add if not item.housemate_id}
    firsts: dict[int, int] = {}

    def pot_id(entry: Entry) -> int:
        number = (
            numbers.get((entry.day, entry.meal, entry.recipe_id)) if entry.pk >= PREVIEW_IDS_FROM else None
        )
        return entry.pot_id if number is None else firsts.setdefault(number, entry.pot_id)

    ids, kitchen = {entry.pk: pot_id(entry) for entry in own}, kitchen_of(user.pk)
    stored = load_pots(kitchen, set(ids.values()))
    members: dict[int, dict[int, Entry]] = defaultdict(dict)
    for key, pot in stored.items():
        members[key] = {entry.pk: entry for entry in pot.entries if entry.pk not in edits.remove}
    for entry in own:
        entry.user = user
        members[ids[entry.pk]][entry.pk] = entry

    table = Table.load(kitchen, (entry.day for entries in members.values() for entry in entries.values()))
    pots = {
        key: Pot(key, sorted(map(edits.applied_to, entries.values()), key=_in_order_of_eating), table)
        for key, entries in members.items()
    }
    return {pk: pots[key] for pk, key in ids.items()}


def _in_order_of_eating(entry: Entry) -> tuple[tuple[dt.date, int], int]:
    return sitting(entry.day, entry.meal), entry.pk
