"""Setting the course, tags or servings of many recipes at once, with an undo."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from mealplanner.accounts.models import User
from mealplanner.imports.models import BulkEdit
from mealplanner.imports.recomputing import Progress, rewrite
from mealplanner.jobs.queue import enqueue
from mealplanner.recipes import published
from mealplanner.recipes.courses import COURSE_LABELS
from mealplanner.recipes.models import Collection, Recipe

_WITHOUT_A_JOB = 100


@dataclass(frozen=True)
class Action:
    wording: str
    fields: tuple[str, ...]
    new_values: Callable[[Recipe, str], tuple[Any, ...]]
    also_reads: tuple[str, ...] = ()


def _reviewed(recipe: Recipe, given: str) -> tuple[Any, ...]:
    if not given:
        return recipe.servings, [] if recipe.servings else recipe.review_notes, recipe.published_nutrition
    return float(given), [], published.published_for(recipe, float(given))


def _other_tags(recipe: Recipe, tag: str) -> list[str]:
    return [other for other in recipe.tags if other.casefold() != tag.casefold()]


ACTIONS = {
    "course": Action("Course set to {}", ("categories",), lambda recipe, course: ([course],)),
    "add_tag": Action("Tag “{}” added", ("tags",), lambda recipe, tag: ([*_other_tags(recipe, tag), tag],)),
    "remove_tag": Action("Tag “{}” removed", ("tags",), lambda recipe, tag: (_other_tags(recipe, tag),)),
    "reviewed": Action(
        "Marked as reviewed", ("servings", "review_notes", "published_nutrition"), _reviewed, published.FIELDS
    ),
}


def describe(edit: BulkEdit) -> str:
    value = COURSE_LABELS[edit.value] if edit.action == "course" else edit.value
    count = len(edit.before)
    return f"{ACTIONS[edit.action].wording.format(value)}: {count:,} recipe{'' if count == 1 else 's'}"


def news_of_review(edit: BulkEdit) -> Iterator[str]:
    """Of a single recipe: what became of its published energy, and whether it is still in doubt."""
    if len(edit.before) != 1:
        return
    [(pk, before)] = edit.before.items()
    recipe = Recipe.objects.get(pk=pk)
    was, now = (
        each.get("energy_kcal") for each in (before["published_nutrition"], recipe.published_nutrition)
    )
    if was and now is not None:
        became = "is kept as that of one serving" if was == now else f"is now {now:,.0f} kcal a serving"
        yield f"The published {was:,.0f} kcal {became}."
    if recipe.doubts:
        yield "Its amounts are still in doubt."


def start_edit(
    collection: Collection, recipes: QuerySet[Recipe], action: str, value: str, user: User
) -> BulkEdit:
    read = {*ACTIONS[action].fields, *ACTIONS[action].also_reads}
    before = {row.pop("pk"): row for row in recipes.values("pk", *read)}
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
    action, before = ACTIONS[edit.action], _before(edit, recipe)
    now = tuple(getattr(recipe, field) for field in action.fields)
    known = (tuple(before[field] for field in action.fields), _after(edit, recipe))
    return action.fields != ("tags",) and now not in known


def _before(edit: BulkEdit, recipe: Recipe) -> dict[str, Any]:
    """A field that the edit did not keep is one that it did not change."""
    return {field: getattr(recipe, field) for field in ACTIONS[edit.action].fields} | dict(
        edit.before[str(recipe.pk)]
    )


def _after(edit: BulkEdit, recipe: Recipe) -> tuple[Any, ...]:
    action, kept = ACTIONS[edit.action], edit.before[str(recipe.pk)]
    values = zip(action.fields, action.new_values(Recipe(**kept), edit.value), strict=True)
    return tuple(value if field in kept else getattr(recipe, field) for field, value in values)


def _run(edit: BulkEdit, user: User) -> None:
    if len(edit.before) <= _WITHOUT_A_JOB:
        apply_edit(edit)
    else:
        edit.job = enqueue("edit_recipes", {"edit": edit.pk}, owner=user)
        edit.save(update_fields=["job"])


def apply_edit(edit: BulkEdit, progress: Progress | None = None) -> None:
    action = ACTIONS[edit.action]

    def change(recipe: Recipe) -> None:
        before = _before(edit, recipe)
        if _was_changed_since(edit, recipe):
            return
        if not edit.undone:
            values = (
                action.new_values(recipe, edit.value) if action.fields == ("tags",) else _after(edit, recipe)
            )
        elif action.fields == ("tags",):  # other tags may have changed since
            had = [tag for tag in before["tags"] if tag.casefold() == edit.value.casefold()]
            values = (_other_tags(recipe, edit.value) + had,)
        else:
            values = tuple(before[field] for field in action.fields)
        for field, value in zip(action.fields, values, strict=True):
            setattr(recipe, field, value)

    rewrite([int(pk) for pk in edit.before], change, progress)
