"""The rows of a researcher's files that cannot be read."""

from evaluation.offline.errors import EvaluationError
from mealplanner.tabular import TableError

SHOWN_BAD_ROWS = 10


class BadRows:
    """Collects bad rows, so that one message names several. Unless they are skipped, it stops at ten."""

    def __init__(self, skip: bool) -> None:
        self.skip, self.count = skip, 0
        self.shown: list[str] = []

    def add(self, error: TableError) -> None:
        self.count += 1
        if len(self.shown) < SHOWN_BAD_ROWS:
            self.shown.append(str(error))
        elif not self.skip:
            raise EvaluationError("\n".join([*self.shown, "There are more bad rows after these."]))

    def check(self) -> None:
        if self.shown and not self.skip:
            raise EvaluationError("\n".join(self.shown))

    @property
    def notes(self) -> list[str]:
        return [f"Bad rows skipped: {self.count:,}.", *self.shown] if self.count else []
