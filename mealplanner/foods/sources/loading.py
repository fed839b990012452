"""Stores a FoodData Central download. Loading it again changes only what differs."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from django.db import transaction

from mealplanner.foods.current import LOADED_PREFIX
from mealplanner.foods.models import LoadedFood
from mealplanner.foods.packaged.barcodes import is_barcode
from mealplanner.foods.packaged.labels import with_net_carbohydrate
from mealplanner.foods.sources.branded import Products, Revision, recency
from mealplanner.foods.sources.fooddata import DownloadedFood, read_download
from mealplanner.foods.store import announce_change
from mealplanner.foods.table import search_text
from mealplanner.tabular import Source, TableError

_BATCH = 500
_MOST_FAILURES_LISTED = 100
_PRODUCT_FIELDS = ("description", "search_text", "portions", "barcode", "revised", "superseded")
_FIELDS = ("category", "branded", "nutrients", *_PRODUCT_FIELDS)
_COUNTS = (
    "created",
    "updated",
    "unchanged",
    "failed_count",
    "superseded",
    "without_barcode",
    "without_figures",
)


def load_download(download: Path | Source, progress: Callable[[int, None, str], None]) -> dict[str, Any]:
    counts = dict.fromkeys(_COUNTS, 0)
    failed: list[dict[str, str]] = []
    updated_keys: list[str] = []
    products, with_figures = Products(), 0

    def note_failure(error: TableError) -> None:
        counts["failed_count"] += 1
        if len(failed) < _MOST_FAILURES_LISTED:
            failed.append({"where": error.where, "reason": error.reason})

    foods = read_download(download, note_failure, lambda message: progress(0, None, message), products)
    try:
        while batch := [_row(food, products.latest.get(food.fdc_id)) for food in islice(foods, _BATCH)]:
            updated_keys += [f"{LOADED_PREFIX}{row.pk}" for row in _store(batch, products, counts)]
            with_figures += sum(row.pk in products.latest for row in batch)
            done = counts["created"] + counts["updated"] + counts["unchanged"]
            progress(done, None, f"Stored {done:,} foods")
        _supersede(products.outdated)
        counts["superseded"] += len(products.outdated)
        counts["without_figures"] = len(products.latest) - with_figures
    finally:
        announce_change([], updated_keys)
    return {**counts, "failed": failed}


@transaction.atomic
def _store(batch: list[LoadedFood], products: Products, counts: dict[str, int]) -> list[LoadedFood]:
    """Gives back the rows that were stored before and have changed."""
    too_old, replaced = _losers(batch)
    _supersede(too_old | replaced)
    counts["superseded"] += len((too_old | replaced) - products.outdated)
    batch = [row for row in batch if row.pk not in too_old]
    stored = LoadedFood.objects.in_bulk([row.pk for row in batch])
    for row in batch:
        before = stored.get(row.pk)
        if before and row.pk not in products.latest and (before.barcode or before.superseded):
            _keep_product(row, before)
    new = [row for row in batch if row.pk not in stored]
    changed = [row for row in batch if row.pk in stored and _differs(row, stored[row.pk])]
    LoadedFood.objects.bulk_create(
        new + changed, update_conflicts=True, update_fields=_FIELDS, unique_fields=["fdc_id"]
    )
    counts["created"] += len(new)
    counts["updated"] += len(changed)
    counts["unchanged"] += len(batch) - len(new) - len(changed)
    counts["without_barcode"] += sum(row.branded and not is_barcode(row.barcode) for row in batch)
    return changed


def _keep_product(row: LoadedFood, before: LoadedFood) -> None:
    """A download without branded_food.csv must not make a product nameless again."""
    for field in _PRODUCT_FIELDS:
        setattr(row, field, getattr(before, field))
    if "net_carbohydrate_g" in before.nutrients:
        includes_fibre = before.nutrients["net_carbohydrate_g"] != before.nutrients.get("carbohydrate_g")
        row.nutrients = _known(with_net_carbohydrate(row.nutrients, includes_fibre).items())


def _losers(batch: list[LoadedFood]) -> tuple[set[int], set[int]]:
    """The ids in the batch that a stored revision is later than, and the stored ones that it replaces."""
    by_barcode = {row.barcode: row for row in batch if row.barcode}
    offered = LoadedFood.objects.filter(barcode__in=by_barcode, superseded=False)
    too_old, replaced = set(), set()
    for pk, barcode, revised in offered.values_list("pk", "barcode", "revised"):
        row = by_barcode[barcode]
        if pk != row.pk and recency(revised, pk) > recency(row.revised, row.pk):
            too_old.add(row.pk)
        elif pk != row.pk:
            replaced.add(pk)
    return too_old, replaced


def _supersede(ids: Iterable[int]) -> None:
    remaining = iter(ids)
    while some := list(islice(remaining, _BATCH)):
        LoadedFood.objects.filter(pk__in=some, superseded=False).update(superseded=True)


def _row(food: DownloadedFood, revision: Revision | None) -> LoadedFood:
    return LoadedFood(
        fdc_id=food.fdc_id,
        description=food.row.description,
        search_text=search_text(food.row.description),
        category=food.row.category,
        branded=food.branded,
        nutrients=_known(food.row.nutrients.items()),
        portions=[list(portion) for portion in food.row.portions],
        barcode=revision.barcode if revision else "",
        revised=revision.revised if revision else None,
    )


def _known(amounts: Iterable[tuple[str, float | None]]) -> dict[str, float]:
    return {key: amount for key, amount in amounts if amount is not None}


def _differs(row: LoadedFood, stored: LoadedFood) -> bool:
    stored.nutrients = _known(stored.nutrients.items())  # earlier versions stored the unknown ones too
    return any(getattr(row, field) != getattr(stored, field) for field in _FIELDS)
