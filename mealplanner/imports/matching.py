"""Which stored recipe, if any, each incoming one is."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Max, QuerySet

from mealplanner.imports.models import Origin
from mealplanner.recipes.formats import Found
from mealplanner.recipes.models import Recipe

_SAME_RECIPE_SHARE = 0.5  # of lines, for recipes that have only their title in common


def digest(content: str | bytes) -> int:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)


@dataclass
class Incoming:
    found: Found
    key: int
    fingerprint: int
    file: int
    stored: Recipe | None = None

    @classmethod
    def of(cls, found: Found) -> "Incoming":
        draft = found.draft
        content = json.dumps(
            [vars(draft) | {"photo": digest(draft.photo or b"")}, found.corrections], sort_keys=True
        )
        return cls(
            found,
            digest(f"{draft.title.casefold()}\n{draft.source_url}"),
            digest(content),
            digest(found.file),
        )

    def origin(self, recipe: Recipe) -> Origin:
        return Origin(recipe_id=recipe.pk, key=self.key, fingerprint=self.fingerprint, file=self.file)


class Matcher:
    """By the source's id; without one, by equal content; failing that, by title and source or likeness."""

    def __init__(self, scope: QuerySet[Recipe]) -> None:
        self.newest = scope.aggregate(newest=Max("pk"))["newest"]
        self.scope = scope
        self.claimed: set[int] = set()

    def match(self, batch: Sequence[Incoming]) -> None:
        if self.newest is None:
            return
        with_id = {item.found.draft.external_id: item for item in batch if item.found.draft.external_id}
        for pk, external_id in self.scope.filter(external_id__in=with_id).values_list("pk", "external_id"):
            self._claim(with_id[external_id], pk)
        others = {item.fingerprint: item for item in batch if not item.found.draft.external_id}
        for pk, fingerprint in self._earlier(fingerprint__in=list(others)).values_list(
            "pk", "origin__fingerprint"
        ):
            if fingerprint in others:
                self._claim(others.pop(fingerprint), pk)
        self._match_by_likeness(list(others.values()))
        pks = [item.stored.pk for item in batch if item.stored]
        recipes = Recipe.objects.select_related("origin", "merged_into").in_bulk(pks)
        for item in batch:
            item.stored = item.stored and recipes[item.stored.pk]

    def _earlier(self, **origin: list[int]) -> QuerySet[Recipe]:
        # Starting from the indexed origins spares a scan of the whole collection for every batch.
        pks = Origin.objects.filter(**origin, pk__lte=self.newest).values("pk")
        return self.scope.filter(pk__in=pks)

    def _claim(self, item: Incoming, pk: int) -> None:
        item.stored = Recipe(pk=pk)
        self.claimed.add(pk)

    def _match_by_likeness(self, items: list[Incoming]) -> None:
        candidates = defaultdict(list)
        namesakes = self._earlier(key__in=[item.key for item in items]).filter(external_id="")
        for key, pk, file, lines in namesakes.values_list("origin__key", "pk", "origin__file", "lines"):
            candidates[key].append((pk, file, set(lines)))
        for item in items:
            lines = set(item.found.draft.lines)
            free = [
                (len(lines & theirs) / len(lines | theirs), file == item.file, pk)
                for pk, file, theirs in candidates[item.key]
                if pk not in self.claimed
            ]
            if free:
                share, same_file, pk = max(free)
                only_one_in_file = same_file and len(candidates[item.key]) == 1 and share > 0
                if share >= _SAME_RECIPE_SHARE or only_one_in_file or item.found.draft.source_url:
                    self._claim(item, pk)
