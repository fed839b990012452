"""Finding the header among a file's first rows, and the wanted columns in it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

_UNIT = re.compile(
    r"[(\[].{0,20}[)\]]|-|%|m?g|kcal|kj|min|minutes|units?|stars|text|utc|yyyy.*", re.IGNORECASE
)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


@dataclass(frozen=True)
class Column:
    name: str
    aliases: tuple[str, ...] = ()
    required: bool = True
    header: str | None = None  # a person's choice, which replaces the name and aliases

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.name, *self.aliases) if self.header is None else (self.header,)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(map(header_key, self.spellings))


@lru_cache(4096)
def header_key(text: str) -> str:
    """What is left of a column's name without case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text[:200]).casefold()))


def match_columns(row: Sequence[str], columns: Sequence[Column]) -> dict[str, int]:
    """Each found column's position. A name beats an alias, and both beat a name with a unit after it."""
    positions: dict[str, int] = {}
    for names in (row, [_BRACKETED.sub("", cell[:200]) for cell in row]):
        keys = {
            key: index for index, cell in reversed(list(enumerate(names))) if (key := header_key(cell[:200]))
        }
        for column in columns:
            for index in map(keys.__getitem__, filter(keys.__contains__, column.keys)):
                if column.name not in positions and index not in positions.values():
                    positions[column.name] = index
    return positions


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def likeliest_header(rows: Sequence[Sequence[str]]) -> int:
    """Without names to look for: the first row that is about as full as the fullest."""
    most = max(map(filled, rows))
    return next(index for index, row in enumerate(rows) if filled(row) >= max(0.75 * most, min(most, 2)))


def is_units_row(row: Sequence[str]) -> bool:
    return all(_UNIT.fullmatch(cell.strip()) for cell in row if cell.strip())
