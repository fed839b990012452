"""A week, arranged for its templates."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mealplanner.accounts.models import User
from mealplanner.diets.compliance import RuleStatus
from mealplanner.foods.nutrition import Nutrition
from mealplanner.households.cautions import exclusions_to_warn_of
from mealplanner.households.sharing import household_members
from mealplanner.measures import VEGETARIAN
from mealplanner.panel.ruled_amounts import RuledAmount, ruled_amounts
from mealplanner.panel.views.items import amount_of, recipe_item
from mealplanner.panel.views.layout import Standing, standing_of
from mealplanner.plans.days import Day
from mealplanner.plans.models import Entry
from mealplanner.plans.pot_notes import PotNote
from mealplanner.plans.pots import Pot, pots_of
from mealplanner.recipes.courses import MEALS
from mealplanner.web.templatetags.ui import format_amount
from mealplanner.weeks.favourites import favourite_recipes, recent_recipes
from mealplanner.weeks.forms import EFFORTS
from mealplanner.weeks.items import Item, unsaved_entries
from mealplanner.weeks.models import Habits
from mealplanner.weeks.origins import Origin, Source, origins, to_thaw
from mealplanner.weeks.planning.autoplan import another_than_last
from mealplanner.weeks.planning.wording import band, weekdays_in_words
from mealplanner.weeks.repeats import is_repeat, pause_reason
from mealplanner.weeks.solver.problem import COOKED_MEALS, KINDS, Frequency
from mealplanner.weeks.totals import week_totals
from mealplanner.weeks.views.menus import saved_menus
from mealplanner.weeks.views.summary import Work, spending, unmet_wishes, work_on
from mealplanner.weeks.week import A_DAY, frequencies


@dataclass(frozen=True)
class Dish:
    entry: Entry
    amount: str
    label: str  # such as "Leftovers from Monday"
    warning: str
    repeats: bool
    origin: Origin | None = None


@dataclass(frozen=True)
class Column:
    day: Day
    meals: dict[str, list[Dish]]
    standing: Standing
    kcal: float | None
    missed: list[RuleStatus]  # of its meal and day rules
    is_over: bool
    has_room: bool
    work: Work | None = None
    thaw: Sequence[str] = ()  # titles, for the next day

    @property
    def next_date(self) -> dt.date:
        return self.day.date + dt.timedelta(days=1)

    @property
    def slots(self) -> list[tuple[str, list[Dish], str]]:
        """Each meal with its dishes, and who else is at the table where that is the same for them all."""
        return [(meal, dishes, _company(dishes)) for meal, dishes in self.meals.items()]

    @cached_property
    def main_dishes(self) -> dict[str, Dish | None]:
        """The dish that stands for each meal: the one with the most energy, and a recipe before a food."""

        def weight(dish: Dish) -> tuple[bool, float]:
            return dish.entry.has_method, dish.entry.nutrition.at_least("energy_kcal")

        return {
            meal: max((dish for dish in dishes if dish.entry.counts), key=weight, default=None)
            for meal, dishes in self.meals.items()
        }

    @property
    def amounts(self) -> list[RuledAmount]:
        """Of the day's rules."""
        daily = (rule for rule in self.day.diet.rules if rule.per == "day")
        return ruled_amounts(self.day.totals, daily, self.day.user)

    @property
    def meals_shown(self) -> list[tuple[str, list[Dish], str, list[RuledAmount]]]:
        """`slots`, each with the amounts of that meal's own rules."""
        return [(meal, dishes, company, self._amounts_at(meal)) for meal, dishes, company in self.slots]

    def _amounts_at(self, meal: str) -> list[RuledAmount]:
        rules = [rule for rule in self.day.diet.rules if rule.meal == meal]
        parts = [entry.nutrition for entry in self.day.meals[meal] if entry.counts] if rules else []
        return ruled_amounts(Nutrition.total(parts), rules, self.day.user) if parts else []

    @property
    def is_whole(self) -> bool:
        return all(dishes for meal, dishes in self.meals.items() if meal != "snack")

    @property
    def worth_saying(self) -> list[RuleStatus]:
        """That a day with an empty meal falls short is no news."""
        return [status for status in self.missed if status.over or self.is_whole]

    @property
    def needs_a_look(self) -> bool:
        return bool(self.worth_saying) or self.standing.tone in ("danger", "warning")


@dataclass(frozen=True)
class Tally:
    """How a week stands against a frequency rule."""

    frequency: Frequency
    count: int

    @property
    def band(self) -> str:
        return band(self.frequency.min, self.frequency.max, str)

    @property
    def over(self) -> int:
        return 0 if self.frequency.max is None else max(self.count - self.frequency.max, 0)

    @property
    def short(self) -> int:
        return max((self.frequency.min or 0) - self.count, 0)


def columns(
    week: Sequence[Day],
    notes: Mapping[int, str] = {},
    *,
    pots: Mapping[int, Pot] | None = None,
    habits: Habits | None = None,
) -> list[Column]:
    """Dishes are described by their `pots`, or else just labelled with `notes`. Both are by entry id."""
    found = origins(week[0].user, [entry for day in week for entry in day.entries], pots) if pots else {}
    unplanned = habits.unplanned_meals if habits else ()

    def dish(day: Day, entry: Entry) -> Dish:
        amount = amount_of(entry.servings, entry.grams, day.user)
        if entry.is_calories_only:
            amount = format_amount(entry.nutrition["energy_kcal"], "energy_kcal", day.user)
        origin = found.get(entry.pk)
        note = origin.note if origin else PotNote(notes.get(entry.pk, ""))
        warning = f"{day.allergen_warning(entry)} {note.warning}".strip()
        return Dish(entry, amount, note.label, warning, is_repeat(entry), origin)

    return [
        Column(
            day,
            {meal: [dish(day, entry) for entry in day.meals[meal]] for meal in MEALS},
            standing_of(_on_its_own(day), (found[each.pk].note for each in day.entries if each.pk in found)),
            day.totals["energy_kcal"],
            [each for each in _on_its_own(day).statuses if day.entries and each.holds is False],
            any(each.over for each in _on_its_own(day).statuses),
            not all(day.meals[meal] for meal in MEALS if meal not in unplanned),
        )
        for day in week
    ]


