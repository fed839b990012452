"""Every change to a plan. Each writes the entry and what the recommender learns from it in one transaction.

What does not fit the diet is planned all the same: `days.load_day` warns of it. Inside a
`undoing.recording` every write is noted, so that it can be undone.
"""

import contextlib
import datetime as dt
import math
from copy import copy
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.foods.packaged.labels import MAX_KCAL, per_serving_of
from mealplanner.foods.packaged.personal import may_use
from mealplanner.foods.table import Food
from mealplanner.plans.following import save_followed
from mealplanner.plans.locks import lock_plans as lock_plans
from mealplanner.plans.models import Entry, EntryQuerySet, copy_of_calories, copy_of_food, copy_of_recipe
from mealplanner.plans.recording import current_change, note_new, watch
from mealplanner.plans.settling import settle
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.replacements import current_id
from mealplanner.web.compiled import compiled
from recommender.feedback import set_plan_counts
from recommender.logbook import log_event
from recommender.models import Event
from recommender.tokens import InvalidToken, read_token

MAX_SERVINGS = 50
MAX_GRAMS = 5000
MAX_ENTRIES_A_DAY = 200
MEAL_OUT = "Meal out"

_COUNTED_EDITS = {"day", "meal", "servings", "grams", "removed_at"}


def add_recipe(
    user: User,
    day: dt.date,
    meal: str,
    recipe: Recipe,
    servings: float = 1,
    *,
    token: str = "",
    request_key: str = "",
) -> Entry:
    """The caller has found `recipe` among those visible to the user. `token` is that of a suggestion."""
    entry = Entry(
        user=user,
        day=day,
        meal=meal,
        recipe=recipe,
        servings=servings,
        token=token,
        request_key=request_key,
        **copy_of_recipe(recipe),
    )
    return add(entry)


def add_food(
    user: User,
    day: dt.date,
    meal: str,
    food: Food,
    grams: float | None,
    servings: float = 1,
    *,
    request_key: str = "",
) -> Entry:
    """Without grams, `servings` are those of the food's label."""
    entry = Entry(
        user=user,
        day=day,
        meal=meal,
        servings=servings,
        request_key=request_key,
        **fields_of_food(food, grams),
    )
    return add(entry)


def add_calories(
    user: User, day: dt.date, meal: str, kcal: float, title: str = "", *, request_key: str = ""
) -> Entry:
    """A meal out. It takes its room in the day, and nothing is cooked or bought for it."""
    fields = fields_of_calories(kcal, title or MEAL_OUT)
    return add(Entry(user=user, day=day, meal=meal, request_key=request_key, off_plan=True, **fields))


def fields_of_food(food: Food, grams: float | None) -> dict[str, Any]:
    if grams is None and per_serving_of(food) is None:
        raise ValidationError({"grams": f"Give the grams: {food.name} is not counted in servings."})
    grams = food.unit_grams.get("serving") if grams is None else grams
    return {"food_key": food.key, "grams": grams, **copy_of_food(food, weighed=grams is not None)}


def fields_of_calories(kcal: float, title: str) -> dict[str, Any]:
    if not 0 < kcal <= MAX_KCAL:
        raise ValidationError(f"The energy must be more than 0 and at most {MAX_KCAL:,} kcal.")
    return copy_of_calories(title, kcal)


@transaction.atomic
def add(entry: Entry) -> Entry:
    """Store a new entry. A repeated `request_key` gives back the entry that it made the first time."""
    _check(entry)
    if _is_eaten_ahead(entry):
        raise ValidationError("That day is still to come, so nothing can be logged as eaten on it.")
    lock_plans(entry.user_id)
    if entry.request_key and (earlier := _made_by_request(entry.user_id, entry.request_key)):
        return earlier[0]
    _check_room(entry)
    if entry.shared_by_id is None and not may_plan(entry.user_id, entry.food_key):
        raise ValidationError({"food": "There is no such food."})
    if entry.token:
        try:
            suggested = read_token(entry.token, entry.user_id).item_id
            if suggested != entry.recipe_id and current_id(suggested) != entry.recipe_id:
                read_token(entry.token, entry.user_id, entry.recipe_id)
        except InvalidToken as error:
            raise ValidationError({"token": str(error)}) from None
    if entry.cooked_with_id:
        settle(entry, adding=True)
    save_followed(entry)
    note_new(entry)
    # A leftover is no new choice, and a housemate's portion is not this person's choice at all.
    if entry.shared_by_id is None:
        kind = Event.Kind.EAT if entry.status == Entry.Status.EATEN else Event.Kind.ADD
        _tell_recommender(entry, None if entry.cooked_with_id else kind)
    return entry


