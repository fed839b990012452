"""Reads USDA FoodData Central's CSV download, as a zip or a folder, without holding its rows in memory."""

import math
import zipfile
import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mealplanner.foods.food import Portion
from mealplanner.foods.measures import KJ_PER_KCAL, MAIN_NUTRIENTS
from mealplanner.foods.usda import UsdaRow
from mealplanner.tabular import Column, Source, Table, TableError, open_table

MOST_FOODS = 3_000_000
MOST_FILES = 1000

OnError = Callable[[TableError], None]
Progress = Callable[[str], None]

# FoodData Central's nutrient ids, best first. The survey download has used the old three-digit numbers.
_NUTRIENT_IDS = {
    "energy_kcal": ("1008", "208", "2048", "2047", "1062"),
    "protein_g": ("1003", "203"),
    "fat_g": ("1004", "204", "1085"),
    "saturated_fat_g": ("1258", "606"),
    "carbohydrate_g": ("1005", "205", "1050"),
    "sugar_g": ("2000", "269", "1063"),
    "fibre_g": ("1079", "291"),
    "sodium_mg": ("1093", "307"),
}
_KILOJOULES = "1062"
_SLOTS = {
    id: (MAIN_NUTRIENTS.index(key), rank) for key, ids in _NUTRIENT_IDS.items() for rank, id in enumerate(ids)
}
_MOST_PER_100_G = [{"energy_kcal": 950, "sodium_mg": 100_000}.get(key, 101) for key in MAIN_NUTRIENTS]
# The other data types are laboratory samples of these.
_FOOD_TYPES = frozenset({"foundation_food", "sr_legacy_food", "survey_fndds_food", "branded_food", ""})
_FILES = ("food", "food_nutrient", "food_portion", "food_category", "measure_unit")
_ROWS_BETWEEN_REPORTS = 20_000


class DownloadedFood(NamedTuple):
    fdc_id: int
    branded: bool
    row: UsdaRow


def read_download(download: Path | Source, on_error: OnError, progress: Progress) -> Iterator[DownloadedFood]:
    """A bad row goes to `on_error`, and the rest is read. An unreadable download raises TableError."""
    with _files_of(download) as files:
        columns = [Column("fdc_id"), Column("description"), *_optional("data_type", "food_category_id")]
        foods = open_table(files["food"], columns)
        positions: dict[int, int] = {}
        for fdc_id, _ in _food_rows(foods, on_error):
            positions.setdefault(fdc_id, len(positions))
            if len(positions) > MOST_FOODS:
                raise foods.error(f"there are over {MOST_FOODS:,} foods.")
            if len(positions) % _ROWS_BETWEEN_REPORTS == 0:
                progress(f"Found {len(positions):,} foods")
        amounts = _amounts(files["food_nutrient"], positions, on_error, progress)
        if all(map(math.isnan, amounts)):
            raise TableError(files["food_nutrient"].name, "it has no nutrient of any food in food.csv.")
        portions = _portions(files, positions, on_error)
        categories = _names(files.get("food_category"), "description")

        for fdc_id, (description, data_type, category) in _food_rows(foods, lambda error: None):
            if (position := positions.pop(fdc_id, None)) is None:
                continue
            own = amounts[position * len(MAIN_NUTRIENTS) : (position + 1) * len(MAIN_NUTRIENTS)]
            nutrients = {
                key: None if math.isnan(a) else round(a, 3)
                for key, a in zip(MAIN_NUTRIENTS, own, strict=True)
            }
            if any(amount is not None for amount in nutrients.values()):
                row = UsdaRow(
                    categories.get(category, ""), description, nutrients, tuple(portions.get(fdc_id, ()))
                )
                yield DownloadedFood(fdc_id, data_type == "branded_food", row)


def _optional(*names: str) -> list[Column]:
    return [Column(name, required=False) for name in names]


def _id(text: str) -> int | None:
    digits = text.removesuffix(".0")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 18 else None


def _food_rows(table: Table, on_error: OnError) -> Iterator[tuple[int, tuple[str, str, str]]]:
    for line, (text, description, data_type, category) in table.rows(on_error):
        if data_type.lower() not in _FOOD_TYPES:
            continue
        if (fdc_id := _id(text)) is None or not description:
            on_error(table.error("a food needs a whole number as its fdc_id, and a description.", line))
        else:
            yield (
                fdc_id,
                (" ".join(description.split())[:300], data_type.lower(), category.removesuffix(".0")),
            )


