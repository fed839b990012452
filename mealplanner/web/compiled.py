"""Querysets that are turned into SQL once, for the reads of every request, suggestion or drop.

Building a queryset takes several times as long as running it. Everywhere else, use the ORM as usual.
"""

import datetime as dt
import json
from collections.abc import Callable, Collection, Sequence
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet, query
from django.db.transaction import TransactionManagementError

from mealplanner.web.quick_select import quick_rows

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

_LARGEST_INTEGER = 2**63 - 1
_IN_LIST = "IN (%s /* ids */)"
# One statement serves for any number of ids.
_IN_LIST_BY_VENDOR = {"postgresql": "= ANY(%s::bigint[])", "sqlite": "IN (SELECT value FROM json_each(%s))"}


def compiled(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Makes a function that gives a queryset give its rows: instances, or those of `values_list`.

    `build` runs once, on stand-ins for its arguments. So it may only hand them to lookups, and must read
    nothing that changes, such as the clock. Arguments are given by position, and are integers, text, dates,
    times, or collections of ids for `__in`.
    """
    statements: dict[str, _Statement] = {}

    @wraps(build)
    def run(*values: Any) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        if connection.vendor not in statements:
            slots = [_Slot(place, _is_ids(value)) for place, value in enumerate(values)]
            statements[connection.vendor] = _Statement(build(*slots), connection)  # type: ignore[call-arg,arg-type]
        return statements[connection.vendor].run(
            [_adapted(value, connection) for value in values], connection
        )

    return run  # type: ignore[return-value]


class _Slot(Expression):
    def __init__(self, place: int, is_ids: bool) -> None:
        super().__init__(Field())
        self.place, self.is_ids = place, is_ids

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return _IN_LIST.removeprefix("IN ") if self.is_ids else "%s", [self]


class _Statement:
    """Does what Django's `ModelIterable` does, but keeps all that does not depend on the values."""

    def __init__(self, queryset: Any, connection: Any) -> None:
        compiler = queryset.query.get_compiler(connection=connection)
        sql, self._parameters = compiler.as_sql()
        self._sql = sql.replace(_IN_LIST, _IN_LIST_BY_VENDOR[connection.vendor])
        self._locks = queryset.query.select_for_update and connection.features.has_select_for_update
        selected = [column for column, _, _ in compiler.select]
        self._converters = [
            (place, convert, column)
            for place, (converters, column) in compiler.get_converters(selected).items()
            for convert in converters
        ]
        self._finish = _finisher(queryset, compiler)

    def run(self, values: Sequence[Any], connection: Any) -> list[Any]:
        if self._locks and connection.get_autocommit():
            raise TransactionManagementError("select_for_update cannot be used outside of a transaction.")
        parameters = [values[each.place] if type(each) is _Slot else each for each in self._parameters]
        found = [list(row) for row in quick_rows(self._sql, *parameters)]
        for row in found:
            for place, convert, column in self._converters:
                row[place] = convert(row[place], column, connection)
        return [self._finish(row) for row in found]


def _finisher(queryset: Any, compiler: Any) -> Callable[[list[Any]], Any]:
    kind = queryset._iterable_class
    if kind is query.FlatValuesListIterable:
        return lambda row: row[0]
    if kind is query.ValuesListIterable:
        return tuple
    if kind is not query.ModelIterable or queryset._prefetch_related_lookups:
        raise TypeError(
            "A compiled queryset gives instances or those of values_list, and prefetches nothing."
        )
    model, places = compiler.klass_info["model"], compiler.klass_info["select_fields"]
    own = slice(places[0], places[-1] + 1)
    names = [column.target.attname for column, _, _ in compiler.select[own]]
    related = query.get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]
    annotations = compiler.annotation_col_map

    def instance_of(row: list[Any]) -> Any:
        instance = model.from_db(DEFAULT_DB_ALIAS, names, row[own])
        for each in related:
            each.populate(row, instance)
        for name, place in annotations.items():
            setattr(instance, name, row[place])
        return instance

    return instance_of


def _is_ids(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str)


def _adapted(value: Any, connection: Any) -> Any:
    if isinstance(value, int):
        return _storable(value)
    if isinstance(value, str):
        return value
    if isinstance(value, dt.datetime):
        return connection.ops.adapt_datetimefield_value(value)
    if isinstance(value, dt.date):
        return connection.ops.adapt_datefield_value(value)
    if not _is_ids(value):  # None among them: the ORM would write IS NULL for it
        raise TypeError(f"A compiled queryset cannot take {value!r}.")
    listed = json.dumps([_storable(int(each)) for each in value])
    return f"{{{listed[1:-1]}}}" if connection.vendor == "postgresql" else listed


def _storable(number: int) -> int:
    """An id in an address can be of any size. As in the ORM, it then finds nothing."""
    return number if abs(number) <= _LARGEST_INTEGER else _LARGEST_INTEGER * (1 if number > 0 else -1)