def weekly_standing(week: Sequence[Day], habits: Habits | None = None) -> dict[str, Any]:
    habits = habits or Habits.of(week[0].user.pk)
    return {
        "weekly_statuses": [status for status in week[-1].statuses if status.rule.per == "week"],
        "tallies": [Tally(frequency, _count(week, frequency.kind)) for frequency in frequencies(habits)],
    }


def week_context(week: Sequence[Day]) -> dict[str, Any]:
    """For the part that is drawn again after every change."""
    user, today = week[0].user, week[0].user.today()
    habits, totals = Habits.of(user.pk), week_totals(user, week[0].date)
    # Next Monday's too, for what is thawed on Sunday.
    next_day = Entry.objects.of(user.pk).filter(day=week[-1].date + A_DAY).exclude(cooked_with=None)
    own = [*(entry for day in week for entry in day.entries), *next_day]
    pots = pots_of(user, own)
    thaw = to_thaw(own, pots, today)
    shown = [
        replace(each, work=work_on(each.day.date, totals.cookings), thaw=thaw.get(each.day.date, ()))
        for each in columns(week, pots=pots, habits=habits)
    ]
    tones = [column.standing.tone for column in shown if column.day.entries]
    to_fill = [column for column in shown if column.day.date >= today] or shown
    return {
        **weekly_standing(week, habits),
        **spending(user, totals.cost, habits.budget),
        "totals": totals,
        "unmet_wishes": unmet_wishes(week),
        "efforts": EFFORTS,
        "for_housemates": habits.for_housemates,
        "effort": EFFORTS[habits.effort],
        "all_within": set(tones) == {"good"} and any(day.diet.rules for day in week),
        "monday": week[0].date,
        "sunday": week[-1].date,
        "today": today,
        "columns": shown,
        **_glance(shown),
        "cooked_meals": COOKED_MEALS,
        "whole_days": [column.day for column in shown if column.is_whole],
        "is_empty": not any(day.entries for day in week),
        "has_rules": any(day.diet.rules for day in week),
        "good_days": tones.count("good"),
        "planned_days": len(tones),
        "first_open": to_fill[0].day.date,
        "has_begun": len(to_fill) < len(shown),
        "has_room": any(column.has_room for column in to_fill),
        "may_try_another": another_than_last(user, week[0].date) is not None,
        "has_housemates": len(household_members(user.pk)) > 1,
        "shelves": shelves(user, exclusions_to_warn_of(user)),
        "menus": saved_menus(user),
        "repeats": _repeats(user, week[-1].exclude),
        "next_monday": week[0].date + dt.timedelta(days=7),
        "last_monday": week[0].date - dt.timedelta(days=7),
    }


def shelves(user: User, exclude: frozenset[str]) -> dict[str, Any]:
    recipes = {"favourites": favourite_recipes(user), "recents": recent_recipes(user)}
    return {name: [recipe_item(recipe, exclude) for recipe in own] for name, own in recipes.items()}


def _glance(shown: Sequence[Column]) -> dict[str, Any]:
    """The rows of the small grid of pictures, and one origin for each mark in it."""
    dishes = [dish for column in shown for dish in column.main_dishes.values() if dish]
    marked = {dish.origin.source: dish.origin for dish in dishes if dish.origin and dish.origin.mark}
    return {
        "meals_in_use": [meal for meal in MEALS if any(dish.entry.meal == meal for dish in dishes)],
        "marks": [marked[source] for source in Source if source in marked],
    }


def _company(dishes: Sequence[Dish]) -> str:
    companies = {dish.origin.note.company if dish.origin else "" for dish in dishes}
    return companies.pop() if len(companies) == 1 else ""


def _on_its_own(day: Day) -> Day:
    """Weekly rules are shown once, for the week."""
    return replace(
        day, diet=replace(day.diet, rules=tuple(rule for rule in day.diet.rules if rule.per != "week"))
    )


def _count(week: Sequence[Day], kind: str) -> int:
    def is_of_kind(entry: Entry) -> bool:
        recipe = entry.readable_recipe
        if recipe is None or recipe.course == "side" or not entry.counts:
            return False
        if kind == "meat_free":
            return recipe.allergens is not None and VEGETARIAN.isdisjoint(recipe.allergens)
        return recipe.main_ingredient in KINDS[kind][1]

    return sum(any(map(is_of_kind, day.meals[meal])) for day in week for meal in COOKED_MEALS)


def _repeats(user: User, exclude: frozenset[str]) -> list[dict[str, Any]]:
    running = list(user.repeats.filter(stopped_at=None).order_by("pk"))
    items = [Item.from_json(repeat.item) for repeat in running]
    return [
        {
            "id": repeat.pk,
            "item": item,
            "recipe": entry and entry.recipe,
            "days": weekdays_in_words(repeat.weekdays),
            "paused": pause_reason(entry, exclude),
        }
        for repeat, item, entry in zip(running, items, unsaved_entries(user, items), strict=True)
    ]
