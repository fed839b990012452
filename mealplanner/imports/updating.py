"""What importing one recipe does to the stored one. Nothing is saved here."""

import io
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from PIL import Image

from mealplanner.foods.packaged.personal import is_personal
from mealplanner.foods.table import FoodTable
from mealplanner.imports import versions
from mealplanner.imports.matching import Incoming, fingerprint_of, first_fingerprint_of
from mealplanner.imports.models import Origin
from mealplanner.imports.versions import Version
from mealplanner.recipes.exclusions import allergen_words
from mealplanner.recipes.formats import Found
from mealplanner.recipes.formats.references import STORED
from mealplanner.recipes.models import Recipe, Removal
from mealplanner.recipes.photos import PhotoError, prepare_photo, store_photo
from mealplanner.recipes.rulings import wording_of

# What an import writes of an origin, and an undo puts back.
ORIGIN_FIELDS = ("key", "fingerprint", "file", "source", "address", "bundle", "names", "references")

_PHOTO_LEFT_OUT = "The photo was left out."
_ADDED_FIGURES = "published vitamins, minerals and cholesterol of recipes that were here already"


@dataclass
class Update:
    item: Incoming
    outcome: str
    recipe: Recipe  # as it will be
    source: Version | None = None  # set where the origin is to be written
    before: dict[str, Any] | None = None  # the state that an undo goes back to
    had_allergens: list[str] = field(default_factory=list)
    had_ruled_out: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def all_warnings(self) -> list[str]:
        """Once the recipe has been computed with its parts."""
        recipe, said = self.recipe, [*self.warnings]
        if not recipe.archived:
            said += [doubt["text"] for doubt in recipe.doubts]
            said += ["It is not suggested until that is settled."] * recipe.is_withheld
        if recipe.allergens_known and (gone := set(self.had_allergens) - set(recipe.seen_allergens)):
            said.append(f"It no longer holds {allergen_words(gone)}.")
        counted = [each["name"] for each in recipe.mentions if each["name"] not in recipe.not_in_dish]
        if again := [name for name in counted if name in self.had_ruled_out]:
            said.append(f"{_quoted(again)} had been ruled out, and a new step names it.")
        if (kept := recipe.replaced_by) and not recipe.is_deleted:
            if kept.is_deleted:
                said.append(f"It was merged into “{kept.title}”, which was deleted.")
            elif self.outcome == "updated" and kept.listed:
                said.append(f"It has changed, and stays merged into “{kept.title}”, which has not.")
        return said


def state_of(recipe: Recipe) -> dict[str, Any]:
    """All that an import may change."""
    origin = getattr(recipe, "origin", None)
    return Version.of(recipe).as_json() | {
        "links": recipe.links,
        "fingerprint": origin.fingerprint if origin else 0,
        "origin": {name: getattr(origin or Origin(), name) for name in ("source", "references")},
    }


def stored_photo(recipe: Recipe) -> bytes | None:
    try:
        with recipe.photo.open("rb") as photo:
            return bytes(photo.read())
    except (OSError, ValueError):
        return None


def given_version(found: Found, photo: str = "") -> Version:
    """A food of someone's own has a key that means another food, or another person's, anywhere else."""
    corrections = {
        line: fix for line, fix in found.corrections.items() if not is_personal(fix.get("food_key") or "")
    }
    draft = replace(found.draft, photo=None)
    rulings = {
        name: wording_of(Recipe(title=draft.title, steps=draft.steps, description=draft.description))
        for name in found.not_in_dish
    }
    return Version(draft, photo, corrections, rulings)


def last_given(recipe: Recipe, *photos: bytes | None) -> Version | None:
    """What the source last gave. An early origin has only its fingerprint, which fits an unedited recipe."""
    origin = getattr(recipe, "origin", None)
    if origin is None or origin.source:
        return origin and Version.from_json(origin.source)
    ours = Version.of(recipe)
    notes = [note for note in ours.draft.review_notes if not note.startswith(_PHOTO_LEFT_OUT)]
    for photo, corrections in product((None, *photos, stored_photo(recipe)), ({}, ours.corrections)):
        draft = replace(ours.draft, review_notes=notes, photo=photo)
        if fingerprint_of(draft, corrections) == origin.fingerprint:
            return Version(ours.draft, ours.photo if photo else "", corrections)
    return None


