"""Which recipes a person will never be offered, and the lines at fault."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.text import capfirst

from mealplanner.accounts.models import User
from mealplanner.diets.store import current_version
from mealplanner.foods.findings import Findings
from mealplanner.foods.reading.links import LINK
from mealplanner.measures import MEASURE_BY_KEY, MOST_INDEX
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.rulings import place_of

# A recipe counts under the first of these that applies.
CAUSES = ("excluded", "allergens_unknown", "amounts_unknown")


@dataclass(frozen=True)
class Obstacle:
    cause: str
    reason: str
    lines: list[str]


@dataclass(frozen=True)
class Audience:
    """One person or, by default, anyone who has some exclusion and a maximum of energy."""

    user: User | None = None
    exclusions: Exclusions = field(default_factory=Exclusions)
    maximums: tuple[str, ...] = ("energy_kcal",)  # measures

    @classmethod
    def of(cls, user: User | None) -> "Audience":
        if user is None:
            return cls()
        version = current_version(user)
        limited = (rule.measure for rule in version.diet.rules if rule.max is not None)
        return cls(user, version.exclusions, tuple(dict.fromkeys(limited)))

    @property
    def needs_known_allergens(self) -> bool:
        return self.user is None or bool(self.exclusions)

    def obstacles(self, recipe: Recipe) -> list[Obstacle]:
        found, read = [], list(zip(recipe.lines, recipe.readings, strict=False))
        if self.exclusions and (conflicts := self.exclusions.conflicts(recipe.findings)).seen:
            lines = [line for line, reading in read if conflicts.seen & _seen_in(reading)]
            lines += [_mentioned(m) for m in recipe.mentions if _counts(m, recipe, conflicts.seen)]
            known_part = Findings(conflicts.contained, conflicts.by_brand)
            found.append(Obstacle("excluded", self.exclusions.warning(known_part), lines))
        if self.needs_known_allergens and not recipe.allergens_known:
            lines = [line for line, reading in read if reading["allergens"] is None]
            found.append(Obstacle("allergens_unknown", "Allergens unknown", lines or _with_links(recipe)))
        if unknown := [measure for measure in self.maximums if recipe.nutrition.get(measure) is None]:
            lines = [line for line, reading in read if _is_uncounted(reading)]
            names = ", ".join(MEASURE_BY_KEY[measure].noun for measure in unknown)
            found.append(
                Obstacle("amounts_unknown", f"{capfirst(names)} unknown", lines or _with_links(recipe))
            )
        return [
            replace(each, lines=[LINK.sub(r"\1 (a recipe)", line) for line in each.lines]) for each in found
        ]

    def held_back_among(self, recipe_ids: Iterable[int]) -> list[int]:
        """As things stand now. Those that a correction could free come first."""
        import numpy as np

        from mealplanner.diets.eligibility import free_of  # scipy, which a command's import never needs
        from mealplanner.recipes.catalogue import current_catalogue

        catalogue = current_catalogue()
        unknown = np.isnan(catalogue.amounts[[MOST_INDEX[name] for name in self.maximums]]).any(axis=0)
        unknown |= ~catalogue.allergens_known & self.needs_known_allergens
        among = np.isin(catalogue.ids, np.fromiter(recipe_ids, dtype=np.int64)) & catalogue.listed
        excluded = ~free_of(catalogue, self.exclusions) & ~unknown
        return [*catalogue.ids[among & unknown].tolist(), *catalogue.ids[among & excluded].tolist()]


def _seen_in(reading: dict[str, Any]) -> set[str]:
    return set(reading["allergens"] or reading.get("seen", ()))


def _counts(mention: dict[str, Any], recipe: Recipe, allergens: frozenset[str]) -> bool:
    held = (*mention["allergens"], *mention.get("brand_allergens", ()))
    return mention["name"] not in recipe.not_in_dish and not allergens.isdisjoint(held)


def _mentioned(mention: dict[str, Any]) -> str:
    return f"{mention['name']}, named in {place_of(mention)}"


def _is_uncounted(reading: dict[str, Any]) -> bool:
    if reading.get("links"):
        return reading["batches"] is None
    items = (reading, *reading.get("further", ()))
    return any(item["matters"] and (item["food_key"] is None or item["grams"] is None) for item in items)


def _with_links(recipe: Recipe) -> list[str]:
    """Where no line is at fault by itself, a linked recipe is."""
    return [text for text in (*recipe.lines, *recipe.steps) if LINK.search(text)]
