"""What a stored plan does not do as its owner wished, in sentences."""

import datetime as dt
from collections.abc import Iterator, Sequence

from mealplanner.accounts.models import User
from mealplanner.costs.shop import Shop
from mealplanner.diets.compliance import monday_of
from mealplanner.diets.wording import name_rules
from mealplanner.plans.days import load_days
from mealplanner.plans.models import Entry
from mealplanner.plans.pots import pots_of
from mealplanner.weeks.models import Habits
from mealplanner.weeks.planning.guests import Housemate
from mealplanner.weeks.planning.wording import counted, listed
from mealplanner.weeks.solver.household import STYLES
from mealplanner.weeks.totals import Totals, week_totals

_WHOLE_WEEK = 18  # meals planned at once. With fewer, the week's work is mostly the person's own doing


def shortfalls(
    user: User, added: Sequence[Entry], habits: Habits, housemates: Sequence[Housemate]
) -> list[str]:
    if not added:
        return []
    notes = [*_leftover_nights(user, added, habits), *_breakfasts(added, habits), *_housemates(housemates)]
    notes += _unknown_totals(user, added)
    notes += _unshared(user, added, housemates) if habits.for_housemates else ()
    is_whole_week = len({(entry.day, entry.meal) for entry in added}) >= _WHOLE_WEEK
    is_whole_week &= habits.effort != Habits.Effort.VARIED
    if is_whole_week or habits.budget is not None:
        monday = monday_of(added[0].day)
        totals = week_totals(user, monday)
        notes += _effort(user, monday, totals, habits) if is_whole_week else ()
        notes += _budget(user, totals, habits.budget) if habits.budget is not None else ()
    return notes


def _leftover_nights(user: User, added: Sequence[Entry], habits: Habits) -> Iterator[str]:
    dinners = [each for each in added if each.meal == "dinner" and each.day.weekday() in habits.leftover_days]
    pots = pots_of(user, dinners)
    met = {
        each.day
        for each in dinners
        if each.recipe and each.recipe.course != "side" and pots[each.pk].is_leftover(each)
    }
    if missed := sorted({entry.day for entry in dinners} - met):
        yield (
            f"Dinner on {listed([f'{day:%A}' for day in missed])} is cooked afresh, not leftovers: "
            "nothing cooked before it both keeps that long and fits that day."
        )


def _breakfasts(added: Sequence[Entry], habits: Habits) -> Iterator[str]:
    different = {entry.recipe_id for entry in added if entry.meal == "breakfast" and entry.recipe_id}
    if habits.same_breakfasts and len(different) > 1:
        yield f"There are {len(different)} breakfasts, since no one of them was found to fit every day."


def _unknown_totals(user: User, added: Sequence[Entry]) -> Iterator[str]:
    dates = {entry.day for entry in added}
    days = [day for day in load_days(user, min(dates), max(dates), with_recipes=False) if day.date in dates]
    unknown = [(day.date, each.rule) for day in days for each in day.statuses if each.state == "unknown"]
    if daily := [(date, rule) for date, rule in unknown if rule.per != "week"]:
        names = list(dict.fromkeys(f"{date:%A}" for date, _ in daily))
        yield (
            f"Something on {listed(names)} has no figure for {name_rules(rule for _, rule in daily)}, "
            f"so {'that day is' if len(names) == 1 else 'those days are'} not known to keep to your diet."
        )
    elif unknown:
        yield f"Something this week has no figure for {name_rules(rule for _, rule in unknown)}."


def _housemates(housemates: Sequence[Housemate]) -> Iterator[str]:
    """Without naming a target of theirs, which is private."""
    for each in housemates:
        seats, name = each.guest.seats, each.member.name
        days = {day.date: day for day in load_days(each.member.user, min(seats)[0], max(seats)[0])}
        if empty := [f"{day:%A}’s {meal}" for day, meal in sorted(seats) if not days[day].meals[meal]]:
            yield f"{name} has no portion of {listed(empty)}: none fits what their day has left."
        full = (days[date] for date in sorted({date for date, _ in seats}) if all(days[date].meals.values()))
        if short := [f"{day.date:%A}" for day in full if not day.compliant]:
            yield f"{name}’s portions do not meet all of their own diet on {listed(short)}."


def _unshared(user: User, added: Sequence[Entry], housemates: Sequence[Housemate]) -> Iterator[str]:
    days = {entry.day for entry in added}
    own = set(Entry.objects.of(user.pk).filter(day__in=days).values_list("day", "meal"))
    for each in housemates:
        seats = each.guest.seats
        theirs = Entry.objects.of(each.member.user_id).filter(day__in=days).values_list("day", "meal")
        shared = {meal for _, meal in seats}
        if missed := [
            f"{day:%A}’s {meal}" for day, meal in sorted(own - {*theirs, *seats}) if meal in shared
        ]:
            name = each.member.name
            yield f"You had planned {listed(missed)} already, so {name} has no portion until you share it."


def _effort(user: User, monday: dt.date, totals: Totals, habits: Habits) -> Iterator[str]:
    style = STYLES[habits.effort]
    over = [
        f"{amount} {words} (the aim is {limit:.0f})"
        for amount, limit, words in (
            (totals.recipes, style.recipes, "recipes"),
            (totals.minutes, style.minutes, "minutes"),
            (totals.things, style.things, "things to buy"),
        )
        if amount > limit
    ]
    if over:
        yield (
            f"This is more than a {habits.effort} week: {listed(over)}. "
            "No easier one was found that keeps to every rule."
        )
    dinners = Entry.objects.of(user.pk).filter(
        day__range=(monday, monday + dt.timedelta(days=6)), meal="dinner"
    )
    mains = list(dinners.exclude(recipe=None).exclude(recipe__course="side").values_list("day", "recipe"))
    different, nights = len({recipe for _, recipe in mains}), len({day for day, _ in mains})
    if nights == 7 and different < min(style.dinners or 0, 7 - len(habits.leftover_days)):
        yield f"The week has only {counted(different, 'different dinner')}: no more were found to fit."


def _budget(user: User, totals: Totals, budget: float) -> Iterator[str]:
    shop, cost = Shop.of(user), totals.cost
    if cost.amount > budget + 0.005:
        yield f"The week costs about {shop.money(cost.amount)}, over your budget of {shop.money(budget)}."
    elif not cost.is_complete:
        yield f"The budget covers only what has a price. {cost.note}"
