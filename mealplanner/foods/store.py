"""Every change to the food table. Each one renews the revision and sends `foods_changed`."""

import uuid
from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.foods.current import OWN_PREFIX, current_table, original_food
from mealplanner.foods.models import OwnFood, RememberedName, TableRevision
from mealplanner.foods.packaged.personal import is_personal
from mealplanner.foods.reading.lines import MAX_GRAMS, MAX_LINE_LENGTH
from mealplanner.foods.signals import foods_changed
from mealplanner.foods.sources.everyday import UNDRAINED, key_for
from mealplanner.foods.staleness import check_unchanged, fingerprint
from mealplanner.foods.table import search_text

_KEY_STEM_LENGTH = 60


def announce_change(names: Iterable[str], food_keys: Iterable[str]) -> None:
    TableRevision.objects.update_or_create(pk=1, defaults={"token": uuid.uuid4()})
    names, food_keys = sorted(set(names)), sorted(set(food_keys))
    if names or food_keys:
        foods_changed.send(TableRevision, names=names, food_keys=food_keys)


def remembered_name(name: str) -> RememberedName:
    """As it is stored, or a blank one."""
    name = search_text(name).strip()
    return RememberedName.objects.filter(name=name).first() or RememberedName(name=name)


@transaction.atomic
def remember_name(
    name: str, food_key: str, piece_grams: float | None = None, weights: Mapping[str, float] | None = None
) -> None:
    """From now on, lines with this `LineReading.name` are read as this food, and with these weights.

    With weights, the key may be empty. Without any given, those remembered earlier stay.
    """
    name = search_text(name).strip()
    if not name or len(name) > MAX_LINE_LENGTH:
        raise ValidationError(f"A name needs some letters, and at most {MAX_LINE_LENGTH:,} characters.")
    if (food_key or not weights) and (is_personal(food_key) or current_table().get(food_key) is None):
        raise ValidationError("There is no such food.")
    for unit, grams in (("piece", piece_grams), *(weights or {}).items()):
        if grams is not None and not 0 < grams <= MAX_GRAMS:
            raise ValidationError(f"A {unit} must weigh more than 0 g and at most {MAX_GRAMS:,} g.")
    answer = {"food_key": food_key, "piece_grams": piece_grams}
    RememberedName.objects.update_or_create(
        name=name, defaults=answer if weights is None else {**answer, "weights": dict(weights)}
    )
    announce_change([name], [])


@transaction.atomic
def forget_name(name: str) -> None:
    name = search_text(name).strip()
    if RememberedName.objects.filter(name=name).delete()[0]:
        announce_change([name], [])


@transaction.atomic
def save_food(key: str | None, *, seen: str = "", **fields: Any) -> OwnFood:
    """Adds a food, or with a key corrects one. `fields` are those of `OwnFood`."""
    TableRevision.objects.select_for_update().get_or_create(pk=1)
    before = current_table().get(key) if key else None
    if before:
        check_unchanged(seen, fingerprint(before))
    defaults = {"brand_allergens": [], **fields, "removed": False}
    if (
        before
        and before.key in current_table().foods
        and search_text(before.name) != search_text(fields.get("name", before.name))
    ):
        # Recipes still say the earlier name.
        defaults["aliases"] = list(dict.fromkeys([before.name, *fields.get("aliases", before.aliases)]))
    row, _ = OwnFood.objects.update_or_create(key=key or _new_key(fields["name"]), defaults=defaults)
    _announce_food(row, (before.name, *before.aliases) if before else ())
    return row


@transaction.atomic
def set_removed(row: OwnFood, removed: bool) -> None:
    """Removing a correction brings the original food back."""
    row.removed = removed
    row.save(update_fields=["removed"])
    original = original_food(row.key)
    _announce_food(row, (original.name, *original.aliases) if original else ())


def _announce_food(row: OwnFood, earlier_names: Iterable[str]) -> None:
    names = [row.name, *row.aliases, *earlier_names]
    spellings = [*(name.lower() for name in names), *(search_text(name).strip() for name in names)]
    announce_change(filter(None, spellings), [row.key, row.key + UNDRAINED])


def _new_key(name: str) -> str:
    key = OWN_PREFIX + key_for(name)[:_KEY_STEM_LENGTH]
    free = key != OWN_PREFIX and not OwnFood.objects.filter(key=key).exists()
    return key if free else f"{key.rstrip('-')}-{uuid.uuid4().hex[:8]}"
