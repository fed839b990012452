"""Recipes inside recipes, as they are stored: which links hold, and what a part brings to a dish."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from graphlib import TopologicalSorter

from mealplanner.foods.findings import UNKNOWN, Findings
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.reading.links import Part
from mealplanner.recipes.models import Link, LinkProblem, Recipe, RecipeQuerySet, title_key
from mealplanner.recipes.nutrition import serving_nutrition

_IDS_AT_ONCE = 900


def linked_recipes(recipe: Recipe) -> dict[str, Recipe]:
    """The usable direct links of a stored recipe, by link key. Following them never leads in a circle."""
    wanted = {key: pk for key, pk in recipe.links.items() if key not in recipe.link_problems}
    found = Recipe.objects.in_bulk(wanted.values())
    return {key: found[pk] for key, pk in wanted.items() if not problem_of(recipe, key, found)}


def dishes_using(recipe: Recipe, user_id: int) -> RecipeQuerySet:
    """Those that link to it directly, and that this person can see."""
    holders = Link.objects.filter(part=recipe).exclude(dish=recipe).values("dish")
    return Recipe.objects.visible_to(user_id).filter(pk__in=holders).order_by("title", "pk")


def problem_of(dish: Recipe, key: str, recipes: Mapping[int, Recipe]) -> LinkProblem | None:
    """Why this link cannot be followed, circles aside. `recipes` has those of the dish's that exist."""
    if key not in dish.links:
        return LinkProblem.MISSING
    part = recipes.get(dish.links[key])
    if part and part.is_private and not (dish.is_private and dish.owner_id == part.owner_id):
        return LinkProblem.PRIVATE
    # A dish that is deleted with its sauce stays whole on the days that hold it.
    return LinkProblem.DELETED if part is None or (part.archived and not dish.archived) else None


def as_part(recipe: Recipe) -> Part:
    """Published figures are for one serving, so without a yield they say nothing of a whole batch."""
    published = recipe.published_nutrition if recipe.servings else {}
    computed = Nutrition.of(recipe.computed_nutrition)
    complete = recipe.complete or Nutrition.of(published) != Nutrition.unknown()
    if complete:
        computed = serving_nutrition(recipe, computed) if published else computed
    return Part(
        computed * recipe.serves,
        complete,
        recipe.findings,
        recipe.servings,
        recipe.grams,
        tuple(recipe.features),
    )


def circular_part(seen: Findings) -> Part:
    """A circle has no amount, but what was seen anywhere in it is still in the dish."""
    return Part(Nutrition.zero(), False, seen | UNKNOWN)


def holders_of(recipe_ids: Iterable[int]) -> set[int]:
    """Every dish that links to one of these recipes, to any depth."""
    holders: set[int] = set()
    asked = set(recipe_ids)
    waiting = list(asked)
    while waiting:
        batch, waiting = waiting[:_IDS_AT_ONCE], waiting[_IDS_AT_ONCE:]
        found = set(Link.objects.filter(part__in=batch).values_list("dish", flat=True))
        waiting += found - asked
        asked |= found
        holders |= found
    return holders


def leading_to(recipe: Recipe) -> set[int]:
    """The recipes that this one cannot link to without making a circle."""
    if recipe.pk is None:
        return set()
    holders = defaultdict(list)
    for pk, dish in Recipe.objects.only("links", "link_problems").in_bulk(holders_of([recipe.pk])).items():
        for key, part in dish.links.items():
            if dish.link_problems.get(key) in (None, LinkProblem.CIRCULAR):
                holders[part].append(pk)
    found, waiting = set(), [recipe.pk]
    while waiting:
        found.add(pk := waiting.pop())
        waiting += holders.pop(pk, ())
    return found


def parts_first(dishes: Collection[int], recipes: Mapping[int, Recipe]) -> list[list[Recipe]]:
    """The dishes in groups, each after all that it holds. A group is one dish, or a whole circle."""
    if not dishes:
        return []
    # Every command imports this module, and few need scipy.
    from scipy.sparse import coo_array, csgraph

    places = {pk: place for place, pk in enumerate(dishes)}
    edges = [
        (places[pk], places[part])
        for pk in dishes
        for key, part in recipes[pk].links.items()
        if part in places and not problem_of(recipes[pk], key, recipes)
    ]
    ends = ([dish for dish, _ in edges], [part for _, part in edges])
    graph = coo_array(([1] * len(edges), ends), shape=(len(places), len(places)))
    labels = csgraph.connected_components(graph, connection="strong")[1].tolist()
    groups = defaultdict(list)
    for pk, label in zip(dishes, labels, strict=True):
        groups[label].append(recipes[pk])
    order: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(groups, ()))
    for dish, part in edges:
        if labels[dish] != labels[part]:
            order.add(labels[dish], labels[part])
    return [groups[label] for label in order.static_order()]


def index_links(dishes: Collection[Recipe]) -> None:
    """Make the `Link` rows of these stored dishes say what their text and `links` do."""
    Link.objects.filter(dish__in=dishes).delete()
    Link.objects.bulk_create(
        Link(dish=dish, title_key=title_key(key), part_id=dish.links.get(key))
        for dish in dishes
        for key in dish.link_keys
    )
