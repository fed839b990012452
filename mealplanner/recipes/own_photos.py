"""A person's photo of any recipe: the recipe's own if they may edit it, and otherwise one for them alone."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.recipes.models import OwnPhoto, PhotoChange, Recipe
from mealplanner.recipes.photos import store_photo
from mealplanner.recipes.store import update_recipes, writing
from mealplanner.web.quick_select import quick_rows

UNDONE_WITHIN = timedelta(days=1)

_PHOTOS = """
    SELECT own.id, own.photo, recipe.id, recipe.replaced_by_id
    FROM recipes_ownphoto own JOIN recipes_recipe recipe ON recipe.id = own.recipe_id
    WHERE own.user_id = %s ORDER BY own.id
"""


class CannotUndo(Exception):
    """The message names the cause."""


def photos_of(user_id: int) -> dict[int, OwnPhoto]:
    """By recipe, in one query. A recipe without one shows that of a copy that was merged into it."""
    own, inherited = {}, {}
    for pk, name, recipe_id, kept_id in quick_rows(_PHOTOS, user_id):
        own[recipe_id] = photo = OwnPhoto(pk=pk, user_id=user_id, recipe_id=recipe_id, photo=name)
        if kept_id:
            inherited[kept_id] = photo
    return inherited | own


@dataclass(frozen=True)
class Place:
    """Where a person's photo of a recipe is kept."""

    user: User
    recipe_id: int
    is_own: bool

    @classmethod
    def of(cls, user: User, recipe: Recipe) -> "Place":
        """A photo of their own covers the recipe's, so it is the one that even an editor changes."""
        if shown := photos_of(user.pk).get(recipe.pk):
            return cls(user, shown.recipe_id or recipe.pk, is_own=True)
        return cls(user, recipe.pk, is_own=not Recipe.objects.editable_by(user).filter(pk=recipe.pk).exists())

    @property
    def name(self) -> str:
        """In storage. Empty without a photo."""
        found = self._own if self.is_own else Recipe.objects.filter(pk=self.recipe_id)
        return found.values_list("photo", flat=True).first() or ""

    @property
    def _own(self) -> QuerySet[OwnPhoto]:
        return self.user.own_photos.filter(recipe=self.recipe_id)

    def put(self, name: str) -> None:
        if not self.is_own:
            update_recipes(Recipe.objects.filter(pk=self.recipe_id), photo=name)
        elif name:
            self.user.own_photos.update_or_create(recipe_id=self.recipe_id, defaults={"photo": name})
        else:
            self._own.delete()


def set_photo(user: User, recipe: Recipe, prepared: bytes | None) -> PhotoChange | None:
    """Takes what `photos.prepare_photo` gave, or None to remove. Gives None if there was none to remove."""
    after = store_photo(prepared) if prepared else ""
    with writing():
        place = Place.of(user, recipe)
        if (before := place.name) == after:
            return None
        place.put(after)
        return user.photo_changes.create(
            recipe_id=place.recipe_id, is_own=place.is_own, before=before, after=after
        )


def undo(change: PhotoChange) -> None:
    place = Place(change.user, change.recipe_id or 0, change.is_own)
    if not (change.is_own or Recipe.objects.editable_by(change.user).filter(pk=place.recipe_id).exists()):
        raise CannotUndo("You may no longer edit this recipe, so its photo stays.")
    with writing():
        if not change.recipe_id or place.name != change.after:
            raise CannotUndo("The photo has been changed again since, so it stays as it is.")
        place.put(change.before)
        change.delete()
    delete_unused([change.after])


def in_use(names: Collection[str], changes: QuerySet[PhotoChange]) -> set[str]:
    """Those that are shown, or that one of these changes would bring back. Merged recipes can share one."""
    return {
        *Recipe.objects.filter(photo__in=names).values_list("photo", flat=True),
        *OwnPhoto.objects.filter(photo__in=names).values_list("photo", flat=True),
        *changes.filter(before__in=names).values_list("before", flat=True),
    }


def delete_unused(names: Collection[str]) -> None:
    given = set(names) - {""}
    for name in given - in_use(given, PhotoChange.objects.all()):
        default_storage.delete(name)


def prune() -> None:
    """Forgets changes that are too old to undo, and photos of recipes that no longer exist."""
    with transaction.atomic():
        old = PhotoChange.objects.filter(made_at__lt=timezone.now() - UNDONE_WITHIN)
        stranded = OwnPhoto.objects.filter(recipe=None)
        names = [*old.values_list("before", flat=True), *stranded.values_list("photo", flat=True)]
        old.delete()
        stranded.delete()
    delete_unused(names)
