"""The one way in which recipes are computed and written."""

import uuid
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from mealplanner.foods.current import current_table
from mealplanner.foods.findings import UNKNOWN, Findings
from mealplanner.foods.reading.lines import Correction, LineReading
from mealplanner.foods.reading.links import without_markup
from mealplanner.foods.table import FoodTable
from mealplanner.foods.whole_recipe.analysis import analyse
from mealplanner.foods.whole_recipe.features import varieties_of
from mealplanner.foods.whole_recipe.mentions import Mention
from mealplanner.measures import allergen_mask
from mealplanner.recipes import linking, rulings
from mealplanner.recipes.cooking import compute_cooking
from mealplanner.recipes.courses import courses_of, meal_mask
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.models import (
    STATED_AS,
    CatalogueState,
    Collection,
    Link,
    LinkProblem,
    Recipe,
    title_key,
)
from mealplanner.recipes.nutrition import serving_nutrition
from mealplanner.recipes.pictures.choosing import picture_of
from mealplanner.recipes.pictures.evidence import Wording
from mealplanner.recipes.plausibility import open_doubts
from mealplanner.recipes.signals import availability_changed, recipes_changed
from mealplanner.recipes.words import ingredient_words

# Raise it when lines are read differently, so that an upgrade reads the stored recipes again.
READER_VERSION = 8

# Where a recipe holds each field of a draft. Photos are files, which the caller stores.
_DRAFT_FIELDS = {name: name for name in RecipeDraft.__dataclass_fields__ if name != "photo"} | STATED_AS


def apply_draft(recipe: Recipe, draft: RecipeDraft, table: FoodTable | None = None) -> Recipe:
    """Fill the recipe from the draft and compute the rest. Nothing is saved."""
    copy_draft(recipe, draft)
    return recompute(recipe, table)


def copy_draft(recipe: Recipe, draft: RecipeDraft) -> None:
    for name, stored_as in _DRAFT_FIELDS.items():
        setattr(recipe, stored_as, getattr(draft, name))


def draft_of(recipe: Recipe) -> RecipeDraft:
    return RecipeDraft(**{name: getattr(recipe, stored_as) for name, stored_as in _DRAFT_FIELDS.items()})


def recompute(recipe: Recipe, table: FoodTable | None = None, *, held_by: Iterable[int] = ()) -> Recipe:
    """Derive everything that follows from the lines. Pass `table` in a loop, to spare a query each.

    Saving finds circles of links by itself. To see them sooner, pass `linking.leading_to` as `held_by`.
    """
    recipes = Recipe.objects.in_bulk(recipe.links.values()) if recipe.links else {}
    return _compute(recipe, table or current_table(), recipes, {recipe.pk, *held_by})


def recompute_together(recipes: Mapping[int, Recipe], table: FoodTable) -> None:
    """Follow the links among computed recipes as saving would, with no query. Each needs some pk."""
    for group in linking.parts_first([pk for pk, each in recipes.items() if each.link_keys], recipes):
        _compute_group(group, table, recipes)


def _compute_group(group: list[Recipe], table: FoodTable, recipes: Mapping[int, Recipe]) -> None:
    """One dish, or a circle, whose members all get what any of them is seen to hold."""
    circle = {dish.pk for dish in group}
    seen = Findings.total(_compute(dish, table, recipes, circle).findings for dish in group)
    for dish in group if len(group) > 1 else ():
        _compute(dish, table, recipes, circle, seen)


