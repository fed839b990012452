"""Estimates on the site's own logs, from lists that the planner served."""

import datetime as dt
import io
import json

import numpy as np
import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from support.experiments import shown, start_experiment
from support.kitchen import make_recipe
from support.people import make_user

from evaluation.experiments import participation
from evaluation.off_policy import replaying, site_estimates
from recommender import feedback
from recommender.algorithms import registry
from recommender.algorithms.base import Algorithm
from recommender.clients import Client
from recommender.live_algorithm import set_live_spec
from recommender.models import Impression
from recommender.training import retrain

LIVE = "popular+sampled:share=0.5,pool=30"
PAGE = "/research/online/model-selection/"
START = dt.datetime(2026, 3, 2, 9, tzinfo=dt.UTC)


@pytest.fixture
def clock(db):
    with time_machine.travel(START, tick=False) as moved:
        yield lambda minutes: moved.shift(dt.timedelta(minutes=minutes))


@pytest.fixture
def dishes(clock):
    made = [make_recipe(f"Dish {number}", course="dinner") for number in range(14)]
    set_live_spec(LIVE)
    retrain()
    return made


def visit(user, clock, days=0):
    """They open the second suggestion."""
    clock(1)
    items = shown(user, user.today() + dt.timedelta(days=days))
    clock(1)
    feedback.record(user.pk, items[1].recipe.id, "view", items[1].token)
    return items


def test_the_live_pipeline_s_own_estimate_is_the_logged_item_ctr(monkeypatch, owner, stranger, dishes, clock):
    monkeypatch.setattr(replaying, "_CELLS_AT_ONCE", 50)
    lists = []
    for day in range(3):
        lists += [visit(user, clock, day) for user in (owner, stranger)]
        feedback.rate(owner.pk, dishes[day].pk, 5)
    out = io.StringIO()
    call_command("off_policy", "--algorithm", LIVE, "--json", stdout=out, stderr=io.StringIO())
    found = json.loads(out.getvalue())
    item_ctr = 6 / sum(map(len, lists))
    assert (found["lists"], found["users"], found["unsupported_share"]) == (6, 2, 0)
    assert found["largest_weight"] == pytest.approx(1)
    assert found["logged"]["value"] == pytest.approx(item_ctr)
    assert found["estimates"]["ips"]["value"] == pytest.approx(item_ctr)
    assert site_estimates.stored()[0].report == found


def test_without_its_sampler_it_is_credited_only_where_nothing_was_swapped(owner, dishes, clock):
    for day in range(8):
        visit(owner, clock, day)
    logged = np.array([one.probabilities for one in Impression.objects.all()])
    kept = logged == 0.5
    assert 0 < kept[:, 1].sum() < 8
    found = site_estimates.estimate("popular")["estimates"]
    assert found["ips"]["value"] == pytest.approx(2 * kept[:, 1].sum() / kept.size)
    assert found["snips"]["value"] == pytest.approx(kept[:, 1].sum() / kept.sum())


def test_what_was_outside_the_pool_has_no_support(owner, dishes, clock):
    set_live_spec("popular+sampled:pool=2")
    visit(owner, clock)
    found = site_estimates.estimate("random")
    assert found["unsupported_share"] > 0.5
    assert found["verdict"]["outcome"] is None


@pytest.mark.parametrize("minutes", [1, 120], ids=["observed", "fitted again"])
def test_nothing_later_reaches_the_model_or_the_profile(monkeypatch, owner, stranger, dishes, clock, minutes):
    asked = []

    class Spy(Algorithm):
        name = "spy"

        def fit(self, dataset):
            self.size, self.known = len(dataset.items), dataset.interactions.values.tolist()
            return self

        def observe(self, interactions):
            self.known = self.known + interactions.values.tolist()

        def score(self, profile):
            asked.append((sorted(self.known), profile.values.tolist()))
            return np.ones(self.size)

    monkeypatch.setitem(registry._classes, "spy", Spy)
    feedback.rate(owner.pk, dishes[0].pk, 3)
    visit(owner, clock)
    feedback.rate(stranger.pk, dishes[1].pk, 4)
    clock(minutes)
    visit(owner, clock, days=1)
    feedback.rate(owner.pk, dishes[0].pk, 5)
    feedback.rate(stranger.pk, dishes[1].pk, 1)
    site_estimates.estimate("spy")
    assert asked == [([3], [3]), ([3, 4], [3])]


