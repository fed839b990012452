"""What a person has lately chosen for themselves."""

from dataclasses import dataclass

from mealplanner.accounts.models import User
from mealplanner.plans.models import Entry
from mealplanner.search.offers import Last

_ENTRIES_READ = 150
RECIPE, CALORIES = "recipe:", "calories:"


@dataclass(frozen=True)
class Recent:
    title: str
    last: Last
    kcal: float | None = None  # of something that has no other figure


def recent_things(user: User) -> dict[str, Recent]:
    """The latest first: by a food's key, or by `RECIPE` and an id, or by `CALORIES` and a title."""
    chosen = Entry.objects.of(user.pk).exclude(status=Entry.Status.SKIPPED)
    chosen = chosen.exclude(automatic=True, status=Entry.Status.PLANNED)
    fields = ("title", "recipe_id", "food_key", "grams", "servings", "off_plan", "base_nutrition")
    things: dict[str, Recent] = {}
    for entry in chosen.order_by("-day", "-pk").only(*fields)[:_ENTRIES_READ]:
        last = Last(entry.grams * entry.servings) if entry.grams else Last(None, entry.servings)
        if entry.food_key or entry.recipe_id:
            things.setdefault(entry.food_key or f"{RECIPE}{entry.recipe_id}", Recent(entry.title, last))
        elif entry.is_calories_only:
            kcal = entry.nutrition["energy_kcal"]
            things.setdefault(CALORIES + entry.title.casefold(), Recent(entry.title, last, kcal))
    return things
