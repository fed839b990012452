"""The recipes and single foods that auto-plan may use for one person, as the solver's arrays."""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mealplanner.diets.eligibility import disliked, free_of, is_disliked, too_demanding
from mealplanner.diets.fitting import Floats
from mealplanner.foods.current import current_table
from mealplanner.foods.food import ANIMAL_FAMILIES, FAMILIES, Food
from mealplanner.foods.nutrition import Nutrition
from mealplanner.foods.table import builtin_table
from mealplanner.households.sharing import eaters_by_meal, exclusions_by_meal
from mealplanner.measures import MEASURES, MICRONUTRIENTS, ROW_COUNT, VEGETARIAN
from mealplanner.panel.candidates import Candidates
from mealplanner.plans.days import Day
from mealplanner.plans.models import Entry, copy_of_food
from mealplanner.recipes.catalogue import Catalogue
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.derived import Derived, Rows
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.recipes.models import Recipe
from mealplanner.weeks.items import Item
from mealplanner.weeks.models import Favourite
from mealplanner.weeks.planning.guests import Housemate
from mealplanner.weeks.solver.problem import NO_DISH, NO_FAMILY, Dishes, Indexes, Serving, Slot
from recommender.serving import liking

_LIGHT = ("breakfast", "snack")
_COOKED = ("lunch", "dinner")
_NOT_DINNER = ("breakfast", "lunch", "snack")
# What can stand beside a dish with next to no work: the grams of a helping, and the meals that it suits.
_PLAIN_FOODS = {
    "apple": (180, _NOT_DINNER),
    "banana": (120, _LIGHT),
    "orange": (130, _NOT_DINNER),
    "pear": (180, ("lunch", "dinner", "snack")),
    "low-fat-yogurt": (150, _NOT_DINNER),
    "soy-yogurt": (150, _LIGHT),
    "skim-milk": (200, _LIGHT),
    "soy-milk": (200, _LIGHT),
    "fortified-soy-milk": (200, _LIGHT),
    "cottage-cheese": (100, ("lunch", "snack")),
    "boiled-egg": (50, _NOT_DINNER),
    "whole-wheat-bread": (35, ("breakfast", *_COOKED)),
    "rice-cakes": (18, ("snack",)),
    "almonds": (20, ("snack",)),
    "pumpkin-seeds": (20, _LIGHT),
    "edamame": (80, ("lunch", "snack")),
    "cherry-tomatoes": (100, ("lunch", "snack")),
    "broccoli": (100, ("dinner",)),
    "green-beans": (100, ("dinner",)),
}
# Perishable, but not within a week or two.
_KEEPERS = frozenset(
    {"apple", "carrot", "cheese", "egg", "ginger", "lemon", "milk", "onion", "parmesan", "pasta", "potato"}
)

_FAVOURITE_GAIN = 0.15
_CHANCE = 0.04  # among dishes that are liked about equally, this settles which come up
_DESSERT_COST = 0.2
_DEMANDING_COST = 4.0  # so high that such a recipe is used only when nothing else will do
_RECENT_COST = 0.4  # for last week's dishes, falling to nothing over `_RECENT_DAYS`
_RECENT_DAYS = 28
_TURNED_DOWN_COST = 0.5


def _family_codes(rows: Rows) -> Indexes:
    codes = {family: code for code, family in enumerate(FAMILIES)}
    return np.array([codes.get(family, NO_FAMILY) for (family,) in rows], dtype=np.int64)


_families = Derived(("main_ingredient",), _family_codes)