def _compute(
    recipe: Recipe,
    table: FoodTable,
    recipes: Mapping[int, Recipe],
    circle: Container[int],
    seen_in_circle: Findings = UNKNOWN,
) -> Recipe:
    """`recipes` has those that it links to. A link to one in `circle` leads back here."""
    keys = recipe.link_keys
    recipe.links = {key: recipe.links[key] for key in keys if key in recipe.links}
    recipe.link_problems, parts, held = {}, {}, {}
    for key in keys:
        if problem := linking.problem_of(recipe, key, recipes):
            recipe.link_problems[key] = problem.value
        elif (part := recipes[recipe.links[key]]).pk in circle:
            recipe.link_problems[key] = LinkProblem.CIRCULAR.value
            parts[key] = linking.circular_part(seen_in_circle)
        else:
            parts[key] = linking.as_part(part)
            held[key] = part
    corrections = {line: Correction(**fix) for line, fix in recipe.corrections.items()}
    read = partial(analyse, recipe.lines, recipe.serves, table, corrections, parts=parts)
    ruled = rulings.standing(recipe, lambda title, steps: read(title=title, steps=steps).mentions)
    analysis = read(title=recipe.title, steps=rulings.searched_steps(recipe), not_in_dish=ruled)
    recipe.not_in_dish = {each.name: ruled[each.name] for each in analysis.mentions if each.name in ruled}
    has_lines = bool(recipe.lines)
    recipe.readings = [reading_json(reading) for reading in analysis.lines]
    recipe.complete = analysis.complete and has_lines
    recipe.computed_nutrition = analysis.nutrition.as_stored()
    recipe.nutrition = serving_nutrition(recipe, analysis.nutrition).as_stored()
    recipe.allergen_mask = allergen_mask(analysis.known_allergens)
    recipe.allergens_known = analysis.allergens is not None and has_lines
    recipe.contained_mask = allergen_mask(analysis.findings.contained)
    recipe.brand_allergens = analysis.findings.products
    recipe.mentions = [_mention_json(mention, len(recipe.steps)) for mention in analysis.mentions]
    recipe.grams, recipe.reader_version = analysis.grams, READER_VERSION
    recipe.features = analysis.features
    varieties_of_parts = (name for part in held.values() for name in part.varieties)
    items = [item for line in analysis.lines for item in (line, *line.further)]
    unlisted = [each for each in analysis.mentions if each.name not in ruled]
    varieties = [*varieties_of(items), *(each.name for each in unlisted), *varieties_of_parts]
    recipe.varieties = list(dict.fromkeys(varieties))
    words_of_parts = (f"{part.title} {part.ingredient_words}" for part in held.values())
    written = [without_markup(line) for line in recipe.lines] if keys else recipe.lines
    recipe.ingredient_words = ingredient_words([*written, *recipe.features, *words_of_parts])
    recipe.main_ingredient = analysis.main_ingredient
    recipe.line_count = sum(not line.rstrip().endswith(":") for line in recipe.lines)
    recipe.step_count = len(recipe.steps)
    courses = courses_of(recipe.categories, recipe.tags, recipe.title, recipe.features)
    recipe.course = courses[0]
    recipe.doubts = open_doubts(recipe, analysis.lines, held.values())
    recipe.meal_mask = 0 if recipe.is_withheld else meal_mask(courses)
    compute_cooking(recipe, analysis.lines, held, table)
    foods = [(item.food, item.grams) for item in items if item.food and not item.ignored]
    unread = [item.text for item in items if not (item.food or item.ignored)]
    recipe.drawing = picture_of(
        Wording(recipe.title, recipe.steps, [*recipe.categories, *recipe.tags], unread),
        recipe.course,
        foods,
        unlisted=[each.food for each in unlisted if each.food],
        has_dough=any(each.is_made_of_flour for each in unlisted),
    ).code
    return recipe


def _mention_json(mention: Mention, steps: int) -> dict[str, Any]:
    return {
        "name": mention.name,
        "step": mention.step if mention.step <= steps else None,
        "allergens": sorted(mention.allergens),
        "brand_allergens": sorted({allergen for _, allergen in mention.by_brand} - mention.allergens),
    }


def reading_json(reading: LineReading) -> dict[str, Any]:
    return {
        "name": reading.name,
        "food_key": reading.food.key if reading.food else None,
        "food": reading.food.name if reading.food else None,
        "grams": None if reading.grams is None else round(reading.grams, 2),
        "allergens": None if reading.allergens is None else sorted(reading.allergens),
        "matters": reading.matters,
        **({"products": products} if (products := reading.findings.products) else {}),
        **({"links": list(reading.links), "batches": reading.batches} if reading.links else {}),
        **({"seen": sorted(seen)} if reading.allergens is None and (seen := reading.findings.seen) else {}),
        **({"ignored": True} if reading.ignored else {}),
        **({"further": [reading_json(item) for item in reading.further]} if reading.further else {}),
        "doubt": reading.doubt,
    }


@contextmanager
def writing() -> Iterator[None]:
    """A transaction in which nobody else writes recipes. Read a recipe inside it, then change and save it.

    Take no lock on a recipe's row: a change to a sauce writes its dishes too, so two writers could deadlock.
    """
    with transaction.atomic():
        CatalogueState.objects.select_for_update().get_or_create(pk=1)
        yield


@transaction.atomic
def save_recipes(recipes: Sequence[Recipe]) -> None:
    """Write new and changed recipes, and read again the dishes that hold them. Keep to a few hundred."""
    revision = _next_revision()
    hidden = set(Collection.objects.filter(hidden=True).values_list("pk", flat=True))
    stored = [recipe.pk for recipe in recipes if recipe.pk is not None]
    for recipe in recipes:
        recipe.revision, recipe.title_key = revision, title_key(recipe.title)
        recipe.listed = not recipe.archived and recipe.collection_id not in hidden
        if recipe.pk is not None:
            recipe.save()
    Recipe.objects.bulk_create([recipe for recipe in recipes if recipe.pk is None])
    reread: list[int] = []
    if any(recipe.link_keys for recipe in recipes) or (
        stored and Link.objects.filter(Q(dish__in=stored) | Q(part__in=stored)).exists()
    ):
        linking.index_links(recipes)
        reread = _follow_links({recipe.pk: recipe for recipe in recipes}, revision)
    _announce([*stored, *reread])


