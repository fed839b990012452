"""What keeps other people's plans whole when someone leaves a household, or the site."""

import datetime as dt

from django.db.models import F, Q

from mealplanner.accounts.models import User
from mealplanner.households.sharing import kitchen_of
from mealplanner.plans.following import follow_recipes
from mealplanner.plans.models import Entry, EntryQuerySet
from mealplanner.plans.settling import bequeath_pots, settle_kitchen
from mealplanner.recipes.methods import Method
from mealplanner.recipes.models import Recipe

_STILL_SHOPPED_FOR = dt.timedelta(days=7)


def part_from_household(user: User) -> None:
    """Shared recipes are kept as they are now, so that later private edits follow nobody out."""
    _keep_methods(Entry.objects.filter(Q(user=user) | Q(recipe__owner=user), recipe_shared=True))


def rejoin_household(user: User) -> None:
    """Recipes that were shared between these people are followed again."""
    kitchen = kitchen_of(user.pk)
    kept = Entry.objects.filter(
        user__in=kitchen, recipe__owner__in=kitchen, recipe_shared=True, kept_ingredients__isnull=False
    )
    recipe_ids = list(kept.values_list("recipe", flat=True).distinct())
    kept.update(kept_ingredients=None)
    follow_recipes(recipe_ids)


def part_from_site(user: User) -> None:
    """Before the person's recipes and entries are deleted."""
    settle_kitchen(user.pk)
    bequeath_pots(user.pk)
    others = Entry.objects.exclude(user=user)
    following = others.filter(Q(recipe__is_private=False) | Q(recipe_shared=True), recipe__owner=user)
    _keep_methods(following.filter(day__gte=user.today() - _STILL_SHOPPED_FOR))
    for recipe in Recipe.objects.filter(pk__in=following.values("recipe")):
        following.filter(recipe=recipe).update(
            allergen_mask=F("allergen_mask").bitor(recipe.allergen_mask),
            allergens_known=recipe.allergens_known,
        )
    heirs: dict[int, int] = {}
    for portion in list(others.filter(cooked_with__user=user).order_by("pk")):
        heir = heirs.setdefault(portion.pot_id, portion.pk)
        others.filter(pk=portion.pk).update(cooked_with=None if heir == portion.pk else heir)


def _keep_methods(entries: EntryQuerySet) -> None:
    unkept = entries.filter(kept_ingredients__isnull=True)
    for recipe in Recipe.objects.filter(pk__in=unkept.values("recipe")):
        unkept.filter(recipe=recipe).update(kept_ingredients=Method.of(recipe).as_json())
