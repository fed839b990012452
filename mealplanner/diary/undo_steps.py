"""Undoing what the diary changes besides entries."""

import datetime as dt

from mealplanner.accounts.models import User
from mealplanner.diary import notes, records
from mealplanner.diary.models import Weight
from mealplanner.foods.packaged import personal
from mealplanner.plans import undoing


@undoing.step("weight")
def put_weight_back(user: User, date: str, before: float | None, after: float | None) -> str | None:
    day = dt.date.fromisoformat(date)
    if Weight.objects.filter(user=user, day=day).values_list("kilograms", flat=True).first() != after:
        return "That day’s weight has been changed since, so it stays as it is."
    records.set_weight(user, day, before)
    return None


@undoing.step("day_note")
def put_note_back(user: User, date: str, before: str, after: str) -> str | None:
    day = dt.date.fromisoformat(date)
    if notes.note_on(user, day) != after:
        return "That day’s note has been changed since, so it stays as it is."
    notes.store_note(user, day, before)
    return None


@undoing.step("forgotten")
def put_label_back(user: User, pk: int, forgotten: bool) -> None:
    personal.set_forgotten(user, [pk], forgotten)


undoing.step("label")(personal.revert_label)
