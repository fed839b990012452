"""The tables that list every URL. tests/access/test_every_url.py describes them."""

import ast
import re
from importlib import import_module
from pathlib import Path

TABLES = {
    path.stem: import_module(f"access.tables.{path.stem}")
    for path in sorted((Path(__file__).parent.parent / "access" / "tables").glob("*.py"))
}


def rows(table, names):
    for line in table.TABLE.strip().splitlines():
        if line.strip():
            audience, methods, path, *body = line.split(maxsplit=3)
            body = re.sub(r"\{(\w+)\}", lambda name: str(names[name[1]]), body[0]) if body else "{}"
            for method in methods.split(","):
                yield audience, method, path.format_map(names), ast.literal_eval(body)


def make_objects(people):
    """What the rows name, by name."""
    made = {"day": people.owner.today()}
    for table in TABLES.values():
        own = table.objects(people) if hasattr(table, "objects") else {}
        assert not set(own) & set(made), f"{table.__name__} reuses a name"
        made |= own
    return made