def update_for(item: Incoming, blank: Recipe, table: FoodTable, *, is_copy: bool, dry_run: bool) -> Update:
    """`blank` becomes the recipe if there is none. A copy is what a dish's file said of one of its parts."""
    found, recipe = item.found, item.stored
    if recipe is None:
        given = given_version(found, _kept_photo(found, dry_run))
        return Update(
            item, "created", given.fill(blank, table), given, warnings=_foods_left_out(found, given)
        )
    origin = getattr(recipe, "origin", None)
    if recipe.is_deleted:
        return Update(item, "unchanged", recipe)
    is_undone = recipe.removal == Removal.UNDONE
    moved = _moved_links(origin, found)
    is_same_source = bool(origin and origin.fingerprint == item.fingerprint and not moved)
    if origin and is_same_source and not is_undone:
        return Update(item, "unchanged", recipe, _source_if_outdated(item, recipe, origin))
    is_early = origin and not (origin.source or found.references or is_undone)
    if origin and is_early and origin.fingerprint == first_fingerprint_of(found):
        item.found = replace(found, left_out=(*found.left_out, _ADDED_FIGURES))
        return Update(item, "unchanged", recipe)

    ours, base = Version.of(recipe), last_given(recipe, found.draft.photo)
    if is_same_source or not found.draft.photo or found.draft.photo == stored_photo(recipe):
        photo = (base or ours).photo
    else:
        photo = _kept_photo(found, dry_run) or (base or ours).photo
    given = given_version(found, photo)
    if is_copy:
        given = _filled_out(given, base or ours)
    if base := base or (given if is_same_source else None):
        result = versions.joined(base, ours, given)
    else:
        result = versions.joined_without_base(ours, given, ours_wins=origin is not None)
    warnings = _kept_edits(base, ours, given, result)
    is_export = found.names.address.startswith(STORED)
    if result == ours and not is_undone and (not moved or is_export):
        # An export of the recipe as it stands says nothing new of its source.
        source = None if is_export or (base not in (None, given) and not warnings) else given
        return Update(item, "unchanged", recipe, source, warnings=warnings)
    update = Update(item, "created" if is_undone else "updated", recipe, given)
    update.before = None if is_undone and result == ours else state_of(recipe)
    update.had_allergens = [] if is_undone else recipe.seen_allergens
    update.had_ruled_out = list(recipe.not_in_dish)
    update.warnings = warnings + _foods_left_out(found, result)
    recipe.links = {key: pk for key, pk in recipe.links.items() if key not in moved}
    recipe.removal, recipe.archived = "", recipe.archived and recipe.replaced_by_id is not None
    result.fill(recipe, table)
    return update


def _moved_links(origin: Origin | None, found: Found) -> set[str]:
    """The links that read as they did, but that the source has pointed at another recipe."""
    earlier = origin.references if origin else {}
    return {
        key
        for key, target in found.references.items()
        if earlier.get(key, target.as_dict()) != target.as_dict()
    }


def _source_if_outdated(item: Incoming, recipe: Recipe, origin: Origin) -> Version | None:
    now = item.origin(recipe)
    if origin.source and (origin.names, origin.references) == (now.names, now.references):
        return None
    if origin.source:
        return Version.from_json(origin.source)
    return given_version(item.found, (recipe.photo.name or "") if item.found.draft.photo else "")


def _filled_out(copy: Version, whole: Version) -> Version:
    """A copy may leave out all but the lines and steps."""
    draft = replace(whole.draft, title=copy.draft.title, lines=copy.draft.lines, steps=copy.draft.steps)
    if copy.draft.servings:
        draft.servings, draft.yield_text = copy.draft.servings, copy.draft.yield_text
    if (draft.lines, draft.servings) != (whole.draft.lines, whole.draft.servings):
        draft.published_nutrition = copy.draft.published_nutrition
    return replace(copy, draft=draft)


def _kept_edits(base: Version | None, ours: Version, given: Version, result: Version) -> list[str]:
    warnings = []
    if kept := ", ".join(versions.differences(given, result)):
        how = "It was edited here" if base else "It may have been edited here"
        warnings.append(f"{how}, and still differs from the source in: {kept}.")
    extra = [line for line in result.draft.lines if line not in given.draft.lines]
    if extra:
        warnings.append(f"Lines that the source does not have stay: {_quoted(extra)}.")
    if not base and (back := [line for line in result.draft.lines if line not in ours.draft.lines]):
        warnings.append(f"Lines taken from the source: {_quoted(back)}.")
    if lost := versions.lost_corrections(ours, result):
        warnings.append(f"The source no longer has {_quoted(lost)}, so its correction went too.")
    return warnings


def _foods_left_out(found: Found, result: Version) -> list[str]:
    lines = [line for line in found.corrections if line not in result.corrections]
    said = f"{_quoted(lines)} used a food of someone's own, which a file cannot bring. Check its allergens."
    return [said] if lines else []


def _quoted(lines: list[str]) -> str:
    return ", ".join(f"“{line[:80]}”" for line in lines[:5]) + (" and more" if len(lines) > 5 else "")


def _kept_photo(found: Found, dry_run: bool) -> str:
    """Its name in storage, or nothing."""
    if not (content := found.draft.photo):
        return ""
    if dry_run:
        return "not stored yet"
    try:
        prepared = prepare_photo(content)
    except PhotoError as error:
        if (note := f"{_PHOTO_LEFT_OUT} {error}") not in found.draft.review_notes:
            found.draft.review_notes.append(note)
        return ""
    # An exported photo is kept to the byte: encoding it again would lose a little each time.
    with Image.open(io.BytesIO(content)) as given, Image.open(io.BytesIO(prepared)) as drawn:
        is_ready = given.format == "JPEG" and given.size == drawn.size and given.info == drawn.info
    return store_photo(content if is_ready else prepared)
