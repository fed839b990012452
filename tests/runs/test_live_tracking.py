from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse
from support.kitchen import make_recipe
from support.people import make_user

from evaluation.offline import EvaluationError
from evaluation.runs import data_sets, tracking
from evaluation.runs.live import live_data
from evaluation.runs.models import DataSet, Run
from evaluation.runs.tasks import track_and_purge
from mealplanner.jobs.models import Job
from recommender import feedback
from recommender.live_algorithm import live_spec

START = datetime(2024, 1, 1, tzinfo=UTC)


@pytest.fixture
def recipes(db):
    return [make_recipe(f"Dish {number}") for number in range(12)]


def rate_all(people, recipes):
    feedback.import_ratings(
        (person.pk, recipe.pk, 5 - (row + column) % 3, START + timedelta(days=(row * 5 + column) % 12))
        for row, person in enumerate(people)
        for column, recipe in enumerate(recipes)
    )


@pytest.fixture
def people(recipes):
    people = [make_user(f"person {number}", password=None) for number in range(5)]
    rate_all(people, recipes)
    return people


def test_a_snapshot_folds_implicit_events_and_leaves_private_recipes_out(owner, recipes):
    private = make_recipe("Secret stew", ["1 onion"], owner=owner)
    rate_all([owner], [recipes[0], private])
    feedback.record(owner.pk, recipes[1].pk, "dismiss", None)
    data = live_data()
    assert (data.items.titles, data.ratings.values.tolist()) == (["Dish 0", "Dish 1"], [5, 2])


def test_a_snapshot_does_not_hold_account_numbers(owner, stranger, recipes):
    rate_all([stranger], recipes)
    assert live_data().user_ids.tolist() == [1] != [stranger.pk]


def test_a_snapshot_stays_as_it_was_taken(people, recipes, owner):
    snapshot = data_sets.snapshot()
    rate_all([owner], recipes)
    assert data_sets.data_of(snapshot).hash == snapshot.summary["hash"] != live_data().hash


def test_simulated_people_never_mix_with_real_ones(owner, stranger, recipes):
    invented = [make_user(f"simulated:{number}", origin="simulated") for number in range(3)]
    rate_all([owner, stranger, invented[0]], recipes)
    assert (live_data().simulated, len(live_data().user_ids)) == (False, 2)
    rate_all(invented, recipes)
    assert (live_data().simulated, len(live_data().user_ids)) == (True, 3)


def test_an_empty_snapshot_says_why(lab):
    assert "Nobody has rated" in lab.post(reverse("runs:data_sets"), {"kind": "live"}, follow=True).text


def test_the_schedule_tracks_the_live_model_once_a_day(people, lab):
    track_and_purge()
    track_and_purge()
    run = Run.objects.get()
    assert (run.tracking, run.algorithms, run.status) == (True, [live_spec()], "done")
    assert Job.objects.filter(kind=tracking.JOB_KIND).count() == 1
    assert lab.get(reverse("runs:tracking")).context["figure"].chart.series[0].name == live_spec()
    assert live_spec() in lab.get(reverse("runs:export_tracking")).text


def test_nothing_is_tracked_twice(people):
    tracking.track()
    with pytest.raises(EvaluationError, match="have changed"):
        tracking.track()


def test_only_the_latest_snapshots_are_kept(people, recipes, owner, monkeypatch):
    monkeypatch.setattr(tracking, "KEPT_SNAPSHOTS", 1)
    tracking.track()
    rate_all([owner], recipes)
    tracking.track()
    assert [bool(data_set.file) for data_set in DataSet.objects.order_by("pk")] == [False, True]


def test_with_too_little_feedback_the_page_says_so(lab, owner, recipes):
    rate_all([owner], recipes)
    assert "Tracking starts at 50" in lab.post(reverse("runs:tracking"), follow=True).text