@dataclass(frozen=True, eq=False)
class AvailableDishes:
    """Dishes are the catalogue's recipes by position, and then `foods`."""

    candidates: Candidates
    foods: list[Food]
    dishes: Dishes
    exclude: dict[str, Exclusions]  # by meal: the person's own, and of those who share that meal
    liking: Floats = field(default_factory=lambda: np.empty(0))  # the recommender's, of the recipes
    dislikes: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by meal: of those with no account
    seed: int = 0

    @classmethod
    def load(cls, week: Sequence[Day], turned_down: Collection[int] = ()) -> "AvailableDishes":
        """`turned_down` are recipes to avoid, like those that the person has taken out of this week."""
        day, table = week[0], current_table()
        exclude = Exclusions.together(*(each.exclude for each in week))
        candidates = Candidates.load(day.user.pk, exclude, day.preferences)
        catalogue = candidates.catalogue
        foods = [food for key in _PLAIN_FOODS if (food := table.get(key))]
        foods = [food for food in foods if not is_disliked(food, day.preferences.dislikes)]

        padded = partial(_padded, foods=len(foods))
        liked = liking(candidates.history) if len(catalogue) else np.empty(0)
        helpings = [_as_stored(food).column for food in foods]
        family = np.full(len(catalogue), NO_FAMILY)
        for positions, codes in _families.parts(catalogue):
            family[positions[positions >= 0]] = codes[positions >= 0]
        perishables = _perishables(catalogue).copy()
        perishables.resize((len(catalogue) + len(foods), perishables.shape[1]))
        dishes = Dishes(
            amounts=np.hstack([catalogue.amounts, np.reshape(helpings, (len(foods), ROW_COUNT)).T]),
            liking=padded(_appeal(catalogue, liked, day, turned_down), 0.5),
            minutes=padded(np.where(catalogue.minutes > 0, catalogue.minutes, np.nan), 0),
            family=padded(family, NO_FAMILY),
            is_dinner=padded(catalogue.of_course("dinner"), False),
            is_food=padded(np.zeros(len(catalogue), dtype=bool), True),
            is_meat_free=padded(free_of(catalogue, VEGETARIAN), True),
            perishables=perishables,
        )
        shared, eaters = exclusions_by_meal(day.user), eaters_by_meal(day.user.pk)
        return cls(
            candidates,
            foods,
            dishes,
            {meal: Exclusions.together(exclude, shared[meal]) for meal in MEALS},
            liked,
            {meal: tuple(text for eater in eaters[meal] for text in eater.dislikes) for meal in MEALS},
            sum(seed_of(day.user.pk, day.date)) + len(turned_down),
        )

    def padded(self, of_recipes: NDArray[Any], filler: float) -> NDArray[Any]:
        """For every dish."""
        return _padded(of_recipes, filler, len(self.foods))

    def slot(
        self,
        meal: str,
        *,
        optional: bool = False,
        banned: Iterable[int] = (),
        own_only: bool = False,
        housemates: Sequence[Housemate] = (),
    ) -> Slot:
        """With `housemates`, of what all of them welcome, and the least pleased of them counts most."""
        catalogue, exclude = self.candidates.catalogue, self.exclude[meal]
        recipes = self.candidates.for_meal(meal) & free_of(catalogue, exclude) & ~catalogue.of_course("drink")
        recipes[catalogue.positions(banned)] = False
        if own_only:
            own = Recipe.objects.filter(owner_id=self.candidates.history.user_id)
            recipes &= np.isin(catalogue.ids, list(own.values_list("pk", flat=True)))
        dislikes, table_liking = self.dislikes.get(meal, ()), None
        if dislikes:
            recipes &= ~disliked(catalogue, dislikes)
        if housemates:
            recipes &= np.all([each.welcome for each in housemates], axis=0)
            dislikes += tuple(text for each in housemates for text in each.days[0].preferences.dislikes)
            everyone = np.array([self.liking, *(each.liking for each in housemates)])
            together = (everyone.mean(axis=0) + everyone.min(axis=0)) / 2
            table_liking = self.dishes.liking + self.padded(together - self.liking, 0)
        is_side = catalogue.of_course("side")
        foods = [
            meal in _PLAIN_FOODS[food.key][1]
            and food.allergens is not None
            and exclude.allows(food.findings)
            and not is_disliked(food, dislikes)
            for food in self.foods
        ]
        extras = np.append(recipes & (is_side | (meal == "snack")), np.array(foods, dtype=bool))
        return Slot(meal, self.padded(recipes & ~is_side, False), extras, optional, table_liking)

    def dish_of(self, entry: Entry) -> int:
        found = self.candidates.catalogue.positions([entry.recipe_id or 0])
        return int(found[0]) if len(found) else self._food_dishes.get(entry.food_key, NO_DISH)

    def batch_of(self, dish: int) -> float | None:
        batches = self.candidates.catalogue.batch_servings
        return float(batches[dish]) or None if 0 <= dish < len(batches) else None

    def servings(self, entries: Sequence[Entry]) -> list[Serving]:
        """One for each entry. Of those that were cooked together, all but the earliest are leftovers."""
        catalogue = self.candidates.catalogue
        cooked_on = {
            entry.pot_id: entry.day for entry in sorted(entries, key=lambda each: each.day, reverse=True)
        }
        servings = []
        for entry in entries:
            dish = self.dish_of(entry)
            is_main = 0 <= dish < len(catalogue) and not catalogue.of_course("side", np.array([dish]))[0]
            amounts, is_leftover = _known_part(entry.nutrition), cooked_on[entry.pot_id] < entry.day
            servings.append(
                Serving(entry.day, entry.meal, dish, entry.servings, amounts, is_main, is_leftover)
            )
        return servings

    def item(self, serving: Serving) -> Item:
        catalogue, item = self.candidates.catalogue, partial(Item, serving.day, serving.meal, automatic=True)
        if serving.dish < len(catalogue):
            return item(
                catalogue.titles[serving.dish],
                serving.portion,
                int(catalogue.ids[serving.dish]),
                batch_servings=self.batch_of(serving.dish),
                freezes_spare=bool(catalogue.freezes[serving.dish] and catalogue.keeps_days[serving.dish]),
            )
        food = self.foods[serving.dish - len(catalogue)]
        return item(food.name, serving.portion, food_key=food.key, grams=helping_grams(food))

    @cached_property
    def _food_dishes(self) -> dict[str, int]:
        return {food.key: dish for dish, food in enumerate(self.foods, len(self.candidates.catalogue))}


