"""Download and deletion of everything that is held about one person.

Every row that a person's deletion would take with it is in their download, so a new model is covered
unasked. An app adds friendlier files, or other clean-up, from its own `personal_data.py`.
"""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.db import DatabaseError, connection, models, transaction
from django.db.models.deletion import get_candidate_relations_to_delete
from django.utils.module_loading import autodiscover_modules

from mealplanner.accounts.models import User
from mealplanner.accounts.people import is_last_admin, lock_accounts, people
from mealplanner.accounts.signals import deletion_starting
from mealplanner.web.collisions import gave_up_waiting, names_a_deleted_row

# Fields that would open a door to whoever comes by the download.
SECRET_FIELDS = {"password", "digest", "secret", "token", "code"}
_MOST_TRIES = 20

Exporter = Callable[[User], Any]
Writer = Callable[[User], Iterable[tuple[str, str]]]
FileLister = Callable[[User], Iterable[str]]
Eraser = Callable[[User], None]

logger = logging.getLogger(__name__)
_exporters: dict[str, Exporter] = {}
_writers: list[Writer] = []
_file_listers: list[FileLister] = []
_erasers: list[Eraser] = []


def exports(name: str) -> Callable[[Exporter], Exporter]:
    """Registers a function whose result becomes `<name>.json` in the download."""

    def register(exporter: Exporter) -> Exporter:
        _exporters[name] = exporter
        return exporter

    return register


def writes_files(writer: Writer) -> Writer:
    """Registers a function that gives the name and text of files for people to read."""
    _writers.append(writer)
    return writer


def owns_files(lister: FileLister) -> FileLister:
    """Registers a function that names a person's stored files: they are downloaded and deleted too."""
    _file_listers.append(lister)
    return lister


def before_deletion(eraser: Eraser, *, first: bool = False) -> Eraser:
    """Registers what a cascade from the user's row would not do. It runs in the same transaction.

    The order is that of importing, which varies. One that must see the data untouched goes `first`.
    """
    _erasers.insert(0 if first else len(_erasers), eraser)
    return eraser


def _owned_rows(rows: models.QuerySet[Any], above: tuple[type, ...] = ()) -> Iterator[models.QuerySet[Any]]:
    """The rows, and those that hang from them, except for any that have an owner of their own."""
    yield rows
    relation: Any
    for relation in get_candidate_relations_to_delete(rows.model._meta):
        model = relation.related_model
        if relation.on_delete is not models.CASCADE or model in (*above, rows.model):
            continue
        if above and any(field.related_model is User for field in model._meta.concrete_fields):
            continue
        below = model._base_manager.filter(**{f"{relation.field.name}__in": rows})
        yield from _owned_rows(below, (*above, rows.model))


def _tables(user: User) -> dict[str, list[dict[str, Any]]]:
    tables: dict[str, dict[Any, dict[str, Any]]] = {}
    for rows in _owned_rows(User.objects.filter(pk=user.pk)):
        meta = rows.model._meta
        for row in rows.order_by("pk").values():
            shown = {name: value for name, value in row.items() if name not in SECRET_FIELDS}
            tables.setdefault(meta.label_lower, {})[row[meta.pk.attname]] = shown
    return {name: list(rows.values()) for name, rows in tables.items()}


def _files(user: User) -> set[str]:
    names = {name for lister in _file_listers for name in lister(user)}
    for rows in _owned_rows(User.objects.filter(pk=user.pk)):
        for field in rows.model._meta.concrete_fields:
            if isinstance(field, models.FileField):
                names.update(rows.values_list(field.name, flat=True))
    return {name for name in names if name and default_storage.exists(name)}


class _Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return bytes(o).hex() if isinstance(o, bytes | memoryview) else super().default(o)


def write_archive(user: User, target: IO[bytes]) -> None:
    autodiscover_modules("personal_data")
    documents = {name: exporter(user) for name, exporter in _exporters.items()}
    documents |= {f"tables/{name}": rows for name, rows in _tables(user).items()}
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for name, document in documents.items():
            archive.writestr(f"{name}.json", json.dumps(document, cls=_Encoder, indent=1, ensure_ascii=False))
        for writer in _writers:
            for name, text in writer(user):
                archive.writestr(name, text)
        for name in sorted(_files(user)):
            with default_storage.open(name) as file:
                archive.writestr(f"files/{name}", file.read())


def erase(user: User) -> None:
    """It reaches more tables than any order of locks covers, so it gives way to others and starts again."""
    autodiscover_modules("personal_data")
    for _ in range(_MOST_TRIES):
        try:
            return _erase(user)
        except DatabaseError as error:
            if not (gave_up_waiting(error) or names_a_deleted_row(error)):
                raise
            logger.info("A deletion met another change, and starts again: %s", error)
    raise ValidationError("Your data is being changed just now, so nothing was deleted. Please try again.")


@transaction.atomic
def _erase(user: User) -> None:
    lock_accounts()
    deletion_starting.send(User, user=user)
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL lock_timeout = '300ms'")  # well before a deadlock is called
    # From here on, no new row can name the person.
    if not User.objects.select_for_update().filter(pk=user.pk).values_list("pk"):
        return
    if is_last_admin(user) and people().exclude(pk=user.pk).exists():
        raise ValidationError("You are the only admin. Make someone else an admin first.")
    files = _files(user)
    for eraser in _erasers:
        eraser(user)
    User.objects.filter(pk=user.pk).delete()
    transaction.on_commit(lambda: _delete_files(files))


def _delete_files(names: set[str]) -> None:
    for name in names:
        default_storage.delete(name)
