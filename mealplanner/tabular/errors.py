class TableError(ValueError):
    """Bad input, with the file, the line where there is one, and the cause."""

    def __init__(self, file: str, reason: str, line: int | None = None) -> None:
        super().__init__(file, reason, line)
        self.file, self.reason, self.line = file, reason, line

    @property
    def where(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


class MissingColumnError(TableError):
    """The table may well be the right one, under other names."""


class AmbiguousTableError(TableError):
    """A whole column has two readings, so no row of it should be trusted."""


class AmbiguousValueError(ValueError):
    """A value with two readings, which only its column or an option can settle."""


def quoted(text: str) -> str:
    """A value as a message shows it: short, and on one line."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
