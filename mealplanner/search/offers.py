"""Something that the search has found, at the amounts in which it can be added."""

from dataclasses import dataclass
from typing import Any, Literal

from django.utils.text import capfirst

from mealplanner.accounts.models import User
from mealplanner.foods.findings import UNKNOWN, Findings
from mealplanner.foods.food import Food
from mealplanner.foods.language.units import GRAMS, MILLILITRES
from mealplanner.foods.lookup.asked import PRINTED_VOLUMES, Asked
from mealplanner.foods.lookup.helpings import helpings_of, is_poured, is_uncooked
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.packaged import open_food_facts
from mealplanner.foods.packaged.labels import per_serving_of
from mealplanner.foods.packaged.personal import is_personal
from mealplanner.foods.sources.ready import READY_PREFIX, is_eaten_out
from mealplanner.plans.entries import MAX_GRAMS, MAX_SERVINGS
from mealplanner.recipes.models import Recipe
from mealplanner.web.templatetags import ui

Kind = Literal["recipe", "everyday", "ready", "label", "usda", "calories"]

_AMOUNTS_OFFERED = 3
_USUAL_GRAMS = 100.0
_SIZES_ALONE = ("medium", "small", "large", "mini", "whole", "half")


@dataclass(frozen=True)
class Amount:
    """Grams of a food, or else servings."""

    label: str
    nutrition: Nutrition
    grams: float | None = None
    servings: float = 1


@dataclass(frozen=True)
class Offer:
    kind: Kind
    title: str
    amounts: list[Amount]  # the one that was typed, or else the likeliest, first
    food: Food | None = None
    recipe: Recipe | None = None
    problem: str = ""  # why the amount that was typed is not among them
    is_recent: bool = False
    other_name: str = ""  # by which it was found, where its title does not show why

    @property
    def findings(self) -> Findings:
        source = self.food or self.recipe
        return source.findings if source else UNKNOWN

    def fields(self, amount: Amount) -> dict[str, Any]:
        """What adds it, in the planner and in the API."""
        if self.recipe:
            return {"recipe": self.recipe.pk, "servings": amount.servings}
        if self.food:
            much = {"grams": amount.grams} if amount.grams else {"servings": amount.servings}
            return {"food": self.food.key, **much}
        return {"title": self.title, "energy_kcal": amount.nutrition["energy_kcal"]}

    @property
    def remark(self) -> str:
        """What tells it from others of a like name."""
        if self.food and is_uncooked(self.food):
            return "Uncooked weight"
        if self.food and is_eaten_out(self.food.key):
            return "Eaten out"
        if self.food and self.food.source == open_food_facts.CREDIT:
            return "Open Food Facts"
        remarks = {"recipe": "Recipe", "label": "Your label", "usda": "USDA", "calories": "Calories only"}
        return remarks.get(self.kind, "")


@dataclass(frozen=True)
class Last:
    """The amount in which something was had last."""

    grams: float | None
    servings: float = 1


def calories_offer(user: User, title: str, kcal: float, *, is_recent: bool = False) -> Offer:
    amount = Amount(ui.energy(kcal, user), Nutrition.of({"energy_kcal": kcal}))
    return Offer("calories", title, [amount], is_recent=is_recent)


def recipe_offer(recipe: Recipe, asked: Asked, last: Last | None = None) -> Offer:
    counts, problem = _servings(asked, last, "A recipe is counted in servings")
    amounts = [Amount(ui.servings(count), recipe.per_serving * count, servings=count) for count in counts]
    return Offer("recipe", recipe.title, amounts, recipe=recipe, problem=problem, is_recent=bool(last))


def food_offer(user: User, food: Food, asked: Asked, last: Last | None = None) -> Offer:
    if serving := _unweighed_serving(food):
        counts, problem = _servings(asked, last, "Its label gives no weight for a serving")
        amounts = [Amount(ui.servings(count), serving * count, servings=count) for count in counts]
    else:
        amounts, problem = _weighed(user, food, asked, last)
    return Offer(_kind_of(food), food.name, amounts, food, problem=problem, is_recent=bool(last))


def _kind_of(food: Food) -> Kind:
    if is_personal(food.key):
        return "label"
    if food.key.startswith(READY_PREFIX):
        return "ready"
    return "usda" if food.key.startswith(("usda-", "fdc-")) else "everyday"


def _unweighed_serving(food: Food) -> Nutrition | None:
    return None if "serving" in food.unit_grams else per_serving_of(food)


def _servings(asked: Asked, last: Last | None, why_not: str) -> tuple[list[float], str]:
    typed, problem = asked.servings if asked.amount else None, ""
    if asked.amount and typed is None:
        problem = f"{why_not}, so “{asked.amount}” cannot be used."
    elif typed and typed > MAX_SERVINGS:
        return [], f"“{asked.amount}” is more than the {MAX_SERVINGS} servings that one entry holds."
    counts = dict.fromkeys(filter(None, (typed, last.servings if last else None, 1.0, 0.5, 2.0)))
    return list(counts)[:_AMOUNTS_OFFERED], problem


def _weighed(user: User, food: Food, asked: Asked, last: Last | None) -> tuple[list[Amount], str]:
    us = ui.uses_us_units(user)
    labels: dict[float, str] = {}
    for name, grams in helpings_of(food, us=us):
        counted = name.capitalize() if name.startswith(_SIZES_ALONE) or name[:1].isdigit() else f"1 {name}"
        labels.setdefault(round(grams, 1), f"{counted} ({_measured(food, grams, user)})")
    typed, problem = asked.grams_of(food, us=us) if asked.amount else None, ""
    if typed and typed > MAX_GRAMS:
        too_much = f"{ui.number(typed, 0)} g, more than the {MAX_GRAMS:,} g that one entry holds"
        return [], f"“{asked.amount}” of this is {too_much}."
    if asked.amount and not typed:
        problem = f"What “{asked.amount}” of this weighs is not known. Type a weight, or choose an amount."
    usual = list(labels)
    if typed:
        typed = round(typed, 1) if typed >= 1 else typed
        if asked.count != 1 or asked.exact_unit in (*GRAMS, *PRINTED_VOLUMES) or typed not in labels:
            labels[typed] = _as_typed(asked, food, typed, user)
    before = round(last.grams or last.servings * food.unit_grams.get("serving", 0), 1) if last else None
    ordered = (typed, before, *usual[:_AMOUNTS_OFFERED], _USUAL_GRAMS, None if usual else _USUAL_GRAMS / 2)
    offered = [grams for grams in dict.fromkeys(ordered) if grams and grams <= MAX_GRAMS][:_AMOUNTS_OFFERED]
    return [Amount(labels.get(g) or _measured(food, g, user), food.nutrition(g), g) for g in offered], problem


def _as_typed(asked: Asked, food: Food, grams: float, user: User) -> str:
    if asked.exact_unit in (*GRAMS, *PRINTED_VOLUMES):
        return asked.amount
    if not (asked.unit or asked.size or (asked.quantity and asked.quantity.restated)):
        return f"{ui.portion(asked.count)} × {_measured(food, grams / asked.count, user)}"
    return f"{capfirst(asked.amount)} ({_measured(food, grams, user)})"


def _measured(food: Food, grams: float, user: User) -> str:
    if not (food.grams_per_ml and is_poured(food)):
        return ui.weight(grams, user)
    millilitres = grams / food.grams_per_ml
    if ui.uses_us_units(user):
        return f"{ui.number(millilitres / MILLILITRES['fl oz'], 1)}\u00a0fl\u00a0oz"
    return f"{ui.number(millilitres, 0)}\u00a0ml"
