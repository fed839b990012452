"""Recipes, foods, own labels and recent things in one list, the best guess first."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from mealplanner.accounts.models import User
from mealplanner.diets.eligibility import is_disliked
from mealplanner.diets.store import current_version
from mealplanner.foods.current import current_table
from mealplanner.foods.food import Food
from mealplanner.foods.language.units import GRAMS
from mealplanner.foods.lookup.asked import Asked, read_asked
from mealplanner.foods.lookup.finding import matching_foods
from mealplanner.foods.lookup.name_index import LONGEST_QUERY, SAME, Match, NameIndex, Query
from mealplanner.foods.models import PackagedFood
from mealplanner.foods.packaged.barcodes import is_barcode
from mealplanner.foods.packaged.labels import MAX_KCAL
from mealplanner.foods.packaged.personal import is_personal
from mealplanner.plans.entries import MAX_GRAMS, MEAL_OUT
from mealplanner.recipes.listing import RecipeList
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.search import mended, search
from mealplanner.search.offers import Last, Offer, calories_offer, food_offer, recipe_offer
from mealplanner.search.recent import RECIPE, recent_things

_HANDY = ("apple", "banana", "orange", "yogurt", "milk", "egg", "bread", "almonds", "carrot")
_MOST_WORDINGS = 4
# Added to how well a name matches. Each further recipe loses a little, so that a hundred pizzas leave room
# for a slice of one.
_RECENT, _RECIPE, _OWN_RECIPE, _EACH_FURTHER_RECIPE = 16.0, 7.0, 10.0, -4.0
_AMOUNT_UNUSABLE, _BY_INGREDIENT = -25.0, 20.0
_COUNT_OF_SERVINGS = -12.0  # "3 pancakes" are seldom three servings
_ENOUGH, _GOOD = 3, 55.0  # so many good matches leave no need for those of only some words

_Scored = tuple[float, bool, Offer]


@dataclass(frozen=True)
class Results:
    asked: Asked
    offers: list[Offer] = field(default_factory=list)
    recipes: RecipeList | None = None  # all that match, of which the first are among the offers
    problem: str = ""  # why the amount is refused, whatever it is of
    is_near: bool = False  # the best guess leaves out some of the words

    @property
    def barcode(self) -> str:
        """The text, if it is one."""
        return self.asked.text if is_barcode(self.asked.text) else ""


def find(user: User, text: str, *, foods: int = 12, recipes: int = 12) -> Results:
    """With at most so many foods and so many recipes. Without a text: what is recent, then plain foods."""
    return _Search(user, text.strip()[:LONGEST_QUERY]).results(foods, recipes)


class _Search:
    def __init__(self, user: User, text: str) -> None:
        self.user, self.table = user, current_table()
        self.asked = read_asked(text, self.table.names.has_name)
        self.recent = recent_things(user)

    @cached_property
    def labels(self) -> dict[str, PackagedFood]:
        return {row.key: row for row in PackagedFood.objects.of(self.user.pk)}

    @cached_property
    def query(self) -> Query:
        return self.table.query(self.asked.name)

    def results(self, foods: int, recipes: int) -> Results:
        asked = self.asked
        if not asked.text:
            return Results(asked, list(islice(self._at_hand(recipes), foods)))
        titled = list(self._titled_so(recipes)) if asked.amount else []
        if problem := self._problem():
            return Results(asked, titled, problem="" if titled else problem)
        if asked.kcal:
            return Results(asked, [*titled, calories_offer(self.user, asked.name or MEAL_OUT, asked.kcal)])
        matching = self._matching_recipes() if recipes else None
        scored = [*self._foods(foods), *self._recipes(matching, recipes), *self._recent_calories()]
        whole = [each for each in scored if each[1]]
        has_enough = sum(score >= _GOOD for score, *_ in whole) >= _ENOUGH
        ranked = sorted(whole if has_enough else scored, key=lambda each: -each[0])
        taken = [offer.recipe or offer.food for offer in titled]
        others = [offer for *_, offer in ranked if not taken or (offer.recipe or offer.food) not in taken]
        return Results(
            asked, [*titled, *others], matching, is_near=bool(ranked and not ranked[0][1] and not titled)
        )

    def _problem(self) -> str:
        asked = self.asked
        if is_barcode(asked.text):
            return "That looks like a barcode. Look it up with “Scan a barcode”."
        if asked.problem:
            return asked.problem
        if asked.kcal and asked.kcal > MAX_KCAL:
            return f"“{asked.amount}” is more than the {MAX_KCAL:,} kcal that one entry holds."
        if asked.count * GRAMS.get(asked.exact_unit or "", 0) > MAX_GRAMS:
            return f"“{asked.amount}” is more than the {MAX_GRAMS:,} g that one entry holds."
        return "" if asked.name or asked.kcal else f"Now type what “{asked.amount}” is of."

    def _titled_so(self, recipes: int) -> Iterator[Offer]:
        """Where what reads as an amount is part of a name: "3 bean chilli", "100 calorie bar"."""
        text = self.asked.text
        if not any(map(str.isdecimal, text)) or self.asked.exact_unit:
            return
        things: list[Food | Recipe] = [row.food for row in self.labels.values()]
        things += search(self.user, text)[:1] if recipes else []
        for thing in things:
            title = thing.title if isinstance(thing, Recipe) else thing.name
            if NameIndex([("", title, "")]).has_name(text):
                yield self._offer(thing, Asked(text, text))

    def _foods(self, limit: int) -> Iterator[_Scored]:
        """Recent ones count even where the table alone would not have put them so high."""
        found = matching_foods(self.table, list(self.labels.values()), self.query, limit, as_eaten=True)
        matches = {food.key: (food, match) for food, match in found}
        for match in self._recent_matches:
            if match.key not in matches and match.is_whole and (food := self._food(match.key)):
                matches[match.key] = food, match
        scored = [self._scored(food, match) for food, match in matches.values()]
        return iter(sorted(scored, key=lambda each: -each[0])[:limit])

    def _matching_recipes(self) -> RecipeList:
        """Those that match the words as they were typed, then in other spellings. Recent ones lead."""
        said = (" ".join(spelt for spelt, _ in wording.words) for wording in self.query.wordings)
        texts = dict.fromkeys([*islice(said, _MOST_WORDINGS), self.table.names.mended(self.query)])
        lists = [search(self.user, text).ids for text in texts if text]
        if not any(map(len, lists)) and (unknown := self.query.unknown):
            lists = [search(self.user, text).ids for text in mended(self.asked.name, unknown)]
        ids = np.concatenate([np.zeros(0, np.int64), *lists])
        ids = ids[np.sort(np.unique(ids, return_index=True)[1])] if len(lists) > 1 else ids
        own = [m.key.removeprefix(RECIPE) for m in self._recent_matches if m.key.startswith(RECIPE)]
        is_recent = np.isin(ids, list(map(int, own)))
        return RecipeList(self.user.pk, np.concatenate([ids[is_recent], ids[~is_recent]]))

    def _recipes(self, matching: RecipeList | None, limit: int) -> Iterator[_Scored]:
        recipes = matching[:limit] if matching else []
        titles = NameIndex((str(recipe.pk), recipe.title, "") for recipe in recipes)
        scores = {match.key: match.score for match in titles.matches(self.query) if match.is_whole}
        scored = [
            self._scored(recipe, Match("", scores.get(str(recipe.pk), _BY_INGREDIENT))) for recipe in recipes
        ]
        for place, (score, _, offer) in enumerate(sorted(scored, key=lambda each: -each[0])):
            yield score + place * _EACH_FURTHER_RECIPE, True, offer

    def _recent_calories(self) -> Iterator[_Scored]:
        for match in self._recent_matches if not self.asked.amount else ():
            recent = self.recent[match.key]
            if recent.kcal and match.is_whole:
                offer = calories_offer(self.user, recent.title, recent.kcal, is_recent=True)
                yield min(match.score, SAME) + _RECENT, True, offer

    @cached_property
    def _recent_matches(self) -> list[Match]:
        return NameIndex((key, each.title, "") for key, each in self.recent.items()).matches(self.query)

    def _scored(self, thing: Food | Recipe, match: Match) -> _Scored:
        offer = self._offer(thing, self.asked)
        score = match.score + _RECENT * offer.is_recent + _AMOUNT_UNUSABLE * bool(offer.problem)
        if isinstance(thing, Recipe):
            score += _OWN_RECIPE if thing.owner_id == self.user.pk else _RECIPE
            score += _COUNT_OF_SERVINGS * (self.asked.count != 1 and not self.asked.unit)
        elif match.name != thing.name and not self._is_answered_by(thing.name):
            offer = replace(offer, other_name=match.name)
        return score, match.is_whole, offer

    def _is_answered_by(self, title: str) -> bool:
        return any(match.is_whole for match in NameIndex([("", title, "")]).matches(self.query))

    def _offer(self, thing: Food | Recipe, asked: Asked) -> Offer:
        recent = self.recent.get(f"{RECIPE}{thing.pk}" if isinstance(thing, Recipe) else thing.key)
        last = recent.last if recent else None
        if isinstance(thing, Recipe):
            return recipe_offer(thing, asked, last)
        label = self.labels.get(thing.key)
        if not last and label and (label.last_grams or label.last_servings):
            last = Last(label.last_grams, label.last_servings or 1)
        return food_offer(self.user, thing, asked, last)

    def _food(self, key: str) -> Food | None:
        """Never a label that is forgotten, or someone else's."""
        if is_personal(key):
            return self.labels[key].food if key in self.labels else None
        return None if ":" in key else self.table.get(key)

    def _at_hand(self, recipes: int) -> Iterator[Offer]:
        ids = [int(key.removeprefix(RECIPE)) for key in self.recent if key.startswith(RECIPE)][:recipes]
        visible = {f"{RECIPE}{each.pk}": each for each in RecipeList(self.user.pk, np.array(ids, np.int64))}
        dislikes = current_version(self.user).dislikes
        handy = (key for key in _HANDY if (food := self.table.get(key)) and not is_disliked(food, dislikes))
        for key in dict.fromkeys([*self.recent, *self.labels, *handy]):
            if key in self.recent and (kcal := self.recent[key].kcal):
                if recipes:
                    yield calories_offer(self.user, self.recent[key].title, kcal, is_recent=True)
            elif thing := visible.get(key) or self._food(key):
                yield self._offer(thing, self.asked)
