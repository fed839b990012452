"""Joining a change of diet with what was changed elsewhere since its page was opened."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from mealplanner.diets.rules import Rule

T = TypeVar("T")
Fields = Mapping[str, Any]  # of a diet version, by name
RuleKey = tuple[str, str, str | None]

LISTS = ("exclude", "own_brands", "dislikes")


def merged(base: Fields, mine: Fields, theirs: Fields, lists: Sequence[str] = LISTS) -> dict[str, Any]:
    """The fields of `mine`, changed from `theirs` only as far as `mine` differs from `base`.

    Lists are merged by member, and rules by what they limit. Where both changed one thing, `mine` holds.
    """

    def one(name: str) -> Any:
        merge: Any = _members if name in lists else _rules if name == "rules" else _either
        return merge(base[name], mine[name], theirs[name])

    return {name: one(name) for name in mine}


def rules_by_key(rules: Iterable[Mapping[str, Any]]) -> dict[RuleKey, list[Rule]]:
    grouped: dict[RuleKey, list[Rule]] = {}
    for rule in (Rule(**fields) for fields in rules):
        grouped.setdefault((rule.measure, rule.per, rule.meal), []).append(rule)
    return grouped


def without(members: Iterable[T], others: Sequence[T]) -> list[T]:
    return [member for member in members if member not in others]


def _either(base: T, mine: T, theirs: T) -> T:
    return theirs if mine == base else mine


def _members(base: list[T], mine: list[T], theirs: list[T]) -> list[T]:
    if theirs == base:
        return mine
    return without(theirs, without(base, mine)) + without(without(mine, base), theirs)


def _rules(*sides: list[dict[str, Any]]) -> list[dict[str, Any]]:
    base, mine, theirs = map(rules_by_key, sides)
    if theirs == base:
        return sides[1]
    chosen = (_either(base.get(key, []), mine.get(key, []), theirs.get(key, [])) for key in theirs | mine)
    return [rule.as_dict() for rules in chosen for rule in rules]
