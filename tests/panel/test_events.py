import datetime as dt

import pytest
from django.db.models import F
from support.kitchen import make_recipe

from recommender.algorithms.registry import DEFAULT
from recommender.models import Event, Feedback, Impression
from recommender.training import retrain

DAY = "2031-03-12"


@pytest.fixture
def api(owner, api_for):
    for number in range(3):
        make_recipe(f"Dish {number}")
    retrain()
    return api_for(owner)


def listed(api, day=DAY):
    return api.get(f"/api/v1/days/{day}/suggestions/").json()["items"]


def report(api, kind, **what):
    return api.post("/api/v1/events/", {"kind": kind, **what})


def counted_lists():
    return Impression.objects.filter(list_id=F("first_list_id")).count()


def test_a_list_counts_only_once_it_is_shown(api):
    items = listed(api)
    assert not Impression.objects.exists()
    for item in items:
        assert report(api, "shown", token=item["token"]).status_code == 204
    impression = Impression.objects.get()
    assert impression.items == [item["recipe"]["id"] for item in items]
    assert impression.algorithm == DEFAULT


def test_the_same_list_within_half_an_hour_is_no_new_impression(api):
    for _ in range(2):
        report(api, "shown", token=listed(api)[0]["token"])
    assert counted_lists() == 1
    Impression.objects.update(time=F("time") - dt.timedelta(minutes=31))
    report(api, "shown", token=listed(api)[0]["token"])
    assert counted_lists() == 2


def test_every_action_is_logged_with_its_list_position_and_algorithm(api):
    item = listed(api)[1]
    report(api, "view", token=item["token"])
    report(api, "print", token=item["token"])
    body = {"meal": "dinner", "recipe": item["recipe"]["id"], "token": item["token"]}
    entry = api.post(f"/api/v1/days/{DAY}/entries/", body).json()
    api.patch(f"/api/v1/entries/{entry['id']}/", {"status": "eaten"})
    api.delete(f"/api/v1/entries/{entry['id']}/")
    report(api, "dismiss", token=item["token"])
    report(api, "shown", token=item["token"])
    events = Event.objects.order_by("pk")
    assert [event.kind for event in events] == ["view", "print", "add", "eat", "remove", "dismiss"]
    assert set(events.values_list("list_id", "position", "algorithm", "item_id")) == {
        (Impression.objects.get().list_id, 2, DEFAULT, item["recipe"]["id"])
    }


def test_not_for_me_takes_effect_at_once_and_can_be_undone(api):
    recipe_id = listed(api)[0]["recipe"]["id"]
    report(api, "dismiss", recipe=recipe_id)
    assert recipe_id not in [item["recipe"]["id"] for item in listed(api)]
    report(api, "undismiss", recipe=recipe_id)
    assert len(listed(api)) == 3
    assert not Feedback.objects.exists()


def test_a_token_serves_only_its_own_person_and_recipe(api, stranger, api_for):
    first, second, _ = listed(api)
    body, signature = first["token"].rsplit(".", 1)
    refused = [
        report(api_for(stranger), "shown", token=first["token"]),
        report(api, "view", token=f"{body[:-1]}2.{signature}"),
        report(api, "view", token="é"),
        report(api, "view", token=first["token"], recipe=second["recipe"]["id"]),
        api.post(
            f"/api/v1/days/{DAY}/entries/",
            {"meal": "dinner", "recipe": second["recipe"]["id"], "token": first["token"]},
        ),
    ]
    assert all(response.status_code == 400 and "token" in response.json() for response in refused)
    assert not Event.objects.exists()
    assert not Impression.objects.exists()


def test_another_persons_private_recipe_takes_no_events(api, stranger):
    assert report(api, "view", recipe=make_recipe(owner=stranger).pk).status_code == 404
