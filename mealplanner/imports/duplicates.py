"""Finding recipes that are the same dish twice, and merging them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence

from django.template.defaultfilters import pluralize

from mealplanner.imports import merged
from mealplanner.imports.models import Merge
from mealplanner.recipes.exclusions import allergen_words
from mealplanner.recipes.models import Link, Recipe
from mealplanner.recipes.store import writing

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
def merge(kept: Recipe, duplicates: Sequence[Recipe]) -> list[Recipe]:
    """Gives those that were merged: none into a recipe that someone cannot find, and none that is gone.

    `references.REFERENCES` says what follows the kept recipe.
    """
    shared = Recipe.objects.filter(owner=None, is_private=False, archived=False, replaced_by=None)
    if not shared.filter(pk=kept.pk, listed=True).exists():
        return []
    done = []
    for duplicate in duplicates:
        if duplicate.pk != kept.pk and shared.filter(pk=duplicate.pk).exists():
            merged.join(kept.pk, duplicate.pk)
            done.append(duplicate)
    return done


def cautions(kept: Recipe, duplicates: Sequence[Recipe]) -> list[str]:
    """What a merge of these changes that matters to someone with an allergy."""
    said = []
    for duplicate in duplicates:
        if lost := duplicate.findings.seen - kept.findings.seen:
            said.append(
                f"The version that was merged away held {allergen_words(lost)}; the kept one does not."
            )
        gained = allergen_words(kept.findings.seen - duplicate.findings.seen)
        if gained or kept.allergens_known < duplicate.allergens_known:
            said.append(
                f"The kept one has {gained or 'unknown allergens'}, which the other has not. "
                "People for whom that matters keep the other in their repeats and menus."
            )
        if (
            count := Link.objects.filter(part=duplicate, dish__archived=False)
            .values("dish")
            .distinct()
            .count()
        ):
            dishes = f"{count:,} dish{pluralize(count, 'es')}"
            said.append(f"The allergens of {dishes} made with it are unknown until another recipe is chosen.")
    return list(dict.fromkeys(said))


def unmerge(kept: Recipe, duplicate_ids: Collection[int] = ()) -> int:
    """These duplicates, or all of the recipe's. Says how many were still merged into it."""
    merges = Merge.objects.filter(kept=kept)
    return merged.separate(merges.filter(duplicate__in=duplicate_ids) if duplicate_ids else merges)
