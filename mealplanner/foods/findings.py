"""What is known of the allergens of a line or a recipe."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Findings:
    """Adding findings with `|` never loses an allergen, and never makes unknown ones known."""

    contained: frozenset[str] = frozenset()
    # What only some brands hold, as (product, allergen). A product is a food's key, or that of a dish's name.
    by_brand: frozenset[tuple[str, str]] = frozenset()
    # Whether these are all that there are.
    known: bool = True

    def __or__(self, other: "Findings") -> "Findings":
        return self.total((self, other))

    @classmethod
    def total(cls, parts: Iterable["Findings"]) -> "Findings":
        every = [part for part in parts if part.contained or part.by_brand or not part.known]
        if len(every) < 2:
            return every[0] if every else NOTHING
        return cls(
            frozenset[str]().union(*(part.contained for part in every)),
            frozenset[tuple[str, str]]().union(*(part.by_brand for part in every)),
            all(part.known for part in every),
        )

    @classmethod
    def of(cls, contained: Iterable[str], products: Mapping[str, Iterable[str]], known: bool) -> "Findings":
        pairs = ((product, allergen) for product, allergens in products.items() for allergen in allergens)
        return cls(frozenset(contained), frozenset(pairs), known)

    @property
    def seen(self) -> frozenset[str]:
        """All that keeps it from someone who excludes it, even where there may be more."""
        return self.contained.union([pair[1] for pair in self.by_brand]) if self.by_brand else self.contained

    @property
    def allergens(self) -> frozenset[str] | None:
        return self.seen if self.known else None

    @property
    def products(self) -> dict[str, list[str]]:
        """For each product, what some brands hold and nothing else here is sure to."""
        grouped = defaultdict(list)
        for product, allergen in sorted(self.by_brand):
            if allergen not in self.contained:
                grouped[product].append(allergen)
        return dict(grouped)


NOTHING = Findings()
UNKNOWN = Findings(known=False)
