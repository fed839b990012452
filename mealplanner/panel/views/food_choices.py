"""Single foods to offer for what a person typed, such as "an apple" or "200 g yoghurt"."""

from collections.abc import Collection

from mealplanner.accounts.models import User
from mealplanner.diets.eligibility import is_disliked
from mealplanner.diets.store import current_version
from mealplanner.foods.current import current_table
from mealplanner.foods.food import Food
from mealplanner.foods.lines import read_line
from mealplanner.foods.personal import personal_foods
from mealplanner.foods.table import FoodTable
from mealplanner.panel.views.items import Item, food_item
from mealplanner.plans.entries import MAX_GRAMS
from mealplanner.plans.models import Entry
from mealplanner.web.templatetags.ui import weight

_HANDY = ("apple", "banana", "orange", "yoghurt", "milk", "egg", "bread", "almonds", "carrot")
_RECENT_ENTRIES = 40
_MEASURES_SHOWN = 3
_USUAL_GRAMS = 100.0
_HELPINGS = ("piece", "serving", "glass", "mug", "pot", "slice", "handful")
_SMALLEST_HELPING_GRAMS = 15


def food_choices(user: User, text: str, exclude: Collection[str], limit: int) -> list[list[Item]]:
    """Each food at a few amounts, the likeliest first. Without text: the person's own, then everyday ones."""
    table = current_table()
    if text:
        found = [*((food, None) for food in personal_foods(user.pk, text)), *_matching(text, table, limit)]
    else:
        found = _handy(user, table)
    choices: dict[str, list[Item]] = {}
    for food, grams in found:
        if food.key not in choices and len(choices) < limit:
            choices[food.key] = [food_item(food, exclude, *amount) for amount in _amounts(food, grams, user)]
    return list(choices.values())


def _matching(text: str, table: FoodTable, limit: int) -> list[tuple[Food, float | None]]:
    reading = read_line(text, table)
    named = [(reading.food, reading.grams if reading.quantified else None)] if reading.food else []
    if not (reading.quantified and reading.name):
        # A half-typed word is better served by the search than by the parser's guess.
        return [(food, None) for food in table.search(text, limit)] or named
    # The same words weigh differently for each food: "1 cup", "2 large".
    amount = text.lower().partition(reading.name.lower())[0].strip()
    return named + [(food, _grams_of(amount, food, table)) for food in table.search(reading.name, limit)]


def _grams_of(amount: str, food: Food, table: FoodTable) -> float | None:
    return read_line(f"{amount} {food.name}", table).grams if amount else None


def _handy(user: User, table: FoodTable) -> list[tuple[Food, float | None]]:
    own = Entry.objects.of(user.pk).exclude(food_key="").order_by("-day", "-pk")[:_RECENT_ENTRIES]
    recent = [(table.get(entry.food_key), (entry.grams or 0) * entry.servings) for entry in own]
    dislikes = current_version(user).dislikes
    handy = (food for name in _HANDY for food in table.search(name, 1))
    everyday = [(food, None) for food in handy if not is_disliked(food, dislikes)]
    return [(food, grams) for food, grams in (*recent, *everyday) if food]


def _amounts(food: Food, asked: float | None, user: User) -> list[tuple[float, str]]:
    """What was asked for, then helpings that one would eat ("1 glass" before "1 teaspoon")."""
    helpings = [
        grams
        for word in _HELPINGS
        for label, grams in food.portions
        if label == word and grams >= _SMALLEST_HELPING_GRAMS
    ]
    words = {grams: f"1 {label} ({weight(grams, user)})" for label, grams in reversed(food.portions)}
    ordered = (asked, *helpings[:1], _USUAL_GRAMS, *helpings, *(portion.grams for portion in food.portions))
    usable = dict.fromkeys(grams for grams in ordered if grams and grams <= MAX_GRAMS)
    return [(grams, words.get(grams) or weight(grams, user)) for grams in usable][:_MEASURES_SHOWN]
