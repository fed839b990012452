"""Download and deletion of everything that is held about one person.

Each app registers its part from its own `personal_data.py`.
"""

from collections.abc import Callable, Iterable
from typing import Any

from mealplanner.accounts.models import User

Exporter = Callable[[User], Any]
FileLister = Callable[[User], Iterable[str]]
Eraser = Callable[[User], None]

exporters: dict[str, Exporter] = {}
file_listers: list[FileLister] = []
erasers: list[Eraser] = []


def exports(name: str) -> Callable[[Exporter], Exporter]:
    """Registers a function whose result becomes `<name>.json` in the download."""

    def register(exporter: Exporter) -> Exporter:
        exporters[name] = exporter
        return exporter

    return register


def owns_files(lister: FileLister) -> FileLister:
    """Registers a function that names a person's stored files: they are downloaded and deleted too."""
    file_listers.append(lister)
    return lister


def before_deletion(eraser: Eraser) -> Eraser:
    """Registers what a cascade from the user's row would not do. It runs in the same transaction."""
    erasers.append(eraser)
    return eraser
