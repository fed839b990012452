"""A person's days as planned, each beside the diet that it is judged by."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from mealplanner.accounts.models import User
from mealplanner.diets.compliance import Helping, RuleStatus, is_compliant, monday_of, rule_statuses
from mealplanner.diets.fitting import Opening
from mealplanner.diets.models import DietVersion
from mealplanner.diets.rules import Diet, Preferences
from mealplanner.diets.store import DietHistory
from mealplanner.diets.wording import describe_excess, name_rules
from mealplanner.foods.nutrition import Nutrition
from mealplanner.measures import MEASURES
from mealplanner.plans.models import Entry, EntryQuerySet
from mealplanner.recipes.courses import MEALS
from mealplanner.recipes.exclusions import Exclusions
from mealplanner.recipes.representation import summaries
from mealplanner.web.compiled import compiled

RECENT_DAYS = 7


@dataclass(frozen=True)
class Day:
    user: User
    date: dt.date
    diet: Diet  # a past day's own
    exclude: (
        Exclusions  # for what is offered: the day's and today's, since safety does not depend on the date
    )
    preferences: Preferences
    nearby: list[Entry]  # of the whole week and the `RECENT_DAYS` before this day, this day's included
    history: DietHistory | None = None  # only of a past day
    current: DietVersion | None = None  # today's, where it has been read

    @cached_property
    def entries(self) -> list[Entry]:
        own = (entry for entry in self.nearby if entry.day == self.date)
        return sorted(own, key=lambda entry: (MEALS.index(entry.meal), entry.pk))

    @cached_property
    def meals(self) -> dict[str, list[Entry]]:
        return {meal: [entry for entry in self.entries if entry.meal == meal] for meal in MEALS}

    @cached_property
    def helpings(self) -> list[Helping]:
        """All that counts towards this day's rules."""
        weekly = any(rule.per == "week" for rule in self.diet.rules)
        return [entry.helping for entry in (self.nearby if weekly else self.entries) if entry.counts]

    @cached_property
    def statuses(self) -> list[RuleStatus]:
        return rule_statuses(self.diet, self.date, self.helpings)

    @property
    def compliant(self) -> bool | None:
        return is_compliant(self.statuses)

    @property
    def totals(self) -> Nutrition:
        return Nutrition.total(helping.nutrition for helping in self.helpings if helping.day == self.date)

    def opening(self, meal: str) -> Opening:
        today = [helping for helping in self.helpings if helping.day == self.date]
        in_meal = [helping.nutrition for helping in today if helping.meal == meal]
        already = {measure: sum(part.at_least(measure) for part in in_meal) for measure in MEASURES}
        # A skipped meal needs no room kept for it.
        return Opening.of(meal, self.statuses, {entry.meal for entry in self.entries}, already)

    def without(self, entries: Iterable[Entry]) -> "Day":
        """The day as it would be if these were removed."""
        gone = {entry.pk for entry in entries}
        return replace(self, nearby=[entry for entry in self.nearby if entry.pk not in gone])

    @property
    def warnings(self) -> list[str]:
        of_entries = (self.allergen_warning(entry) for entry in self.entries if entry.counts)
        passed = (describe_excess(status, self.user.energy_unit) for status in self.statuses if status.over)
        return [warning for warning in (*of_entries, *passed, self.unknown_warning) if warning]

    def allergen_warning(self, entry: Entry) -> str:
        exclude, findings = self._exclusions_for(entry), entry.findings
        if objection := exclude.objection(entry.title, findings, "you exclude"):
            return objection
        if not exclude.allows(findings):
            return f"The allergens of {entry.title} are not known. Check its ingredients yourself."
        return ""

    def _exclusions_for(self, entry: Entry) -> Exclusions:
        """A past day keeps its own. An uneaten dish also answers to those that it was planned under."""
        if self.history is None:
            return Exclusions.of(self.exclude)
        excluded = set(self.diet.exclude)
        if entry.status == Entry.Status.PLANNED:
            excluded.update(self.history.at(entry.created_at).exclude)
        return Exclusions(excluded, self.history.brands_since(self.date))

    @property
    def unknown_warning(self) -> str:
        unsettled = [status for status in self.statuses if status.state == "unknown"]
        if not unsettled:
            return ""
        figure = "figure" if all(status.has_unknown for status in unsettled) else "exact figure"
        rules = name_rules(status.rule for status in unsettled)
        return f"Something planned has no {figure} for {rules}, so only the known part is counted."


def load_day(user: User, date: dt.date, *, with_recipes: bool = True) -> Day:
    return load_days(user, date, date, with_recipes=with_recipes)[0]


def load_day_alone(user: User, date: dt.date) -> Day:
    """For its entries, statuses and warnings. `nearby` holds other days only if a rule is weekly."""
    history = DietHistory.load(user, since=date)
    weekly = any(rule.get("per") == "week" for version in history.versions for rule in version.rules)
    entries = _entries_between(user.pk, *(_reach(date) if weekly else (date, date)))
    _add_recipes([entry for entry in entries if entry.day == date])
    return _day(user, date, history, entries)


def load_days(user: User, first: dt.date, last: dt.date, *, with_recipes: bool = True) -> list[Day]:
    """Both ends included, in two queries, and one more for the entries' recipes."""
    history = DietHistory.load(user, since=first)
    entries = _entries_between(user.pk, _reach(first)[0], _reach(last)[1])
    if with_recipes:
        # One day's page shows nothing of the recipes of the days around it.
        _add_recipes([entry for entry in entries if first < last or entry.day == first])
    return [
        _day(user, first + dt.timedelta(days=offset), history, entries)
        for offset in range((last - first).days + 1)
    ]


def _add_recipes(entries: list[Entry]) -> None:
    recipes = summaries({entry.recipe_id for entry in entries if entry.recipe_id})
    for entry in entries:
        entry.recipe = recipes.get(entry.recipe_id or 0)


@compiled
def _entries_between(user_id: int, first: dt.date, last: dt.date) -> EntryQuerySet:
    return Entry.objects.of(user_id).filter(day__range=(first, last))


def _reach(date: dt.date) -> tuple[dt.date, dt.date]:
    return date - dt.timedelta(days=RECENT_DAYS), monday_of(date) + dt.timedelta(days=6)


def _day(user: User, date: dt.date, history: DietHistory, entries: list[Entry]) -> Day:
    start, end = _reach(date)
    nearby = [entry for entry in entries if start <= entry.day <= end]
    first_planned_at = min((entry.created_at for entry in nearby if entry.day == date), default=None)
    diet, current = history.on(date, first_planned_at).diet, history.current
    exclude = Exclusions(diet.exclude.union(current.exclude), current.own_brands)
    past = history if date < history.today else None
    return Day(user, date, diet, exclude, current.preferences, nearby, past, current)
