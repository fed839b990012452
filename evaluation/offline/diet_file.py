"""A diet as a researcher gives it: JSON in the shape of `PUT diet/`."""

import dataclasses
import json
import os
from collections.abc import Mapping
from typing import Any

from evaluation.offline.errors import EvaluationError
from mealplanner.diets.rules import Diet, DietError, Rule
from mealplanner.tabular import Source, TableError, decode

MOST_BYTES = 1024 * 1024
COOKING_LIMITS = ("max_steps", "max_ingredients", "max_minutes")
_LISTS = ("rules", "exclude", "dislikes", "own_brands")
_RULE_KEYS = [field.name for field in dataclasses.fields(Rule)]
_EXAMPLE = '{"rules": [{"measure": "energy_kcal", "per": "day", "max": 1600}], "exclude": ["peanut"]}'


def read_diet(path: str | os.PathLike[str]) -> dict[str, Any]:
    try:
        source = Source.of_path(path)
        source.refuse_over(MOST_BYTES)
        return checked_diet(json.loads(decode(source.head(MOST_BYTES))))
    except TableError as error:
        raise EvaluationError(str(error)) from None
    except EvaluationError as error:
        raise EvaluationError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise EvaluationError(f"{path}: this is not JSON ({error}). Write a diet as {_EXAMPLE}.") from None


def checked_diet(given: Any) -> dict[str, Any]:
    """The diet as plain JSON values, without its empty parts."""
    if isinstance(given, Diet):
        given = given.as_dict()
    _check_keys("A diet", given, [*_LISTS, *COOKING_LIMITS])
    parts = {key: value for key, value in given.items() if value is not None and value not in ([], ())}
    for key, value in parts.items():
        if key in _LISTS and not isinstance(value, list | tuple):
            raise EvaluationError(f"A diet's {key} must be a list, as in {_EXAMPLE}.")
        if key in COOKING_LIMITS and (type(value) is not int or value < 1):
            raise EvaluationError(f"A diet's {key} must be a whole number above 0, not {value!r}.")
    if not parts:
        raise EvaluationError(f"The diet has no rule and no exclusion. Write it as {_EXAMPLE}.")
    try:
        diet = Diet.of(map(_rule, parts.get("rules", ())), map(str, parts.get("exclude", ())))
    except DietError as error:
        raise EvaluationError(str(error)) from None
    return parts | {key: value for key, value in diet.as_dict().items() if value}


def _rule(given: Any) -> dict[str, Any]:
    _check_keys("A rule", given, _RULE_KEYS)
    rule = {key: value for key, value in given.items() if value is not None}
    if "measure" not in rule:
        raise EvaluationError(f"A rule needs a measure, as in {_EXAMPLE}.")
    for key, value in rule.items():
        is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e100
        if not (is_number if key in ("min", "max") else isinstance(value, str)):
            kind = "a number" if key in ("min", "max") else "text"
            raise EvaluationError(f"A rule's {key} must be {kind}, not {str(value)[:40]!r}.")
    return rule


def _check_keys(what: str, given: Any, known: list[str]) -> None:
    if not isinstance(given, Mapping):
        raise EvaluationError(f"{what} must be an object, as in {_EXAMPLE}.")
    if unknown := [key for key in given if key not in known]:
        raise EvaluationError(f"{what} has no {unknown[0]!r}. It takes {', '.join(known)}.")
