"""What a person is told after their entry has followed a correction."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from mealplanner.accounts.models import User
from mealplanner.foods.findings import Findings
from mealplanner.measures import ALLERGENS, MAIN_NUTRIENTS, MEASURE_BY_KEY, MICRONUTRIENTS
from mealplanner.plans.entries import lock_plans
from mealplanner.plans.models import Entry, findings_of, portion_nutrition
from mealplanner.recipes.exclusions import allergen_words, product_name
from mealplanner.web.templatetags.ui import energy

CORRECTED_AGAIN = "It has been corrected again since, so its note stays. Read it once more."

# A change to a portion is worth a word when it is both this share of it and this much.
_SHARE = {"energy_kcal": 0.05}
_USUAL_SHARE = 0.15
_AMOUNT: dict[str, float] = {"energy_kcal": 15, "sodium_mg": 100}
_AMOUNT |= {key: (MEASURE_BY_KEY[key].daily_value or 0) / 5 for key in MICRONUTRIENTS}
_USUAL_GRAMS = 3


@dataclass(frozen=True)
class Note:
    text: str
    new_allergens: list[str]
    is_warning: bool  # it holds something new, or may do
    version: str  # of what was corrected, so that putting a note away cannot hide a later one


def note_on(entry: Entry, user: User | None = None) -> Note | None:
    """All that has changed since the person last put a note away. `user` gives the unit of energy."""
    before = entry.before_correction
    if not before or entry.status != Entry.Status.PLANNED:
        return None
    old, new = findings_of(before), findings_of(entry.copy)
    warnings = _warnings(old, new)
    sentences = [*warnings, *_reliefs(old, new), *_figures(entry, before, user)]
    if before["title"].casefold().split() != entry.title.casefold().split():
        sentences.append(f"It was called “{before['title']}”.")
    if not sentences:
        return None
    text = " ".join([f"This {'food' if entry.food_key else 'recipe'} was corrected.", *sentences])
    added = [name for name in ALLERGENS if name in new.seen - old.seen]
    return Note(text, added, bool(warnings), _version(entry))


@transaction.atomic
def put_away(entry: Entry, version: str = "") -> bool:
    """With it go the same notes on the person's other entries. False if `version` is no longer the note's."""
    lock_plans(entry.user_id)
    same_dish = Entry.objects.filter(user_id=entry.user_id, recipe=entry.recipe_id, food_key=entry.food_key)
    noted = same_dish.filter(before_correction__isnull=False).select_for_update(no_key=True)
    versions = {each.pk: _version(each) for each in noted}
    now = versions.get(entry.pk)
    if version and now and version != now:
        return False
    same_dish.filter(pk__in=[pk for pk, each in versions.items() if each == now]).update(
        before_correction=None
    )
    entry.refresh_from_db()
    return True


def _version(entry: Entry) -> str:
    """Blind to the order of keys, which PostgreSQL does not keep."""
    both = json.dumps([entry.before_correction, entry.copy], sort_keys=True)
    return hashlib.sha256(both.encode()).hexdigest()[:16]


def _warnings(old: Findings, new: Findings) -> list[str]:
    sentences = []
    if contained := new.contained - old.contained:
        sentences.append(f"It now contains {_listed(contained)}.")
    unheard_of = Findings(old.contained | new.contained, new.by_brand - old.by_brand)
    for product, allergens in unheard_of.products.items():
        sentences.append(f"Some brands of {product_name(product)} contain {_listed(allergens)}.")
    if old.known and not new.known:
        sentences.append("Its allergens are no longer known.")
    return sentences


def _reliefs(old: Findings, new: Findings) -> list[str]:
    if new.known and not old.known:
        return ["Its allergens are now known."]
    return [f"It no longer contains {_listed(gone)}."] if (gone := old.seen - new.seen) else []


def _figures(entry: Entry, before: dict[str, Any], user: User | None) -> list[str]:
    old, new = portion_nutrition(before["base_nutrition"], entry.servings, entry.grams), entry.nutrition
    # A vitamin that gains a figure is no news: an upgrade gives one to every planned meal.
    compared = [*MAIN_NUTRIENTS, *(measure for measure in MICRONUTRIENTS if old[measure] is not None)]
    changed = [measure for measure in compared if _matters(measure, old[measure], new[measure])]
    if "energy_kcal" in changed:
        was, now = energy(old["energy_kcal"], user), energy(new["energy_kcal"], user)
        return [f"Its energy was {was}, and is now {now}."]
    labels = [MEASURE_BY_KEY[measure].noun for measure in changed]
    return [f"Its {_joined(labels)} changed."] if labels else []


def _matters(measure: str, old: float | None, new: float | None) -> bool:
    if old is None or new is None:
        return (old is None) != (new is None)
    return abs(new - old) >= max(_AMOUNT.get(measure, _USUAL_GRAMS), old * _SHARE.get(measure, _USUAL_SHARE))


def _listed(allergens: Collection[str]) -> str:
    return _joined([allergen_words([name]) for name in ALLERGENS if name in allergens])


def _joined(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
