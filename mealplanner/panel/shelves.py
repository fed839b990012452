"""The shelves that lead the Recipes page: short lists by the person's own pipeline, each for one need."""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np
from django.db.models import Max, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as format_date

from mealplanner.accounts.models import User
from mealplanner.diets.eligibility import too_demanding
from mealplanner.diets.fitting import HELPFULNESS
from mealplanner.diets.wording import listed
from mealplanner.households.sharing import exclusions_by_meal
from mealplanner.panel.candidates import Candidates
from mealplanner.panel.making import what_can_i_make
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Entry
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.representation import summaries
from mealplanner.shopping.spare import spare_stock
from mealplanner.web.templatetags.ui import servings
from recommender.algorithms.data import Mask
from recommender.experiment_hook import Assignment
from recommender.live_algorithm import assignment_for
from recommender.serving import Nudge, shortlist

SHELF_LENGTH = 6
QUICK_MINUTES = 30
A_WHILE = dt.timedelta(days=21)
_OVER_AT = {"breakfast": 11, "lunch": 15, "dinner": 24}  # the hour
_FOODS_NAMED = 3


@dataclass(frozen=True)
class Shelf:
    title: str
    about: str
    cards: list[tuple[Recipe, str]]  # each with a remark
    more: str = ""
    more_url: str = ""


def shelves_for(user: User) -> list[Shelf]:
    """Those that have something to show. No dish is on two, and an arm with no panel has none."""
    assignment = assignment_for(user.pk)
    if assignment.spec is None:
        return []
    shelving = _Shelving(user, assignment)
    # The shelves with the fewest dishes to choose from choose first.
    again, kitchen = shelving.not_for_a_while(), shelving.from_the_kitchen()
    shelves = [shelving.for_you(), shelving.fits_today(), kitchen, shelving.quick_tonight(), again]
    return [shelf for shelf in shelves if shelf and shelf.cards]


