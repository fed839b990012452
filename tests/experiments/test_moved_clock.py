"""What days and weeks do to a study, seen only through its pages and the tasks that beat runs."""

import csv
from datetime import timedelta
from io import StringIO

import pytest
from django.utils.module_loading import import_string
from support.experiments import by_arm, person_in, start_experiment

from evaluation.experiments.models import Experiment, Summary
from evaluation.online.digest import Digest
from evaluation.studies import writing
from evaluation.studies.models import LastShown, Questionnaire, Reply
from mealplanner.celery import beat_schedule
from mealplanner.jobs.models import Job
from recommender.models import DailyTotal, Event, Impression

QUESTIONS = [{"text": "I like it.", "kind": "likert"}, {"text": "Why?", "kind": "text"}]


class Site:
    """Signs in afresh for each request, since a session does not last for months."""

    def __init__(self, clock, researcher, client_for, api_for, **design):
        self.clock, self.researcher, self.client_for, self.api_for = clock, researcher, client_for, api_for
        self.study = start_experiment(researcher, enrolment="consent", **design)
        self.url = f"/research/online/{self.study.pk}/"

    def wait(self, **span):
        self.clock.wait(timedelta(**span))
        for name in ("erase-withdrawn-answers", "tidy-research-logs"):
            import_string(beat_schedule()[name]["task"]).delay()
        assert not Job.objects.filter(status=Job.Status.FAILED).exists()

    def ask(self, phase, after_days=0):
        new = Questionnaire(experiment=self.study, title=phase, phase=phase, after_days=after_days)
        return f"/studies/questionnaires/{writing.save(new, questions=QUESTIONS).pk}/"

    def decide(self, user, decision):
        return self.client_for(user).post(f"/studies/{self.study.pk}/{decision}/", follow=True).text

    def join(self, arm):
        user = person_in(self.study, arm)
        self.decide(user, "agree")
        return user

    def answer(self, user, url, score, words=""):
        client = self.client_for(user)
        client.get(url)
        client.post(url, {"answer_1": score, "answer_2": words})

    def see_list(self, user):
        api = self.api_for(user)
        served = api.get(f"/api/v1/days/{user.today()}/suggestions/?meal=dinner").json()
        api.post("/api/v1/events/", {"kind": "shown", "token": served["items"][0]["token"]})
        return served

    def open_first(self, user, served):
        self.api_for(user).post("/api/v1/events/", {"kind": "view", "token": served["items"][0]["token"]})

    def step(self, name):
        self.client_for(self.researcher).post(f"{self.url}{name}/")
        return Experiment.objects.get(pk=self.study.pk)

    def read(self, path=""):
        return self.client_for(self.researcher).get(self.url + path)

    def report(self):
        return self.read().context["report"]

    def answers(self):
        file = self.client_for(self.researcher).get(f"/studies/research/{self.study.pk}/answers.csv")
        rows = csv.DictReader(StringIO(file.getvalue().decode("utf-8-sig")))
        return sorted((row["period"], row["arm"], row["answer"]) for row in rows if row["answer"])


@pytest.fixture
def open_site(dishes, clock, researcher, client_for, api_for):
    return lambda **design: Site(clock, researcher, client_for, api_for, **design)


def stored_lists():
    return len(Digest.from_bytes(bytes(Summary.objects.get().digest)).matched.lists.users)


@pytest.fixture
def withdrawal(open_site):
    """Two people saw a list and answered. The study has ended, and the second has just withdrawn."""
    site = open_site()
    url, people = site.ask("before"), [site.join(0), site.join(1)]
    for user, score in zip(people, (2, 5), strict=True):
        site.see_list(user)
        site.answer(user, url, score)
    site.wait(hours=1)
    site.step("end")
    site.wait(days=2)
    site.decide(people[1], "withdraw")
    assert (by_arm(site.report(), "impressions"), site.answers()) == ([1, 0], [("1", "a", "2")])
    return site, people[1]


def test_a_withdrawal_can_be_undone_until_the_week_is_out(withdrawal):
    site, leaver = withdrawal
    site.wait(days=6, hours=23)
    assert "Undo my withdrawal" in site.client_for(leaver).get("/studies/").text
    site.decide(leaver, "stay")
    site.wait(days=30)
    assert (by_arm(site.report(), "impressions"), len(site.answers())) == ([1, 1], 2)


