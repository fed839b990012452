"""What a person is told about the pot behind each of their entries."""

import datetime as dt
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.utils.text import capfirst

from mealplanner.accounts.models import User
from mealplanner.diets.store import current_version
from mealplanner.diets.wording import listed
from mealplanner.households.sharing import companions_of
from mealplanner.plans.models import Change, Entry
from mealplanner.plans.pots import FROZEN_DAYS, Pot, pots_of, sitting
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.web.templatetags.ui import portion as in_figures
from mealplanner.web.templatetags.ui import servings as servings_in_words


class PotNote(NamedTuple):
    label: str = ""
    warning: str = ""  # someone at the table must not eat it, it is past its time, or too little is left
    cooking: str = ""  # `label` without the company
    company: str = ""
    objections: tuple[str, ...] = ()  # the sentences of `warning` on who must not eat it


def labels(user: User, own: Iterable[Entry]) -> dict[int, str]:
    return {pk: note.label for pk, note in pot_notes(user, own).items() if note.label}


def pot_notes(user: User, own: Iterable[Entry]) -> dict[int, PotNote]:
    """A few words for each of a person's entries that is more than one serving cooked and eaten alone."""
    own = [entry for entry in own if entry.counts]
    return notes_on(user, own, pots_of(user, own))


def notes_on(user: User, own: Iterable[Entry], pots: Mapping[int, Pot]) -> dict[int, PotNote]:
    """`pots` are by entry id."""
    unsafe = unsafe_portions(user, pots.values())
    notes = {}
    for entry in own:
        if not entry.counts or entry.off_plan:
            continue
        pot = pots[entry.pk]
        # The cook must know of every meal that the pot is for.
        served = [entry, *pot.eaten_with(entry)] if pot.is_leftover(entry) else pot.portions
        objections = (
            *(unsafe[other.pk] for other in served if other.pk in unsafe),
            *eater_warnings(entry, pot),
        )
        warnings = [*objections, keeping_warning(entry, pot), shortage_warning(entry, pot)]
        cooking = ", ".join(_origin(entry, pot) if pot.is_leftover(entry) else _amounts(entry, pot))
        company, warning = _company(entry, pot), " ".join(dict.fromkeys(filter(None, warnings)))
        label = ", ".join(filter(None, [cooking, company]))
        note = PotNote(str(capfirst(label)), warning, str(capfirst(cooking)), company, objections)
        if any(note):
            notes[entry.pk] = note
    return notes


def objections_to(user: User, change_id: int) -> list[str]:
    """Who must not eat what this change has put in a meal, in whichever week. One query for most people."""
    if not companions_of(user.pk):
        return []
    edits = Change.objects.get(pk=change_id).edits
    placed = [edit["entry"] for edit in edits if edit["before"].keys() & {"removed", "day", "meal"}]
    own = Entry.objects.of(user.pk).filter(pk__in=placed).select_related("recipe").order_by("day", "pk")
    return list(dict.fromkeys(each for note in pot_notes(user, own).values() for each in note.objections))


def objection_for(person: User, exclude: Exclusions, entry: Entry) -> str:
    """Why someone else must not eat this dish; empty if they can."""
    return _objection(person.username, exclude, entry)


def _objection(name: str, exclude: Exclusions, entry: Entry) -> str:
    if objection := exclude.objection(entry.title, entry.findings, f"{name} excludes"):
        return objection
    if not exclude.allows(entry.findings):
        return f"The allergens of {entry.title} are not known, and {name} has exclusions."
    return ""


def unsafe_portions(user: User, pots: Iterable[Pot]) -> dict[int, str]:
    """Housemates' portions that are still to be eaten, where the dish or their diet has changed since."""
    waiting = [
        portion
        for pot in pots
        for portion in pot.portions
        if portion.user_id != user.pk
        and portion.status == Entry.Status.PLANNED
        and portion.day >= portion.user.today()
    ]
    excluded = {person: current_version(person).exclusions for person in {each.user for each in waiting}}
    objections = {each.pk: objection_for(each.user, excluded[each.user], each) for each in waiting}
    return {pk: objection for pk, objection in objections.items() if objection}


