"""Finding recipes that are the same dish twice, and merging them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime

from django.db import transaction

from mealplanner.imports.models import Merge
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import update_recipes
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


@transaction.atomic
def merge(kept: Recipe, duplicates: Sequence[Recipe]) -> None:
    """Duplicates leave the catalogue but stay in plans. Their stars also count for the kept recipe."""
    rated = Feedback.objects.filter(stars__isnull=False)
    for duplicate in duplicates:
        moving = rated.filter(item_id=duplicate.pk).exclude(
            user__in=rated.filter(item_id=kept.pk).values("user")
        )
        rows = [
            (user, kept.pk, stars, None if time is None else datetime.fromtimestamp(time, UTC))
            for user, stars, time in moving.order_by("user").values_list("user", "stars", "time")
            if stars is not None
        ]
        feedback.import_ratings(rows)
        Merge.objects.create(
            duplicate=duplicate, kept=kept, copied_ratings=[[row[0], row[2]] for row in rows]
        )
    update_recipes(Recipe.objects.filter(pk__in=[duplicate.pk for duplicate in duplicates]), archived=True)


@transaction.atomic
def unmerge(kept: Recipe) -> None:
    """A copied rating that its owner has changed since is theirs, and stays."""
    merges = Merge.objects.filter(kept=kept)
    stars_now = dict(Feedback.objects.filter(item_id=kept.pk).values_list("user", "stars"))
    for merged in merges:
        for user, stars in merged.copied_ratings:
            if stars_now.get(user) == stars:
                feedback.rate(user, kept.pk, None)
    update_recipes(Recipe.objects.filter(merged_into__kept=kept), archived=False)
    merges.delete()
