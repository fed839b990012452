"""What the import commands share."""

import os
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.management import CommandError, CommandParser

from mealplanner.imports.importing import collection_name, find_collection
from mealplanner.imports.sources import is_url
from mealplanner.recipes.models import Collection
from mealplanner.tabular import TableError
from mealplanner.web import commands

_DESCRIBED_FAILURES = 20


def default_collection(path: str) -> str:
    """The name of the file's folder, of the folder itself, or of the site."""
    if is_url(path):
        return collection_name(urlsplit(path.replace("[", "")).netloc)
    absolute = Path(os.path.abspath(path))
    return collection_name((absolute if os.path.isdir(path) else absolute.parent).name or "Imported")


def existing_collection(name: str) -> Collection:
    if collection := find_collection(collection_name(name)):
        return collection
    names = ", ".join(map(repr, Collection.objects.values_list("name", flat=True)[:20])) or "none yet"
    raise CommandError(f"No collection is named {name!r}. Import its recipes first, or name one of: {names}.")


def add_column_option(parser: CommandParser) -> None:
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        type=_field_and_header,
        metavar="FIELD=HEADER",
        help="which column of a CSV or Excel file holds a field, such as title=Dish",
    )


def _field_and_header(text: str) -> tuple[str, str]:
    field, equals, header = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write {text!r} as FIELD=HEADER, such as title=Dish")
    return field.strip().lower(), header.strip()


def _listed(result: dict[str, Any], key: str, lead: str = "") -> list[str]:
    lines = [f"{lead}{item['where']}: {item['reason']}" for item in result.get(key, [])[:_DESCRIBED_FAILURES]]
    more = result.get(f"{key}_count", 0) - len(lines)
    return lines + [f"... and {more:,} more; --json lists them."] * (more > 0)


class ImportCommand(commands.Command):
    input_errors = (TableError,)

    def describe(self, result: dict[str, Any]) -> str:
        counts = [
            f"{result[key]:,} {key}"
            for key in ("created", "updated", "unchanged", "skipped")
            if key in result
        ]
        lines = _listed(result, "passed_over", "Not imported: ") + _listed(result, "failed")
        ending = " Nothing was stored." if result.get("dry_run") else ""
        return "\n".join([*lines, f"{', '.join(counts)}, {result['failed_count']:,} failed.{ending}"])

    def exit_code(self, result: dict[str, Any]) -> int:
        """A few bad rows are reported, not fatal. Having read nothing at all is."""
        if result["failed"] and not (result["created"] or result["updated"] or result["unchanged"]):
            self.note("Nothing could be imported. {where}: {reason}".format(**result["failed"][0]))
            return 1
        return 0
