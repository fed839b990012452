import datetime as dt
import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from support.experiments import by_arm, exported, offered, person_in, report_of, shown, start_experiment
from support.kitchen import energy, set_diet
from support.online_logs import report_on_text

from evaluation.experiments import daily_cleanup, lifecycle, participation, results
from evaluation.experiments.models import Summary
from evaluation.online.digest import Digest
from mealplanner.accounts.personal_data import erase
from mealplanner.diary.models import Weight
from mealplanner.jobs.models import Job
from mealplanner.plans import entries
from recommender import feedback
from recommender.models import DailyTotal, Event, Impression

DAY = 86_400
RATES = ("users", "impressions", "ctr", "item_ctr", "ictr", "conversion", "funnel")


@pytest.fixture
def experiment(dishes, clock, researcher):
    return start_experiment(researcher)


@pytest.fixture
def people(experiment, clock):
    """One in each arm. The second takes a suggestion from one of their two lists, and eats it."""
    idle, keen = person_in(experiment, 0), person_in(experiment, 1)
    shown(idle)
    shown(keen, keen.today() + dt.timedelta(days=1))
    clock.wait(3600)
    item = shown(keen)[1]
    entries.set_status(
        entries.add_recipe(keen, keen.today(), "dinner", item.recipe, token=item.token), "eaten"
    )
    clock.wait(3600)
    return idle, keen


def test_the_command_reports_each_arm(experiment, people):
    call_command("online_report", "--experiment=test", "--json", stdout=(out := StringIO()))
    report = json.loads(out.getvalue())
    assert [by_arm(report, key) for key in ("impressions", "ctr", "ictr")] == [[1, 2], [0, 0.5], [0, 0.5]]
    assert report["arms"][1]["funnel"]["eaten"] == 1
    with pytest.raises(CommandError, match="Choose from: Test"):
        call_command("online_report", "--experiment=other")


def test_the_exports_are_pseudonymous_and_give_the_same_report(experiment, people, researcher, client_for):
    files = [
        exported(client_for(researcher), experiment, name) for name in ("impressions", "events", "people")
    ]
    outside, inside = report_on_text(*files[:2]), report_of(experiment)
    assert [by_arm(outside, key) for key in RATES] == [by_arm(inside, key) for key in RATES]
    pseudonyms = set(experiment.participants.values_list("pseudonym", flat=True))
    assert {line.split(",")[0] for line in files[2].splitlines()[1:]} == pseudonyms
    assert not any(user.username in file for user in people for file in files)


@pytest.mark.parametrize("leave", [participation.withdraw, lambda experiment, user: erase(user)])
def test_whoever_leaves_is_gone_from_stored_results_and_exports(
    experiment, people, researcher, client_for, clock, leave
):
    lifecycle.end(experiment)
    clock.wait(2 * DAY)
    assert by_arm(report_of(experiment), "impressions") == [1, 2]
    pseudonym = experiment.participants.get(user=people[1]).pseudonym
    leave(experiment, people[1])
    assert by_arm(report_of(experiment), "impressions") == by_arm(report_of(experiment), "assigned") == [1, 0]
    for file in ("impressions", "events", "people"):
        assert pseudonym not in exported(client_for(researcher), experiment, file)
    clock.wait(8 * DAY)
    daily_cleanup.tidy()
    assert len(Digest.from_bytes(bytes(Summary.objects.get().digest)).matched.lists.users) == 1


def test_an_undone_withdrawal_brings_the_data_back(experiment, people):
    participation.withdraw(experiment, people[1])
    assert by_arm(report_of(experiment), "withdrawn") == [0, 1]
    participation.take_part(experiment, people[1], consent=False)
    assert by_arm(report_of(experiment), "impressions") == [1, 2]


