"""Whether a dish is safe for someone. Households lie above recipes, and register what a table avoids here."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from django.conf import settings

from mealplanner.accounts.models import User
from mealplanner.foods.current import current_table
from mealplanner.foods.findings import Findings
from mealplanner.foods.table import builtin_table
from mealplanner.measures import ALLERGEN_LABELS, ALLERGENS
from mealplanner.recipes.models import Recipe
from recommender.wired import wired

if TYPE_CHECKING:  # every command imports this module, and few need scipy
    from mealplanner.recipes.catalogue import Catalogue
    from recommender.algorithms.data import Mask

# A product, and an allergen that only some of its brands hold.
Brand = tuple[str, str]


class Exclusions(frozenset[str]):
    """The allergens that someone excludes, and the products whose own brand they know to be free of one.

    Set operations give a plain set without the brands, which is the stricter reading.
    """

    own_brands: frozenset[Brand]

    def __new__(cls, allergens: Iterable[str] = (), own_brands: Iterable[Iterable[str]] = ()) -> Self:
        self = super().__new__(cls, allergens)
        self.own_brands = frozenset((product, name) for product, name in own_brands if name in self)
        return self

    @classmethod
    def of(cls, exclude: Collection[str]) -> "Exclusions":
        return exclude if isinstance(exclude, cls) else cls(exclude)

    @classmethod
    def together(cls, *people: Collection[str]) -> "Exclusions":
        """For one pot. A brand counts only if everyone who excludes its allergen has recorded it."""
        every = [cls.of(exclude) for exclude in people]
        brands = (
            brand
            for one in every
            for brand in one.own_brands
            if all(brand in other.own_brands for other in every if brand[1] in other)
        )
        return cls(frozenset[str]().union(*every), brands)

    def conflicts(self, findings: Findings) -> Findings:
        """The part of the findings that keeps a dish from this person."""
        return Findings(
            findings.contained & self,
            frozenset(brand for brand in findings.by_brand - self.own_brands if brand[1] in self),
            findings.known or not self,
        )

    def allows(self, findings: Findings) -> bool:
        """With any exclusion, a dish whose allergens are unknown is not safe."""
        return self.conflicts(findings) == Findings()

    def warning(self, findings: Findings) -> str:
        """In a few words, for a card."""
        found = self.conflicts(findings)
        parts = [f"Contains {allergen_words(found.contained, ', ')}"] * bool(found.contained)
        parts += [f"Some brands of {name} contain {held}" for name, held in _products(found, ", ")]
        return ". ".join(parts + ["Allergens unknown"] * (not found.known and not found.contained))

    def objection(self, title: str, findings: Findings, who_excludes: str) -> str:
        """In sentences, what the dish is known to hold. `who_excludes` is such as "you exclude"."""
        found = self.conflicts(findings)
        claims = [f"{title} contains {allergen_words(found.contained)}"] * bool(found.contained)
        for name, held in _products(found, " and "):
            where = "" if name.casefold() == title.casefold() else f" in {title}"
            claims.append(f"Some brands of {name}{where} contain {held}")
        return " ".join(f"{claim}, which {who_excludes}." for claim in claims)


def allergen_words(allergens: Collection[str], separator: str = " and ") -> str:
    return separator.join(ALLERGEN_LABELS[name].lower() for name in ALLERGENS if name in allergens)


def product_name(product: str) -> str:
    table = builtin_table()  # needs no query, and has nearly every product
    return (table if product in table.foods else current_table()).product_name(product)


def _products(found: Findings, separator: str) -> list[tuple[str, str]]:
    return [(product_name(key), allergen_words(held, separator)) for key, held in found.products.items()]


@dataclass(frozen=True)
class Avoided:
    """What the recipe pages need to know of a person's diet."""

    exclude: frozenset[str]
    acceptable: Callable[["Catalogue"], "Mask"]  # known to hold nothing excluded or disliked
    own_brands: frozenset[Brand] = frozenset()

    @property
    def exclusions(self) -> Exclusions:
        return Exclusions(self.exclude, self.own_brands)

    def found_in(self, recipe: Recipe) -> list[str]:
        found = self.exclusions.conflicts(recipe.findings).seen
        return [ALLERGEN_LABELS[name] for name in ALLERGENS if name in found]

    def cannot_check(self, recipe: Recipe) -> bool:
        return bool(self.exclude) and not recipe.allergens_known

    def warning(self, recipe: Recipe) -> str:
        return self.exclusions.warning(recipe.findings) if self.exclude else ""


def register_avoided(source: Callable[[User], Avoided]) -> None:
    """Takes the place of the setting AVOIDED."""
    settings.AVOIDED = source


def avoided_by(user: User) -> Avoided:
    source: Callable[[User], Avoided] = wired("AVOIDED")
    return source(user)
