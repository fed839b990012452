"""What the list of recipes is narrowed by, read from its address."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
from django.http import QueryDict
from django.urls import reverse

from mealplanner.accounts.models import User
from mealplanner.measures import MEASURE_BY_KEY, MEASURE_INDEX, MEASURES, MOST_INDEX
from mealplanner.recipes import tree
from mealplanner.recipes.catalogue import Catalogue
from mealplanner.recipes.costing import readers_prices
from mealplanner.recipes.exclusions import avoided_by
from mealplanner.tabular.numbers import parse_number
from mealplanner.web.templatetags.ui import display_unit, number
from recommender.algorithms.data import Floats, Mask

TIME_LIMITS = {"15": "15 min or less", "30": "30 min or less", "60": "1 hour or less"}
_NAMES = (*tree.GROUPINGS, "q", "minutes", "suitable", "cost", "sort")
_ROUNDING = 1e-9


class Limit(NamedTuple):
    """On one serving, as it was typed and in the person's own unit."""

    measure: str
    least: str = ""
    most: str = ""


class Applied(NamedTuple):
    label: str
    url_without: str


@dataclass(frozen=True)
class Unknown:
    """The recipes that a maximum leaves out only because they have no figure."""

    lacking: str
    recipes: Mask


class Filters:
    def __init__(self, user: User, catalogue: Catalogue, given: QueryDict) -> None:
        self.user, self.catalogue = user, catalogue
        self.avoided, self.prices = avoided_by(user), readers_prices()
        self.chosen = {name: given.get(name, "").strip() for name in _NAMES}
        rows = zip_longest(*(given.getlist(name) for name in Limit._fields), fillvalue="")
        limits = (Limit(*map(str.strip, row)) for row in rows)
        self.limits = list(islice((each for each in limits if each.least or each.most), len(MEASURES)))
        self.applied: list[Applied] = []  # those that are folded away, so that the list can show them
        self.problems: list[str] = []
        self.unknown: list[Unknown] = []
        self.visible = catalogue.visible_to(user.pk)
        self._passing = self.visible.copy()
        self._choose()
        self._limit_cost()
        for limit in self.limits:
            self._limit(limit)

    @cached_property
    def costs(self) -> Floats:
        return self.prices.of_servings(self.catalogue)

    @property
    def among(self) -> Mask:
        return np.asarray(self._passing & ~self.in_doubt)

    @cached_property
    def in_doubt(self) -> Mask:
        """What passes every filter that can be checked, but has no figure for some maximum."""
        lacking = np.logical_or.reduce([each.recipes for each in self.unknown], initial=False)
        return np.asarray(self._passing & lacking)

    def url(self, without: str | Limit = "") -> str:
        pairs = [(name, value) for name, value in self.chosen.items() if value and name != without]
        for limit in self.limits:
            pairs += limit._asdict().items() if limit != without else ()
        return f"{reverse('recipes:list')}?{urlencode(pairs)}".removesuffix("?")

    def _choose(self) -> None:
        catalogue, chosen = self.catalogue, self.chosen
        for grouping in filter(chosen.get, tree.GROUPINGS):
            self._passing &= tree.members(catalogue, self.user, grouping, chosen[grouping])
            if grouping != "course":
                labels = {branch.key: branch.label for branch in tree.branches(self.user, grouping)}
                self._note(labels.get(chosen[grouping].lower(), tree.GROUPINGS[grouping]), grouping)
        if chosen["minutes"] in TIME_LIMITS:
            self._passing &= (catalogue.minutes > 0) & (catalogue.minutes <= int(chosen["minutes"]))
            self._note(TIME_LIMITS[chosen["minutes"]], "minutes")
        if chosen["suitable"]:
            self._passing &= self.avoided.acceptable(catalogue)
            self._note("Hide what I avoid", "suitable")

    def _limit_cost(self) -> None:
        if (most := self._figure(self.chosen["cost"], "cost")) is not None:
            self._keep_under(self.costs, most, "a full price")
            self._note(f"At most {self.prices.money(most)} a serving", "cost")

    def _limit(self, limit: Limit) -> None:
        if limit.measure not in MEASURE_BY_KEY:
            self.problems.append(f"“{limit.measure[:40]}” is not a measure, so its limit is not used.")
            return
        measure, amounts = MEASURE_BY_KEY[limit.measure], self.catalogue.amounts
        factor, unit = display_unit(measure.key, self.user)
        least, most = (self._figure(text, measure.noun) for text in (limit.least, limit.most))
        bounds = []
        if least is not None:
            known = np.nan_to_num(amounts[MEASURE_INDEX[measure.key]])
            self._passing &= known >= least / factor - _ROUNDING
            bounds.append(f"at least {number(least, 3)}")
        if most is not None:
            self._keep_under(amounts[MOST_INDEX[measure.key]], most / factor, f"a figure for {measure.noun}")
            bounds.append(f"at most {number(most, 3)}")
        if least is not None and most is not None and least > most:
            self.problems.append(f"The minimum for {measure.noun} is above its maximum.")
        if bounds:
            self._note(f"{measure.label}: {', '.join(bounds)}\u00a0{unit}", limit)

    def _keep_under(self, figures: Floats, most: float, lacking: str) -> None:
        self._passing &= ~(figures > most + _ROUNDING)
        self.unknown.append(Unknown(lacking, np.isnan(figures)))

    def _figure(self, text: str, of: str) -> float | None:
        if not text:
            return None
        try:
            figure = parse_number(text.removeprefix(self.prices.symbol), thousands=True, fractions=True)
        except ValueError as error:
            self.problems.append(f"{error} That limit on {of} is not used.")
            return None
        if figure < 0:
            self.problems.append(f"A limit on {of} cannot be below 0, so it is not used.")
            return None
        return figure

    def _note(self, label: str, name: str | Limit) -> None:
        self.applied.append(Applied(label, self.url(without=name)))
