"""Feedback as it stood, rebuilt from what the site really writes."""

import datetime as dt

import pytest
import time_machine
from support.kitchen import make_recipe
from support.people import make_user
from support.planner import plan

from evaluation.off_policy.site_logs import past_of
from mealplanner.plans import entries
from recommender import feedback
from recommender.models import Event, Feedback
from recommender.source import current_items

START = dt.datetime(2026, 3, 2, 9, tzinfo=dt.UTC)


def hour(count):
    return START + dt.timedelta(hours=count)


def at(count):
    return time_machine.travel(hour(count), tick=False)


def values(user, *hours):
    past = past_of(current_items().items, simulated=False)
    found = [past.profile(user.pk, hour(count).timestamp()).values.tolist() for count in hours]
    assert found == [past.dataset(hour(count).timestamp()).interactions.values.tolist() for count in hours]
    return found


@pytest.fixture
def soup(db):
    return make_recipe("Soup")


def test_each_earlier_value_comes_back_and_none_comes_early(owner, soup):
    with at(1):
        entry = plan(owner, "dinner", soup)
    with at(2):
        entries.set_status(entry, "eaten")
    with at(3):
        feedback.rate(owner.pk, soup.pk, 5)
    with at(4):
        feedback.rate(owner.pk, soup.pk, 1)
    with at(5):
        feedback.rate(owner.pk, soup.pk, None)
    assert values(owner, 1, 2, 3, 4, 5, 6) == [[], [4], [4.5], [5], [1], [4.5]]


def test_a_removed_entry_counted_while_it_stood(owner, soup):
    with at(1):
        entry = plan(owner, "dinner", soup)
    with at(3):
        entries.remove(entry)
    assert not Feedback.objects.exists()
    assert values(owner, 0, 2, 4) == [[], [4], []]


def test_imported_stars_count_from_their_date_or_else_from_their_import(owner, soup):
    stew = make_recipe("Stew")
    with at(5):
        feedback.import_ratings([(owner.pk, soup.pk, 3, hour(1)), (owner.pk, stew.pk, 5, None)])
    assert values(owner, 0, 2, 6) == [[], [3], [3, 5]]


def test_imported_stars_are_not_hidden_by_choosing_the_recipe_later(owner, soup):
    feedback.import_ratings([(owner.pk, soup.pk, 5, hour(0))])
    with at(3):
        plan(owner, "dinner", soup)
    profile = past_of(current_items().items, simulated=False).profile(owner.pk, hour(2).timestamp())
    assert profile.values.tolist() == [5]
    assert profile.times[0] < hour(2).timestamp()


def test_feedback_whose_events_were_rolled_up_counts_from_its_writing(owner, soup):
    with at(1):
        plan(owner, "dinner", soup)
    Event.objects.all().delete()
    assert values(owner, 0, 2) == [[], [4]]


def test_simulated_feedback_stays_out_of_real_people_s_models(soup):
    dieter = make_user("made-up", origin="simulated")
    with at(1):
        feedback.rate(dieter.pk, soup.pk, 5)
    assert values(dieter, 2) == [[]]