class _Shelving:
    def __init__(self, user: User, assignment: Assignment) -> None:
        self.user, self.assignment, self.day = user, assignment, load_day(user, user.today())
        own = Exclusions.of(self.day.exclude)
        candidates = Candidates.load(user.pk, own, self.day.preferences)
        self.catalogue = catalogue = candidates.catalogue
        self.history = candidates.history
        # What is planned or was just eaten needs no discovering.
        self.free = np.ones(len(catalogue), dtype=bool)
        self.free[catalogue.positions(e.recipe_id for e in self.day.nearby if e.recipe_id and e.counts)] = (
            False
        )
        dishes = ~catalogue.of_course("side") & ~too_demanding(catalogue, self.day.preferences)
        self.eligible = {
            meal: dishes & replace(candidates, exclude=Exclusions.together(own, theirs)).for_meal(meal)
            for meal, theirs in exclusions_by_meal(user).items()
        }
        empty = self.day.without(self.day.nearby)
        self.within_diet = {
            meal: self.eligible[meal] & empty.opening(meal).fits(catalogue.amounts) for meal in MEALS
        }
        hour = timezone.localtime(timezone=user.zone).hour
        taken = {entry.meal for entry in self.day.entries}
        self.next_meal = next((m for m, end in _OVER_AT.items() if hour < end and m not in taken), "snack")

    def for_you(self) -> Shelf:
        meals = np.logical_or.reduce([self.within_diet[meal] for meal in _OVER_AT])
        knows_them = len(self.history.positions) or self.history.taste
        return Shelf(
            "For you",
            "From what you rate, plan and eat."
            if knows_them
            else "Rate a few dishes, and these follow your taste.",
            self._cards(self._best("for you", meals)),
            "See more",
            f"{reverse('recipes:list')}?sort=liking&suitable=on",
        )

    def fits_today(self) -> Shelf | None:
        if not self.day.statuses:
            return None
        meal, amounts = self.next_meal, self.catalogue.amounts
        opening = self.day.opening(meal)
        picks = self._best(
            "fits today",
            self.eligible[meal] & opening.fits(amounts) & ~opening.crowds_out(amounts),
            lambda positions: HELPFULNESS * opening.helpfulness(amounts[:, positions]),
        )
        portions = opening.best_portions(amounts[:, list(picks)])
        return Shelf(
            "Fits today",
            f"For {'a snack' if meal == 'snack' else meal}, within what your diet has left. "
            f"{self.day.unknown_warning}".strip(),
            self._cards({at: f"Fits at {servings(size)}" for at, size in zip(picks, portions, strict=True)}),
            "Plan today",
            reverse("panel:today"),
        )

    def from_the_kitchen(self) -> Shelf | None:
        if not spare_stock(self.user, self.day.date):
            return None
        # Dinner's cooking is the one that a kitchen is stocked for, whether or not one is planned yet.
        day = self.day.without(self.day.meals["dinner"])
        length = min(SHELF_LENGTH, self.assignment.length or SHELF_LENGTH)
        cards: list[tuple[Recipe, str]] = []
        for item in what_can_i_make(day, "dinner", 5 * SHELF_LENGTH).items:
            at = self.catalogue.positions([item.recipe.pk])
            if item.uses and len(cards) < length and (self.free[at] & self.eligible["dinner"][at]).any():
                self.free[at] = False
                to_buy = f"{item.missing_count or 'Nothing'} to buy"
                cards.append((item.recipe, f"Uses your {listed(item.uses[:_FOODS_NAMED])}. {to_buy}"))
        about = "Dinners with the least to buy."
        return Shelf("Uses what you have", about, cards, "See more", reverse("panel:make"))

    def quick_tonight(self) -> Shelf | None:
        dinner, minutes = self.day.meals["dinner"], self.catalogue.minutes
        if any(entry.status == Entry.Status.EATEN for entry in dinner):
            return None
        fits = self.day.without(dinner).opening("dinner").fits(self.catalogue.amounts)
        quick = self.eligible["dinner"] & fits & (minutes > 0) & (minutes <= QUICK_MINUTES)
        instead = ", in place of the one you planned" * any(entry.counts for entry in dinner)
        return Shelf(
            "Quick tonight",
            f"Dinner in {QUICK_MINUTES} minutes or less{instead}.",
            self._cards(self._best("quick tonight", quick)),
            "See more",
            f"{reverse('recipes:list')}?course=dinner&minutes={QUICK_MINUTES}&suitable=on&sort=liking",
        )

    def not_for_a_while(self) -> Shelf:
        today = self.day.date
        entries = Entry.objects.of(self.user.pk).exclude(status=Entry.Status.SKIPPED).exclude(recipe=None)
        eaten_on: dict[int, dt.date] = dict(
            entries.values("recipe_id")
            .annotate(last=Max("day"), eaten=Max("day", filter=Q(status=Entry.Status.EATEN)))
            .filter(last__lte=today - A_WHILE, eaten__isnull=False)
            .values_list("recipe_id", "eaten")
        )
        rested = np.zeros(len(self.catalogue), dtype=bool)
        rested[self.catalogue.positions(eaten_on)] = True
        remarks = {}
        for position in self._best("again", rested & np.logical_or.reduce(list(self.within_diet.values()))):
            last = eaten_on[int(self.catalogue.ids[position])]
            remarks[position] = (
                f"Last eaten {format_date(last, 'j F' if last.year == today.year else 'j F Y')}"
            )
        return Shelf(
            "Not cooked for a while",
            "Dishes that you last ate three weeks ago or more.",
            self._cards(remarks),
        )

    def _best(self, shelf: str, allowed: Mask, nudge: Nudge | None = None) -> dict[int, str]:
        """Reasons by position. No later shelf gets these."""
        context = f"{self.day.date} {shelf}"
        picks = dict(
            shortlist(
                self.history, self.assignment, allowed & self.free, SHELF_LENGTH, context=context, nudge=nudge
            )
        )
        self.free[list(picks)] = False
        return picks

    def _cards(self, remarks: dict[int, str]) -> list[tuple[Recipe, str]]:
        ids = self.catalogue.ids[list(remarks)].tolist()
        recipes = summaries(ids) if ids else {}
        return [
            (recipes[pk], remark)
            for pk, remark in zip(ids, remarks.values(), strict=True)
            if pk in recipes and recipes[pk].is_readable_by(self.user.pk)
        ]
