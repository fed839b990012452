"""Cooking more than is eaten at once, and planning the rest as leftovers."""

import datetime as dt
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from mealplanner.accounts.models import User
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans import entries
from mealplanner.plans.models import Entry, copy_of_findings
from mealplanner.plans.pots import Pot, load_pots, pot_of, sitting
from mealplanner.recipes.courses import MEALS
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


def labels(user: User, own: Iterable[Entry]) -> dict[int, str]:
    """A few words for each of a person's entries that is more than one serving cooked and eaten alone."""
    own = [entry for entry in own if entry.counts]
    if not own:
        return {}
    wanted = {entry.pot_id for entry in own if entry.cooked_with_id or entry.cooked_servings}
    eaten_from = Entry.objects.filter(cooked_with__in=[entry.pk for entry in own], removed_at=None)
    wanted.update(eaten_from.values_list("cooked_with", flat=True))
    pots = load_pots(kitchen_of(user.pk), wanted) if wanted else {}
    described = {entry.pk: _label(entry, pots[entry.pot_id]) for entry in own if entry.pot_id in pots}
    return {pk: label for pk, label in described.items() if label}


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
