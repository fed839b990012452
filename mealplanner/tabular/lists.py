"""Several values in one cell."""

import ast
import json
import re
import warnings

_QUOTED = re.compile(r"""'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)"|(?P<stray>[^\s,])""", re.DOTALL)


def split_list(cell: str) -> list[str]:
    """A JSON, Python or R list, or values separated by `|` or line ends. Raises ValueError if cut short."""
    cell = cell.strip()
    if cell[:2] in ("[‘", "[’", "[“", "[”") and cell.endswith("]"):  # an editor curled the quotes
        cell = json.dumps(re.split(r"""[’”'"], ?[‘’“”'"]""", cell[2:-2]))
    if re.match(r"\[\s*[\"'\]]", cell):
        items = _json_list(cell)
        if items is None:
            items = _quoted_items(cell[1:].removesuffix("]"), closed=cell.endswith("]"))
    elif cell.startswith('c("'):
        items = _quoted_items(re.sub(r"(?<=, )NA\b", '""', cell[2:-1]), closed=cell.endswith(")"))
    else:
        items = cell.split("|" if cell.count("|") > cell.count("\n") else "\n")
    return [text for item in items if (text := item.strip())]


def _json_list(cell: str) -> list[str] | None:
    try:
        items = json.loads(cell)
    except (ValueError, RecursionError):
        return None
    return [str(item) for item in items if item is not None]


def _quoted_items(text: str, closed: bool) -> list[str]:
    items = []
    for match in _QUOTED.finditer(text):
        if match["stray"] or not closed:
            raise ValueError("the list is cut short or its quotes do not match.")
        item = match[0][1:-1]
        if "\\" in item:
            try:
                with warnings.catch_warnings(action="ignore"):
                    item = ast.literal_eval(match[0])
            except (SyntaxError, ValueError):
                pass  # a backslash that escapes nothing is just text
        items.append(item)
    return items
