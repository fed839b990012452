import datetime as dt

import pytest
from support.kitchen import make_recipe
from support.people import make_user

from mealplanner.plans import entries
from mealplanner.plans.days import load_days


@pytest.mark.parametrize(
    ("zone", "utc", "today"),
    [
        ("Australia/Sydney", "2027-03-09T21:00", "2027-03-10"),  # 08:00
        ("America/Los_Angeles", "2027-03-11T07:00", "2027-03-10"),  # 23:00
        ("Pacific/Kiritimati", "2027-12-31T10:30", "2028-01-01"),
        ("Asia/Kathmandu", "2027-03-09T18:20", "2027-03-10"),
    ],
)
def test_today_is_the_persons_own_date(db, time_machine, client_for, zone, utc, today):
    time_machine.move_to(f"{utc}Z")
    user, date = make_user("traveller", time_zone=zone), dt.date.fromisoformat(today)
    for offset, line in ((-1, "1 leek"), (0, "1 onion"), (6, "1 carrot"), (7, "1 egg")):
        entries.add_recipe(user, date + dt.timedelta(days=offset), "dinner", make_recipe(line, [line]))
    site = client_for(user)
    assert site.get("/", headers={"Accept": "application/json"}).json()["date"] == today
    assert [item["food"] for item in site.get("/api/v1/shopping-list/").json()["items"]] == [
        "carrot",
        "onion",
    ]


@pytest.mark.parametrize(
    ("zone", "monday"),
    [
        ("America/Los_Angeles", "2027-11-01"),
        ("Australia/Sydney", "2027-03-29"),
        ("Europe/Dublin", "2027-10-25"),
        ("Europe/Dublin", "2027-03-22"),
    ],
)
def test_a_week_in_which_the_clocks_change_has_seven_different_days(db, api_for, zone, monday):
    user, first = make_user("sleeper", time_zone=zone), dt.date.fromisoformat(monday)
    dates = [first + dt.timedelta(days=offset) for offset in range(8)]
    assert len({dt.datetime.combine(date, dt.time(), user.zone).utcoffset() for date in dates}) == 2
    egg = make_recipe("Egg", ["1 egg"])
    for date in dates:
        entries.add_recipe(user, date, "breakfast", egg)
    week = load_days(user, first, dates[6])
    assert [(day.date, len(day.entries)) for day in week] == [(date, 1) for date in dates[:7]]
    assert (
        api_for(user).get(f"/api/v1/shopping-list/?from={monday}").json()["items"][0]["display"] == "7 eggs"
    )


@pytest.mark.parametrize(
    ("serves", "eaten", "kcal"), [(2, 1, 450), (2, 2, 900), (4, 0.5, 112.5), (None, 1, 900)]
)
def test_nutrition_is_the_whole_recipes_shared_among_its_servings(api_for, owner, serves, eaten, kcal):
    dish = make_recipe("900 kcal", ["101.81 g olive oil"], servings=serves)
    body = {"meal": "dinner", "recipe": dish.pk, "servings": eaten}
    entry = api_for(owner).post("/api/v1/days/2027-03-10/entries/", body).json()
    assert entry["nutrition"]["energy_kcal"] == pytest.approx(kcal, abs=0.1)
    assert entry["recipe"]["nutrition"]["energy_kcal"] == pytest.approx(kcal / eaten, abs=0.1)
