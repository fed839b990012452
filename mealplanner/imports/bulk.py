"""Setting the course, tags or servings of many recipes at once, with an undo."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from mealplanner.accounts.models import User
from mealplanner.imports.models import BulkEdit
from mealplanner.imports.recomputing import Progress, rewrite
from mealplanner.jobs.queue import enqueue
from mealplanner.recipes.courses import COURSE_LABELS
from mealplanner.recipes.models import Collection, Recipe

_WITHOUT_A_JOB = 100


@dataclass(frozen=True)
class Action:
    wording: str
    fields: tuple[str, ...]
    new_values: Callable[[Recipe, str], tuple[Any, ...]]


def _other_tags(recipe: Recipe, tag: str) -> list[str]:
    return [other for other in recipe.tags if other.casefold() != tag.casefold()]


ACTIONS = {
    "course": Action("Course set to {}", ("categories",), lambda recipe, course: ([course],)),
    "add_tag": Action("Tag “{}” added", ("tags",), lambda recipe, tag: ([*_other_tags(recipe, tag), tag],)),
    "remove_tag": Action("Tag “{}” removed", ("tags",), lambda recipe, tag: (_other_tags(recipe, tag),)),
    "reviewed": Action(
        "Marked as reviewed",
        ("servings", "review_notes"),
        lambda recipe, servings: (float(servings) if servings else recipe.servings, []),
    ),
}


def describe(edit: BulkEdit) -> str:
    value = COURSE_LABELS[edit.value] if edit.action == "course" else edit.value
    count = len(edit.before)
    return f"{ACTIONS[edit.action].wording.format(value)}: {count:,} recipe{'' if count == 1 else 's'}"


def start_edit(
    collection: Collection, recipes: QuerySet[Recipe], action: str, value: str, user: User
) -> BulkEdit:
    before = {row.pop("pk"): row for row in recipes.values("pk", *ACTIONS[action].fields)}
    edit = BulkEdit.objects.create(collection=collection, action=action, value=value, before=before)
    edit.refresh_from_db()
    _run(edit, user)
    return edit


def undo_edit(edit: BulkEdit, user: User) -> int:
    """Gives the number of recipes that were changed again since, and so stay as they are."""
    recipes = Recipe.objects.only(*ACTIONS[edit.action].fields).in_bulk(map(int, edit.before))
    left_alone = sum(_was_changed_since(edit, recipe) for recipe in recipes.values())
    edit.undone = True
    edit.save(update_fields=["undone"])
    _run(edit, user)
    return left_alone


def _was_changed_since(edit: BulkEdit, recipe: Recipe) -> bool:
    """Whether it is neither as the edit found it nor as the edit left it. Tags are undone one by one."""
    action, before = ACTIONS[edit.action], edit.before[str(recipe.pk)]
    now = tuple(getattr(recipe, field) for field in action.fields)
    known = (tuple(before[field] for field in action.fields), action.new_values(Recipe(**before), edit.value))
    return action.fields != ("tags",) and now not in known


def _run(edit: BulkEdit, user: User) -> None:
    if len(edit.before) <= _WITHOUT_A_JOB:
        apply_edit(edit)
    else:
        edit.job = enqueue("edit_recipes", {"edit": edit.pk}, owner=user)
        edit.save(update_fields=["job"])


def apply_edit(edit: BulkEdit, progress: Progress | None = None) -> None:
    action = ACTIONS[edit.action]

    def change(recipe: Recipe) -> None:
        before = edit.before[str(recipe.pk)]
        if _was_changed_since(edit, recipe):
            return
        if not edit.undone:
            values = action.new_values(recipe, edit.value)
        elif action.fields == ("tags",):  # other tags may have changed since
            had = [tag for tag in before["tags"] if tag.casefold() == edit.value.casefold()]
            values = (_other_tags(recipe, edit.value) + had,)
        else:
            values = tuple(before[field] for field in action.fields)
        for field, value in zip(action.fields, values, strict=True):
            setattr(recipe, field, value)

    rewrite([int(pk) for pk in edit.before], change, progress)
