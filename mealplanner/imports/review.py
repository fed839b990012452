"""Unresolved and doubtful ingredient lines, by how many recipes hold them."""

import re
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from mealplanner.foods.reading.links import linked_keys
from mealplanner.recipes.models import CatalogueState, Recipe

PROBLEMS = {
    "food": "Food not recognised",
    "weight": "Weight unknown",
    "allergens": "Allergens unknown",
    "doubt": "Doubtful match",
    "link": "Linked recipe not found",
    "share": "Share of the linked recipe unknown",
}
# No remembered name settles these: each is put right in its own recipe.
_IN_THE_RECIPE = ("link", "share")
_READ = ("lines", "steps", "readings", "link_problems")
_AMOUNT = re.compile(r"\W*[\d¼-¾⅐-⅞]")


@dataclass(frozen=True)
class Question:
    name: str
    problem: str
    recipe_ids: list[int]

    @property
    def label(self) -> str:
        return PROBLEMS[self.problem]

    @property
    def takes_an_answer(self) -> bool:
        return self.problem not in _IN_THE_RECIPE


def problem_of(line: str, reading: dict[str, Any]) -> str:
    """A line that gives no amount at all is not in doubt: no correction could weigh it."""
    if reading.get("ignored") or reading.get("links"):
        return ""
    if reading["food_key"] is None and (reading["matters"] or reading["allergens"] is None):
        return "food"
    if reading["allergens"] is None:
        return "allergens"
    if reading["matters"] and reading["grams"] is None and _AMOUNT.match(line):
        return "weight"
    return "doubt" if reading["doubt"] else ""


def _questions(recipe: Any) -> Iterator[tuple[str, str, str, dict[str, Any]]]:
    """The name, problem, line and reading of each. A part's own lines are listed with the part."""
    for key in recipe.link_problems:
        texts = (text for text in (*recipe.lines, *recipe.steps) if key in linked_keys([text]))
        yield key, "link", next(texts, ""), {}
    for line, reading in zip(recipe.lines, recipe.readings, strict=False):
        if problem := problem_of(line, reading):
            yield reading["name"] or line.lower(), problem, line, reading
        elif (
            (links := reading.get("links")) and links[0] not in recipe.link_problems and _is_unshared(reading)
        ):
            yield links[0], "share", line, reading


def _is_unshared(reading: dict[str, Any]) -> bool:
    return reading["matters"] and reading["batches"] is None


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
        rows: Any = changed.values_list("pk", "collection", "archived", *_READ, named=True)
        for row in rows.iterator():
            questions = {
                (sys.intern(name), problem) for name, problem, *_ in _questions(row) if not row.archived
            }
            self.by_recipe[row.pk] = row.collection, tuple(questions)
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
    asked = (each[2:] for each in _questions(recipe) if each[:2] == (question.name, question.problem))
    return next(asked, ("", {}))
