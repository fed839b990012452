"""One version of a recipe, and joining two that grew from one, so that a hand edit outlives an import."""

import re
from collections import Counter
from dataclasses import dataclass, field, fields, replace
from typing import Any

from mealplanner.foods.reading.links import LINK, without_markup
from mealplanner.foods.table import FoodTable
from mealplanner.recipes.draft import RecipeDraft
from mealplanner.recipes.merging import merge
from mealplanner.recipes.models import STATED_AS, Recipe
from mealplanner.recipes.store import copy_draft, draft_of, recompute

_FIELDS = [each.name for each in fields(RecipeDraft) if each.name != "photo"]
_LISTS = ("lines", "steps", "tags")
# They follow from the lines and servings, and an edit of those clears them.
_DEPENDENT = ("published_nutrition", "review_notes", "yield_text", "model_labelled")
_LABELS = {"lines": "ingredients", "categories": "course", "minutes": "time", "source_url": "source"}
_LABELS |= {"keeps_days": "keeping time", "freezes": "freezing"}
_FOLDERS = re.compile(r"(?:[^\W\d][\w-]*/)+(?=[^\W\d])")


@dataclass(frozen=True)
class Version:
    draft: RecipeDraft  # without the photo's content
    photo: str = ""  # its name in storage
    corrections: dict[str, dict[str, Any]] = field(default_factory=dict)
    not_in_dish: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, recipe: Recipe) -> "Version":
        return cls(draft_of(recipe), recipe.photo.name or "", recipe.corrections, dict(recipe.not_in_dish))

    @classmethod
    def from_json(cls, state: dict[str, Any]) -> "Version":
        draft = RecipeDraft(**{"title": "", "lines": []} | state["draft"])
        return cls(draft, state["photo"], state["corrections"], state.get("not_in_dish", {}))

    def as_json(self) -> dict[str, Any]:
        given = {name: value for name, value in vars(self.draft).items() if value or value == 0}
        return vars(self) | {"draft": given}

    def fill(self, recipe: Recipe, table: FoodTable) -> Recipe:
        """Nothing is saved. A recipe with links is computed later, with its parts, which spares a query."""
        copy_draft(recipe, self.draft)
        recipe.photo, recipe.corrections, recipe.not_in_dish = self.photo, self.corrections, self.not_in_dish
        if recipe.link_keys:
            return recipe
        recipe.links = {}
        return recompute(recipe, table)


def differences(one: Version, other: Version) -> list[str]:
    """In words, the parts of a recipe that a person could have changed and that differ."""
    names = [n for n in _FIELDS if n not in _DEPENDENT and getattr(one.draft, n) != getattr(other.draft, n)]
    labels = [_LABELS.get(name, name.replace("_", " ")) for name in names]
    rulings_differ = one.corrections != other.corrections or bool(other.not_in_dish.keys() - one.not_in_dish)
    return labels + ["photo"] * (one.photo != other.photo) + ["corrections"] * rulings_differ


def joined(base: Version, ours: Version, theirs: Version) -> Version:
    """`theirs`, with what was edited between `base` and `ours`. Where both changed a thing, the edit wins."""
    if ours == base:
        return theirs
    values: dict[str, Any] = {
        name: (_joined_list if name in _LISTS else _chosen)(
            *(getattr(v.draft, name) for v in (base, ours, theirs))
        )
        for name in _FIELDS
    }
    draft = RecipeDraft(**values)
    # A label is the model's only while its value is.
    draft.model_labelled = [
        name
        for name in STATED_AS
        if name in (ours if getattr(ours.draft, name) == values[name] else theirs).draft.model_labelled
    ]
    # Published figures hold only for the lines and servings that they came with.
    holders = (
        v.draft for v in (theirs, ours) if (v.draft.lines, v.draft.servings) == (draft.lines, draft.servings)
    )
    figures = [each.published_nutrition for each in holders]
    if draft.published_nutrition not in figures:
        draft.published_nutrition = figures[0] if figures else {}
    return Version(
        draft,
        _chosen(base.photo, ours.photo, theirs.photo),
        _joined_corrections(base, ours, theirs, draft.lines),
        _joined_dict(base.not_in_dish, ours.not_in_dish, theirs.not_in_dish),
    )