def eater_warnings(entry: Entry, pot: Pot) -> list[str]:
    """For each eater at this meal who must not eat the dish."""
    eaters = pot.table.beside(entry)
    if not eaters or entry.day < pot.today:
        return []
    objections = ((eater.name, _objection(eater.name, eater.exclusions, entry)) for eater in eaters)
    return [f"{objection} None is planned for {name}." for name, objection in objections if objection]


def keeping_warning(entry: Entry, pot: Pot) -> str:
    if entry.status != Entry.Status.PLANNED or not pot.is_past_fresh(entry) or pot.is_thawed(entry):
        return ""
    if pot.freezes_spare and pot.runs_out_at(entry):  # it is not there at all, which has its own warning
        return ""
    title, days = capfirst(entry.title), (entry.day - pot.first.day).days
    if pot.keeps_days is None and not pot.freezes:
        return f"How long {entry.title} keeps is not known, and this is {_days(days)} after its first meal."
    if pot.freezes and days > FROZEN_DAYS:
        return f"{title} keeps {FROZEN_DAYS} days in the freezer, and this is {days} days after it is cooked."
    not_frozen = "was not frozen in time" if pot.freezes else "its recipe does not say that you can freeze it"
    if not pot.keeps_days:
        return f"{title} should be eaten at once, and {not_frozen}. Cook it afresh for this meal."
    return (
        f"{title} keeps {_days(pot.keeps_days)}, until {day_in_words(pot.fresh_until, entry.day)}, "
        f"and {not_frozen}. This leftover is past its time."
    )


def shortage_warning(entry: Entry, pot: Pot) -> str:
    if not pot.runs_out_at(entry):
        return ""
    return (
        f"{capfirst(entry.title)} is cooked already, and is {servings_in_words(pot.short_servings)} short of "
        "what is planned. Plan less, or say under Leftovers and sharing that more was cooked."
    )


def day_in_words(day: dt.date, seen_from: dt.date) -> str:
    return f"{day:%A}" if abs((seen_from - day).days) < 7 else f"{day.day} {day:%B}"


def _days(count: int) -> str:
    return f"{count} day{'s' * (count != 1)}"


def _company(entry: Entry, pot: Pot) -> str:
    company = [
        *dict.fromkeys(other.user.username for other in pot.eaten_with(entry)),
        *(eater.name for eater in pot.eaters_at(sitting(entry.day, entry.meal))),
    ]
    return f"{'shared with' if pot.eaten_with(entry) else 'with'} {listed(company)}" if company else ""


def _origin(entry: Entry, pot: Pot) -> list[str]:
    if not pot.is_thawed(entry):
        is_same_day = entry.day == pot.first.day
        return [f"leftovers from {pot.first.meal if is_same_day else day_in_words(pot.first.day, entry.day)}"]
    if not pot.freezes_spare and pot.first.day < pot.today <= pot.fresh_until:
        return ["from the freezer", f"freeze it by {day_in_words(pot.fresh_until, pot.today)}"]
    day_before = entry.day - dt.timedelta(days=1)
    is_ahead = entry.status == Entry.Status.PLANNED and day_before >= max(pot.today, pot.first.day)
    return ["from the freezer", *[f"thaw on {day_before:%A}"] * is_ahead]


def _amounts(entry: Entry, pot: Pot) -> list[str]:
    parts = []
    if pot.cooked_servings > entry.servings:
        verb = "cooked" if pot.is_cooked else "cook"
        parts.append(f"{'' if entry.food_key else verb} {servings_in_words(pot.cooked_servings)}".strip())
    if pot.servings_to_freeze and entry.day >= pot.today:
        parts.append(f"freeze {in_figures(pot.servings_to_freeze)}")
    return parts
