"""What an import did with each recipe or rating."""

import csv
from collections import Counter
from typing import IO, Any

from mealplanner.recipes.formats import Failure, Found
from mealplanner.tabular import safe_cell

OUTCOMES = ("created", "updated", "unchanged")
MAX_LISTED_FAILURES = 10_000
_SHOWN = 50


class Report:
    """Counts and the first few rows stay in memory; every row goes to `stream` as CSV."""

    def __init__(self, stream: IO[str] | None = None) -> None:
        self.counts: Counter[str] = Counter()
        self.failures: list[Failure] = []
        self.shown: list[dict[str, Any]] = []
        self._writer = csv.writer(stream) if stream else None
        self._write("file", "position", "result", "title", "details")

    @property
    def total(self) -> int:
        return sum(self.counts[outcome] for outcome in (*OUTCOMES, "failed"))

    def add(self, outcome: str, found: Found, recipe_id: int | None = None) -> None:
        draft = found.draft
        self.counts[outcome] += 1
        self._write(found.file, found.position, outcome, draft.title, " ".join(draft.review_notes))
        if self.counts[outcome] <= _SHOWN:
            facts = {"title": draft.title, "lines": len(draft.lines), "servings": draft.servings}
            self.shown.append({"outcome": outcome, "id": recipe_id, "notes": draft.review_notes, **facts})

    def fail(self, failure: Failure) -> None:
        self.counts["failed"] += 1
        self._write(failure.file, failure.position, "failed", "", failure.reason)
        if len(self.failures) < MAX_LISTED_FAILURES:
            self.failures.append(failure)

    def document(self, failures: int = MAX_LISTED_FAILURES) -> dict[str, Any]:
        """What the commands print."""
        failed = [
            {"where": _printable(f.where), "reason": _printable(f.reason)} for f in self.failures[:failures]
        ]
        counts = {outcome: self.counts[outcome] for outcome in OUTCOMES}
        return {**counts, "failed": failed, "failed_count": self.counts["failed"]}

    def summary(self) -> dict[str, Any]:
        """What the pages show."""
        return self.document(_SHOWN) | {"total": self.total, "recipes": self.shown}

    def _write(self, *cells: str) -> None:
        if self._writer:
            self._writer.writerow(safe_cell(_printable(cell)) for cell in cells)


def _printable(text: str) -> str:
    """File names may hold bytes that are no text."""
    return text.encode(errors="replace").decode().replace("\0", "")
