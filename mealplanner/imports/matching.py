"""Which stored recipe, if any, each incoming one is."""

import hashlib
import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Max, QuerySet

from mealplanner.imports.models import Origin
from mealplanner.imports.versions import Version, without_links
from mealplanner.measures import MEASURE_BY_KEY, MICRONUTRIENTS
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.formats import Found
from mealplanner.recipes.models import Recipe

_SAME_RECIPE_SHARE = 0.5  # of lines, for recipes that have only their title in common


def digest(content: str | bytes) -> int:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)


# Fields that drafts have gained since fingerprints were first stored. They count only where they are given.
_LATER = ("keeps_days", "freezes", "model_labelled")
_NOTES_ON_MICRONUTRIENTS = tuple(f"The published {MEASURE_BY_KEY[key].noun} " for key in MICRONUTRIENTS)


def fingerprint_of(draft: RecipeDraft, corrections: dict[str, Any], more: Sequence[Any] = ()) -> int:
    """Stored with every imported recipe, so for one without `more` it must stay as it is."""
    given = {
        name: value for name, value in vars(draft).items() if name not in _LATER or value not in (None, [])
    }
    content = [given | {"photo": digest(draft.photo or b"")}, corrections, *more]
    return digest(json.dumps(content, sort_keys=True))


def first_fingerprint_of(found: Found) -> int:
    """As the first release gave it, which read no published vitamins, minerals or cholesterol."""
    draft = found.draft
    figures = {key: value for key, value in draft.published_nutrition.items() if key not in MICRONUTRIENTS}
    notes = [note for note in draft.review_notes if not note.startswith(_NOTES_ON_MICRONUTRIENTS)]
    return fingerprint_of(replace(draft, published_nutrition=figures, review_notes=notes), found.corrections)


def _targets(found: Found) -> list[Any]:
    """Two dishes of the same words are not the same where their links lead to different recipes."""
    targets: list[Any] = [target.as_dict() for target in found.references.values() if target]
    if any(target.path for target in found.references.values()):
        targets.append(posixpath.dirname(found.file.removeprefix(found.bundle)).strip("/"))
    return targets


@dataclass
class Incoming:
    found: Found
    key: int
    fingerprint: int
    file: int
    stored: Recipe | None = None
    is_guess: bool = False  # whether only its title and some lines say that it is the stored one

    @classmethod
    def of(cls, found: Found) -> "Incoming":
        draft = found.draft
        return cls(
            found,
            digest(f"{draft.title.casefold()}\n{draft.source_url}"),
            fingerprint_of(draft, found.corrections, [*found.not_in_dish, *_targets(found)]),
            digest(found.file),
        )

    @property
    def address(self) -> int:
        return digest(self.found.names.address) if self.found.names.address else 0

    def origin(self, recipe: Recipe, source: Version | None = None) -> Origin:
        found = self.found
        return Origin(
            recipe_id=recipe.pk,
            key=self.key,
            fingerprint=self.fingerprint,
            file=self.file,
            source=source and source.as_json(),
            address=self.address,
            bundle=digest(found.bundle),
            names=found.names.as_dict(),
            references={key: target.as_dict() for key, target in found.references.items()},
        )


class Matcher:
    """By the source's id or address; without one, by equal content; else by title and source or likeness."""

    def __init__(self, scope: QuerySet[Recipe], keeps_both: bool = False, is_pasted: bool = False) -> None:
        self.newest = scope.aggregate(newest=Max("pk"))["newest"]
        self.scope, self.keeps_both, self.is_pasted = scope, keeps_both, is_pasted
        self.claimed: set[int] = set()

    def match(self, batch: Sequence[Incoming]) -> None:
        if self.newest is None:
            return
        with_id = {item.found.draft.external_id: item for item in batch if item.found.draft.external_id}
        for pk, external_id in self.scope.filter(external_id__in=with_id).values_list("pk", "external_id"):
            self._claim(with_id[external_id], pk)
        without_id = [item for item in batch if not item.found.draft.external_id]
        addressed = {item.address: item for item in without_id if item.address}
        for pk, address in self._earlier(address__in=list(addressed)).values_list("pk", "origin__address"):
            if address in addressed and pk not in self.claimed:
                self._claim(addressed.pop(address), pk)
        others = {item.fingerprint: item for item in without_id if not item.stored}
        now = {
            first_fingerprint_of(item.found): key for key, item in others.items() if not item.found.references
        }
        same = self._earlier(fingerprint__in=list({*others, *now}))
        for pk, stored in same.values_list("pk", "origin__fingerprint"):
            fingerprint = stored if stored in others else now.get(stored)
            if fingerprint in others:
                self._claim(others.pop(fingerprint), pk)
        self._match_by_likeness(list(others.values()))
        self.load(batch)

    def load(self, batch: Sequence[Incoming]) -> None:
        """The matched recipes as they are now."""
        pks = [item.stored.pk for item in batch if item.stored]
        recipes = Recipe.objects.select_related("origin", "replaced_by").in_bulk(pks)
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
        # A later release may find a source's address where an earlier one did not.
        bare = {item.key: digest(f"{item.found.draft.title.casefold()}\n") for item in items}
        namesakes = self._earlier(key__in=[*bare, *bare.values()]).filter(external_id="")
        if self.is_pasted:  # a paste is no new version of something that its person has thrown out
            namesakes = namesakes.filter(archived=False)
        removed = set(namesakes.exclude(removal="").values_list("pk", flat=True))
        columns = ("origin__key", "pk", "origin__file", "lines", "origin__source__draft__lines")
        for key, pk, file, lines, given in namesakes.values_list(*columns):
            # Hand edits must not make a recipe a stranger to its source.
            candidates[key].append((pk, file, _compared(given or lines)))
        for item in items:
            lines = _compared(item.found.draft.lines)
            free = [
                (len(lines & theirs) / len(lines | theirs), file == item.file, pk)
                for pk, file, theirs in candidates[item.key]
                if pk not in self.claimed
            ]
            if free:
                share, same_file, pk = max(free)
                is_sole = same_file and len(candidates[item.key]) == 1 and pk not in removed
                # A later release may find amounts and units that an earlier one dropped.
                only_one_in_file = is_sole and (
                    share > 0 or _words(candidates[item.key][0][2]) <= _words(lines)
                )
                is_alike = share >= _SAME_RECIPE_SHARE or only_one_in_file or item.found.draft.source_url
                is_guess = self.is_pasted or (share < 1 and not item.found.draft.source_url)
                if is_alike and not (is_guess and self.keeps_both):
                    item.is_guess = is_guess
                    self._claim(item, pk)
            else:
                same = (pk for pk, _, theirs in candidates[bare[item.key]] if theirs == lines)
                if pk := next((pk for pk in same if pk not in self.claimed), None):
                    self._claim(item, pk)


def _compared(lines: list[str]) -> set[str]:
    return set(map(without_links, lines))


def _words(lines: set[str]) -> set[str]:
    return set(re.findall(r"[^\W\d]+", " ".join(lines).casefold()))
