import pytest
from django.forms import model_to_dict
from lxml import html
from support.households import move_in

from mealplanner.costs.shop import Shop
from mealplanner.weeks.models import Habits
from mealplanner.weeks.planning.habits import change_habits

SETTINGS = "/week/settings/"
NEWER = {
    "effort": "light",
    "cook_days": [2, 6],
    "day_minutes": {"0": 37},
    "same_breakfasts": True,
    "unplanned_meals": ["snack"],
    "own_recipes_only": True,
    "for_housemates": True,
    "budget": 62.5,
}


class Tab:
    """The settings page, which posts what a browser would."""

    def __init__(self, client):
        self.client = client
        self._show(client.get(SETTINGS))

    def _show(self, response):
        self.text, self.fields = response.text, {}
        (form,) = html.fromstring(self.text).xpath("//form[.//*[@name='shown']]")
        for name, value in form.form_values():
            self.fields.setdefault(name, []).append(value)

    def save(self, **changes):
        response = self.client.post(SETTINGS, self.fields | changes)
        if response.status_code == 200:
            self._show(response)
        return response.status_code == 302


@pytest.fixture
def client(owner, client_for):
    return client_for(owner)


def stored(user, names=NEWER):
    return model_to_dict(Habits.of(user.pk), names)


def test_every_setting_is_saved_shown_again_and_can_be_cleared(owner, stranger, client):
    move_in(owner, stranger)
    assert Tab(client).save(
        effort="light",
        cook_days=["6", "2"],
        day_minutes_0="37",
        same_breakfasts="on",
        meals=["breakfast", "lunch", "dinner"],
        own_recipes_only="on",
        for_housemates="on",
        budget="62.50",
        minutes_3="25",
    )
    assert Tab(client).save()
    assert stored(owner, [*NEWER, "max_minutes"]) == NEWER | {"max_minutes": {"3": 25}}
    assert Tab(client).save(cook_days=[], for_housemates=[], budget="", day_minutes_0="")
    assert stored(owner) == NEWER | {
        "cook_days": [],
        "for_housemates": False,
        "budget": None,
        "day_minutes": {},
    }


def test_a_newcomer_sees_neither_housemates_nor_the_finer_settings(owner, client):
    page = html.fromstring(Tab(client).text)
    assert not page.xpath("//*[@name='for_housemates'] | //main//details[@open]")
    change_habits(owner.pk, leftover_days=[0], for_housemates=True)
    tab = Tab(client)
    assert html.fromstring(tab.text).xpath("//main//details[@open]")
    assert tab.save()
    assert Habits.of(owner.pk).for_housemates


def test_a_post_of_the_released_form_leaves_the_newer_settings(owner, stranger, client):
    move_in(owner, stranger)
    change_habits(owner.pk, leftover_days=[1], **NEWER)
    assert client.post(SETTINGS, {"minutes_1": "20", "fish_min": "2"}).status_code == 302
    assert stored(owner, [*NEWER, "max_minutes", "leftover_days"]) == NEWER | {
        "max_minutes": {"1": 20},
        "leftover_days": [],
    }


def test_a_refused_post_of_the_released_form_can_be_put_right_without_loss(owner, client):
    change_habits(owner.pk, **NEWER)
    tab = Tab(client)
    tab.fields = {}
    assert not tab.save(fish_min="3", fish_max="1")
    assert tab.save(fish_max="4")
    assert stored(owner) == NEWER
    assert Habits.of(owner.pk).frequencies == [{"kind": "fish", "min": 3, "max": 4}]


def test_the_effort_alone_changes_nothing_else_and_leads_back(owner, client):
    change_habits(owner.pk, leftover_days=[1], **NEWER)
    assert client.post(SETTINGS, {"effort": "varied", "next": "/week/2031-03-10/"}).url == "/week/2031-03-10/"
    assert stored(owner, [*NEWER, "leftover_days"]) == NEWER | {"effort": "varied", "leftover_days": [1]}


def test_a_stale_tab_changes_only_what_was_changed_in_it(owner, stranger, client):
    stale = Tab(client)
    move_in(owner, stranger)
    change_habits(owner.pk, max_minutes={"0": 15}, **NEWER)
    assert not stale.save(minutes_4="-1", leftover_days=["3"])
    assert stale.save(minutes_4="45")
    assert stored(owner, [*NEWER, "max_minutes", "leftover_days"]) == NEWER | {
        "max_minutes": {"0": 15, "4": 45},
        "leftover_days": [3],
    }


def test_two_tabs_cannot_cross_a_band_between_them(owner, client):
    first, second = Tab(client), Tab(client)
    assert first.save(fish_max="1")
    assert not second.save(fish_min="3")
    assert "above the maximum of 1" in second.text


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"meals": []}, "Choose at least one meal"),
        ({"effort": "heroic"}, "heroic is not one of"),
        ({"cook_days": "7"}, "7 is not one of"),
        ({"budget": "nan"}, "Enter a number"),
        ({"budget": "0"}, "greater than or equal to 1"),
        ({"day_minutes_2": "1441"}, "less than or equal to 1440"),
        ({"minutes_2": "an hour"}, "Enter a whole number"),
        ({"shown": "[1]"}, "Reload it"),
        ({"shown": "{"}, "Reload it"),
    ],
)
def test_bad_input_is_named_and_nothing_is_saved(fields, words, owner, client):
    tab = Tab(client)
    assert not tab.save(same_breakfasts="on", **fields)
    assert words in tab.text
    assert not Habits.of(owner.pk).same_breakfasts


def test_saving_a_budget_settles_its_currency(owner, client_for):
    Tab(client_for(owner)).save(budget="60")
    owner.time_zone = "Asia/Tokyo"
    owner.save()
    assert (Habits.of(owner.pk).budget, Shop.of(owner).currency) == (60, "GBP")


def test_housemates_are_taken_in_and_left_out_from_the_week_page(owner, housemate, client_for):
    client = client_for(owner)
    change_habits(owner.pk, same_breakfasts=True, leftover_days=[1])
    for wanted in (True, False):
        (button,) = html.fromstring(client.get("/week/").text).xpath("//button[@name='for_housemates']")
        client.post(SETTINGS, {"for_housemates": button.get("value")})
        habits = Habits.of(owner.pk)
        assert (habits.for_housemates, habits.same_breakfasts, habits.leftover_days) == (wanted, True, [1])