def joined_without_base(ours: Version, theirs: Version, *, ours_wins: bool = True) -> Version:
    """Where nothing tells who changed what, no line is taken out: either one may hold an allergen."""
    ours = replace(
        ours,
        draft=replace(
            ours.draft,
            lines=_with_links(ours.draft.lines, theirs.draft.lines),
            steps=_with_links(ours.draft.steps, theirs.draft.steps),
        ),
    )
    loser, winner = (theirs, ours) if ours_wins else (ours, theirs)
    shared: dict[str, Any] = {
        name: _twins(getattr(loser.draft, name), getattr(winner.draft, name)) for name in _LISTS
    }
    # A source that does not say how a dish keeps takes nothing back.
    shared |= {name: None for name in STATED_AS if getattr(winner.draft, name) is None}
    base = Version(replace(loser.draft, **shared), loser.photo if winner.photo else "")
    return joined(base, ours, theirs)


def lost_corrections(ours: Version, result: Version) -> list[str]:
    """The lines that a person had corrected, and that went without one to take their place."""
    corrected = set(map(_words, result.corrections))
    return [
        line for line in ours.corrections if _words(line) not in corrected and line not in result.draft.lines
    ]


def without_links(line: str) -> str:
    """The line as it was read before links were: with only the other recipe's name."""
    return without_markup(_FOLDERS.sub("", line)) if "[" in line or "/" in line else line


def _words(line: str) -> tuple[str, ...]:
    """The same for two lines that differ only in their amount, and so hold the same allergens."""
    return tuple(word.removesuffix("s") for word in re.findall(r"[^\W\d_]+", without_markup(line).casefold()))


def _chosen(base: Any, ours: Any, theirs: Any) -> Any:
    return theirs if ours == base else ours


def _joined_list(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """Where both changed only the amount of a line, ours alone stays, so that it does not count twice."""
    reworded = {_words(line) for line in ours if line not in base} & {
        _words(x) for x in base if x not in ours
    }
    theirs = [line for line in theirs if line in base or line in ours or _words(line) not in reworded]
    return list(merge({"lines": base}, {"lines": ours}, {"lines": theirs}).values["lines"])


def _joined_dict(base: dict[str, Any], ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
    return dict(merge({"all": base}, {"all": ours}, {"all": theirs}).values["all"])


def _twins(lines: list[str], others: list[str]) -> list[str]:
    free = Counter(map(_words, others))
    twins = []
    for line in lines:
        if free[_words(line)]:
            free[_words(line)] -= 1
            twins.append(line)
    return twins


def _with_links(ours: list[str], theirs: list[str]) -> list[str]:
    """Our lines, with a link where the source's same line has one and ours only the name."""
    linked = {_words(line): line for line in theirs if LINK.search(line)}

    def mended(line: str) -> str:
        plain = without_links(line)
        if LINK.search(line) or _words(plain) not in linked:
            return line
        for link in LINK.finditer(linked[_words(plain)]):
            plain = plain.replace(link[1], link[0], 1)
        return plain if LINK.search(plain) else linked[_words(plain)]

    return [mended(line) for line in ours]


def _joined_corrections(base: Version, ours: Version, theirs: Version, lines: list[str]) -> dict[str, Any]:
    every = _joined_dict(base.corrections, ours.corrections, theirs.corrections)
    # A line whose amount changed is still the same food, but not the same weight.
    moved = {
        _words(line): {name: value for name, value in fix.items() if name != "grams" and value}
        for line, fix in every.items()
        if line not in lines
    }
    return {line: fix for line in lines if (fix := every.get(line) or moved.get(_words(line)))}
