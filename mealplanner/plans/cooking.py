"""Cooking more than is eaten at once, and planning the rest as leftovers."""

import datetime as dt
from collections.abc import Iterable
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from mealplanner.accounts.models import User
from mealplanner.diets.store import current_version
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans import entries
from mealplanner.plans.models import Entry, copy_of_findings
from mealplanner.plans.pots import Pot, load_pots, pot_of, sitting
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.web.templatetags.ui import servings as servings_in_words

MAX_COOKED_SERVINGS = 200


@transaction.atomic
def set_cooked_servings(entry: Entry, servings: float | None) -> Entry:
    """None goes back to cooking as many as are eaten."""
    if servings is not None and not 0 < servings <= MAX_COOKED_SERVINGS:
        raise ValidationError(
            {"cooked_servings": f"The servings cooked must be more than 0 and at most {MAX_COOKED_SERVINGS}."}
        )
    entries.lock_plans(entry.user_id)
    own = Entry.objects.filter(Q(pk=entry.pot_id) | Q(cooked_with=entry.pot_id), user_id=entry.user_id)
    own.update(cooked_servings=None)
    own.filter(pk=entry.pk).update(cooked_servings=servings)
    entry.cooked_servings = servings
    return entry


def add_leftover(
    entry: Entry, day: dt.date, meal: str, servings: float = 1, *, request_key: str = ""
) -> Entry:
    """Plan a later meal from the same pot, which grows if it has too little to spare."""
    if entry.off_plan:
        raise ValidationError("Only a planned meal can have leftovers.")
    cooked = pot_of(entry).first
    if meal in MEALS and sitting(day, meal) <= sitting(cooked.day, cooked.meal):
        raise ValidationError(
            f"Leftovers come after the cooking, which is for {cooked.meal} on {cooked.day:%A %d %B}."
        )
    leftover = portion_of(entry, entry.user, day, meal, servings)
    leftover.request_key = request_key
    return entries.add(leftover)


def portion_of(entry: Entry, user: User, day: dt.date, meal: str, servings: float) -> Entry:
    """An unsaved entry that eats from the same pot."""
    return Entry(
        user=user,
        day=day,
        meal=meal,
        servings=servings,
        cooked_with_id=entry.pot_id,
        recipe=entry.recipe,
        recipe_shared=entry.recipe_shared,
        kept_ingredients=entry.kept_ingredients,
        food_key=entry.food_key,
        title=entry.title,
        grams=entry.grams,
        base_nutrition=entry.base_nutrition,
        **copy_of_findings(entry.findings),
    )


class PotNote(NamedTuple):
    label: str = ""
    warning: str = ""  # for a housemate who has a portion and must not eat it


def objection_for(person: User, exclude: Exclusions, entry: Entry) -> str:
    """Why someone else must not eat this dish; empty if they can."""
    if objection := exclude.objection(entry.title, entry.findings, f"{person.username} excludes"):
        return objection
    if not exclude.allows(entry.findings):
        return f"The allergens of {entry.title} are not known, and {person.username} has exclusions."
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


def labels(user: User, own: Iterable[Entry]) -> dict[int, str]:
    return {pk: note.label for pk, note in pot_notes(user, own).items() if note.label}


def pot_notes(user: User, own: Iterable[Entry]) -> dict[int, PotNote]:
    """A few words for each of a person's entries that is more than one serving cooked and eaten alone."""
    own = [entry for entry in own if entry.counts]
    if not own:
        return {}
    wanted = {entry.pot_id for entry in own if entry.cooked_with_id or entry.cooked_servings}
    eaten_from = Entry.objects.filter(cooked_with__in=[entry.pk for entry in own], removed_at=None)
    wanted.update(eaten_from.values_list("cooked_with", flat=True))
    pots = load_pots(kitchen_of(user.pk), wanted) if wanted else {}
    unsafe = unsafe_portions(user, pots.values())
    notes = {}
    for entry in own:
        if pot := pots.get(entry.pot_id):
            served = pot.eaten_with(entry) if pot.is_leftover(entry) else pot.portions
            warnings = dict.fromkeys(unsafe[other.pk] for other in served if other.pk in unsafe)
            notes[entry.pk] = PotNote(_label(entry, pot), " ".join(warnings))
    return notes


def _label(entry: Entry, pot: Pot) -> str:
    parts = []
    if pot.is_leftover(entry):
        days_ago = (entry.day - pot.first.day).days
        when = f"{pot.first.day:%A}" if days_ago < 7 else f"{pot.first.day.day} {pot.first.day:%B}"
        parts.append(f"leftovers from {when if days_ago else pot.first.meal}")
    elif pot.cooked_servings > entry.servings:
        parts.append(f"cook {servings_in_words(pot.cooked_servings)}")
    if company := dict.fromkeys(other.user.username for other in pot.eaten_with(entry)):
        parts.append(f"shared with {', '.join(company)}")
    label = ", ".join(parts)
    return label[:1].upper() + label[1:]
