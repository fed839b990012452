from mealplanner.foods.food import Food
from mealplanner.measures import ALLERGEN_LABELS


def allergens_in_words(food: Food) -> list[str]:
    """A few words for each kind that it has."""
    found = food.findings
    kinds = {"Contains": found.contained, "Some brands contain": found.seen - found.contained}
    words = [
        f"{claim} {', '.join(label.lower() for name, label in ALLERGEN_LABELS.items() if name in held)}"
        for claim, held in kinds.items()
        if held
    ]
    if not found.known:
        words.append("Other allergens unknown" if words else "Allergens unknown")
    return words or ["No allergens"]
