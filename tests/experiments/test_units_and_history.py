"""Households as units, and the weeks before the start."""

import csv
import datetime as dt

import pytest
from support.experiments import by_arm, exported, offered, person_in, report_of, shown, start_experiment
from support.households import move_in
from support.kitchen import energy, set_diet
from support.online_logs import report_on_text
from support.people import make_user

from evaluation.experiments import daily_cleanup, participation, results
from evaluation.online.contests import sums_before
from evaluation.online.text import as_text
from mealplanner.households import membership
from mealplanner.plans import entries
from recommender import feedback
from recommender.live_algorithm import assignment_for

pytestmark = pytest.mark.usefixtures("dishes", "clock")
DAY = 86_400


@pytest.mark.parametrize("enrolment", ["everyone", "consent"])
def test_housemates_share_an_arm_whoever_comes_first(researcher, client_for, enrolment):
    experiment = start_experiment(researcher, enrolment=enrolment)
    host, guest = person_in(experiment, 1), person_in(experiment, 0)
    move_in(host, guest)
    for person in (guest, host):
        if enrolment == "consent":
            participation.take_part(experiment, person, consent=True)
        shown(person)
    files = (exported(client_for(researcher), experiment, file) for file in ("impressions", "events"))
    for report in (report_of(experiment), report_on_text(*files)):
        assert (by_arm(report, "assigned")[-1], by_arm(report, "units")[-1]) == (2, 1)
        assert report["households"] == {"households": 1, "people": 2, "moved": 0}


def test_whoever_moves_keeps_their_arm_and_a_newcomer_follows_the_household(researcher, client_for, clock):
    experiment = start_experiment(researcher)
    host, leaver, joiner, newcomer = (person_in(experiment, arm) for arm in (1, 0, 0, 0))
    move_in(host, leaver)
    for person in (host, leaver, joiner):
        offered(person)
    clock.wait(DAY)
    membership.leave(membership.member_of(leaver))
    move_in(host, joiner)
    move_in(host, newcomer)
    assert [assignment_for(one.pk).arm[-1] for one in (host, leaver, joiner, newcomer)] == list("bbab")
    assert by_arm(report_of(experiment), "units") == [1, 1]
    said = "2 people joined or left a household during the test, and kept their arm"
    assert said in as_text(report_of(experiment))
    assert said in client_for(researcher).get(experiment.get_absolute_url()).text


def history_of(experiment):
    digest = results.counted_digest(experiment, results.summarise(experiment))
    return {key: (sums.x.tolist(), sums.n.tolist()) for key, sums in sums_before(digest).items()}


def test_the_history_holds_only_the_weeks_before_the_start(researcher, client_for, clock, dishes, settings):
    old_hand = make_user("old hand")
    set_diet(old_hand, energy(400, 600))
    shown(old_hand)  # too long ago
    clock.wait(10 * DAY)
    taken = shown(old_hand)[0]
    entries.add_recipe(old_hand, old_hand.today(), "dinner", taken.recipe, token=taken.token)
    clock.wait(19 * DAY)
    passed = shown(old_hand)[0]
    changed_later = entries.add_recipe(old_hand, old_hand.today(), "dinner", dishes[0], servings=3)
    clock.wait(DAY)
    experiment = start_experiment(researcher)
    for person in (old_hand, make_user("newcomer")):
        shown(person, person.today() + dt.timedelta(days=1))
    feedback.record(old_hand.pk, passed.recipe.pk, "view", passed.token)
    entries.change(changed_later, servings=1)
    history = history_of(experiment)
    assert history["ctr"] == ([1, 0], [2, 0])
    assert (history["days_planned"], history["compliance"]) == (([2, 0], [28, 0]), ([1, 0], [1, 0]))
    assert "1 of 2 people have a history" in client_for(researcher).get(experiment.get_absolute_url()).text
    people = csv.DictReader(exported(client_for(researcher), experiment, "people").splitlines())
    assert sorted(row["ctr_before_n"] for row in people) == ["0", "2"]

    settings.LOG_RETENTION_DAYS = 5
    assert daily_cleanup.tidy() == 1  # the list from too long ago
    assert history_of(experiment) == history
    participation.withdraw(experiment, old_hand)
    assert history_of(experiment)["ctr"] == ([0, 0], [0, 0])


@pytest.mark.parametrize("fields", [{"history_days": 0}, {"period_days": 7}])
def test_no_history_is_read_where_it_is_off_or_of_no_use(clock, fields):
    shown(person := make_user("old hand"))
    clock.wait(DAY)
    experiment = start_experiment(**fields)
    shown(person)
    assert history_of(experiment) == {}
