"""What an id leads to once its recipe has been merged into another. Merging itself is in `imports`."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.http import Http404

from mealplanner.accounts.models import User
from mealplanner.recipes.exclusions import avoided_by
from mealplanner.recipes.models import Recipe
from mealplanner.web.compiled import compiled
from recommender import feedback


def current_id(pk: int) -> int:
    """Of the copy that holds people's opinions of the dish."""
    return next(iter(_replacement(pk)), None) or pk


def readable_current_id(user_id: int, pk: int) -> int | None:
    """As `current_id`, or None unless this person can read the recipe."""
    return next((replacement or pk for replacement in _readable_replacement(user_id, pk)), None)


def dismissed_dishes(user_id: int) -> list[int]:
    """Each once, however many of its copies the person has refused."""
    pks = feedback.dismissed_items(user_id)
    merged = set(Recipe.objects.filter(pk__in=pks, replaced_by__isnull=False).values_list("pk", flat=True))
    return [pk for pk in pks if pk not in merged]


def listed_replacement(recipe: Recipe) -> Recipe | None:
    return recipe.replaced_by if recipe.replaced_by and recipe.replaced_by.listed else None


def new_warning(user: User, old: Recipe, new: Recipe) -> str:
    """What speaks against the new one, for this person or their table, unless it did against the old."""
    avoided = avoided_by(user)
    return "" if (warning := avoided.warning(new)) == avoided.warning(old) else warning


def plannable(user: User, pks: Collection[int], fields: Collection[str] = ()) -> dict[int, Recipe]:
    """For each id, the recipe that this person would plan. Ids that lead to none are left out.

    Nobody is moved to a copy that is less safe for them: they keep theirs, while only a merge unlists it.
    """
    visible = Recipe.objects.visible_to(user.pk)
    found = (visible.only(*fields) if fields else visible).in_bulk(pks)
    merged = Recipe.objects.filter(pk__in=set(pks) - found.keys(), replaced_by__listed=True)
    for old in merged.select_related("replaced_by", "collection"):
        if (new := old.replaced_by) and not new_warning(user, old, new):
            found[old.pk] = new
        elif not (old.removal or old.is_hidden):
            found[old.pk] = old
    return found


def plannable_or_404(user: User, pk: int | None) -> Recipe:
    if recipe := next(iter(_readable(user.pk, pk or 0)), None):
        recipe = recipe if recipe.listed else plannable(user, [recipe.pk]).get(recipe.pk)
    if recipe is None:
        raise Http404("That recipe is no longer available.")
    return recipe


def dismiss(user_id: int, pk: int, token: str | None = None) -> None:
    """The event names the recipe that the person saw, and the refusal counts for the dish."""
    feedback.record(user_id, pk, "dismiss", token)
    if (current := current_id(pk)) != pk:
        feedback.set_dismissed(user_id, current, True)


def undismiss(user_id: int, pk: int) -> None:
    for each in {pk, current_id(pk)}:
        feedback.undismiss(user_id, each)


@compiled
def _readable(user_id: int, pk: int) -> QuerySet[Recipe]:
    return Recipe.objects.readable_by(user_id).filter(pk=pk)


@compiled
def _replacement(pk: int) -> QuerySet[Recipe, int | None]:
    return Recipe.objects.filter(pk=pk).values_list("replaced_by", flat=True)


@compiled
def _readable_replacement(user_id: int, pk: int) -> QuerySet[Recipe, int | None]:
    return Recipe.objects.readable_by(user_id).filter(pk=pk).values_list("replaced_by", flat=True)