def test_pruning_rolls_the_logs_up_and_leaves_finished_results_as_they_were(
    experiment, people, clock, settings, researcher, client_for
):
    settings.LOG_RETENTION_DAYS = 30
    clock.wait(40 * DAY)
    assert daily_cleanup.tidy() == 0  # it still runs
    lifecycle.end(experiment)
    clock.wait(2 * DAY)
    before = report_of(experiment)
    clock.wait(30 * DAY)
    assert daily_cleanup.tidy() == 5
    assert not Impression.objects.exists()
    assert not Event.objects.exists()
    assert sorted(DailyTotal.objects.filter(kind="shown").values_list("count", flat=True)) == [1, 2]
    assert json.dumps(report_of(experiment), sort_keys=True) == json.dumps(before, sort_keys=True)
    assert by_arm(report_of(experiment, window="2h"), "ictr") == [0, 1]
    assert "past their retention" in exported(client_for(researcher), experiment, "events")


def log_queries(client, url):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return [
        query["sql"]
        for query in queries
        if "recommender_impression" in query["sql"] or "recommender_event" in query["sql"]
    ]


def test_a_page_view_reads_only_the_ends_of_the_logs(experiment, people, researcher, client_for):
    client = client_for(researcher)
    assert len(log_queries(client, experiment.get_absolute_url())) > 2
    for query in ("", "?window=3m&leave_out=nobody"):
        assert all("MAX(" in sql for sql in log_queries(client, experiment.get_absolute_url() + query))


def test_a_large_experiment_is_digested_by_a_job_now_and_then(
    experiment, people, researcher, client_for, clock, monkeypatch
):
    monkeypatch.setattr(results, "SMALL_PEOPLE", 1)
    client, lists = client_for(researcher), []
    for minutes in (0, 2, 9):
        clock.wait(60 * minutes)
        lists.append(client.get(experiment.get_absolute_url()).context["lists"])
        shown(people[0], people[0].today() + dt.timedelta(days=minutes + 1))
    assert (lists, Job.objects.filter(kind=results.JOB_KIND).count()) == ([3, 3, 5], 2)


def test_planning_is_measured_with_or_without_a_panel(dishes, clock):
    experiment = start_experiment(arms=[("a", None), ("b", "cb")], metric="compliance")
    user = person_in(experiment, 0)
    set_diet(user, energy(1400, 1600))
    offered(user)
    for meal in ("breakfast", "lunch", "dinner"):
        entry = entries.add_recipe(user, user.today(), meal, dishes[0])
        clock.wait(120)
    entries.change(entry, servings=1.1)
    clock.wait(15 * DAY)
    entries.add_recipe(user, user.today(), "dinner", dishes[0])
    clock.wait(6 * DAY - 360)
    arm = report_of(experiment)["arms"][0]
    assert (arm["minutes_to_finish"], arm["edits_to_finish"], arm["compliance"]) == (6, 1, 0.5)
    assert (arm["days_planned"], arm["retention"], arm["ctr"]) == (2 / 21, 0.5, None)
    assert [week["active"] for week in arm["retention_by_week"]] == [1, 0, 1]


def test_what_happens_before_joining_or_in_a_pause_is_not_counted(dishes, clock):
    experiment = start_experiment(enrolment="consent")
    user = person_in(experiment, 0)
    feedback.record(user.pk, dishes[0].pk, "view")
    entries.add_recipe(user, user.today(), "dinner", dishes[0])
    clock.wait(60)
    participation.take_part(experiment, user, consent=True)
    clock.wait(60)
    lifecycle.pause(experiment)
    clock.wait(DAY)
    entries.add_recipe(user, user.today(), "dinner", shown(user)[0].recipe)
    clock.wait(60)
    arm = report_of(experiment)["arms"][0]
    assert (arm["impressions"], arm["days_planned"]) == (0, 0)


def test_weight_counts_only_with_consent_and_from_joining(experiment, clock):
    agreed, unasked = person_in(experiment, 0), person_in(experiment, 1)
    participation.take_part(experiment, agreed, consent=True)
    offered(unasked)
    for user in (agreed, unasked):
        for days, kilograms in [(-20, 95), (0, 80), (3, 81), (14, 79)]:
            Weight.objects.create(user=user, day=user.today() + dt.timedelta(days=days), kilograms=kilograms)
    clock.wait(15 * DAY)
    assert by_arm(report_of(experiment), "weight_change") == [pytest.approx(-0.5), None]