def seed_of(user_id: int, monday: dt.date) -> tuple[int, ...]:
    """Other people and other weeks get other plans, and asking twice gets the same."""
    return user_id, monday.toordinal()


def helping_grams(food: Food) -> float:
    return _PLAIN_FOODS[food.key][0]


def _as_stored(food: Food) -> Nutrition:
    """An entry's figures are rounded, which can decide whether a helping meets a minimum."""
    return Entry(servings=1, grams=helping_grams(food), **copy_of_food(food)).nutrition


def _known_part(nutrition: Nutrition) -> Floats:
    """What is planned counts with at least this much, also where it has no figure."""
    column = np.array(nutrition.column)
    return np.where(
        np.isnan(column), [nutrition.at_least(each) for each in (*MEASURES, *MICRONUTRIENTS)], column
    )


def _padded(of_recipes: NDArray[Any], filler: float, foods: int) -> NDArray[Any]:
    return np.append(of_recipes, np.full(foods, filler, dtype=of_recipes.dtype))


def _appeal(catalogue: Catalogue, liked: Floats, monday: Day, turned_down: Collection[int]) -> Floats:
    """The recommender's liking, moved by what this person has asked for or had lately."""
    user_id = monday.user.pk
    appeal = liked - _DESSERT_COST * catalogue.of_course("dessert")
    appeal -= _DEMANDING_COST * too_demanding(catalogue, monday.preferences)
    favourites = Favourite.objects.filter(user_id=user_id).values_list("recipe_id", flat=True)
    appeal[catalogue.positions(favourites)] += _FAVOURITE_GAIN

    span = (monday.date - dt.timedelta(days=_RECENT_DAYS), monday.date + dt.timedelta(days=6))
    nearby = Entry.objects.filter(user_id=user_id, day__range=span, recipe__isnull=False)
    staleness, removed = np.zeros(len(catalogue)), list(turned_down)
    for recipe_id, day, removed_at in nearby.order_by("day").values_list("recipe_id", "day", "removed_at"):
        if day >= monday.date and removed_at:
            removed.append(recipe_id)
        elif day < monday.date and not removed_at:
            staleness[catalogue.positions([recipe_id])] = 1 - (monday.date - day).days / _RECENT_DAYS
    appeal -= _RECENT_COST * staleness
    np.subtract.at(appeal, catalogue.positions(removed), _TURNED_DOWN_COST)
    chance = np.random.default_rng([*seed_of(user_id, monday.date), len(removed)])
    return np.asarray(appeal + chance.uniform(-_CHANCE, _CHANCE, len(catalogue)))


def _perishables(catalogue: Catalogue) -> sparse.csr_array:
    if "perishables" not in catalogue.cache:
        foods = builtin_table().foods.values()
        names = {
            food.base for food in foods if food.perishable and food.family not in ANIMAL_FAMILIES
        } - _KEEPERS
        columns = [column for name, column in catalogue.feature_columns.items() if name in names]
        catalogue.cache["perishables"] = catalogue.features[:, np.array(columns, dtype=np.int64)]
    return catalogue.cache["perishables"]


Larder = AvailableDishes  # its name in 0.1.0
