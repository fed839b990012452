"""Which column of a table holds which field of a recipe: by its name, or by a person's choice."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mealplanner.recipes.formats.nutrients import NUTRIENT_NAMES, SALT, SALT_NAMES
from mealplanner.tabular import Column, Sheet, Table, TableError
from mealplanner.tabular.header import header_key, match_columns

# Food.com's percentages are of these daily values, and its `nutrition` cell lists them in this order.
DAILY_VALUES = {
    "fat_pdv": ("fat_g", 65),
    "sugar_pdv": ("sugar_g", 25),
    "sodium_pdv": ("sodium_mg", 2400),
    "protein_pdv": ("protein_g", 50),
    "sat_fat_pdv": ("saturated_fat_g", 20),
    "carbs_pdv": ("carbohydrate_g", 300),
}
_ALIASES = {
    "title": ("name", "recipe name", "recipe title", "recipe", "dish", "titel", "titre"),
    "ingredients": (
        "ingredients list", "ingredient list", "ingredient lines", "recipe ingredient", "recipe ingredients",
        "recipe ingredient parts", "zutaten", "ingrédients", "ingredientes", "ingredient 1",
    ),
    "steps": ("directions", "instructions", "method", "recipe instructions", "preparation", "zubereitung",
              "step 1"),
    "servings": ("serves", "recipe servings", "portions", "yield", "yields", "recipe yield", "portionen",
                 "makes", "number of servings", "quantity"),  # the last is My Recipe Box's
    "id": ("recipe id", "identifier"),
    "description": ("summary",),
    "notes": ("note",),
    "course": ("category", "categories", "recipe category", "meal", "meal type"),
    "cuisine": ("recipe cuisine",),
    "tags": ("keywords",),
    "minutes": ("total time", "time", "total minutes"),
    "prep_time": ("preparation time", "prep"),
    "cook_time": ("cooking time",),
    "url": ("link", "source url"),
    "credit": ("author", "author name", "source"),
    "image": ("image url", "images", "photo", "picture", "original picture", "photos", "pictures",
              "photo url", "image file", "image name", "image path", "photo file", "bild", "foto"),
    "nutrition": (),
    "fat_pdv": ("total fat pdv",),
    "sugar_pdv": (),
    "sodium_pdv": (),
    "protein_pdv": (),
    "sat_fat_pdv": ("saturated fat pdv",),
    "carbs_pdv": ("carbohydrates pdv",),
    **NUTRIENT_NAMES,
    SALT: SALT_NAMES,
}  # fmt: skip
FIELDS = tuple(_ALIASES)
REQUIRED_FIELDS = ("title", "ingredients")

_KNOWN = {field: Column(field, aliases, field in REQUIRED_FIELDS) for field, aliases in _ALIASES.items()}
_NOT_PER_SERVING = re.compile(r"(?i)100 ?(?:g|ml)")


def optional_columns(*fields: str) -> list[Column]:
    """For a table that is opened elsewhere, and then given to `RowReader`."""
    return [replace(_KNOWN[field], required=False) for field in fields]


def recognised_columns(header: Sequence[str]) -> dict[str, str]:
    positions = match_columns(header, list(_KNOWN.values()))
    return {field: header[at] for field, at in positions.items() if not _misleads(field, header, at)}


def _misleads(field: str, header: Sequence[str], at: int) -> bool:
    """Figures per 100 g are no serving's, and a quantity beside a unit is an ingredient's."""
    if header_key(header[at]) == "quantity":
        return not {"unit", "units"}.isdisjoint(map(header_key, header))
    return field in (*NUTRIENT_NAMES, SALT, "nutrition") and bool(_NOT_PER_SERVING.search(header[at]))


def layout_of(header: Sequence[str]) -> str:
    """A short name for all tables with this header."""
    return hashlib.blake2b("\n".join(map(header_key, header)).encode(), digest_size=6).hexdigest()


def for_layout(layout: str, choices: Mapping[str, str]) -> dict[str, str]:
    """As keys of a mapping. A bare field is a key too, and holds for every table."""
    return {f"{layout}:{field}": header for field, header in choices.items()}


def choices_for(sheet: Sheet, mapping: Mapping[str, str]) -> dict[str, str]:
    """The header that is chosen for each field. An empty one leaves the field out."""
    choices = {field: header for field, header in mapping.items() if ":" not in field}
    if len(choices) < len(mapping):
        prefix = layout_of(sheet.table().header) + ":"
        choices |= {key.removeprefix(prefix): name for key, name in mapping.items() if key.startswith(prefix)}
    return choices


def recipe_table(sheet: Sheet, choices: Mapping[str, str]) -> Table:
    if unknown := sorted(choices.keys() - set(FIELDS)):
        reason = f"{unknown[0]!r} is no field to map; choose from {', '.join(FIELDS)}."
        raise TableError(sheet.source.name, reason)
    chosen = [Column(field, required=bool(header), header=header) for field, header in choices.items()]
    table = sheet.table([*chosen, *(column for field, column in _KNOWN.items() if field not in choices)])
    positions = {
        field: at
        for field, at in table.positions.items()
        if field in choices or not _misleads(field, table.header, at)
    }
    return replace(table, positions=positions)


def series_of(table: Table, field: str) -> list[int]:
    """The field's column, and any that go on from it: "Ingredient 2" after "Ingredient 1"."""
    if not table.has(field):
        return []

    def stem(at: int) -> str:
        return header_key(table.header[at]).rstrip("0123456789").removesuffix("s")

    own, taken = table.positions[field], set(table.positions.values())
    more = [at for at in range(len(table.header)) if at not in taken and stem(at) and stem(at) == stem(own)]
    is_numbered = any(header_key(table.header[at])[-1].isdigit() for at in (own, *more))
    return sorted([own, *(at for at in more if is_numbered or table.header[at] == table.header[own])])