def test_lists_count_as_they_do_in_experiments(settings, owner, stranger, dishes, clock):
    items = visit(owner, clock)
    repeat = visit(owner, clock)
    feedback.record(owner.pk, repeat[2].recipe.id, "view", repeat[2].token)
    feedback.record(owner.pk, items[3].recipe.id, "print", items[3].token)
    feedback.record(owner.pk, items[4].recipe.id, "view")
    robot, made_up = make_user("robot"), make_user("made-up", origin="simulated")
    for user in (robot, made_up, stranger):
        visit(user, clock)
    Impression.objects.filter(user=robot).update(client=Client.ROBOT)
    set_live_spec("popular")
    visit(owner, clock, days=1)
    participation.withdraw(start_experiment(), stranger)
    found = site_estimates.estimate("cb")
    assert (found["lists"], found["clicks"], found["simulated"]) == (1, 2, False)
    assert found["left_out"] == {"no_probability": 1, "robots": 1, "withdrawn": 1, "older": 0}
    settings.DEMO = True
    assert site_estimates.stored() == []
    found = site_estimates.estimate("cb")
    assert (found["lists"], found["clicks"], found["simulated"]) == (1, 1, True)


def test_the_page_says_how_to_begin(admin, researcher, client_for):
    assert "Turn sampling on" in client_for(admin).get(PAGE).text
    assert "Ask an admin" in client_for(researcher).get(PAGE).text
    with pytest.raises(CommandError, match="turns sampling on"):
        call_command("off_policy", "--algorithm", "cb")


def test_the_page_shows_an_estimate_until_someone_withdraws(owner, researcher, client_for, dishes, clock):
    visit(owner, clock)
    client = client_for(researcher)
    refused = client.post("/research/off-policy/estimate/", {"algorithm": "cb+fancy"}, follow=True)
    assert "Unknown stage" in refused.text
    assert "As logged" in client.post("/research/off-policy/estimate/", {"algorithm": "CB"}, follow=True).text
    clock(1)
    participation.withdraw(start_experiment(), owner)
    page = client.get(PAGE).text
    assert "As logged" not in page
    assert "Someone has withdrawn" in page
    again = client.post("/research/off-policy/estimate/", {"algorithm": "cb"}, follow=True)
    assert "No sampled list counts" in again.text
    assert len(site_estimates.stored()) == 1


def test_the_api_starts_a_job_and_gives_its_result(owner, researcher, api_for, dishes, clock):
    visit(owner, clock)
    api, url = api_for(researcher), "/api/v1/off-policy/estimates/"
    assert api.post(url, {"algorithm": "nothing"}).status_code == 400
    assert api.post(url, {"algorithm": "blend"}).status_code == 202
    (stored,) = api.get(url).json()
    assert (stored["algorithm"], stored["job"]["status"], stored["report"]["lists"]) == ("blend", "done", 1)


def test_files_can_be_uploaded(researcher, api_for, client_for):
    def files(propensity):
        return {
            "log": SimpleUploadedFile(
                "l.csv", b"item_id,position,click,propensity\n1,1,0,1\n1,1,1," + propensity
            ),
            "target": SimpleUploadedFile("t.csv", b"item_id,position,probability\n1,1,1"),
        }

    api, client = api_for(researcher), client_for(researcher)
    answer = api.post("/api/v1/off-policy/report/", files(b"0.25"), format="multipart").json()
    assert answer["estimates"]["snips"]["value"] == pytest.approx(0.8)
    assert (
        "line 3" in api.post("/api/v1/off-policy/report/", files(b"0"), format="multipart").json()["detail"]
    )
    assert "80.00%" in client.post("/research/off-policy/files/", files(b"0.25")).text
    assert "l.csv, line 3" in client.post("/research/off-policy/files/", files(b"0")).text
