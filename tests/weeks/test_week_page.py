import datetime as dt

import pytest
from support.kitchen import energy, set_diet
from support.weeks import DATES, MONDAY, dish, plan_of, put, titles

from mealplanner.plans import entries
from mealplanner.plans.days import load_day
from mealplanner.plans.models import Entry
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.store import update_recipes
from mealplanner.weeks.models import Habits
from mealplanner.weeks.tasks import tend_weeks

PAGE = f"/week/{MONDAY}/"
NEXT_MONDAY = MONDAY + dt.timedelta(days=7)


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


@pytest.fixture
def full_day(kitchen, owner):
    return [put(owner, 0, meal, kitchen[f"{meal} 0"]) for meal in ("breakfast", "lunch", "dinner", "snack")]


def test_the_page_shows_how_each_day_and_each_weekly_rule_stands(full_day, kitchen, owner, client):
    set_diet(owner, energy(1400, 1600), energy(max=3000, per="week"))
    Habits.objects.create(user=owner, frequencies=[{"kind": "fish", "min": 2, "max": None}])
    put(owner, 1, "dinner", dish("Cod", "dinner", 1700, ["200 g cod"]))
    html = client.get(f"/week/{DATES[3]}/").text.replace("\u00a0", " ")
    for words in (
        "1 of 2 planned days",
        "Energy: 100 kcal over",
        "Mend Tuesday",
        "190 kcal over",
        "1 meal, of at least 2",
    ):
        assert words in html
    assert "Mend Monday" not in html


@pytest.mark.parametrize("date", ["1900-01-01", "2200-12-31", "2031-11-02"])
def test_any_week_has_seven_different_days(date, owner, client):
    owner.time_zone = "America/Los_Angeles"
    owner.save()
    assert len({column.day.date for column in client.get(f"/week/{date}/").context["columns"]}) == 7


def test_a_week_that_has_begun_is_filled_from_today(kitchen, owner, act, monkeypatch):
    monkeypatch.setattr(type(owner), "today", lambda self: DATES[4])
    act("autoplan", span="week")
    assert {day for day, *_ in plan_of(owner)} == set(DATES[4:])


def test_auto_plan_another_swap_and_clear_each_undo(kitchen, owner, act):
    undo_first = act("autoplan", span="week")["undo"]
    first = plan_of(owner)
    lunch = Entry.objects.filter(meal="lunch").first()
    for fields in (
        {"action": "another"},
        {"action": "swap", "entry": lunch.pk},
        {"action": "clear", "span": "week"},
    ):
        undo = act(**fields)["undo"]
        assert plan_of(owner) != first
        act(**undo)
        assert plan_of(owner) == first
    act(**undo_first)
    assert plan_of(owner) == []


def test_a_conflict_leads_to_an_offer_that_can_be_taken_and_undone(kitchen, owner, act, client):
    set_diet(owner, energy(max=300))
    offer = act("autoplan", span="week")["goTo"]
    assert "Energy per day: at most 300 kcal" in client.get(offer).text
    assert plan_of(owner) == []
    message, *_ = client.post(offer, follow=True).context["messages"]
    taken = plan_of(owner)
    client.post(offer)
    assert plan_of(owner) == taken != []
    client.post(message.extra_tags.removeprefix("undo:"))
    assert plan_of(owner) == []


def test_an_offer_lapses_when_the_exclusions_change(kitchen, owner, act, client):
    set_diet(owner, energy(max=300))
    offer = act("autoplan")["goTo"]
    set_diet(owner, energy(max=300), exclude=["milk"])
    assert client.post(f"{offer}?next=//elsewhere.test/").url == PAGE
    assert plan_of(owner) == []


def test_a_mend_changes_as_little_as_it_can(on_monday, full_day, owner, act, client):
    before = plan_of(owner)
    entries.change(full_day[2], servings=2)
    for entry in full_day[:2]:
        entries.set_status(entry, "eaten")
    offer = act("mend")["goTo"]
    assert "of dinner 0 at dinner, in place of 2" in client.get(offer).text
    client.post(offer)
    assert plan_of(owner) == before


