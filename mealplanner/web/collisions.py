"""Database errors that come of two changes meeting, and not of a fault in either."""

_DEADLOCK, _LOCK_TIMEOUT, _STATEMENT_TIMEOUT, _FOREIGN_KEY = "40P01", "55P03", "57014", "23503"


def gave_up_waiting(error: BaseException) -> bool:
    return _code(error) in (_DEADLOCK, _LOCK_TIMEOUT, _STATEMENT_TIMEOUT)


def names_a_deleted_row(error: BaseException) -> bool:
    return _code(error) in (_FOREIGN_KEY, "SQLITE_CONSTRAINT_FOREIGNKEY")


def _code(error: BaseException) -> str | None:
    """Django keeps the driver's own error as the cause."""
    return getattr(error.__cause__, "sqlstate", None) or getattr(error.__cause__, "sqlite_errorname", None)
