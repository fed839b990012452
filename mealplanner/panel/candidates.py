"""The recipes that one person may be offered, whatever is already planned."""

from collections.abc import Collection
from dataclasses import dataclass

from mealplanner.diets.eligibility import disliked, free_of, unverifiable
from mealplanner.diets.rules import Preferences
from mealplanner.households.sharing import exclusions_for
from mealplanner.plans.days import Day
from mealplanner.recipes.catalogue import Catalogue, current_catalogue
from mealplanner.recipes.exclusions import Exclusions
from recommender.algorithms.data import Mask
from recommender.history import History


@dataclass(frozen=True, eq=False)
class Candidates:
    catalogue: Catalogue
    history: History
    exclude: Collection[str]
    welcome: Mask  # visible to them, and not dismissed, rated under 3 or disliked

    @classmethod
    def load(
        cls,
        user_id: int,
        exclude: Collection[str],
        preferences: Preferences,
        catalogue: Catalogue | None = None,
    ) -> "Candidates":
        """`catalogue` is for a second person, whose masks must match the first's while recipes change."""
        catalogue = current_catalogue() if catalogue is None else catalogue
        readable = catalogue.readable_by(user_id)
        history = History.load(user_id, catalogue.items, readable)
        welcome = readable & catalogue.listed
        welcome[history.unwelcome] = False
        if preferences.dislikes:
            welcome &= ~disliked(catalogue, preferences.dislikes)
        return cls(catalogue, history, exclude, welcome)

    @classmethod
    def at_table(cls, day: Day, meal: str) -> "Candidates":
        """With the exclusions of everyone who eats this meal."""
        exclude = Exclusions.together(Exclusions.of(day.exclude), exclusions_for(day.user, meal))
        return cls.load(day.user.pk, exclude, day.preferences)

    def for_meal(self, meal: str) -> Mask:
        """Eligible for the meal, and known to hold nothing excluded."""
        return self.welcome & self.catalogue.suits(meal) & free_of(self.catalogue, self.exclude)

    def unverifiable_for(self, meal: str) -> Mask:
        return self.welcome & self.catalogue.suits(meal) & unverifiable(self.catalogue, self.exclude)
