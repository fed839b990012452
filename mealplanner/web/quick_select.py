"""Rows and model instances from plain SQL, for the few reads on the path of every suggestion or drop.

Building a queryset takes several times as long as running it. Everywhere else, use the ORM.
"""

from collections.abc import Sequence, Sized
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

ModelT = TypeVar("ModelT", bound=Model)


def quick_rows(sql: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall())


def quick_select(
    model: type[ModelT], condition: str, parameters: Sequence[Any], only: tuple[str, ...] | None = None
) -> list[ModelT]:
    """`condition` is all that follows WHERE. It must be constant text: values go in `parameters`."""
    connection = connections[DEFAULT_DB_ALIAS]
    select, names, columns = _layout(model, only)
    rows = [list(row) for row in quick_rows(f"{select} WHERE {condition}", *parameters)]
    if rows:
        for place, column in enumerate(columns):
            for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection):
                for row in rows:
                    row[place] = convert(row[place], column, connection)
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]


def one_of(column: str, values: Sized) -> str:
    """A condition with a place for each of the values."""
    return f"{column} IN ({', '.join(['%s'] * len(values)) or 'NULL'})"


@cache
def _layout(model: type[Model], only: tuple[str, ...] | None) -> tuple[str, list[str], list[Any]]:
    fields = [field for field in model._meta.concrete_fields if only is None or field.attname in only]
    listed = ", ".join(f'"{field.column}"' for field in fields)
    names, columns = [field.attname for field in fields], [field.cached_col for field in fields]
    return f'SELECT {listed} FROM "{model._meta.db_table}"', names, columns