@transaction.atomic
def update_recipes(recipes: QuerySet[Recipe], **changes: Any) -> int:
    """`recipes.update(...)`, for changes that need no recomputing, such as `archived` or `is_private`."""
    revision = _next_revision()
    count = recipes.update(revision=revision, **changes)
    changed = Recipe.objects.filter(revision=revision)
    changed.filter(listed=False).update(listed=True)
    changed.filter(archived=True).update(listed=False)
    changed.filter(collection__hidden=True).update(listed=False)
    reread: list[int] = []
    if changes:
        links = Link.objects.filter(Q(dish__in=changed) | Q(part__in=changed))
        if touched := set(links.values_list("dish", flat=True)):
            reread = _follow_links(Recipe.objects.in_bulk(touched), revision)
    _announce([*reread, *(changed.values_list("pk", flat=True) if "is_private" in changes else ())])
    return count


def set_collection_hidden(collection: Collection, hidden: bool) -> None:
    """Its recipes can still be opened, so dishes that hold them stay as they are."""
    with writing():
        collection.hidden = hidden
        collection.save(update_fields=["hidden"])
        update_recipes(collection.recipes.all())
        availability_changed.send(Recipe, recipes=collection.recipes.all())


@writing()
def set_removal(recipes: QuerySet[Recipe], removal: str) -> None:
    """A `Removal`, or none to bring them back. Of merged copies, only one comes back."""
    changed = Recipe.objects.filter(pk__in=list(recipes.values_list("pk", flat=True)))
    # The copy that is shown goes once another has taken its place, so that its dishes never lack a part.
    is_merged = Q(replaced_by__isnull=False) | Q(Exists(Recipe.objects.filter(replaced_by=OuterRef("pk"))))
    update_recipes(changed.exclude(is_merged), removal=removal, archived=bool(removal))
    if merged := list(changed.filter(is_merged).values_list("pk", flat=True)):
        update_recipes(Recipe.objects.filter(pk__in=merged), removal=removal)
        if not removal:
            update_recipes(Recipe.objects.filter(pk__in=merged, replaced_by=None), archived=False)
        availability_changed.send(Recipe, recipes=changed)


def reload_catalogue_everywhere(**_signal: Any) -> None:
    """For when rows are deleted or replaced, which leaves no revision to fetch."""
    CatalogueState.objects.update(epoch=uuid.uuid4(), stamp=uuid.uuid4())


def _next_revision() -> int:
    """Also takes the lock of `writing`."""
    while not CatalogueState.objects.update(revision=F("revision") + 1, stamp=uuid.uuid4()):
        CatalogueState.objects.get_or_create(pk=1)
    return CatalogueState.objects.get().revision


def _follow_links(written: dict[int, Recipe], revision: int) -> list[int]:
    """Read these recipes and all that hold them with their parts as they are now. Returns those that changed.

    Even a recipe that was just computed is read again: its parts may have changed before the lock was taken.
    """
    dishes = Recipe.objects.in_bulk(linking.holders_of(written) - written.keys()) | written
    parts = {pk for dish in dishes.values() for pk in dish.links.values()}
    recipes = Recipe.objects.in_bulk(parts - dishes.keys()) | dishes
    table, stale, changed = current_table(), set(written), []
    for group in linking.parts_first(dishes, recipes):
        if not any(_follows_from(dish, stale) for dish in group):
            continue
        before = [_values(dish) for dish in group]
        _compute_group(group, table, recipes)
        for dish, old in zip(group, before, strict=True):
            if _values(dish) != old:
                dish.revision = revision
                dish.save()
                stale.add(dish.pk)
                changed.append(dish.pk)
    return changed


def _follows_from(dish: Recipe, stale: set[int]) -> bool:
    """A circle may have been opened anywhere along it."""
    was_in_circle = LinkProblem.CIRCULAR in dish.link_problems.values()
    return bool(dish.link_keys) and (was_in_circle or not stale.isdisjoint([dish.pk, *dish.links.values()]))


def _values(recipe: Recipe) -> list[Any]:
    return [getattr(recipe, field.attname) for field in Recipe._meta.concrete_fields]


def _announce(recipe_ids: list[int]) -> None:
    if recipe_ids:
        recipes_changed.send(Recipe, recipe_ids=sorted(set(recipe_ids)))
