"""Finding recipes that are the same dish twice, and merging them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from django.template.defaultfilters import pluralize

from mealplanner.imports.binding import can_stand_for
from mealplanner.imports.models import Merge
from mealplanner.recipes.exclusions import allergen_words
from mealplanner.recipes.models import Link, Recipe
from mealplanner.recipes.store import save_recipes, update_recipes, writing
from recommender import feedback
from recommender.models import Feedback

SHARED_INGREDIENTS = 0.7
_LOAD_RECIPES = 900
_MAX_GROUP = 12
_MAX_GROUPS_COMPARED = 50
_FILLER = frozenset({"a", "the", "and", "with", "recipe", "copy", "easy", "best", "my", "s"})


def _title_key(title: str) -> str:
    plain = "".join(
        char for char in unicodedata.normalize("NFKD", title.casefold()) if not unicodedata.combining(char)
    )
    return " ".join(
        sorted({word.removesuffix("s") for word in re.findall(r"[^\W\d_]+", plain) if word not in _FILLER})
    )


def duplicate_groups() -> list[list[int]]:
    """Recipes in shown collections with the same words in their title and mostly the same ingredients."""
    namesakes = defaultdict(list)
    for pk, title in Recipe.objects.filter(listed=True, collection__isnull=False).values_list("pk", "title"):
        namesakes[_title_key(title) or title].append(pk)
    pks = [pk for group in namesakes.values() if len(group) > 1 for pk in group]
    features: dict[int, set[str]] = {}
    for start in range(0, len(pks), _LOAD_RECIPES):
        rows = Recipe.objects.filter(pk__in=pks[start : start + _LOAD_RECIPES]).values_list("pk", "features")
        features |= {pk: set(names) for pk, names in rows}

    def alike(one: int, other: int) -> bool:
        shared = len(features[one] & features[other])
        return shared >= max(1, SHARED_INGREDIENTS * len(features[one] | features[other]))

    found: list[list[int]] = []
    for _, same_title in sorted(item for item in namesakes.items() if len(item[1]) > 1):
        groups: list[list[int]] = []
        for pk in sorted(same_title):
            if group := next(
                (group for group in groups[-_MAX_GROUPS_COMPARED:] if alike(group[0], pk)), None
            ):
                group.append(pk)
            else:
                groups.append([pk])
        found += [group[:_MAX_GROUP] for group in groups if len(group) > 1]
    return found


@writing()
def merge(kept: Recipe, duplicates: Sequence[Recipe]) -> None:
    """Duplicates leave the catalogue but stay in plans. Their stars also count for the kept recipe.

    Dishes that hold a duplicate go on to hold the kept recipe, unless that would hide an allergen of theirs.
    """
    rated = Feedback.objects.filter(stars__isnull=False)
    now = Recipe.objects.filter(archived=False).in_bulk([recipe.pk for recipe in (kept, *duplicates)])
    for duplicate in (now[recipe.pk] for recipe in duplicates if recipe.pk in now and kept.pk in now):
        moving = rated.filter(item_id=duplicate.pk).exclude(
            user__in=rated.filter(item_id=kept.pk).values("user")
        )
        rows = [
            (user, kept.pk, stars, None if time is None else datetime.fromtimestamp(time, UTC))
            for user, stars, time in moving.order_by("user").values_list("user", "stars", "time")
            if stars is not None
        ]
        feedback.import_ratings(rows)
        dishes = Recipe.objects.filter(pk__in=Link.objects.filter(part=duplicate).values("dish"))
        moved = [
            [pk, key]
            for pk, links in dishes.exclude(pk=kept.pk).values_list("pk", "links")
            for key, part in links.items()
            if part == duplicate.pk and can_stand_for(now[kept.pk], duplicate)
        ]
        Merge.objects.create(
            duplicate=duplicate,
            kept=kept,
            copied_ratings=[[row[0], row[2]] for row in rows],
            moved_links=moved,
        )
        _move_links(moved, duplicate.pk, kept.pk)
        update_recipes(Recipe.objects.filter(pk=duplicate.pk), archived=True)


def cautions(kept: Recipe, duplicates: Sequence[Recipe]) -> list[str]:
    """What a merge of these leaves out that matters to someone with an allergy."""
    said = []
    for duplicate in duplicates:
        if lost := duplicate.findings.seen - kept.findings.seen:
            said.append(
                f"The version that was merged away held {allergen_words(lost)}; the kept one does not."
            )
        if (
            count := Link.objects.filter(part=duplicate, dish__archived=False)
            .values("dish")
            .distinct()
            .count()
        ):
            dishes = f"{count:,} dish{pluralize(count, 'es')}"
            said.append(f"The allergens of {dishes} made with it are unknown until another recipe is chosen.")
    return said


def _move_links(links: list[list[Any]], old: int, new: int) -> None:
    """A link that someone has pointed elsewhere stays there."""
    dishes = Recipe.objects.in_bulk({pk for pk, _ in links})
    for pk, key in links:
        if pk in dishes and dishes[pk].links.get(key) == old:
            dishes[pk].links[key] = new
    if dishes:
        save_recipes(list(dishes.values()))


@writing()
def unmerge(kept: Recipe) -> None:
    """A copied rating that its owner has changed since is theirs, and stays."""
    merges = Merge.objects.filter(kept=kept)
    stars_now = dict(Feedback.objects.filter(item_id=kept.pk).values_list("user", "stars"))
    for merged in merges:
        for user, stars in merged.copied_ratings:
            if stars_now.get(user) == stars:
                feedback.rate(user, kept.pk, None)
    update_recipes(Recipe.objects.filter(merged_into__kept=kept), archived=False)
    for merged in merges:
        _move_links(merged.moved_links, kept.pk, merged.duplicate_id)
    merges.delete()
