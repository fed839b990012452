"""The one way in which recipes are computed and written."""

import uuid
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from mealplanner.foods.analysis import analyse
from mealplanner.foods.current import current_table
from mealplanner.foods.lines import Correction, LineReading
from mealplanner.foods.measures import allergen_mask
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.table import FoodTable
from mealplanner.recipes.courses import courses_of, meal_mask
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.models import CatalogueState, Collection, Recipe
from mealplanner.recipes.words import ingredient_words

# Raise it when lines are read differently, so that an upgrade reads the stored recipes again.
READER_VERSION = 1

# Photos are files, which the caller stores.
_DRAFT_FIELDS = [name for name in RecipeDraft.__dataclass_fields__ if name != "photo"]


def apply_draft(recipe: Recipe, draft: RecipeDraft, table: FoodTable | None = None) -> Recipe:
    """Fill the recipe from the draft and compute the rest. Nothing is saved."""
    for name in _DRAFT_FIELDS:
        setattr(recipe, name, getattr(draft, name))
    return recompute(recipe, table)


def draft_of(recipe: Recipe) -> RecipeDraft:
    return RecipeDraft(**{name: getattr(recipe, name) for name in _DRAFT_FIELDS})


def recompute(recipe: Recipe, table: FoodTable | None = None) -> Recipe:
    """Derive everything that follows from the lines. Pass `table` in a loop, to spare a query each."""
    corrections = {line: Correction(**fix) for line, fix in recipe.corrections.items()}
    analysis = analyse(
        recipe.lines,
        recipe.serves,
        table or current_table(),
        corrections,
        title=recipe.title,
        steps=recipe.steps,
        not_in_dish=recipe.not_in_dish,
    )
    has_lines = bool(recipe.lines)
    recipe.readings = [reading_json(reading) for reading in analysis.lines]
    recipe.complete = analysis.complete and has_lines
    recipe.computed_nutrition = analysis.nutrition.as_dict()
    computed = analysis.nutrition if recipe.complete else Nutrition.unknown()
    recipe.nutrition = Nutrition.of(recipe.published_nutrition).filled_from(computed).as_dict()
    recipe.allergen_mask = allergen_mask(analysis.known_allergens)
    recipe.allergens_known = analysis.allergens is not None and has_lines
    recipe.contained_mask = allergen_mask(analysis.findings.contained)
    recipe.brand_allergens = analysis.findings.products
    recipe.mentions = [each._asdict() | {"allergens": sorted(each.allergens)} for each in analysis.mentions]
    recipe.grams, recipe.reader_version = analysis.grams, READER_VERSION
    recipe.features = analysis.features
    recipe.ingredient_words = ingredient_words([*recipe.lines, *recipe.features])
    recipe.main_ingredient = analysis.main_ingredient
    recipe.line_count = sum(not line.rstrip().endswith(":") for line in recipe.lines)
    recipe.step_count = len(recipe.steps)
    courses = courses_of(recipe.categories, recipe.tags, recipe.title, recipe.features)
    recipe.course, recipe.meal_mask = courses[0], meal_mask(courses)
    return recipe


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
        "doubt": reading.doubt,
    }


@transaction.atomic
def save_recipes(recipes: Sequence[Recipe]) -> None:
    """Write new and changed recipes in one transaction. Keep a batch to a few hundred."""
    revision = _next_revision()
    hidden = set(Collection.objects.filter(hidden=True).values_list("pk", flat=True))
    for recipe in recipes:
        recipe.revision = revision
        recipe.listed = not recipe.archived and recipe.collection_id not in hidden
        if recipe.pk is not None:
            recipe.save()
    Recipe.objects.bulk_create([recipe for recipe in recipes if recipe.pk is None])


@transaction.atomic
def update_recipes(recipes: QuerySet[Recipe], **changes: Any) -> int:
    """`recipes.update(...)`, for changes that need no recomputing, such as `archived` or `is_private`."""
    revision = _next_revision()
    count = recipes.update(revision=revision, **changes)
    changed = Recipe.objects.filter(revision=revision)
    changed.filter(listed=False).update(listed=True)
    changed.filter(archived=True).update(listed=False)
    changed.filter(collection__hidden=True).update(listed=False)
    return count


@transaction.atomic
def set_collection_hidden(collection: Collection, hidden: bool) -> None:
    collection.hidden = hidden
    collection.save(update_fields=["hidden"])
    update_recipes(collection.recipes.all())


def reload_catalogue_everywhere(**_signal: Any) -> None:
    """For when rows are deleted or replaced, which leaves no revision to fetch."""
    CatalogueState.objects.update(epoch=uuid.uuid4(), stamp=uuid.uuid4())


def _next_revision() -> int:
    CatalogueState.objects.get_or_create(pk=1)
    CatalogueState.objects.update(revision=F("revision") + 1, stamp=uuid.uuid4())
    return CatalogueState.objects.get().revision
