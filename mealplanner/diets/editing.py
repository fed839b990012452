"""Saving a page's changes to a diet, so that nothing which was changed elsewhere meanwhile is lost."""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.forms.models import model_to_dict

from mealplanner.accounts.models import User
from mealplanner.diets.merging import merged, rules_by_key, without
from mealplanner.diets.models import DietVersion
from mealplanner.diets.rules import Rule
from mealplanner.diets.store import change_diet, locked_version
from mealplanner.diets.wording import describe_rule, listed
from mealplanner.measures import ALLERGEN_LABELS, ALLERGENS, uncapitalised
from mealplanner.recipes.exclusions import allergen_words, product_name

_LIMITS = {"max_minutes": "minutes", "max_ingredients": "ingredients", "max_steps": "steps"}
_RECENT_DAYS = 7


@dataclass(frozen=True)
class Saved:
    replaced: DietVersion  # the one in force until now
    version: DietVersion  # the same, if nothing changed
    notes: list[str]  # what the person must be told, in sentences
    needs_attention: bool  # an exclusion went, or the page was out of date

    @property
    def changed(self) -> bool:
        return self.version is not self.replaced


@transaction.atomic
def save_changes(user: User, base: DietVersion, *, ticked: Collection[str] = (), **fields: Any) -> Saved:
    """Apply how `fields` differ from `base`, the version that the page showed.

    `ticked` are exclusions that the person ticked on that page, which saved each at once.
    """
    current = locked_version(user)
    shown, theirs, kept = _fields(base), _fields(current), list[str]()
    if "exclude" in fields:
        mine = fields["exclude"]
        kept = without(_renewed_since(user, base, current), [*mine, *ticked])
        # What was touched on the page is the person's last word, whatever the page first showed.
        shown["exclude"] = without(shown["exclude"], [*ticked, *kept]) + without(ticked, mine)
    after = theirs | merged(shown, fields, theirs)
    after["exclude"] = [name for name in ALLERGENS if name in after["exclude"]]
    version = change_diet(user, **after) if after != theirs or not current.pk else current

    seen = _fields(base) | {"exclude": [*base.exclude, *ticked]}
    added = set(version.exclude) - set(current.exclude).difference(ticked)
    dropped = set(current.exclude) - set(version.exclude)
    elsewhere, overruled = _changed_elsewhere(user, seen, theirs, after, ticked)
    notes = [
        *[f"You now exclude {_allergens(added)}."] * bool(added),
        *[f"You no longer exclude {_allergens(dropped)}."] * bool(dropped),
        *[f"You still exclude {_allergens(kept)}, since you chose to again later."] * bool(kept),
        *[f"Kept from a change made elsewhere: {'; '.join(elsewhere)}."] * bool(elsewhere),
        *[f"This replaces a change made elsewhere to {listed(overruled)}."] * bool(overruled),
    ]
    return Saved(current, version, notes, bool(dropped or kept or elsewhere or overruled))


@transaction.atomic
def add_to_diet(
    user: User, *, exclude: Collection[str] = (), dislikes: Collection[str] = (), ticked: Collection[str] = ()
) -> Saved:
    """Nothing is taken away."""
    current = locked_version(user)
    more = {"exclude": exclude, "dislikes": dislikes}
    fields = {name: list(dict.fromkeys([*getattr(current, name), *new])) for name, new in more.items()}
    return save_changes(user, current, ticked=[name for name in ticked if name in exclude], **fields)


def undo_change(user: User, earlier: DietVersion) -> Saved:
    """Take back the one change that replaced this version. Those made since then stay."""
    following = user.diet_versions.filter(pk__gt=earlier.pk).order_by("pk").first()
    return save_changes(user, following or earlier, **_fields(earlier))


def lately_dropped(user: User, current: DietVersion) -> dict[str, dt.date]:
    """Exclusions that went in the last week, by any route, and are not back; each with its day."""
    since = user.today() - dt.timedelta(days=_RECENT_DAYS)
    versions = user.diet_versions.order_by("-pk").values_list("exclude", "starts_on")
    dropped, replaced_on = dict[str, dt.date](), current.starts_on
    for exclude, starts_on in versions.iterator():
        for name in without(exclude, current.exclude):
            dropped.setdefault(name, replaced_on)
        if starts_on < since:
            break
        replaced_on = starts_on
    return dropped


def _fields(version: DietVersion) -> dict[str, Any]:
    return model_to_dict(version, exclude=["id", "user", "created_at", "starts_on"])


def _renewed_since(user: User, base: DietVersion, current: DietVersion) -> list[str]:
    """Exclusions that were taken off after `base` and then chosen again: an old page has no say on them."""
    if base.pk == current.pk:
        return []
    later = list(user.diet_versions.filter(pk__gt=base.pk or 0).values_list("exclude", flat=True))
    both = (name for name in base.exclude if name in current.exclude)
    return [name for name in both if any(name not in exclude for exclude in later)]


def _changed_elsewhere(
    user: User, seen: dict[str, Any], theirs: dict[str, Any], after: dict[str, Any], ticked: Collection[str]
) -> tuple[list[str], list[str]]:
    """In words: the changes that hold, and what the others were changes to."""
    holding, overruled = [], []

    def came_and_went(name: str) -> tuple[list[Any], list[Any]]:
        came = [each for each in without(theirs[name], seen[name]) if each in after[name]]
        return came, without(without(seen[name], theirs[name]), after[name])

    came, went = came_and_went("exclude")
    went = without(went, list(ticked))
    holding += [f"you exclude {_allergens(came)}"] * bool(came)
    holding += [f"you no longer exclude {_allergens(went)}"] * bool(went)
    came, went = came_and_went("dislikes")
    holding += [f"you dislike {listed(came)}"] * bool(came)
    holding += [f"you no longer dislike {listed(went)}"] * bool(went)
    for brands, verb in zip(came_and_went("own_brands"), ("counts", "no longer counts"), strict=True):
        holding += [
            f"your brand of {product_name(product)} {verb} as free of {allergen_words([name])}"
            for product, name in brands
        ]
    for name, noun in _LIMITS.items():
        if theirs[name] != seen[name] and after[name] != theirs[name]:
            overruled.append(f"your limit on {noun}")
        elif theirs[name] != seen[name]:
            holding.append(f"at most {theirs[name]} {noun}" if theirs[name] else f"no limit on {noun}")
    old, other, new = (rules_by_key(side["rules"]) for side in (seen, theirs, after))
    for key, rules in (old | other).items():
        if other.get(key) != old.get(key) and new.get(key) != other.get(key):
            overruled.append(uncapitalised(rules[0].label))
        elif other.get(key) != old.get(key):
            holding += _rules_in_words(user, other.get(key)) or [
                f"no rule for {uncapitalised(rules[0].label)}"
            ]
    return holding, overruled


def _rules_in_words(user: User, rules: list[Rule] | None) -> list[str]:
    described = (describe_rule(rule, user.energy_unit) for rule in rules or ())
    return [uncapitalised(words).replace(":", "") for words in described]


def _allergens(names: Collection[str]) -> str:
    return listed([label.lower() for name, label in ALLERGEN_LABELS.items() if name in names])
