"""Unresolved and doubtful ingredient lines, by how many recipes hold them."""

import re
import sys
import threading
from collections import defaultdict
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from mealplanner.recipes.models import CatalogueState, Recipe

PROBLEMS = {
    "food": "Food not recognised",
    "weight": "Weight unknown",
    "allergens": "Allergens unknown",
    "doubt": "Doubtful match",
}
_AMOUNT = re.compile(r"\W*[\d¼-¾⅐-⅞]")


@dataclass(frozen=True)
class Question:
    name: str
    problem: str
    recipe_ids: list[int]

    @property
    def label(self) -> str:
        return PROBLEMS[self.problem]


def problem_of(line: str, reading: dict[str, Any]) -> str:
    """A line that gives no amount at all is not in doubt: no correction could weigh it."""
    if reading["food_key"] is None and (reading["matters"] or reading["allergens"] is None):
        return "food"
    if reading["allergens"] is None:
        return "allergens"
    if reading["matters"] and reading["grams"] is None and _AMOUNT.match(line):
        return "weight"
    return "doubt" if reading["doubt"] else ""


class _Index:
    """Each recipe's open questions. Only recipes written since the last look are read again."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.epoch: UUID | None = None
        self.stamp: UUID | None = None
        self.revision = -1
        self.by_recipe: dict[int, tuple[int, tuple[tuple[str, str], ...]]] = {}

    def refresh(self) -> None:
        state = CatalogueState.objects.first() or CatalogueState()
        if state.stamp == self.stamp:
            return
        if state.epoch != self.epoch or state.revision <= self.revision:
            self.by_recipe, self.revision = {}, -1
        changed = Recipe.objects.filter(revision__gt=self.revision, collection__isnull=False)
        for pk, collection, archived, lines, readings in changed.values_list(
            "pk", "collection", "archived", "lines", "readings"
        ).iterator():
            questions = {
                (sys.intern(reading["name"]), problem)
                for line, reading in zip(lines, readings, strict=False)
                if not archived and reading["name"] and (problem := problem_of(line, reading))
            }
            self.by_recipe[pk] = collection, tuple(questions)
        self.epoch, self.stamp, self.revision = state.epoch, state.stamp, state.revision


_index = _Index()


def open_questions(collection_id: int | None = None) -> list[Question]:
    """The commonest first. People's own recipes are theirs alone, and are left out."""
    recipes = defaultdict(list)
    with _index.lock:
        _index.refresh()
        for pk, (collection, questions) in _index.by_recipe.items():
            if collection_id in (None, collection):
                for question in questions:
                    recipes[question].append(pk)
    ranked = sorted(recipes.items(), key=lambda item: (-len(item[1]), item[0]))
    return [Question(name, problem, sorted(pks)) for (name, problem), pks in ranked]


def example_of(question: Question, recipe: Recipe) -> tuple[str, dict[str, Any]]:
    """The line of this recipe that raises the question, and how it was read."""
    pairs = (
        pair
        for pair in zip(recipe.lines, recipe.readings, strict=False)
        if problem_of(*pair) == question.problem
    )
    return next(((line, reading) for line, reading in pairs if reading["name"] == question.name), ("", {}))