def test_a_mend_replaces_a_dish_that_no_portion_would_save(full_day, owner, act, client):
    set_diet(owner, energy(1400, 1600), {"measure": "sodium_mg", "max": 2000})
    entries.remove(full_day[2])
    put(owner, 0, "dinner", dish("Brine", "dinner", 520, sodium_mg=9000))
    client.post(act("mend")["goTo"])
    assert load_day(owner, MONDAY).compliant
    assert Entry.objects.of(owner.pk).count() == 4


def test_what_is_eaten_cannot_be_mended(on_monday, kitchen, owner, act):
    assert "not over" in act("mend", 400)["error"]
    entries.set_status(put(owner, 0, "lunch", kitchen["lunch 0"], 5), "eaten")
    put(owner, 0, "dinner", kitchen["dinner 0"])
    assert "cannot bring it under" in act("mend", 400)["error"]


def test_a_copied_day_fills_empty_meals_or_replaces_uneaten_ones(on_monday, full_day, kitchen, owner, act):
    entries.set_status(full_day[0], "eaten")
    entries.set_status(full_day[3], "skipped")
    put(owner, 2, "dinner", kitchen["dinner 5"])
    assert "Left 1 meal" in act("copy", to=DATES[2])["message"]
    assert titles(owner, day=DATES[2], status="planned") == ["breakfast 0", "dinner 5", "lunch 0"]
    undo = act("copy", to=DATES[2], overwrite="on")["undo"]
    assert titles(owner, day=DATES[2]) == ["breakfast 0", "dinner 0", "lunch 0"]
    act(**undo)
    assert "dinner 5" in titles(owner, day=DATES[2])


def test_a_copied_week_has_its_own_leftovers_and_arrives_once(kitchen, owner, act):
    cooked = put(owner, 0, "dinner", kitchen["dinner 0"])
    Entry.objects.filter(pk=put(owner, 1, "lunch", kitchen["dinner 0"]).pk).update(cooked_with=cooked)
    for _ in range(2):
        act("copy", span="week", to=NEXT_MONDAY + dt.timedelta(days=3), key="once")
    dinner, lunch = Entry.objects.filter(day__gte=NEXT_MONDAY).order_by("day")
    assert (dinner.day, dinner.cooked_with, lunch.cooked_with) == (NEXT_MONDAY, None, dinner)


def test_a_menu_counts_the_unsafe_dishes_that_it_does_not_name(owner, act):
    for number in range(5):
        put(owner, 0, "snack", dish(f"Nuts {number}", "snack", 100, ["20 g peanuts"]))
    menu = act("save_menu", name="Nutty")["undo"]["id"]
    set_diet(owner, exclude=["peanut"])
    assert act("use_menu", id=menu, to=DATES[5])["warnings"][3:] == [
        "Check the allergens of 2 more dishes too."
    ]


def test_a_menu_is_saved_used_deleted_and_brought_back(full_day, kitchen, owner, act):
    put(owner, 0, "snack", dish("Nuts", "snack", 100, ["20 g peanuts"]))
    answer = act("save_menu", name="<b>Good</b> day")
    assert "&lt;b&gt;Good" in answer["html"]
    assert "already have" in act("save_menu", 400, name="<B>good</b>  day")["error"]
    set_diet(owner, exclude=["peanut"])
    update_recipes(Recipe.objects.filter(title="lunch 0"), archived=True)
    use = {"id": answer["undo"]["id"], "to": DATES[5]}
    warnings = " ".join(act("use_menu", **use)["warnings"])
    assert titles(owner, day=DATES[5]) == ["breakfast 0", "dinner 0", "Nuts", "snack 0"]
    assert "contains peanuts" in warnings
    assert "Left out 1 dish" in warnings
    undo = act(**answer["undo"])["undo"]
    act("use_menu", 404, **use)
    assert "Good" in act(**undo)["html"]


