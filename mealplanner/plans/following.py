"""Entries follow corrections of their recipe or food, from their person's own today on, until eaten.

A correction never waits for an entry's lock, so it cannot deadlock with a change of plan. Instead both sides
look again once they have committed: whichever is last sees the other's work.
"""

import datetime as dt
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from mealplanner.foods.current import current_table
from mealplanner.foods.findings import Findings
from mealplanner.plans.models import (
    COPY_FIELDS,
    Entry,
    EntryQuerySet,
    copy_of_findings,
    copy_of_food,
    copy_of_recipe,
    findings_of,
)
from mealplanner.recipes.models import Recipe
from mealplanner.web.compiled import compiled

FOLLOWED_FIELDS = (*COPY_FIELDS, "before_correction")

_RECIPE_FIELDS = (
    "title",
    "nutrition",
    "allergen_mask",
    "allergens_known",
    "brand_allergens",
    "is_private",
    "owner",
)
_IDS_AT_ONCE = 900

_Copy = dict[str, Any]


def follow_recipes(recipe_ids: Sequence[int]) -> None:
    """Recipes that nobody has planned cost one query for many."""
    for start in range(0, len(recipe_ids), _IDS_AT_ONCE):
        _follow(_coming().filter(recipe__in=recipe_ids[start : start + _IDS_AT_ONCE]))


def follow_foods(food_keys: Collection[str] | None = None) -> None:
    """These foods, or all."""
    planned = set(_coming().exclude(food_key="").values_list("food_key", flat=True).distinct())
    if keys := planned if food_keys is None else planned.intersection(food_keys):
        _follow(_coming().filter(food_key__in=keys))


def save_followed(entry: Entry) -> None:
    """Saves an entry that is new or locked, with its copy brought up to date if it follows."""
    _update_copies([entry])
    entry.save()
    if _follows(entry):
        _after_commit(lambda: _catch_up(_coming_one(entry.pk, _earliest_today())))


def _earliest_today() -> dt.date:
    return timezone.now().date() - dt.timedelta(days=1)


def _coming(since: dt.date | None = None) -> EntryQuerySet:
    """All that may follow, in any time zone. Removed ones too, since an undo brings them back."""
    coming = Entry.objects.filter(day__gte=since or _earliest_today())
    return coming.exclude(status=Entry.Status.EATEN).select_related("user")


@compiled
def _coming_one(pk: int, since: dt.date) -> EntryQuerySet:
    return _coming(since).filter(pk=pk)


def _follows(entry: Entry) -> bool:
    has_source = bool(entry.recipe_id or entry.food_key)
    return has_source and entry.status != Entry.Status.EATEN and entry.day >= entry.user.today()


@transaction.atomic(savepoint=False)
def _follow(entries: EntryQuerySet) -> None:
    _store(entries.select_for_update(no_key=True, skip_locked=True, of=("self",)))
    _after_commit(lambda: _catch_up(entries.all()))


def _after_commit(look_again: Callable[[], None]) -> None:
    if connection.features.has_select_for_update:  # SQLite has one writer at a time
        transaction.on_commit(look_again, robust=True)


def _catch_up(entries: Iterable[Entry]) -> None:
    """Holds one lock at a time, so it can wait for it."""
    for stale in _update_copies(entries):
        with transaction.atomic():
            _store(_coming().filter(pk=stale.pk).select_for_update(no_key=True, of=("self",)))


def _store(locked: Iterable[Entry]) -> None:
    Entry.objects.bulk_update(_update_copies(locked), FOLLOWED_FIELDS, batch_size=100)


def _update_copies(entries: Iterable[Entry]) -> list[Entry]:
    """In memory. Gives those that changed."""
    following = [entry for entry in entries if _follows(entry)]
    sources = zip(following, _current_copies(following), strict=True)
    differing = [(entry, copy) for entry, copy in sources if copy != entry.copy]
    cooked = _cooked_pots([entry for entry, copy in differing if _loses_allergens(entry, copy)])
    changed = []
    for entry, copy in differing:
        if entry.pot_id in cooked or not copy["allergens_known"]:
            # No edit takes an allergen out of a pot that is cooked, and an unknown dish rules none out.
            copy = copy | copy_of_findings(findings_of(copy) | replace(findings_of(entry.copy), known=True))
        if copy != entry.copy:
            before = entry.before_correction or entry.copy
            entry.before_correction = None if before == copy else before
            for name, value in copy.items():
                setattr(entry, name, value)
            changed.append(entry)
    return changed


def _current_copies(entries: list[Entry]) -> list[_Copy]:
    ids = {entry.recipe_id for entry in entries if entry.recipe_id}
    recipes = {recipe.pk: recipe for recipe in _sources(ids)} if ids else {}
    keys = {entry.food_key for entry in entries if entry.food_key}
    table = current_table() if keys else None
    foods = {key: food for key in keys if table and (food := table.get(key))}
    return [
        copy_of_food(foods[entry.food_key], weighed=entry.grams is not None)
        if entry.food_key in foods
        else _recipe_copy(entry, recipes)
        for entry in entries
    ]


@compiled
def _sources(ids: Collection[int]) -> QuerySet[Recipe]:
    return Recipe.objects.filter(pk__in=ids).only(*_RECIPE_FIELDS)


def _recipe_copy(entry: Entry, recipes: Mapping[int, Recipe]) -> _Copy:
    recipe = recipes.get(entry.recipe_id or 0)
    if recipe is None:
        return entry.copy
    current = copy_of_recipe(recipe)
    if recipe.is_readable_by(entry.user_id) or (entry.recipe_shared and not entry.kept_ingredients):
        return current
    # It is now someone's private recipe. Nothing of it is shown, but the old copy must not vouch for it.
    if entry.kept_ingredients or _covers(findings_of(entry.copy), findings_of(current)):
        return entry.copy
    return entry.copy | {"allergens_known": False}


def _covers(wider: Findings, other: Findings) -> bool:
    joined = wider | other
    return copy_of_findings(joined) == copy_of_findings(wider)


def _loses_allergens(entry: Entry, copy: _Copy) -> bool:
    return not _covers(findings_of(copy), replace(findings_of(entry.copy), known=True))


def _cooked_pots(entries: list[Entry]) -> set[int]:
    """Those of these recipe entries' pots from which another portion is eaten, or has had its day."""
    ids = list({entry.pot_id for entry in entries if entry.recipe_id and entry.pot_id})
    cooked = set()
    for start in range(0, len(ids), _IDS_AT_ONCE):
        batch = ids[start : start + _IDS_AT_ONCE]
        portions = Entry.objects.filter(Q(pk__in=batch) | Q(cooked_with__in=batch), removed_at=None)
        cooked |= {
            portion.pot_id
            for portion in portions.exclude(pk__in=[e.pk for e in entries if e.pk]).select_related("user")
            if portion.counts and not _follows(portion)
        }
    return cooked
