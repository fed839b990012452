"""What an import did with each recipe or rating."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import IO, Any

from mealplanner.foods.reading.links import LINK, link_key
from mealplanner.imports.held_back import CAUSES, Audience
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.exclusions import allergen_words
from mealplanner.recipes.formats import Failure, Found
from mealplanner.recipes.models import Recipe
from mealplanner.tabular import printable, safe_cell

OUTCOMES = ("created", "updated", "unchanged")
MAX_LISTED_FAILURES = 10_000
LINK_PROBLEMS = {
    "missing": "was not found",
    "several": "could be any of several recipes",
    "deleted": "has been deleted",
    "private": "is private",
    "circular": "leads back to this recipe",
}
_SHOWN = 50
_KINDS_LEFT_OUT = 100


class Report:
    """Counts and the first few rows stay in memory; every row goes to `stream` as CSV."""

    def __init__(self, stream: IO[str] | None = None, audience: Audience | None = None) -> None:
        self.audience = audience or Audience()
        self.listed: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.hidden_collections: list[str] = []
        self.id_ranges: list[list[int]] = []  # first and last, of the stored recipes
        self.counts: Counter[str] = Counter()
        self.left_out: Counter[str] = Counter()  # recipes, by what their file had and they have not
        self.failures: list[Failure] = []
        self.shown: list[dict[str, Any]] = []
        self._writer = csv.writer(stream) if stream else None
        self._write("file", "position", "result", "title", "details", "never offered")

    @property
    def total(self) -> int:
        return sum(self.counts[outcome] for outcome in (*OUTCOMES, "failed"))

    def add(
        self,
        outcome: str,
        found: Found,
        recipe_id: int | None = None,
        recipe: Recipe | None = None,
        warnings: Sequence[str] = (),
        link_problems: Mapping[str, str] | None = None,
    ) -> None:
        """`recipe` is what it is, or would be, once stored. `link_problems` has keys of `LINK_PROBLEMS`."""
        draft, details = found.draft, [*warnings]
        about = _about(found, recipe_id)
        self.counts[outcome] += 1
        if is_deleted := bool(recipe and recipe.is_deleted):
            details.append("It was deleted here, and stays deleted.")
            self._list("deleted", about | {"reason": details[-1]})
        if warnings:
            self._list("warnings", about | {"reason": " ".join(warnings)})
        for key, problem in (link_problems or {}).items():
            details.append(link_sentence(recipe or draft, key, problem))
            self._list("open_links", about | {"link": _title_in(recipe or draft, key), "reason": details[-1]})
        if found.left_out:
            details.append(f"Not imported: {', '.join(found.left_out)}.")
            self.left_out.update(
                w for w in found.left_out if w in self.left_out or len(self.left_out) < _KINDS_LEFT_OUT
            )
        held_back = self._assess(recipe, about) if recipe and not recipe.archived else ""
        self._write(
            found.file,
            found.position,
            outcome,
            draft.title,
            " ".join(draft.review_notes + details),
            held_back,
        )
        self._note_id(recipe_id)
        if self.counts[outcome] <= _SHOWN:
            facts: dict[str, Any] = {
                "title": draft.title,
                "lines": len(draft.lines),
                "servings": draft.servings,
                "deleted": is_deleted,
            }
            if recipe:
                facts["allergens"] = allergen_words(recipe.seen_allergens, ", ")
                facts |= {"known": recipe.allergens_known, "ingredients": recipe.lines}
            self.shown.append({"outcome": outcome, "id": recipe_id, "notes": draft.review_notes, **facts})

    def note_namesake(self, found: Found, recipe: Recipe) -> None:
        """It was taken for a new version of the recipe, which only its person can be sure of."""
        reason = "It is taken for a new version of the stored recipe with its title."
        self._list("namesakes", _about(found, recipe.pk) | {"reason": reason})

    def _assess(self, recipe: Recipe, about: dict[str, Any]) -> str:
        self.counts["unknown_to_anyone"] += not recipe.allergens_known
        obstacles = self.audience.obstacles(recipe)
        if obstacles:
            self.counts[obstacles[0].cause] += 1
            self._list("never_offered", about | {"obstacles": [asdict(each) for each in obstacles]})
        return " ".join(f"{each.reason}: {'; '.join(each.lines)}".rstrip(": ") + "." for each in obstacles)

    def _list(self, name: str, row: dict[str, Any]) -> None:
        self.counts[name] += 1
        if len(self.listed[name]) < MAX_LISTED_FAILURES:
            self.listed[name].append(row)

    def _note_id(self, pk: int | None) -> None:
        if pk and self.id_ranges and self.id_ranges[-1][1] == pk - 1:
            self.id_ranges[-1][1] = pk
        elif pk:
            self.id_ranges.append([pk, pk])

    def fail(self, failure: Failure) -> None:
        self.counts["failed"] += 1
        self._write(failure.file, failure.position, "failed", "", failure.reason, "")
        if len(self.failures) < MAX_LISTED_FAILURES:
            self.failures.append(failure)

    def pass_over(self, part: Failure) -> None:
        """Name what holds no recipe or rating, such as a sheet of notes."""
        self._write(part.file, part.position, "not imported", "", part.reason, "")
        self._list("passed_over", {"where": printable(part.where), "reason": printable(part.reason)})

    def document(self, failures: int = MAX_LISTED_FAILURES) -> dict[str, Any]:
        """What the commands print."""
        failed = [
            {"where": printable(f.where), "reason": printable(f.reason)} for f in self.failures[:failures]
        ]
        counts = {outcome: self.counts[outcome] for outcome in OUTCOMES}
        return {
            **counts,
            "failed": failed,
            "failed_count": self.counts["failed"],
            "passed_over": self.listed["passed_over"][:failures],
            "passed_over_count": self.counts["passed_over"],
        }

    def recipe_document(self, listed: int = MAX_LISTED_FAILURES) -> dict[str, Any]:
        """`document`, with what is said only of recipes."""
        person = self.audience.user
        return self.document(listed) | {
            "warnings": self.listed["warnings"][:listed],
            "warning_count": self.counts["warnings"],
            "open_links": self.listed["open_links"][:listed],
            "open_link_count": self.counts["open_links"],
            "left_out": [{"what": printable(what), "recipes": n} for what, n in self.left_out.most_common()],
            "deleted": self.listed["deleted"][:listed],
            "deleted_count": self.counts["deleted"],
            "namesakes": self.listed["namesakes"][:listed],
            "namesake_count": self.counts["namesakes"],
            "hidden_collections": self.hidden_collections,
            "allergens_unknown": self.counts["unknown_to_anyone"],
            "never_offered": {
                "for": person and person.username,
                "count": self.counts["never_offered"],
                **{cause: self.counts[cause] for cause in CAUSES},
                "recipes": self.listed["never_offered"][:listed],
            },
        }

    def summary(self) -> dict[str, Any]:
        """What the pages show."""
        return self.recipe_document(_SHOWN) | {
            "total": self.total,
            "recipes": self.shown,
            "ids": self.id_ranges,
        }

    def _write(self, *cells: str) -> None:
        if self._writer:
            self._writer.writerow(safe_cell(printable(cell)) for cell in cells)


def _about(found: Found, recipe_id: int | None) -> dict[str, Any]:
    place = printable(Failure(found.file, found.position, "").where)
    return {"id": recipe_id, "title": found.draft.title, "where": place}


def recipe_ids_in(summary: dict[str, Any]) -> Iterator[int]:
    for first, last in summary.get("ids", ()):
        yield from range(first, last + 1)


def link_sentence(recipe: Recipe | RecipeDraft, key: str, problem: str) -> str:
    return f"The linked recipe “{_title_in(recipe, key)}” {LINK_PROBLEMS[problem]}."


def _title_in(recipe: Recipe | RecipeDraft, key: str) -> str:
    titles = (title for text in (*recipe.lines, *recipe.steps) for title in LINK.findall(text))
    return next((title for title in titles if link_key(title) == key), key)
