"""What the pages offer a researcher, from choosing a kind of test to undoing its end."""

from html import unescape

import pytest
from django.utils import timezone
from lxml import html
from support.experiments import offered, person_in, shown, start_experiment
from support.households import move_in
from support.people import make_user

from evaluation.experiments import lifecycle, results
from evaluation.experiments.forms import DesignForm
from evaluation.experiments.models import Experiment
from evaluation.online.durations import durations
from evaluation.online.interleaving import people_needed
from evaluation.online.sample_size import Assumptions, sample_size
from mealplanner.accounts.models import User
from mealplanner.jobs.models import Job
from recommender import feedback
from recommender.live_algorithm import live_spec

pytestmark = pytest.mark.usefixtures("dishes", "clock")
DAY = 86_400


@pytest.fixture
def page(researcher, client_for):
    return lambda url: client_for(researcher).get(url).text


def test_lists_that_fallbacks_filled_give_no_green_verdict(researcher, page):
    experiment = start_experiment(researcher, [("a", "blend"), ("b", "cb")])
    for _ in range(30):
        shown(person_in(experiment, 0))
        item = shown(person := person_in(experiment, 1))[0]
        feedback.record(person.pk, item.recipe.pk, "view", item.token)
    text = unescape(page(experiment.get_absolute_url()))
    assert "Fallbacks filled 30 of b's 30 lists" in text
    assert "outcome warning" in text
    assert "b beats a" not in text
    assert "/promote/" not in text


def test_any_arm_of_an_ended_test_can_become_the_default_with_a_warning(researcher, page, api_for):
    experiment = start_experiment(researcher)
    shown(person_in(experiment, 0))
    assert "Make this arm the default" not in page(experiment.get_absolute_url())
    lifecycle.end(experiment)
    text = page(experiment.get_absolute_url())
    assert text.count("Make this arm the default") == 2
    assert "The results do not show that b is better." in text
    answer = api_for(researcher).post(f"/api/v1/online/experiments/{experiment.pk}/promote/", {"arm": "b"})
    assert (answer.json()["warnings"], live_spec()) == (["The results do not show that b is better."], "cb")
    assert "Go back to blend" in page(experiment.get_absolute_url())


def test_reopen_is_offered_for_a_day_and_restore_for_a_week(researcher, page, client_for, api_for, clock):
    lifecycle.end(experiment := start_experiment(researcher))
    resume, restore = (f"/research/online/{experiment.pk}/{step}/" for step in ("resume", "restore"))
    clock.wait(DAY - 1)
    assert resume in page(experiment.get_absolute_url())
    clock.wait(1)
    assert resume not in page(experiment.get_absolute_url())
    lifecycle.delete(experiment)
    clock.wait(7 * DAY - 1)
    assert restore in page("/research/online/")
    assert restore in page("/studies/research/")
    assert restore not in client_for(make_user("other", role="researcher")).get("/research/online/").text
    assert api_for(researcher).post(f"/api/v1/online/experiments/{experiment.pk}/restore/").status_code == 200
    assert restore not in page("/research/online/")
    lifecycle.delete(experiment)
    clock.wait(7 * DAY + 1)
    assert restore not in page("/research/online/")


def test_the_first_days_time_axis_is_in_days(researcher, page):
    experiment = start_experiment(researcher)
    shown(person_in(experiment, 0))
    plots = html.fromstring(page(experiment.get_absolute_url())).find_class("plot")
    today = f"{timezone.now().day} {timezone.now():%b}"
    assert {
        plot.xpath(".//text/text()").count(today) for plot in plots if "by day" in plot.get("aria-label")
    } == {1}


def test_a_test_that_outgrows_its_results_says_so_and_updates(researcher, page, settings, monkeypatch, clock):
    monkeypatch.setattr(results, "SMALL_PEOPLE", 1)
    experiment = start_experiment(researcher)
    url = experiment.get_absolute_url()
    assert "Nobody is counted yet" in page(url)
    clock.wait(5)
    for arm in (0, 1):
        offered(person := person_in(experiment, arm))
    settings.JOBS_RUN_INLINE = False
    waiting = page(url)
    assert "out of date. Updating" in waiting
    assert "Nobody is counted yet" not in waiting
    results.summarise(experiment)
    Job.objects.update(status="done")
    assert "2 of the" in page(url)
    assert "out of date" not in page(url)
    shown(person)
    assert "update by themselves" in page(url)


def test_the_form_says_which_kinds_of_test_this_site_can_finish(researcher, client_for):
    User.objects.bulk_create(User(username=f"person {number}") for number in range(400))
    move_in(researcher, make_user("housemate"))
    arms = [{"name": name, "algorithm": name, "weight": 1} for name in ("cb", "cf")]
    values = DesignForm.values_of(Experiment(arms=arms)) | {"period_days": ""}
    answer = client_for(researcher).post("/research/online/estimate/", values)
    assert "this site's 401 people or households" in answer.text
    ab, crossover, interleaving = answer.context["durations"]
    assert ab.weeks is None
    assert f"About {interleaving.weeks} week" in answer.text
    assert f"About {crossover.weeks} weeks" in answer.text
    of_interface = client_for(researcher).post("/research/online/estimate/", values | {"length_1": 3})
    assert "Not for this design" in of_interface.text


def test_a_duration_is_the_first_that_the_people_suffice_for():
    ab, crossover, interleaving = durations(Assumptions(), 400, per_week=10)
    assert (ab.weeks, ab.people) == (None, sample_size(Assumptions(per_person=260)).people)
    assert sample_size(Assumptions(per_person=260, lift=ab.larger_lift)).people <= 400
    assert sample_size(Assumptions(per_person=10 * crossover.weeks), crossover=True).people <= 400
    assert sample_size(Assumptions(per_person=5 * crossover.weeks), crossover=True).people > 400
    assert interleaving.people == people_needed(Assumptions(per_person=10 * interleaving.weeks)) <= 400
