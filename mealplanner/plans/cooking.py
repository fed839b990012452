"""Cooking more than is eaten at once, and planning the rest as leftovers."""

import datetime as dt

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from mealplanner.accounts.models import User
from mealplanner.plans import entries
from mealplanner.plans.models import Entry, copy_of_findings
from mealplanner.plans.pot_notes import PotNote, labels, objection_for, pot_notes, unsafe_portions
from mealplanner.plans.pots import pot_of, rows_of_pot, sitting
from mealplanner.plans.recording import current_change, watch
from mealplanner.plans.settling import correct_size, settle
from mealplanner.recipes.courses import MEALS

__all__ = ["PotNote", "labels", "objection_for", "pot_notes", "unsafe_portions"]  # released under this module

MAX_COOKED_SERVINGS = 200


@transaction.atomic
def set_cooked_servings(entry: Entry, servings: float | None) -> Entry:
    """None goes back to cooking as many as are eaten."""
    if servings is not None and not 0 < servings <= MAX_COOKED_SERVINGS:
        raise ValidationError(
            {"cooked_servings": f"The servings cooked must be more than 0 and at most {MAX_COOKED_SERVINGS}."}
        )
    kitchen = entries.lock_plans(entry.user_id)
    settle(entry)
    rows = rows_of_pot(kitchen, entry.pot_id)
    watch(rows)
    # Beside a batch size, the servings to cook were auto-plan's word, and a person's takes its place.
    outdated = rows.filter(Q(user_id=entry.user_id) | Q(batch_servings__isnull=False))
    outdated.update(cooked_servings=None, batch_servings=None)
    rows.filter(pk=entry.pk).update(cooked_servings=servings)
    if entry.as_cooked and (before := correct_size(kitchen, entry.pot_id, servings)) not in (None, servings):
        current_change().steps.append(["cooked_size", entry.pot_id, before])
    entry.refresh_from_db(fields=["cooked_servings", "batch_servings", "as_cooked"])
    return entry


@transaction.atomic
def add_leftover(
    entry: Entry, day: dt.date, meal: str, servings: float = 1, *, request_key: str = ""
) -> Entry:
    """Plan a later meal from the same pot, which grows as needed until it is cooked."""
    if entry.is_calories_only:
        raise ValidationError(f"{entry.title} is only calories, so it has no leftovers.")
    if entry.off_plan:
        raise ValidationError("Only a planned meal can have leftovers.")
    entries.lock_plans(entry.user_id)
    if earlier := added_by_request(entry.user_id, request_key):
        return earlier
    cooked = pot_of(entry).first
    if meal in MEALS and sitting(day, meal) <= sitting(cooked.day, cooked.meal):
        raise ValidationError(
            f"Leftovers come after the cooking, which is for {cooked.meal} on {cooked.day:%A %d %B}."
        )
    leftover = portion_of(entry, entry.user, day, meal, servings)
    leftover.request_key = request_key
    return entries.add(leftover)


def added_by_request(user_id: int, request_key: str) -> Entry | None:
    """So that a request which arrives twice adds once, whatever has become of the pot meanwhile."""
    return Entry.objects.filter(user_id=user_id, request_key=request_key).first() if request_key else None


def portion_of(entry: Entry, user: User, day: dt.date, meal: str, servings: float) -> Entry:
    """An unsaved entry that eats from the same pot."""
    return Entry(
        user=user,
        day=day,
        meal=meal,
        servings=servings,
        cooked_with_id=entry.pot_id,
        batch_servings=entry.batch_servings,
        freezes_spare=entry.freezes_spare,
        gone_servings=entry.gone_servings,
        recipe=entry.recipe,
        recipe_shared=entry.recipe_shared,
        kept_ingredients=entry.kept_ingredients,
        food_key=entry.food_key,
        title=entry.title,
        grams=entry.grams,
        base_nutrition=entry.base_nutrition,
        **copy_of_findings(entry.findings),
    )
