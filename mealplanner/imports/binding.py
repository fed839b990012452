"""Binding imported and waiting links to their recipes, in the database or only in memory."""

from collections.abc import Callable, Collection, Iterable, Iterator

from django.db.models import Q, QuerySet

from mealplanner.foods.table import FoodTable
from mealplanner.imports.directory import Directory, Entry
from mealplanner.imports.matching import digest
from mealplanner.recipes.addresses import address_of
from mealplanner.recipes.formats import Found
from mealplanner.recipes.formats.references import STORED, Names
from mealplanner.recipes.models import Link, LinkProblem, Recipe, title_key
from mealplanner.recipes.store import recompute_together, save_recipes, writing

_AT_ONCE = 200


def entry_of(found: Found, pk: int) -> Entry:
    draft = found.draft
    return Entry(pk, draft.title, draft.external_id, found.names, digest(found.bundle), found.references)


def stored_entries(scope: QuerySet[Recipe]) -> Iterator[Entry]:
    """A merged duplicate stands for the recipe that was kept, if that hides none of its allergens."""
    columns = ("pk", "title", "external_id", "origin__names", "origin__bundle", "origin__references")
    for pk, title, external_id, names, bundle, references in (
        scope.filter(archived=False).values_list(*columns).iterator()
    ):
        targets = {key: Names(**target) for key, target in (references or {}).items()}
        yield Entry(pk, title, external_id, Names(**names or {}), bundle or 0, targets)
    merged = scope.filter(archived=True, replaced_by__archived=False)
    for duplicate in merged.select_related("origin", "replaced_by"):
        kept, origin = duplicate.replaced_by, getattr(duplicate, "origin", None)
        if kept and can_stand_for(kept, duplicate):
            names, bundle = (origin.names, origin.bundle) if origin else ({}, 0)
            yield Entry(kept.pk, duplicate.title, duplicate.external_id, Names(**names), bundle)


def can_stand_for(kept: Recipe, duplicate: Recipe) -> bool:
    ours, theirs = kept.findings, duplicate.findings
    return theirs.seen <= ours.seen and theirs.contained <= ours.contained and theirs.known >= ours.known


def directory_of(entries: Iterable[Entry], owner_id: int | None) -> Directory:
    """Outside its own collection or account, a link reaches only what its importer can find."""
    every = list(entries)
    wanted = {target.address for entry in every for target in entry.references.values()}
    numbers = (address.split(":")[1] for address in wanted if address.startswith(STORED))
    pks = [int(number) for number in numbers if number.isascii() and number.isdigit() and len(number) < 18]
    visible = (
        Recipe.objects.visible_to(owner_id)
        if owner_id
        else Recipe.objects.filter(is_private=False, listed=True)
    )
    return Directory(every, {address_of(r): pk for pk, r in visible.only("created_at").in_bulk(pks).items()})


def waiting_dishes(scope: QuerySet[Recipe]) -> list[int]:
    open_links = Link.objects.filter(Q(part=None) | Q(part__archived=True))
    return list(scope.filter(pk__in=open_links.values("dish"), archived=False).values_list("pk", flat=True))


def bind_stored(pks: list[int], directory: Directory) -> None:
    for start in range(0, len(pks), _AT_ONCE):
        with writing():
            dishes = Recipe.objects.filter(pk__in=pks[start : start + _AT_ONCE])
            if bound := [dish for dish in dishes if _bind(dish, directory)]:
                save_recipes(bound)


def bind_waiting(scope: QuerySet[Recipe], owner_id: int | None) -> None:
    if waiting := waiting_dishes(scope):
        bind_stored(waiting, directory_of(stored_entries(scope), owner_id))


def bind_waiting_for(recipe: Recipe) -> None:
    """Only links with its title, in dishes kept with it: a stranger's namesake is another dish."""
    owner_id, key = recipe.owner_id, title_key(recipe.title)
    home = Recipe.objects.filter(
        Q(owner=owner_id) if owner_id else Q(owner=None, collection=recipe.collection_id)
    )
    asking = Q(pk__in=Link.objects.filter(part=None, title_key=key).values("dish"))
    if waiting := list(home.filter(asking).values_list("pk", flat=True)):
        # Every recipe that any of their links could mean by its title, so that none seems the only one.
        titles = Link.objects.filter(dish__in=home.filter(asking)).values("title_key")
        entries = stored_entries(home.filter(asking | Q(title_key__in=titles)))
        bind_stored(waiting, directory_of(entries, owner_id))


def rehearse(
    dishes: dict[int, Recipe],
    directory: Directory,
    load: Callable[[Collection[int]], dict[int, Recipe]],
    table: FoodTable,
) -> None:
    """Bind and compute these dishes as storing them would. `load` gives the other recipes that they need."""
    recipes, new, asked = dict(dishes), dishes, set(dishes)
    while new:
        for dish in new.values():
            _bind(dish, directory)
        needed = {pk for dish in new.values() for pk in dish.links.values()} - asked
        asked |= needed
        recipes |= (new := load(needed) if needed else {})
    recompute_together(recipes, table)


def _bind(dish: Recipe, directory: Directory) -> bool:
    """A link that holds stays as it is, since a person may have chosen it."""
    before = dish.links
    for key in dish.link_keys:
        is_gone = dish.link_problems.get(key) == LinkProblem.DELETED and directory.has_reference(dish.pk, key)
        if (key not in before or is_gone) and len(meant := directory.meant_by(dish.pk, key)) == 1:
            dish.links = dish.links | {key: meant.pop()}
    return dish.links is not before
