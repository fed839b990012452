"""Warnings on dishes that are not yet in any meal, as in a search: for the person, and for their table."""

from collections.abc import Sequence
from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.diets.eligibility import disliked, free_of
from mealplanner.diets.own_brands import brands_of
from mealplanner.diets.store import current_version
from mealplanner.foods.findings import Findings
from mealplanner.households.sharing import Companion, companions_of
from mealplanner.households.wording import cautions
from mealplanner.recipes.exclusions import Avoided, Exclusions
from mealplanner.recipes.models import Recipe


class TableExclusions(Exclusions):
    """A person's own exclusions, whose `warning` also names anyone at their table who must not eat a dish."""

    companions: Sequence[Companion] = ()

    def warning(self, findings: Findings) -> str:
        return ". ".join(filter(None, [super().warning(findings), *cautions(self.companions, findings)]))


@dataclass(frozen=True)
class AvoidedAtTable(Avoided):
    companions: Sequence[Companion] = ()

    def warning(self, recipe: Recipe) -> str:
        return _at_table(self.exclusions, self.companions).warning(recipe.findings)


def avoided_at_table(user: User) -> AvoidedAtTable:
    version = current_version(user)
    exclude, dislikes = version.exclusions, tuple(version.dislikes)
    return AvoidedAtTable(
        exclude,
        lambda recipes: free_of(recipes, exclude) & ~disliked(recipes, dislikes),
        frozenset(brands_of(version)),
        companions=companions_of(user.pk),
    )


def exclusions_to_warn_of(user: User) -> TableExclusions:
    return _at_table(current_version(user).exclusions, companions_of(user.pk))


def _at_table(own: Exclusions, companions: Sequence[Companion]) -> TableExclusions:
    exclusions = TableExclusions(own, own.own_brands)
    exclusions.companions = companions
    return exclusions
