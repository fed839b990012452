"""What a person can ask of auto-plan: to fill meals, to swap one, or to try another week."""

import datetime as dt
import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError

from mealplanner.accounts.models import User
from mealplanner.diets.compliance import monday_of
from mealplanner.plans.models import Entry
from mealplanner.plans.portions import followers
from mealplanner.plans.pots import Pot, pots_of
from mealplanner.recipes.courses import MEALS
from mealplanner.weeks.models import Habits
from mealplanner.weeks.week import A_DAY

Meal = tuple[dt.date, str]


@dataclass(frozen=True)
class Wish:
    """Fill these meals on these days of one week, where they are empty once `replacing` is taken out.

    What is None comes from the person's settings.
    """

    dates: Sequence[dt.date]
    meals: Sequence[str] | None = MEALS
    replacing: Collection[int] = ()  # ids of entries. Their meals are filled too, wherever they are
    is_swap: bool = False  # none of the replaced recipes may come back
    effort: str | None = None
    cook_days: Sequence[int] | None = None
    budget: float | None = None  # infinite for none
    for_housemates: bool | None = None
    only_replaced: bool = False  # no meal is filled that was empty

    def habits_of(self, user: User) -> Habits:
        """The person's settings with this wish laid over them. Not to be saved."""
        habits = Habits.of(user.pk)
        for name in ("effort", "cook_days", "budget", "for_housemates"):
            if (given := getattr(self, name)) is not None:
                setattr(habits, name, None if given == math.inf else given)
        return habits

    def meals_under(self, habits: Habits) -> Sequence[str]:
        return self.meals or [meal for meal in MEALS if meal not in habits.unplanned_meals] or MEALS


def swap_of(user: User, dates: Sequence[dt.date], meals: Sequence[str]) -> Wish:
    """A dish that is still to be cooked goes with its leftovers, and with what stands beside them."""
    own = Entry.objects.of(user.pk)
    replaced = _uneaten(own.filter(day__in=dates, meal__in=meals))
    if not replaced:
        raise ValidationError("There is nothing to swap: that meal is empty, or already eaten.")
    later = {
        (portion.day, portion.meal)
        for pk, pot in pots_of(user, replaced).items()
        if pot.first.pk == pk and _is_main(pot.first, replaced)
        for portion in pot.portions
        if portion.user_id == user.pk
    }
    beside = (entry for entry in own.filter(day__in={day for day, _ in later}) if _meal_of(entry) in later)
    # What the person put beside a leftover themselves stays, unless it is that leftover.
    pot_ids = {entry.pot_id for entry in replaced}
    following = [entry for entry in _uneaten(beside) if entry.pot_id in pot_ids or entry.automatic]
    return Wish(dates, meals, list({entry.pk: None for entry in (*replaced, *following)}), is_swap=True)


def another_than_last(user: User, date: dt.date) -> Wish | None:
    """To replace what the week's last auto-plan added, except for the pots that anyone has touched since."""
    monday = monday_of(date)
    last = user.plan_changes.filter(autoplan_of=monday, undone_at=None).order_by("-pk").first()
    if last is None:
        return None
    standing = list(Entry.objects.of(user.pk).filter(day__range=(monday, monday + 6 * A_DAY)))
    added, pots = set(last.added), pots_of(user, standing)
    fresh = [
        entry
        for entry in standing
        if entry.pk in added and not entry.edits and entry.status == Entry.Status.PLANNED
    ]
    kept = {_meal_of(entry) for entry in standing if entry not in fresh}
    for pot in {
        pots[entry.pk].id: pots[entry.pk] for entry in fresh if entry.cooked_with_id is None
    }.values():
        if (
            pot.is_cooked
            or _is_spoken_for(pot, fresh)
            or any(_meal_of(each) in kept for each in pot.portions)
        ):
            kept |= {_meal_of(portion) for portion in pot.portions if _is_main(portion, standing)}
    fresh = [entry for entry in fresh if _meal_of(entry) not in kept]
    if not fresh:
        return None
    meals = [meal for meal in MEALS if any(entry.meal == meal for entry in fresh)]
    wish = Wish(sorted({entry.day for entry in fresh}), meals, [entry.pk for entry in fresh])
    return replace(wish, only_replaced=len(meals) < len(MEALS))


def _is_spoken_for(pot: Pot, fresh: Sequence[Entry]) -> bool:
    others = [entry for entry in pot.entries if entry not in fresh]
    own = (entry for entry in pot.entries if entry in fresh)
    return bool(others) and not set(others) <= {portion for entry in own for portion in followers(entry)}


def _meal_of(entry: Entry) -> Meal:
    return entry.day, entry.meal


def _uneaten(entries: Iterable[Entry]) -> list[Entry]:
    """Of the meals of which nothing has been eaten."""
    entries = list(entries)
    done = {_meal_of(entry) for entry in entries if entry.status == Entry.Status.EATEN}
    return [entry for entry in entries if _meal_of(entry) not in done]


def _is_main(entry: Entry, among: Collection[Entry]) -> bool:
    """A recipe that is no side dish, or else all that its meal has."""
    if entry.recipe and entry.recipe.course != "side":
        return True
    return not any(each.pk != entry.pk and _meal_of(each) == _meal_of(entry) for each in among)
