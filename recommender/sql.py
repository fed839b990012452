"""Plain SQL for the few statements of every suggestion and drop, where the ORM would take most of the time.

A statement must be constant text. PostgreSQL then keeps its plan, which takes longer to make than to run.
"""

from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections


def rows(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with _cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


def write(sql: str, *parameters: Any) -> int:
    """Gives the number of rows that were written."""
    with _cursor() as cursor:
        cursor.execute(sql, parameters)
        return int(cursor.rowcount)


def _cursor() -> Any:
    """On PostgreSQL, Django's usual cursor writes the values into the statement, so that no two are alike."""
    connection: Any = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "postgresql":
        return connection.cursor()
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    with connection.wrap_database_errors:
        return connection._prepare_cursor(connection.Database.Cursor(connection.connection))