@transaction.atomic
def change(
    entry: Entry,
    *,
    day: dt.date | None = None,
    meal: str | None = None,
    servings: float | None = None,
    grams: float | None = None,
) -> Entry:
    """Move or resize. Housemates' untouched portions move with it. On a coming day it is no longer eaten."""
    from mealplanner.plans import along

    _prepare(entry)
    if grams is not None and entry.grams is None:
        raise ValidationError({"grams": "Only a single food has grams. Change the servings instead."})
    given = {"day": day, "meal": meal, "servings": servings, "grams": grams}
    changes = {name: value for name, value in given.items() if value not in (None, getattr(entry, name))}
    if changes:
        as_it_was = copy(entry)
        for name, value in changes.items():
            setattr(entry, name, value)
        _check(entry)
        if "day" in changes:
            _check_room(entry)
        if changes.keys() & {"day", "meal"} and entry.removed_at is None:
            along.move(as_it_was, entry.day, entry.meal, current_change())
        if "day" in changes and _is_eaten_ahead(entry):
            entry.status = Entry.Status.PLANNED
            note = f"{entry.day:%A} is still to come, so {entry.title} is no longer marked as eaten."
            current_change().notes.append(note)
        _save_edit(entry)
        if entry.status != as_it_was.status:
            _tell_recommender(entry, None)
    return entry


@transaction.atomic
def set_status(entry: Entry, status: str) -> Entry:
    """A coming meal that is eaten moves to its owner's today, and housemates' portions stay."""
    if status not in Entry.Status.values:
        raise ValidationError({"status": f"The status is one of {', '.join(Entry.Status.values)}."})
    _prepare(entry)
    if entry.status != status:
        entry.status = status
        if _is_eaten_ahead(entry):
            _bring_to_today(entry)
        else:
            save_followed(entry)
        _tell_recommender(entry, Event.Kind.EAT if status == Entry.Status.EATEN else None)
    return entry


@transaction.atomic
def remove(entry: Entry, *, alone: bool = False) -> Entry:
    """With housemates' untouched portions, unless `alone`. What remains of its pot keeps the amount."""
    from mealplanner.plans import along

    _prepare(entry)
    if entry.removed_at is None:
        now = timezone.now()
        if not alone:
            along.remove(entry, now, current_change())
        entry.removed_at = now
        _save_edit(entry)
        along.pass_amount_on(entry)
        _tell_recommender(entry, Event.Kind.REMOVE)
    return entry


@transaction.atomic
def restore(entry: Entry) -> Entry:
    """The opposite of `remove`."""
    from mealplanner.plans import along

    _prepare(entry)
    if entry.removed_at is not None:
        _check_room(entry)
        along.restore(entry, current_change())
        along.take_amount_back(entry)
        entry.removed_at = None
        _save_edit(entry)
        _tell_recommender(entry, Event.Kind.ADD)
    return entry


def rewrite(entry: Entry, **fields: Any) -> None:
    """A write that is not its owner's doing: it counts as no edit, and logs no event.

    The caller is in a transaction, has checked the values, and has settled the pot.
    """
    _refresh(entry)
    for name, value in fields.items():
        setattr(entry, name, value)
    if fields.keys() & _COUNTED_EDITS:
        entry.changed_at = timezone.now()
    save_followed(entry)
    if "removed_at" in fields and entry.shared_by_id is None:
        _tell_recommender(entry, None)