def test_a_week_after_a_withdrawal_the_answers_and_digested_rows_are_erased(withdrawal):
    site, leaver = withdrawal
    assert (Reply.objects.count(), LastShown.objects.count(), stored_lists()) == (2, 2, 2)
    site.wait(days=7, minutes=1)
    assert (Reply.objects.count(), LastShown.objects.count(), stored_lists()) == (1, 1, 1)
    assert "Undo my withdrawal" not in site.client_for(leaver).get("/studies/").text
    assert "not taking people now" in site.decide(leaver, "stay")
    assert (by_arm(site.report(), "impressions"), site.answers()) == ([1, 0], [("1", "a", "2")])


@pytest.mark.parametrize("tasks_ran", [True, False])
def test_someone_who_returns_after_their_week_starts_afresh(open_site, clock, tasks_ran):
    site = open_site()
    url, user = site.ask("before"), site.join(1)
    site.see_list(user)
    site.answer(user, url, 5, "Old words")
    site.decide(user, "withdraw")
    if tasks_ran:
        site.wait(days=8)
    else:
        clock.wait(timedelta(days=8))
    site.decide(user, "agree")
    site.wait(hours=1)
    assert (by_arm(site.report(), "impressions"), site.answers()) == ([0, 0], [])
    site.answer(user, url, 1)
    assert site.answers() == [("1", "b", "1")]


def test_results_take_a_days_late_clicks_and_are_then_final(open_site):
    site = open_site()
    people = [site.join(0), site.join(1)]
    lists = [site.see_list(user) for user in people]
    site.wait(minutes=5)
    site.step("end")
    site.wait(hours=23)
    site.open_first(people[1], lists[1])
    assert (site.report()["final"], by_arm(site.report(), "ctr")) == (False, [0, 1])
    site.wait(hours=2)
    site.open_first(people[0], lists[0])
    assert Event.objects.filter(kind="view").count() == 2
    final = site.report()
    assert (final["final"], by_arm(final, "ctr")) == (True, [0, 1])
    assert site.step("resume").status == Experiment.Status.ENDED
    site.wait(days=40)
    assert site.report() == final


def test_results_become_final_with_nobody_looking(open_site):
    site = open_site()
    site.see_list(site.join(0))
    site.wait(hours=1)
    site.step("end")
    site.wait(days=1, minutes=1)
    assert (Summary.objects.get().final, stored_lists()) == (True, 1)


def test_logs_go_when_a_studys_last_day_is_past_retention_and_its_results_stay(open_site, settings):
    settings.LOG_RETENTION_DAYS = 30
    site = open_site()
    people = [site.join(0), site.join(1)]
    site.see_list(people[0])
    site.open_first(people[1], site.see_list(people[1]))
    site.wait(days=40)
    site.step("end")
    site.wait(days=30)
    final = site.report()
    assert (Impression.objects.count(), site.read("export/events.csv").status_code) == (2, 200)
    site.wait(days=1, minutes=1)
    assert (Impression.objects.count(), Event.objects.count()) == (0, 0)
    assert [DailyTotal.objects.filter(kind=kind).count() for kind in ("shown", "view")] == [2, 1]
    assert (site.report(), site.read("export/events.csv").status_code) == (final, 410)
    assert by_arm(final, "ctr") == [0, 1]
    site.decide(people[1], "withdraw")
    assert by_arm(site.report(), "impressions") == [1, 0]


def test_a_deleted_study_is_kept_with_its_answers_for_a_week(open_site):
    site = open_site()
    url = site.ask("before")
    site.answer(site.join(0), url, 4)
    site.step("end")
    site.step("delete")
    site.wait(days=6, hours=23)
    site.step("restore")
    assert site.answers() == [("1", "a", "4")]
    site.step("delete")
    site.wait(days=7, minutes=1)
    assert (Experiment.objects.count(), Reply.objects.count()) == (0, 0)


def test_a_crossover_changes_arm_on_the_stroke_and_credits_each_period_to_its_own(open_site):
    site = open_site(period_days=4)
    url, user = site.ask("during", after_days=2), site.join(1)
    served = []
    for score in (5, 2, 4):
        served.append(site.see_list(user))
        assert url not in site.client_for(user).get("/studies/").text
        site.wait(days=4, seconds=-1)
        site.answer(user, url, score)
        served.append(site.see_list(user))
        site.wait(seconds=1)
    site.open_first(user, served[3])  # a list of the second period, left open in a tab
    site.wait(hours=1)
    assert [one["algorithm"] for one in served] == ["cb", "cb", "popular", "popular", "cb", "cb"]
    assert site.answers() == [("1", "b", "5"), ("2", "a", "2"), ("3", "b", "4")]
    assert (by_arm(site.report(), "impressions"), by_arm(site.report(), "ctr")) == ([2, 4], [0.5, 0])
