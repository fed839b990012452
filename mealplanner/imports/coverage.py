"""Which diets a collection has the data for."""

from collections import Counter
from dataclasses import dataclass

from mealplanner.diets.presets import PRESETS, preset_rules
from mealplanner.measures import MEASURE_BY_KEY
from mealplanner.recipes.models import Collection


@dataclass(frozen=True)
class Coverage:
    diet: str
    recipes: int
    total: int
    lacking: str  # what is most often unknown

    @property
    def share(self) -> float:
        return self.recipes / self.total if self.total else 0.0


def coverage_of(collection: Collection) -> list[Coverage]:
    """A recipe serves a diet when every measure that the diet has a rule for is known."""
    recipes = collection.recipes.filter(archived=False)
    patterns = Counter(
        frozenset(measure for measure, amount in nutrition.items() if amount is not None)
        for nutrition in recipes.values_list("nutrition", flat=True).iterator()
    )
    total = patterns.total()
    rows = []
    for name, preset in PRESETS.items():
        needed = {rule["measure"] for rule in preset_rules(name)}
        usable = sum(count for known, count in patterns.items() if needed <= known)
        missing = {
            m: sum(count for known, count in patterns.items() if m not in known) for m in MEASURE_BY_KEY
        }
        worst = max(missing[measure] for measure in needed)
        lacking = [MEASURE_BY_KEY[m].label for m in MEASURE_BY_KEY if m in needed and missing[m] == worst > 0]
        rows.append(Coverage(preset.label, usable, total, ", ".join(lacking)))
    safe = recipes.filter(allergens_known=True).count()
    return [
        *rows,
        Coverage("Allergies, vegetarian and vegan", safe, total, "Allergens" if safe < total else ""),
    ]
