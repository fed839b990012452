"""Joining a person's edit with what was saved elsewhere since they opened the recipe."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

_LISTS = ("lines", "steps")
_Item = tuple[str, int]  # a text, and how often it has come up so far


@dataclass
class Merged:
    values: dict[str, Any] = field(default_factory=dict)
    kept: list[str] = field(default_factory=list)  # the fields that were changed elsewhere
    clashes: list[str] = field(default_factory=list)  # those of them that the person must look at


def merge(opened: Mapping[str, Any], mine: Mapping[str, Any], stored: Mapping[str, Any]) -> Merged:
    """Each holds the same fields. In a clash the values have both wordings of a line, and otherwise mine."""
    merged = Merged()
    for name, value in mine.items():
        old, theirs, clash = opened.get(name), stored[name], False
        if theirs not in (old, value):
            merged.kept.append(name)
            if value == old:
                value = theirs
            elif name in _LISTS:
                value, clash = _merged_list(old or [], value, theirs)
            elif isinstance(value, dict):
                value, clash = _merged_dict(old or {}, value, theirs)
            else:
                clash = True
        merged.values[name] = value
        if clash:
            merged.clashes.append(name)
    return merged


def difference(old: Any, new: Any) -> str:
    """What was saved elsewhere, in words."""
    if isinstance(new, list):
        added, removed = (
            [f"“{x}”" for x in a if x not in b] for a, b in ((new, old or []), (old or [], new))
        )
        said = [
            f"{verb} {', '.join(texts)}" for verb, texts in (("added", added), ("removed", removed)) if texts
        ]
        return " and ".join(said) or "changed the order"
    if isinstance(new, dict):
        keys = [key for key in (old or {}) | new if (old or {}).get(key) != new.get(key)]
        return "gave another answer for " + ", ".join(f"“{key}”" for key in keys)
    if isinstance(new, bool) or str(new).startswith("photos/"):
        return "changed it"
    return "emptied it" if new in (None, "") else f"saved “{f'{new:g}' if isinstance(new, float) else new}”"


def _merged_dict(
    old: dict[str, Any], mine: dict[str, Any], theirs: dict[str, Any]
) -> tuple[dict[str, Any], bool]:
    changed = {key for key in old | mine if mine.get(key) != old.get(key)}
    joined = {key: value for key, value in theirs.items() if key not in changed}
    joined |= {key: value for key, value in mine.items() if key in changed}
    return joined, any(theirs.get(key) not in (old.get(key), mine.get(key)) for key in changed)


def _merged_list(old: list[str], mine: list[str], theirs: list[str]) -> tuple[list[str], bool]:
    """All that either added, without what either removed. It is a clash if both changed one line."""
    before, ours, others = _items(old), _items(mine), _items(theirs)
    we_moved, they_moved = _is_reordered(before, ours), _is_reordered(before, others)
    clash = bool(set(before) - set(ours) - set(others)) or (we_moved and they_moved)
    first, second = (others, ours) if they_moved and not we_moved else (ours, others)
    joined, place = list(first), 0
    for item in second:
        if item in joined:
            place = joined.index(item) + 1
        elif item not in before:
            joined.insert(place, item)
            place += 1
    removed = set(before) - (set(ours) & set(others))
    return [text for text, count in joined if (text, count) not in removed], clash


def _items(texts: list[str]) -> list[_Item]:
    counts: Counter[str] = Counter()
    items = []
    for text in texts:
        counts[text] += 1
        items.append((text, counts[text]))
    return items


def _is_reordered(before: list[_Item], after: list[_Item]) -> bool:
    return [item for item in before if item in after] != [item for item in after if item in before]
