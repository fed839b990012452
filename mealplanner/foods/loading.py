"""Stores a FoodData Central download. Loading it again changes only what differs."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

from mealplanner.foods.current import LOADED_PREFIX
from mealplanner.foods.fooddata import DownloadedFood, read_download
from mealplanner.foods.models import LoadedFood
from mealplanner.foods.store import announce_change
from mealplanner.foods.table import search_text
from mealplanner.tabular import Source, TableError

_BATCH = 500
_MOST_FAILURES_LISTED = 100
_FIELDS = ("description", "search_text", "category", "branded", "nutrients", "portions")


def load_download(download: Path | Source, progress: Callable[[int, None, str], None]) -> dict[str, Any]:
    counts = {"created": 0, "updated": 0, "unchanged": 0, "failed_count": 0}
    failed: list[dict[str, str]] = []
    updated_keys: list[str] = []

    def note_failure(error: TableError) -> None:
        counts["failed_count"] += 1
        if len(failed) < _MOST_FAILURES_LISTED:
            failed.append({"where": error.where, "reason": error.reason})

    foods = read_download(download, note_failure, lambda message: progress(0, None, message))
    try:
        while batch := [_row(food) for food in islice(foods, _BATCH)]:
            stored = LoadedFood.objects.in_bulk([row.pk for row in batch])
            new = [row for row in batch if row.pk not in stored]
            changed = [row for row in batch if row.pk in stored and _differs(row, stored[row.pk])]
            LoadedFood.objects.bulk_create(
                new + changed, update_conflicts=True, update_fields=_FIELDS, unique_fields=["fdc_id"]
            )
            updated_keys += [f"{LOADED_PREFIX}{row.pk}" for row in changed]
            counts["created"] += len(new)
            counts["updated"] += len(changed)
            counts["unchanged"] += len(batch) - len(new) - len(changed)
            done = counts["created"] + counts["updated"] + counts["unchanged"]
            progress(done, None, f"Stored {done:,} foods")
    finally:
        announce_change([], updated_keys)
    return {**counts, "failed": failed}


def _row(food: DownloadedFood) -> LoadedFood:
    return LoadedFood(
        fdc_id=food.fdc_id,
        description=food.row.description,
        search_text=search_text(food.row.description),
        category=food.row.category,
        branded=food.branded,
        nutrients=food.row.nutrients,
        portions=[list(portion) for portion in food.row.portions],
    )


def _differs(row: LoadedFood, stored: LoadedFood) -> bool:
    return any(getattr(row, field) != getattr(stored, field) for field in _FIELDS)
