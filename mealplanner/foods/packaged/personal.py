"""People's own foods, typed in from labels.

They are in no table, so no line is matched to one and no search finds one. A table looks one up by its key.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.foods import staleness
from mealplanner.foods.food import Food
from mealplanner.foods.models import NAME_LENGTH, PERSONAL_PREFIX, PackagedFood
from mealplanner.foods.packaged.labels import Label, LabelError
from mealplanner.foods.signals import foods_changed
from mealplanner.measures import allergen_mask

MAX_PACKAGED_FOODS = 1000

# The diary's shorter form does not ask for these, and leaves them as they are.
DETAILS = ("piece_grams", "cup_grams", "liquid", "group", "aisle")
_DESCRIPTION = (
    *("name", "per", "serving_grams", "nutrition", "carbohydrate_includes_fibre", "barcode", "credit"),
    *("allergen_mask", "allergens_known", *DETAILS),
)


def is_personal(food_key: str) -> bool:
    return food_key.startswith(PERSONAL_PREFIX)


def personal_foods(user_id: int, search: str = "") -> list[Food]:
    """The last used first."""
    return [row.food for row in labels_matching(user_id, search)]


def labels_matching(user_id: int, search: str) -> list[PackagedFood]:
    words = search.casefold().split()
    return [row for row in PackagedFood.objects.of(user_id) if all(w in row.name.casefold() for w in words)]


def with_barcode(user_id: int, barcode: str) -> PackagedFood | None:
    return PackagedFood.objects.of(user_id).filter(barcode=barcode).first() if barcode else None


def may_use(user_id: int, food_key: str) -> bool:
    """False for a personal food that is not this person's. Ask before trusting a key that was sent."""
    return not is_personal(food_key) or PackagedFood.objects.keyed(food_key).filter(user_id=user_id).exists()


def fingerprint(row: PackagedFood) -> str:
    return staleness.fingerprint(row.food, row.per, sorted(row.nutrition.items()), row.barcode)


@transaction.atomic
def remember_label(user: User, given: Mapping[str, Any]) -> tuple[PackagedFood, list[int]]:
    """The stored label, and the id of a forgotten copy of the one of the same name that it replaced.

    A label that is typed again keeps its key, so recipes that use it follow.
    """
    fields = _fields_of(given)
    _lock_labels(user.pk)
    row = _namesake(user.pk, fields["name"])
    if not fields.get("barcode"):
        fields.pop("barcode", None)
    elif row and row.barcode not in ("", fields["barcode"]):
        raise ValidationError({"name": "Your food of this name has another barcode. Choose another name."})
    _check_barcode_is_free(user.pk, fields, row)
    if row is None:
        _check_room(user.pk)
        return PackagedFood.objects.create(user=user, **fields), []
    before = _description(row)
    if not _rewrite(row, fields):
        return row, []
    return row, [PackagedFood.objects.create(user=user, forgotten=True, **before).pk]


@transaction.atomic
def save_label(user: User, given: Mapping[str, Any], pk: int | None = None, seen: str = "") -> PackagedFood:
    """Adds a food, or changes the one with this id. `seen` is the `fingerprint` that the form showed."""
    fields = _fields_of(given)
    _lock_labels(user.pk)
    namesake = _namesake(user.pk, fields["name"])
    if namesake and namesake.pk != pk:
        if pk is None and _description(namesake).items() >= fields.items():
            return namesake  # the same form, sent twice
        raise ValidationError(
            {"name": "You already have a food of this name. Edit it, or choose another name."}
        )
    row = None if pk is None else PackagedFood.objects.get(user=user, pk=pk)
    _check_barcode_is_free(user.pk, fields, row)
    if row is None:
        _check_room(user.pk)
        return PackagedFood.objects.create(user=user, **fields)
    if not _description(row).items() >= fields.items():
        staleness.check_unchanged(seen, fingerprint(row))
    _rewrite(row, fields)
    return row