def _amounts(
    source: Source, positions: dict[int, int], on_error: OnError, progress: Progress
) -> "array[float]":
    table = open_table(source, [Column("fdc_id"), Column("nutrient_id"), Column("amount")])
    number = table.number_reader("amount")
    amounts = array("f", [math.nan]) * (len(positions) * len(MAIN_NUTRIENTS))
    ranks = bytearray(b"\xff") * len(amounts)
    for line, (fdc_id, nutrient_id, text) in table.rows(on_error):
        if line % _ROWS_BETWEEN_REPORTS == 0:
            progress(f"Read {line:,} nutrient values")
        nutrient_id = nutrient_id.removesuffix(".0")
        if nutrient_id not in _SLOTS or (position := positions.get(_id(fdc_id) or 0)) is None:
            continue
        nutrient, rank = _SLOTS[nutrient_id]
        try:
            amount = number(text, line)
        except TableError as error:
            on_error(error)
            continue
        if amount is None:
            continue
        amount /= KJ_PER_KCAL if nutrient_id == _KILOJOULES else 1
        slot = position * len(MAIN_NUTRIENTS) + nutrient
        # Carbohydrate is found by difference, which can leave it just under zero.
        if not -2 < amount <= _MOST_PER_100_G[nutrient]:
            on_error(table.error(f"100 g of a food cannot hold {amount:g} {MAIN_NUTRIENTS[nutrient]}.", line))
        elif rank < ranks[slot]:
            amounts[slot], ranks[slot] = max(amount, 0), rank
    return amounts


def _portions(
    files: dict[str, Source], positions: dict[int, int], on_error: OnError
) -> dict[int, list[Portion]]:
    portions: dict[int, list[Portion]] = defaultdict(list)
    if "food_portion" not in files:
        return portions
    units = _names(files.get("measure_unit"), "name")
    described = _optional("amount", "measure_unit_id", "portion_description", "modifier")
    table = open_table(files["food_portion"], [Column("fdc_id"), Column("gram_weight"), *described])
    weight, count = table.number_reader("gram_weight"), table.number_reader("amount")
    for line, (text, grams, amount, unit_id, description, modifier) in table.rows(on_error):
        try:
            how_many = count(amount, line) or (1 if description or not table.has("amount") else math.inf)
            each = (weight(grams, line) or 0) / how_many
        except TableError as error:
            on_error(error)
            continue
        unit = units.get(unit_id.removesuffix(".0"), "").replace("undetermined", "")
        # In the survey foods the modifier is a code, and the description holds the number: "1 cup".
        words = (unit, description.removeprefix("1 "), "" if modifier.isdigit() else modifier)
        label = ", ".join(filter(None, words))[:100]
        fdc_id = _id(text)
        if fdc_id in positions and label and 0 < each < 100_000 and "not specified" not in label:
            portions[fdc_id].append(Portion(label, round(each, 2)))
    return portions


def _names(source: Source | None, column: str) -> dict[str, str]:
    table = open_table(source, [Column("id"), Column(column)]) if source else ()
    return {id.removesuffix(".0"): name for _, (id, name) in table}


@contextmanager
def _files_of(download: Path | Source) -> Iterator[dict[str, Source]]:
    name = str(download) if isinstance(download, Path) else download.name
    with ExitStack() as stack:
        try:
            if isinstance(download, Path) and download.is_dir():
                paths = sorted(
                    [*download.glob("*/*"), *download.glob("*")], key=lambda path: -len(path.parts)
                )
                files = {_role(p.name): Source.of_path(p) for p in paths if _role(p.name) and p.is_file()}
            else:
                source = Source.of_path(download) if isinstance(download, Path) else download
                files = _members(
                    stack.enter_context(zipfile.ZipFile(stack.enter_context(source.open()))), name
                )
            if missing := [f"{role}.csv" for role in _FILES[:2] if role not in files]:
                raise TableError(
                    name, f"there is no {' or '.join(missing)} in it. Use the CSV download, not JSON."
                )
            yield files
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            reason = (
                f"this is not a whole zip file ({error}). Give the download itself, or its unpacked folder."
            )
            raise TableError(name, reason) from None


def _members(archive: zipfile.ZipFile, name: str) -> dict[str, Source]:
    members = archive.infolist()
    if len(members) > MOST_FILES:
        raise TableError(name, f"the zip holds over {MOST_FILES:,} files.")
    files = {}
    for member in members:
        if role := _role(PurePosixPath(member.filename.replace("\\", "/")).name):
            if member.flag_bits & 1:
                raise TableError(name, "the zip has a password.")
            files[role] = Source(f"{role}.csv", partial(archive.open, member), member.file_size)
    return files


def _role(file_name: str) -> str:
    stem, _, suffix = file_name.lower().rpartition(".")
    return stem if stem in _FILES and suffix in ("csv", "tsv", "txt", "xlsx") else ""
