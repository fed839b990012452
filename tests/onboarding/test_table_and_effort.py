import datetime as dt

import pytest
from support.pages import form_on
from support.people import make_user

from mealplanner.accounts.models import User
from mealplanner.diets.store import current_version
from mealplanner.households import membership
from mealplanner.weeks.models import Habits
from mealplanner.weeks.planning.habits import change_habits


@pytest.fixture
def newcomer(db):
    return make_user("newcomer", onboarded_at=None)


@pytest.fixture
def answer(newcomer, client):
    client.force_login(newcomer)

    def answer_(step, **fields):
        response = client.post(f"/welcome/{step}", form_on(client, f"/welcome/{step}") | fields)
        newcomer.refresh_from_db()
        return response

    return answer_


def test_only_those_who_cook_for_others_are_asked_about_them(newcomer, answer):
    assert answer("avoid/").url == "/welcome/cooking/"
    assert answer("avoid/", who="others").url == "/welcome/table/"
    assert answer("table/").url == "/welcome/cooking/"
    assert membership.member_of(newcomer) is None


@pytest.mark.parametrize(
    ("then", "leads_to"),
    [
        ("", "/welcome/cooking/"),
        ("another", "/welcome/table/?another"),
        ("start", "/welcome/"),
        ("finish", "/"),
    ],
)
def test_every_button_saves_the_person_who_was_typed(newcomer, answer, then, leads_to):
    assert answer("table/", name="Sam", portion=0.5, exclude=["egg"], then=then).url == leads_to
    assert list(newcomer.eaters.values_list("name", "portion", "exclude")) == [("Sam", 0.5, ["egg"])]


def test_an_allergy_without_a_name_is_not_skipped_over(newcomer, answer):
    assert "Give them a name" in answer("table/", exclude=["egg"], then="finish").text
    assert newcomer.onboarded_at is None


@pytest.mark.parametrize("then", ["", "avoid", "finish"])
def test_every_button_saves_the_effort(newcomer, answer, then):
    answer("cooking/", effort="light", cook_days=[6, 2], then=then)
    habits = Habits.of(newcomer.pk)
    assert (habits.effort, habits.cook_days) == ("light", [2, 6])
    answer("cooking/", cook_days=[])
    assert Habits.of(newcomer.pk).cook_days == []


def test_an_old_page_resets_no_habit(newcomer, answer, client):
    old = form_on(client, "/welcome/cooking/")
    change_habits(newcomer.pk, effort="varied", cook_days=[0])
    client.post("/welcome/cooking/", old)
    habits = Habits.of(newcomer.pk)
    assert (habits.effort, habits.cook_days) == ("varied", [0])


def test_skipping_the_first_step_saves_a_target_only_if_one_was_chosen(newcomer, answer):
    assert answer("", then="finish", time_zone="Asia/Tokyo").url == "/"
    assert (current_version(newcomer).pk, newcomer.time_zone) == (None, "Asia/Tokyo")
    answer("", then="finish", energy=1500)
    assert current_version(newcomer).rules[0]["max"] == 1600


@pytest.mark.parametrize(("today", "monday"), [(6, "2026-03-02"), (7, "2026-03-09")])
def test_from_saturday_the_first_week_is_the_next(answer, client, monkeypatch, today, monday):
    monkeypatch.setattr(User, "today", lambda _: dt.date(2026, 3, today))
    assert client.post("/welcome/finish/", {"then": "week"}).url == f"/week/{monday}/"