def put_back(entry: Entry, **fields: Any) -> None:
    """As `rewrite`, for its owner's undo. A meal that is eaten again by an undo is logged only once."""
    _refresh(entry)
    for name, value in fields.items():
        setattr(entry, name, value)
    (_save_edit if fields.keys() & _COUNTED_EDITS else save_followed)(entry)
    if "removed_at" in fields:
        _tell_recommender(entry, Event.Kind.REMOVE if entry.removed_at else Event.Kind.ADD)
    elif "status" in fields:
        _tell_recommender(entry, None)


def has_room(user_id: int, day: dt.date) -> bool:
    return len(_ids_of_day(user_id, day)) < MAX_ENTRIES_A_DAY


def may_plan(user_id: int, food_key: str) -> bool:
    """Someone else's personal food only once they have shared a meal of it with this person."""
    return may_use(user_id, food_key) or Entry.objects.filter(user_id=user_id, food_key=food_key).exists()


def _is_eaten_ahead(entry: Entry) -> bool:
    return entry.status == Entry.Status.EATEN and entry.day > entry.user.today()


def _bring_to_today(entry: Entry) -> None:
    note = f"{entry.title} was planned for {entry.day:%A}, which is still to come, so it has moved to today."
    entry.day = entry.user.today()
    _check_room(entry)
    _save_edit(entry)
    current_change().notes.append(note)


def _prepare(entry: Entry) -> None:
    _refresh(entry)
    settle(entry)


def _refresh(entry: Entry) -> None:
    lock_plans(entry.user_id)
    entry.refresh_from_db(from_queryset=Entry.objects.select_for_update(no_key=True))
    watch([entry])


def _save_edit(entry: Entry) -> None:
    entry.edits += 1
    entry.changed_at = timezone.now()
    save_followed(entry)


def _check(entry: Entry) -> None:
    if entry.meal not in MEALS:
        raise ValidationError({"meal": f"The meal is one of {', '.join(MEALS)}."})
    for name, amount, limit in (
        ("servings", entry.servings, MAX_SERVINGS),
        ("grams", entry.grams, MAX_GRAMS),
    ):
        if amount is not None and not (math.isfinite(amount) and 0 < amount <= limit):
            raise ValidationError({name: f"The {name} must be more than 0 and at most {limit:,}."})


def _check_room(entry: Entry) -> None:
    if not has_room(entry.user_id, entry.day):
        raise ValidationError(f"A day holds at most {MAX_ENTRIES_A_DAY} entries.")


def _tell_recommender(entry: Entry, kind: str | None) -> None:
    if entry.recipe_id is None or (entry.recipe_shared and entry.readable_recipe is None):
        return
    if entry.automatic and entry.status != Entry.Status.EATEN and kind is not None:
        return
    planned = eaten = 0
    for status, automatic, shared_by in _plannings(entry.user_id, entry.recipe_id):
        is_given = shared_by is not None and status == Entry.Status.PLANNED
        planned += not (status == Entry.Status.SKIPPED or automatic or is_given)
        eaten += status == Entry.Status.EATEN
    set_plan_counts(entry.user_id, entry.recipe_id, planned=planned, eaten=eaten)
    if kind is not None:
        placement = None
        # A stored token stops being valid when the secret key changes or its recipe is merged into another.
        with contextlib.suppress(InvalidToken):
            placement = read_token(entry.token, entry.user_id, entry.recipe_id) if entry.token else None
        log_event(entry.user_id, entry.recipe_id, kind, placement=placement)


@compiled
def _made_by_request(user_id: int, key: str) -> EntryQuerySet:
    # The last condition is that of the index.
    return Entry.objects.filter(user_id=user_id, request_key=key).exclude(request_key=RawSQL("''", ()))


@compiled
def _ids_of_day(user_id: int, day: dt.date) -> QuerySet[Entry, int]:
    return Entry.objects.of(user_id).filter(day=day).values_list("pk", flat=True)


@compiled
def _plannings(user_id: int, recipe_id: int) -> QuerySet[Entry, tuple[str, bool, int | None]]:
    return (
        Entry.objects.of(user_id).filter(recipe_id=recipe_id).values_list("status", "automatic", "shared_by")
    )
