"""Calls that were written for release 0.1.0, of code that has since been reshaped."""

import copy
import pickle

import pytest
from mealplanner.foods.vocabulary import Term, word_lists
from support.households import MONDAY, plan
from support.ratings import random_data

from evaluation.offline.settings import Settings
from evaluation.offline.top_k import TopKProtocol
from mealplanner.foods.findings import UNKNOWN
from mealplanner.recipes.forms import IngredientsForm
from mealplanner.weeks.forms import HabitsForm
from mealplanner.weeks.models import Habits
from mealplanner.weeks.views import layout
from mealplanner.weeks.week import load_week


def test_the_week_is_laid_out_from_the_released_arguments(owner):
    stew = plan(owner, "1 leek")
    week = load_week(owner, MONDAY)
    [dish] = dict(layout.columns(week, {stew.pk: "Cook 4"})[0].meals)["dinner"]
    assert dish == layout.Dish(stew, dish.amount, "Cook 4", "", False)
    assert layout.weekly_standing(week) == {"weekly_statuses": [], "tallies": []}


def test_forms_take_and_give_what_they_did(owner):
    form = IngredientsForm({"a-lines": "1 leek", "a-servings": 2}, prefix="a", initial={"lines": ["1  leek"]})
    assert form.is_valid()
    assert "lines" not in form.changed_data
    days = HabitsForm(Habits.of(owner.pk)).weekdays()
    assert [field.name for field in days] == [f"minutes_{day}" for day in range(7)]


def test_a_named_tuple_unpacks_as_it_did_and_never_loses_its_later_fields():
    *_, terms, _brands, _shorthands = word_lists()
    term = next(term for term in terms.values() if term.allergens)
    food, allergens, describes = term
    assert term == (food, allergens, describes)
    assert term != Term(food, allergens, describes)
    for same in (term._replace(describes=describes), copy.deepcopy(term), pickle.loads(pickle.dumps(term))):
        assert same.findings == term.findings != UNKNOWN
    with pytest.raises(ValueError, match="no field 'finding'"):
        term._replace(finding=UNKNOWN)


def test_a_protocol_shows_how_it_split_the_ratings():
    data = random_data()
    protocol = TopKProtocol(data, Settings("replay"))
    assert len(protocol.training) + len(protocol.later) == len(protocol.log) == protocol.starts[-1]
    assert not protocol.has_repeats
