"""Pointing the dishes that are made with a merged recipe at the copy that is shown, and back."""

from collections.abc import Collection, Mapping

from mealplanner.imports.binding import can_stand_for
from mealplanner.imports.models import MovedLink
from mealplanner.recipes.models import Link, Recipe
from mealplanner.recipes.store import save_recipes


def relink(leads_to: Mapping[int, int]) -> None:
    """`leads_to` has every copy, with the one that dishes are to hold for it.

    A link stays where moving it would hide an allergen, and so does one that someone has pointed elsewhere.
    """
    dishes = Recipe.objects.filter(pk__in=Link.objects.filter(part__in=list(leads_to)).values("dish"))
    earlier = MovedLink.objects.filter(chosen__in=list(leads_to))
    chosen = {(row.dish_id, row.key): row.chosen_id for row in earlier}
    earlier.delete()
    if not dishes:
        return
    copies, changed = Recipe.objects.in_bulk(leads_to), []
    for dish in dishes:
        links = dict(dish.links)
        for key in _keys_leading_to(dish, leads_to):
            first = links[key] = chosen.get((dish.pk, key), links[key])
            if (now := leads_to[first]) not in (first, dish.pk) and can_stand_for(copies[now], copies[first]):
                links[key] = now
                MovedLink.objects.update_or_create(dish=dish, key=key, defaults={"chosen_id": first})
        if links != dish.links:
            dish.links = links
            changed.append(dish)
    if changed:
        save_recipes(changed)


def _keys_leading_to(dish: Recipe, copies: Collection[int]) -> list[str]:
    return [key for key, part in dish.links.items() if part in copies]
