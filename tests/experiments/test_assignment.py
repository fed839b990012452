import pytest
from django.core.exceptions import ImproperlyConfigured, ValidationError
from support.experiments import by_arm, offered, person_in, report_of, shown, start_experiment
from support.kitchen import energy, make_recipe, set_diet

from evaluation.experiments import design, lifecycle, participation
from recommender import feedback
from recommender.algorithms import registry
from recommender.algorithms.base import Algorithm
from recommender.live_algorithm import assignment_for, live_spec
from recommender.loaded import forget_models
from recommender.models import Impression
from recommender.own_algorithms import register_paths
from recommender.training import ready_version

pytestmark = pytest.mark.usefixtures("dishes")
DAY = 86_400


class Backwards(Algorithm):
    name = "backwards"

    def fit(self, dataset):
        self.scores = dataset.items.ids.astype(float)
        return self

    def score(self, profile):
        return self.scores + 0 * self.scores[profile.items].sum()


class Broken(Backwards):
    name = "broken"

    def score(self, profile):
        raise RuntimeError("No.")


@pytest.fixture
def own_algorithms(monkeypatch):
    monkeypatch.setattr(registry, "_classes", registry.available())
    register_paths([f"{__name__}.Backwards", f"{__name__}:Broken"])


def test_a_person_keeps_their_arm_at_the_cost_of_one_query(django_assert_num_queries):
    experiment = start_experiment()
    user = person_in(experiment, 1)
    first = assignment_for(user.pk)
    with django_assert_num_queries(1):
        assert assignment_for(user.pk) == first
    assert (first.spec, first.arm) == ("cb", f"{experiment.pk}:b")
    assert ready_version("cb")


def test_a_crossover_moves_people_on_each_period(clock):
    user = person_in(start_experiment(arms=[("a", "cb"), ("b", "cf"), ("c", "popular")], period_days=2), 1)
    specs = []
    for _ in range(7):
        specs.append(assignment_for(user.pk).spec)
        clock.wait(DAY)
    assert specs == ["cf", "cf", "popular", "popular", "cb", "cb", "cf"]


def test_a_pause_and_an_end_serve_the_default_and_can_be_undone(clock):
    experiment = start_experiment()
    user = person_in(experiment, 1)
    for stop in (lifecycle.pause, lifecycle.end):
        stop(experiment)
        assert assignment_for(user.pk).arm == ""
        lifecycle.resume(experiment)
        assert assignment_for(user.pk).spec == "cb"
    lifecycle.end(experiment)
    clock.wait(DAY)
    with pytest.raises(ValidationError, match="for a day"):
        lifecycle.resume(experiment)


def test_a_study_by_consent_takes_nobody_unasked():
    experiment = start_experiment(enrolment="consent")
    user = person_in(experiment, 1)
    assert assignment_for(user.pk).spec == live_spec()
    participation.take_part(experiment, user, consent=True)
    assert assignment_for(user.pk).spec == "cb"
    participation.withdraw(experiment, user)
    assert assignment_for(user.pk).spec == live_spec()


@pytest.mark.parametrize("origin", ["imported", "simulated"])
def test_only_real_people_join_a_real_experiment(origin):
    experiment = start_experiment()
    assert assignment_for(person_in(experiment, 0, origin=origin).pk).arm == ""
    assert not experiment.participants.exists()


def test_an_arm_with_no_panel_still_counts_its_people():
    experiment = start_experiment(arms=[("a", None), ("b", "cb")], metric="days_planned")
    assert offered(person_in(experiment, 0)) == []
    assert by_arm(report_of(experiment), "assigned") == [1, 0]


def test_every_arm_offers_only_what_the_diet_allows(dishes):
    make_recipe("Feast", nutrition={"energy_kcal": 5000})
    make_recipe("Satay", ["50 g peanuts"], nutrition={"energy_kcal": 500})
    experiment = start_experiment(arms=[("a", "random"), ("b", "cb"), ("c", "blend")])
    for arm in range(3):
        set_diet(user := person_in(experiment, arm), energy(max=1600), exclude=["peanut"])
        assert {item.recipe for item in offered(user)} == set(dishes)


def test_a_started_experiment_is_frozen_and_runs_alone():
    experiment = start_experiment()
    with pytest.raises(ValidationError, match="frozen"):
        design.save_design(experiment, arms=experiment.arms[::-1])
    with pytest.raises(ValidationError, match="Test has the suggestions panel"):
        start_experiment(name="Second")


@pytest.mark.parametrize(
    ("arms", "fields", "cause"),
    [
        ([("a", "cb")], {}, "from 2 to"),
        ([("a", "cb"), ("A", "cf")], {}, "name of its own"),
        ([("a", "cb"), ("=b", "cf")], {}, "cannot name an arm"),
        ([("a", "cb"), ("b", "cf:friends=3")], {}, "no parameter 'friends'"),
        ([("a", "cb"), ("b", "cf", 0)], {}, "a weight is from"),
        ([("a", "cb"), ("b", None)], {}, "no panel has no CTR"),
        ([("a", "cb"), ("b", "cf", 2)], {"period_days": 7}, "must be equal"),
    ],
)
def test_a_bad_design_is_refused_with_its_cause(arms, fields, cause):
    with pytest.raises(ValidationError, match=cause):
        start_experiment(arms=arms, **fields)


def test_an_own_algorithm_with_only_fit_and_score_serves_an_arm(own_algorithms):
    user = person_in(start_experiment(arms=[("a", "cb"), ("b", "backwards")]), 1)
    forget_models()
    assert {item.source for item in shown(user)} == {"backwards"}
    assert not Impression.objects.get().fallback
    feedback.rate(user.pk, make_recipe("Newer than the model").pk, 5)
    assert [item.source for item in offered(user)].count("backwards") == 4


def test_a_list_served_by_a_fallback_is_recorded_and_stays_in_its_arm(own_algorithms):
    experiment = start_experiment(arms=[("a", "cb"), ("b", "broken")])
    assert len(shown(person_in(experiment, 1))) == 4
    report = report_of(experiment)
    assert by_arm(report, "fallbacks") == by_arm(report, "impressions") == [0, 1]


@pytest.mark.parametrize(
    "path", ["no.such.Module", "collections.Counter", "recommender.algorithms.base.Algorithm"]
)
def test_a_path_that_is_no_algorithm_is_refused_by_name(path):
    with pytest.raises(ImproperlyConfigured, match=f"MEALPLANNER_ALGORITHMS names {path}"):
        register_paths([path])
