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
from mealplanner.foods.sources.branded import Products, fdc_id_of
from mealplanner.foods.sources.usda import UsdaRow
from mealplanner.measures import KJ_PER_KCAL, MEASURE_BY_KEY, STATED_NUTRIENTS, VITAMIN_D_IU_PER_UG
from mealplanner.tabular import Column, Source, Table, TableError, open_table

MOST_FOODS = 3_000_000
MOST_FILES = 1000

OnError = Callable[[TableError], None]
Progress = Callable[[str], None]

# Ids that stand in where a measure's own are lacking, with their factors.
_STAND_INS: dict[str, dict[str, float | None]] = {
    "energy_kcal": {"1062": 1 / KJ_PER_KCAL},
    "vitamin_d_ug": {"1110": 1 / VITAMIN_D_IU_PER_UG},
    # An IU is 0.3 µg RAE from animals and as little as 0.025 from plants, so only a zero carries over.
    "vitamin_a_ug": {"1104": None},
    # Total folate is the DFE of an unfortified food, and less than that of a fortified one.
    "folate_ug": {"1177": 1},
}
_MEASURES = [MEASURE_BY_KEY[key] for key in STATED_NUTRIENTS]
# By id: the measure's place, the id's rank and its factor. The survey download has used SR's numbers.
_SLOTS = {
    id: (place, rank, factor)
    for place, measure in enumerate(_MEASURES)
    for rank, (id, factor) in enumerate(
        [*((own, 1) for own in (*measure.fdc, measure.usda)), *_STAND_INS.get(measure.key, {}).items()]
    )
}
_ROUNDING = 1.01
# The other data types are laboratory samples of these.
_FOOD_TYPES = frozenset({"foundation_food", "sr_legacy_food", "survey_fndds_food", "branded_food", ""})
_FILES = ("food", "food_nutrient", "food_portion", "food_category", "measure_unit", "branded_food")
_ROWS_BETWEEN_REPORTS = 20_000


class DownloadedFood(NamedTuple):
    fdc_id: int
    branded: bool
    row: UsdaRow


def read_download(
    download: Path | Source, on_error: OnError, progress: Progress, products: Products | None = None
) -> Iterator[DownloadedFood]:
    """A bad row goes to `on_error`, and the rest is read. An unreadable download raises TableError.

    Of a product it gives only the latest revision. `products` is filled before the first food is given.
    """
    products = products or Products()
    with _files_of(download) as files:
        if "branded_food" in files:
            products.read(files["branded_food"], MOST_FOODS, on_error, progress)
        columns = [Column("fdc_id"), Column("description"), *_optional("data_type", "food_category_id")]
        foods = open_table(files["food"], columns)
        positions: dict[int, int] = {}
        for fdc_id, _ in _food_rows(foods, on_error):
            if fdc_id in products.outdated:
                continue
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
            own = amounts[position * len(_MEASURES) : (position + 1) * len(_MEASURES)]
            nutrients = {
                key: None if math.isnan(a) else round(a, 3)
                for key, a in zip(STATED_NUTRIENTS, own, strict=True)
            }
            if any(amount is not None for amount in nutrients.values()):
                row = UsdaRow(
                    categories.get(category, ""), description, nutrients, tuple(portions.get(fdc_id, ()))
                )
                if revision := products.latest.get(fdc_id):
                    yield DownloadedFood(fdc_id, True, revision.applied_to(row))
                else:
                    yield DownloadedFood(fdc_id, data_type == "branded_food", row)


def _optional(*names: str) -> list[Column]:
    return [Column(name, required=False) for name in names]


def _food_rows(table: Table, on_error: OnError) -> Iterator[tuple[int, tuple[str, str, str]]]:
    for line, (text, description, data_type, category) in table.rows(on_error):
        if data_type.lower() not in _FOOD_TYPES:
            continue
        if (fdc_id := fdc_id_of(text)) is None or not description:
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
    amounts = array("f", [math.nan]) * (len(positions) * len(_MEASURES))
    ranks = bytearray(b"\xff") * len(amounts)
    for line, (fdc_id, nutrient_id, text) in table.rows(on_error):
        if line % _ROWS_BETWEEN_REPORTS == 0:
            progress(f"Read {line:,} nutrient values")
        nutrient_id = nutrient_id.removesuffix(".0")
        if nutrient_id not in _SLOTS or (position := positions.get(fdc_id_of(fdc_id) or 0)) is None:
            continue
        nutrient, rank, factor = _SLOTS[nutrient_id]
        try:
            amount = number(text, line)
        except TableError as error:
            on_error(error)
            continue
        if amount is None or (factor is None and amount):
            continue
        amount *= factor or 0
        slot, measure = position * len(_MEASURES) + nutrient, _MEASURES[nutrient]
        # Carbohydrate is found by difference, which can leave it just under zero.
        if not -2 < amount <= measure.most_per_100g * _ROUNDING:
            on_error(table.error(f"100 g of a food cannot hold {amount:g} {measure.key}.", line))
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
        fdc_id = fdc_id_of(text)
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
