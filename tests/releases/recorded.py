"""The releases that `record.py` has recorded, and the rows and files that each holds."""

import json
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile


class Release:
    def __init__(self, folder):
        self.folder, self.version = folder, folder.name
        self.backup, self.data_folder = folder / "backup.zip", folder / "data-folder.zip"
        self.site = self.read("site")
        self.time = datetime.fromisoformat(self.site["time"])
        lines = (folder / "SHA256SUMS").read_text().splitlines()
        self.checksums = {name: digest for digest, name in map(str.split, lines)}

    def __str__(self):
        return self.version

    def read(self, name):
        return json.loads((self.folder / f"{name}.json").read_bytes())

    def unpack(self, folder):
        with ZipFile(self.data_folder) as archive:
            archive.extractall(folder)
        return folder


ROOT = Path(__file__).parents[2]
RELEASES = [Release(path.parent) for path in sorted(Path(__file__).parent.glob("*/SHA256SUMS"))]


class Stored(NamedTuple):
    tables: dict  # each table's rows, by their key
    last_ids: dict
    files: dict


def in_folder(folder):
    """Read without the product, so that nothing that it overlooks is overlooked here."""
    with closing(sqlite3.connect(folder / "mealplanner.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        tables = {}
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            rows = database.execute(f'SELECT * FROM "{table}"')
            tables[table] = _by_key(
                [name for name, *_ in rows.description], (map(_value, row) for row in rows)
            )
    last_ids = {table: row["seq"] for table, row in tables.pop("sqlite_sequence").items()}
    files = filter(Path.is_file, (folder / "files").rglob("*"))
    return Stored(
        tables, last_ids, {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    )


def in_backup(path):
    with ZipFile(path) as archive:
        tables, last_ids = {}, {}
        for label, table in json.loads(archive.read("manifest.json"))["tables"].items():
            rows = map(json.loads, archive.read(f"tables/{label}.jsonl").splitlines())
            name = label.replace(".", "_")
            tables[name], last_ids[name] = _by_key(table["columns"], rows), table["last_id"]
        files = {name: archive.read(name) for name in archive.namelist() if name.startswith("files/")}
    return Stored(tables, last_ids, files)


def _by_key(columns, rows):
    rows = [dict(zip(columns, row, strict=True)) for row in rows]
    keyed = {row["id" if "id" in columns else columns[0]]: row for row in rows}
    assert len(keyed) == len(rows), f"the first of {columns} is no key"
    return keyed


def _value(stored):
    with suppress(ValueError):
        if isinstance(stored, str) and stored.startswith(("[", "{")):
            return json.loads(stored)
    return stored


def losses(before, after):
    """All that `before` holds and `after` does not hold just so. New rows, columns and files are no loss."""
    for table, rows in before.tables.items():
        for key, row in rows.items():
            if (kept := after.tables.get(table, {}).get(key)) is None:
                yield f"{table} {key} is gone"
                continue
            for column, value in row.items():
                if column not in kept:
                    yield f"{table}.{column} {key} is gone"
                elif kept[column] != value:
                    yield f"{table}.{column} {key} is {kept[column]!r:.80}, not {value!r:.80}"
    for table, last_id in before.last_ids.items():
        if after.last_ids.get(table, 0) < last_id:
            yield f"{table} would give the id {last_id} again"
    for name, content in before.files.items():
        if after.files.get(name) != content:
            yield f"{name} is gone or changed"