def copied_label(user: User, given: Mapping[str, Any]) -> PackagedFood:
    """Someone else's record of a product as a label, not yet stored. `given` has their `credit`."""
    return PackagedFood(user=user, **_fields_of(given))


@transaction.atomic
def keep_copy(copy: PackagedFood) -> PackagedFood:
    """Stores a `copied_label`, once. It never takes the place of a label of the same name."""
    _lock_labels(copy.user_id)
    if kept := with_barcode(copy.user_id, copy.barcode):
        return kept
    _check_room(copy.user_id)
    if _namesake(copy.user_id, copy.name):
        copy.name = f"{copy.name[: NAME_LENGTH - 20]} ({copy.printed_barcode})"
    copy.save()
    return copy


@transaction.atomic
def revert_label(user: User, pk: int, copy_pk: int, seen: str) -> None:
    """Undoes `remember_label`'s replacing, unless the label has changed again since."""
    _lock_labels(user.pk)
    rows = PackagedFood.objects.filter(user=user).in_bulk([pk, copy_pk])
    if len(rows) < 2 or fingerprint(rows[pk]) != seen:
        raise ValidationError("That label has been changed since, so nothing was undone.")
    _rewrite(rows[pk], _description(rows[copy_pk]))


def set_forgotten(user: User, ids: list[int], forgotten: bool) -> None:
    """A forgotten food is no longer offered. Recipes and plans that use it keep it."""
    PackagedFood.objects.filter(user=user, pk__in=ids).update(forgotten=forgotten)


def announce_change(owner_id: int, rows: Iterable[PackagedFood]) -> None:
    """No table holds these foods, so its revision stays."""
    if keys := [row.key for row in rows]:
        foods_changed.send(PackagedFood, names=[], food_keys=keys, owner_id=owner_id)


def _fields_of(given: Mapping[str, Any]) -> dict[str, Any]:
    includes_fibre = bool(given.get("carbohydrate_includes_fibre"))
    try:
        label = Label.read(given["per"], given, given.get("serving_grams"), includes_fibre)
    except LabelError as error:
        raise ValidationError({error.field: str(error)}) from None
    return {
        "name": given["name"],
        "per": label.per,
        "serving_grams": label.serving_grams,
        "nutrition": label.nutrition,
        "carbohydrate_includes_fibre": includes_fibre,
        "allergen_mask": allergen_mask(given.get("allergens", ())),
        "allergens_known": bool(given.get("allergens_complete")),
        **{name: given[name] for name in (*DETAILS, "barcode", "credit") if name in given},
    }


def _description(row: PackagedFood) -> dict[str, Any]:
    return {name: getattr(row, name) for name in _DESCRIPTION}


def _rewrite(row: PackagedFood, fields: Mapping[str, Any]) -> bool:
    changed = [name for name, value in fields.items() if getattr(row, name) != value]
    if not changed:
        return False
    for name in changed:
        setattr(row, name, fields[name])
    if {"per", "serving_grams"}.intersection(changed):
        row.last_grams = row.last_servings = None  # the new label may not be able to weigh that amount
    row.save(update_fields=[*changed, "last_grams", "last_servings"])
    announce_change(row.user_id, [row])
    return True


def _namesake(user_id: int, name: str) -> PackagedFood | None:
    return next((r for r in PackagedFood.objects.of(user_id) if r.name.casefold() == name.casefold()), None)


def _check_barcode_is_free(user_id: int, fields: Mapping[str, Any], row: PackagedFood | None) -> None:
    barcode = fields.get("barcode", "")
    if not (row and row.barcode == barcode) and (holder := with_barcode(user_id, barcode)):
        raise ValidationError({"barcode": f"Your food “{holder.name}” has this barcode already."})


def _check_room(user_id: int) -> None:
    if PackagedFood.objects.of(user_id).count() >= MAX_PACKAGED_FOODS:
        raise ValidationError(f"At most {MAX_PACKAGED_FOODS:,} labels are kept. Forget one first.")


def _lock_labels(user_id: int) -> None:
    list(User.objects.select_for_update(no_key=True).filter(pk=user_id).values_list("pk"))
