from datetime import timedelta
from itertools import permutations

import pytest
from django.utils import timezone
from support.experiments import by_arm, offered, person_in, report_of, shown, start_experiment

from recommender import feedback
from recommender.clients import Client, client_of
from recommender.logbook import log_impression
from recommender.models import Event, Impression
from recommender.tasks import store_event, store_impression
from recommender.tokens import read_token

FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"


@pytest.fixture
def experiment(dishes, clock):
    return start_experiment()


@pytest.fixture
def user(experiment):
    return person_in(experiment, 0)


def test_the_logs_are_the_same_in_every_order_of_delivery(owner):
    start = timezone.now()

    def showing(name, minutes):
        served = {"context": "dinner", "items": [1, 2], "algorithm": "cb", "model_version": 1, "arm": ""}
        time = (start + timedelta(minutes=minutes)).isoformat()
        return store_impression, served | {"list_id": name, "user_id": owner.pk, "time": time}

    click = {
        "key": "k",
        "user_id": owner.pk,
        "item_id": 1,
        "kind": "add",
        "list_id": "x",
        "time": start.isoformat(),
    }
    for messages in permutations([(store_event, click), showing("x", 2), showing("y", 20), showing("z", 31)]):
        for task, fields in (*messages, messages[0]):
            task(fields)
        logged = Impression.objects.order_by("time").values_list("list_id", "first_list_id")
        assert list(logged) == [("x", "x"), ("y", "x"), ("z", "z")]
        assert (Impression.objects.get(list_id="x").time, Event.objects.count()) == (start, 1)
        Impression.objects.all().delete()
        Event.objects.all().delete()


def test_a_click_that_overtakes_its_list_counts_once_the_list_is_reported(experiment, user, clock):
    item = offered(user)[0]
    feedback.record(user.pk, item.recipe.pk, "view", item.token)
    report = report_of(experiment)
    assert (by_arm(report, "impressions"), report["unmatched_events"]) == ([0, 0], 1)
    clock.wait(3)
    log_impression(read_token(item.token, user.pk).served)
    clock.wait(3600)
    arm = report_of(experiment)["arms"][0]
    assert (arm["impressions"], arm["ctr"], arm["ictr"]) == (1, 1, 1)


def test_a_double_click_is_one_event_and_a_later_visit_another(user, clock):
    item = shown(user)[0]
    for pause in (0.2, 3, 60, 0):
        feedback.record(user.pk, item.recipe.pk, "view", item.token)
        clock.wait(pause)
    assert Event.objects.count() == 2


def test_a_click_on_a_repeated_showing_credits_the_first(experiment, user, clock):
    shown(user)
    clock.wait(60)
    item = shown(user)[1]
    feedback.record(user.pk, item.recipe.pk, "view", item.token)
    arm = report_of(experiment)["arms"][0]
    assert (Impression.objects.count(), arm["impressions"], arm["ctr"]) == (2, 1, 1)


def test_robots_are_left_out_and_scripts_only_on_request(experiment, api_for):
    for agent in (FIREFOX, "python-requests/2.32", "Mozilla/5.0 (compatible; Googlebot/2.1)"):
        user = person_in(experiment, 0)
        body = {"kind": "shown", "token": offered(user)[0].token}
        api_for(user).post("/api/v1/events/", body, headers={"User-Agent": agent})
    reports = [report_of(experiment, leave_out=who) for who in ("nobody", "robots", "robots-and-scripts")]
    assert [report["arms"][0]["impressions"] for report in reports] == [3, 2, 1]
    assert report_of(experiment)["robots"]["left_out"] == {"users": 1, "impressions": 1}


@pytest.mark.parametrize(
    ("agent", "client"),
    [
        (FIREFOX, Client.BROWSER),
        ("Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120 Mobile", Client.BROWSER),
        ("Mozilla/5.0 (Linux; Android 9; CUBOT_P30) Chrome/120 Mobile", Client.BROWSER),
        ("Mozilla/5.0 (X11; Linux x86_64) HeadlessChrome/120.0", Client.SCRIPT),
        ("", Client.SCRIPT),
        ("Scrapy/2.11", Client.ROBOT),
        ("Mozilla/5.0 AppleWebKit/537.36 (compatible; bingbot/2.0)", Client.ROBOT),
    ],
)
def test_agents_are_told_apart(agent, client):
    assert client_of(agent) == client