def test_a_recurring_meal_fills_empty_meals_once_and_can_be_stopped(kitchen, owner, act, client, monkeypatch):
    monkeypatch.setattr(type(owner), "today", lambda self: MONDAY)
    porridge = put(owner, 0, "breakfast", kitchen["breakfast 0"], 1.5)
    put(owner, 1, "breakfast", kitchen["breakfast 1"])
    stop = act("repeat", entry=porridge.pk, weekdays="0,1,2,3")["undo"]
    entries.remove(Entry.objects.get(day=DATES[3]))
    client.get(PAGE)
    assert plan_of(owner, day__range=DATES[1::5], title="breakfast 0") == [
        (DATES[2], "breakfast", "breakfast 0", 1.5)
    ]
    ahead = plan_of(owner)
    assert len(ahead) == 3 + 3 * 4
    resume = act(**stop)["undo"]
    assert len(plan_of(owner)) == 2
    act(**resume)
    assert plan_of(owner) == ahead
    assert "repeats</span>" in client.get("/week/2032-03-01/").text


def test_recurring_meals_are_kept_ahead_but_never_against_an_exclusion(owner, act, monkeypatch):
    def four_weeks_on(times):
        monkeypatch.setattr(type(owner), "today", lambda self: MONDAY + dt.timedelta(weeks=4 * times))
        tend_weeks()
        return len(plan_of(owner))

    four_weeks_on(0)
    act("repeat", entry=put(owner, 0, "snack", dish("Nuts", "snack", 100, ["20 g peanuts"])).pk, weekdays="0")
    assert four_weeks_on(1) == 8
    set_diet(owner, exclude=["peanut"])
    assert four_weeks_on(2) == 8


def test_favourites_and_recents_are_listed(kitchen, owner, act, client):
    undo = act("favourite", recipe=kitchen["lunch 2"].pk, wanted="true")["undo"]
    client.post(f"/week/favourites/{kitchen['lunch 3'].pk}/", {"wanted": ""})
    entries.add_recipe(owner, owner.today(), "dinner", kitchen["dinner 4"])
    put(owner, 0, "dinner", kitchen["dinner 5"])

    def listed(name):
        return [item.title for item in client.get(f"/week/{name}/").context["items"]]

    assert (listed("favourites"), listed("recents")) == (["lunch 3", "lunch 2"], ["dinner 4"])
    act(**undo)
    assert listed("favourites") == ["lunch 3"]


def test_settings_are_saved_and_a_crossed_band_is_refused(owner, client):
    fields = {"minutes_1": "20", "leftover_days": ["2"], "fish_min": "2", "red_meat_max": "0"}
    assert "above the maximum of 1" in client.post("/week/settings/", fields | {"fish_max": "1"}).text
    client.post("/week/settings/", fields)
    habits = Habits.of(owner.pk)
    assert (habits.max_minutes, habits.leftover_days) == ({"1": 20}, [2])
    assert habits.frequencies == [
        {"kind": "fish", "min": 2, "max": None},
        {"kind": "red_meat", "min": None, "max": 0},
    ]


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"action": "copy"}, 400),
        ({"action": "copy", "to": "9999-01-01"}, 400),
        ({"action": "copy", "to": "2031-03-10"}, 400),
        ({"action": "copy", "day": "2031-03-11", "to": "2031-03-12"}, 400),
        ({"action": "autoplan", "meal": "tea"}, 400),
        ({"action": "save_menu", "name": "x" * 81}, 400),
        ({"action": "save_menu", "name": " "}, 400),
        ({"action": "repeat", "weekdays": "7"}, 400),
        ({"action": "another"}, 400),
        ({"action": "use_menu", "id": "9" * 30}, 404),
        ({"action": "undo_change"}, 404),
        ({"action": "swap"}, 404),
    ],
)
def test_bad_input_gets_words_and_changes_nothing(fields, status, owner, act):
    put(owner, 0, "lunch", dish("Soup", "lunch", 400))
    assert act(status=status, **fields)["error"]
    assert titles(owner) == ["Soup"]
