"""The people at a table, and whose exclusions leave something out, in words."""

from collections.abc import Collection, Sequence

from mealplanner.diets.wording import listed
from mealplanner.foods.findings import Findings
from mealplanner.households.models import Eater
from mealplanner.households.sharing import Companion
from mealplanner.measures import ALLERGEN_LABELS
from mealplanner.recipes.courses import MEALS
from mealplanner.web.templatetags.ui import servings

PORTIONS = {
    0.25: "A toddler",
    0.5: "A young child",
    0.75: "An older child",
    1.0: "An adult",
    1.5: "A big eater",
}


def excluded_in_words(allergens: Collection[str]) -> str:
    return listed([label.lower() for name, label in ALLERGEN_LABELS.items() if name in allergens])


def left_out(companions: Sequence[Companion], meal: str = "") -> str:
    """At one meal, "egg for Sam; peanuts for Bo". Without one, each with their meals."""
    return "; ".join(
        f"{excluded_in_words(each.exclusions)} for {each.name}{'' if meal else _at_meals(each)}"
        for each in companions
        if not meal or meal in each.meals
    )


def cautions(companions: Sequence[Companion], findings: Findings) -> list[str]:
    """For each who must not eat a dish, "Not for Sam at dinner: contains egg"."""
    warnings = ((each, each.exclusions.warning(findings)) for each in companions)
    return [
        f"Not for {each.name}{_at_meals(each)}: {why[0].lower()}{why[1:]}" for each, why in warnings if why
    ]


def _at_meals(companion: Companion) -> str:
    return "" if len(companion.meals) == len(MEALS) else f" at {listed(companion.meals)}"


def meals_in_words(meals: Sequence[str]) -> str:
    return "every meal" if len(meals) == len(MEALS) else listed(meals)


def portion_in_words(portion: float) -> str:
    """Exact, where it is none of the usual ones."""
    return servings(portion) if portion in PORTIONS else f"{portion:g}\u00a0servings"


def eater_in_words(eater: Eater) -> str:
    excluded = excluded_in_words(eater.exclude) or "nothing"
    eats = f"{portion_in_words(eater.portion)} at {meals_in_words(eater.meals)}"
    return f"{eater.name} eats {eats}, and excludes {excluded}."
