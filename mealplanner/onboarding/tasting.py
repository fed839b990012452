"""Where a person stands in set-up's dozen questions.

Their answers are ordinary ratings. The session adds only the order of the questions, which shows the skips.
"""

from dataclasses import dataclass

from django.contrib.sessions.backends.base import SessionBase

from mealplanner.accounts.models import User
from mealplanner.onboarding.sampler import DOZEN, acceptable_to, recipes_to_rate
from mealplanner.recipes.catalogue import current_catalogue
from mealplanner.recipes.listing import RecipeList
from mealplanner.recipes.models import Recipe
from recommender import feedback
from recommender.models import Feedback

_ASKED = "set_up_asked"
_REMEMBERED, _SHOWN = 500, 2 * DOZEN


@dataclass(frozen=True)
class Sheet:
    question: Recipe | None
    earlier: list[tuple[Recipe, float | None]]  # the latest first, with their stars
    rated: int

    wanted = DOZEN
    faces = (
        (1, "frown", "Not at all"),
        (2, "annoyed", "Not really"),
        (3, "meh", "Neutral"),
        (4, "smile", "A little"),
        (5, "laugh", "A lot"),
    )

    @property
    def is_full(self) -> bool:
        return self.rated >= self.wanted


class Tasting:
    def __init__(self, user: User, session: SessionBase) -> None:
        self._user, self._session = user, session
        self._catalogue = current_catalogue()
        self._acceptable = acceptable_to(user, self._catalogue)

    def answer(self, recipe: int, value: int | None, clear: bool = False) -> bool:
        """Says whether the recipe may be asked about. A skip leaves a rating from another tab as it is."""
        if not self._acceptable[self._catalogue.positions([recipe])].any():
            return False
        if value or clear:
            feedback.rate(self._user.pk, recipe, value)
        if recipe not in (asked := self._asked()):
            self._session[_ASKED] = [*asked, recipe][-_REMEMBERED:]
        return True

    def sheet(self, wants_more: bool = False) -> Sheet:
        ratings = Feedback.objects.filter(user_id=self._user.pk).exclude(stars=None).order_by("pk")
        stars, asked = dict(ratings.values_list("item_id", "stars")), self._asked()
        skipped = [recipe for recipe in asked if recipe not in stars]
        goes_on = wants_more or len(stars) < DOZEN
        question = next(iter(recipes_to_rate(self._user, 1, skipped)), None) if goes_on else None
        # What they have since excluded leaves the page. Ratings from another device or page join it.
        met = self._catalogue.positions([*(recipe for recipe in stars if recipe not in asked), *asked])
        latest = self._catalogue.ids[met[self._acceptable[met]]][::-1][:_SHOWN]
        earlier = [(recipe, stars.get(recipe.pk)) for recipe in RecipeList(self._user.pk, latest)]
        return Sheet(question, earlier, len(stars))

    def _asked(self) -> list[int]:
        return list(self._session.get(_ASKED, []))
