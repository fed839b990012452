"""Plain SQL for the few statements of every suggestion and drop, where the ORM would take most of the time.

A statement must be constant text. PostgreSQL then keeps its plan, which takes longer to make than to run.
"""

from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

_MOST_CURSORS = 100
_MOST_ROWS_KEPT = 50  # a cursor holds on to its last answer


def rows(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    return list(_executed(sql, parameters).fetchall())


def write(sql: str, *parameters: Any) -> int:
    """Gives the number of rows that were written."""
    return int(_executed(sql, parameters).rowcount)


def keep_plans(connection: Any, **signal: Any) -> None:
    """Left to itself, PostgreSQL plans a statement that takes a list of ids anew for every list."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET plan_cache_mode = force_generic_plan")


def _executed(sql: str, parameters: tuple[Any, ...]) -> Any:
    connection: Any = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "postgresql" or connection.queries_logged:  # Django cannot log a prepared one.
        cursor = connection.cursor()
        cursor.execute(sql, parameters)
        return cursor
    connection.close_if_health_check_failed()
    if connection.connection is None:
        connection.ensure_connection()
    # Django's usual cursor writes the values into the statement, so that no two are alike. One that is given
    # the very same text again also keeps its means of converting values.
    kept = vars(connection.connection).setdefault("cursors_by_statement", {})
    with connection.wrap_database_errors:
        sql, cursor = kept.pop(sql, None) or (sql, _new_cursor(connection))
    connection._prepare_cursor(cursor).execute(sql, parameters)
    if cursor.rowcount <= _MOST_ROWS_KEPT and len(kept) < _MOST_CURSORS:
        kept[sql] = sql, cursor
    return cursor


def _new_cursor(connection: Any) -> Any:
    cursor = connection.Database.Cursor(connection.connection)
    # psycopg's own is in C. Django's is in Python, and only names the zone that the connection has anyway.
    times = cursor.adapters.types["timestamptz"].oid
    cursor.adapters.register_loader(times, connection.Database.adapters.get_loader(times, cursor.format))
    return cursor
