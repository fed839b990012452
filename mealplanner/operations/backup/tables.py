"""Any model's rows as JSON that means the same on SQLite and PostgreSQL."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.db import connections, models
from django.utils.duration import duration_iso_string

from mealplanner.operations.backup.archive import Archive, BackupError, Table

# Django's and the libraries' own: sign-ins, failed sign-ins, and permissions that this project does not use.
OTHERS_APPS = {"auth", "axes", "contenttypes", "sessions"}
PLAIN_FIELDS = (
    models.BooleanField,
    models.CharField,
    models.FloatField,
    models.IntegerField,
    models.TextField,
)
BATCH = 2000

Model = type[models.Model]


def kept_models(apps: Apps) -> dict[str, Model]:
    def is_ours(model: Any) -> bool:
        targets = [field.related_model for field in model._meta.local_concrete_fields if field.related_model]
        return not any(other._meta.app_label in OTHERS_APPS for other in (model, *targets))

    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy and is_ours(model)
    }


def _fields(model: Model) -> dict[str, Any]:
    return {field.attname: field for field in model._meta.local_concrete_fields if not field.generated}


def _as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def dump(model: Model, archive: Archive) -> None:
    table = Table(list(_fields(model)), rows=0, last_id=_last_id(model))
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode

    def chunks() -> Iterator[bytes]:
        rows = model._base_manager.order_by("pk").values_list(*table.columns).iterator(BATCH)
        while batch := list(islice(rows, BATCH)):
            table.rows += len(batch)
            yield "".join(f"{encode(row)}\n" for row in batch).encode()

    archive.add(f"tables/{model._meta.label_lower}.jsonl", chunks())
    archive.manifest.tables[model._meta.label_lower] = table


def check_layout(kept: dict[str, Model], archive: Archive) -> None:
    expected = {label: set(_fields(model)) for label, model in kept.items()}
    found = {label: set(table.columns) for label, table in archive.manifest.tables.items()}
    if odd := sorted(label for label in expected | found if expected.get(label) != found.get(label)):
        raise BackupError(f"The backup's tables do not match the migrations that it names: {', '.join(odd)}.")


def _converter(field: Any) -> Callable[[Any], Any] | None:
    connection = connections["default"]
    while field.is_relation:
        field = field.target_field
    if isinstance(field, PLAIN_FIELDS):
        return None
    if isinstance(field, models.JSONField) and not field.null:
        return lambda value: connection.ops.adapt_json_value(value, field.encoder)
    return lambda value: None if value is None else field.get_db_prep_save(field.to_python(value), connection)


def load(model: Model, archive: Archive) -> None:
    """Plain SQL keeps every value as it was: `save` and `bulk_create` would restamp times."""
    label = model._meta.label_lower
    table = archive.manifest.tables[label]
    fields = [_fields(model)[name] for name in table.columns]
    converters = [(index, convert) for index, convert in enumerate(map(_converter, fields)) if convert]

    def rows() -> Iterator[list[Any]]:
        for row in archive.rows(label):
            for index, convert in converters:
                row[index] = convert(row[index])
            yield row

    _insert(model._meta.db_table, [field.column for field in fields], rows())
    if model._base_manager.count() != table.rows:
        raise BackupError(f"The backup should hold {table.rows} rows of {label}, and does not.")
    _raise_last_id(model, table.last_id)


def _insert(table: str, columns: list[str], rows: Iterable[list[Any]]) -> None:
    connection = connections["default"]
    quote = connection.ops.quote_name
    target = f"{quote(table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows)  # type: ignore[arg-type]
            return
        with cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def _last_id(model: Model) -> int:
    connection, counter = connections["default"], model._meta.auto_field
    if counter is None:
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            names = [connection.ops.quote_name(model._meta.db_table), counter.column]
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", names)
        return int(cursor.fetchone()[0] or 0)


def _raise_last_id(model: Model, last_id: int) -> None:
    """Never lowers it: PostgreSQL would keep the lower value even if the restore were rolled back."""
    connection, counter, table = connections["default"], model._meta.auto_field, model._meta.db_table
    if counter is None:
        return
    highest = model._base_manager.aggregate(id=models.Max("pk"))["id"] or 0
    if not (last_id := max(last_id, highest, _last_id(model))):
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last_id])
        else:
            values = [connection.ops.quote_name(table), counter.column, last_id]
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", values)
