"""Dragging in a second engine, since browsers differ over pointer capture and their own dragging of links."""

from urllib.parse import urlsplit

import pytest
from support.browser import find_browser
from support.firefox import ESCAPE, running_firefox
from support.planner import plan, planned, stock_kitchen
from support.servers import wait_for
from support.weeks import DATES, MONDAY, plan_of, put

pytestmark = pytest.mark.lengthy

BREAKFAST, DINNER = ".meal[data-drop=breakfast]", ".meal[data-drop=dinner]"
ENERGY = ".meter[data-measure=energy_kcal]"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running_firefox(
        find_browser("Firefox", "firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")
    ) as running:
        yield running


@pytest.fixture
def dishes(transactional_db, owner):
    return stock_kitchen(owner)


@pytest.fixture
def tab(live_server, firefox, dishes, owner, client_for, settings):
    plan(owner, "lunch", dishes["Lentil soup"])
    name = settings.SESSION_COOKIE_NAME
    firefox.set_cookie(name, client_for(owner).cookies[name].value, urlsplit(live_server.url).hostname)
    firefox.errors.clear()
    firefox.goto(live_server.url)
    yield firefox
    firefox.goto("about:blank")
    assert firefox.errors == []


def test_an_error_on_a_page_is_noticed(tab):
    tab.evaluate("console.error('Something broke')")
    wait_for(lambda: tab.evaluate("true") and tab.errors)
    assert tab.errors.pop() == "Something broke"


def test_a_dragged_suggestion_is_previewed_then_planned_without_a_page_load(tab, owner):
    tab.evaluate("window.sameDocument = true")
    tab.hold_over(tab.find(".suggestion[data-title=Porridge] [data-drag-handle]"), tab.find(BREAKFAST))
    tab.find(ENERGY, "+400")
    assert len(planned(owner)) == 1
    tab.let_go()
    tab.find(ENERGY, "900 of 1,400–1,600")
    assert planned(owner)[1] == ("breakfast", "Porridge", 1)
    assert tab.evaluate("window.sameDocument")
    assert tab.evaluate("getSelection().isCollapsed")


def test_an_entry_drags_by_its_link_between_meals_and_out_and_that_is_undone(tab, owner):
    tab.drag(tab.find(".entry a", "Lentil soup"), tab.find(DINNER))
    tab.drag(tab.find(f"{DINNER} .entry [data-drag-handle]"), tab.find("#suggestions"))
    tab.wait_until_gone(".entry")
    assert planned(owner) == []
    tab.click(tab.find("#undo"))
    tab.find(DINNER, "Lentil soup")
    assert planned(owner) == [("dinner", "Lentil soup", 1)]


def test_escape_cancels_a_drag_that_began_on_a_link(tab, owner):
    link = tab.find(".suggestion a", "Porridge")
    tab.hold_over(link, tab.find(BREAKFAST))
    tab.find(".drag-ghost", "Porridge")
    tab.press(ESCAPE)
    tab.wait_until_gone(".drag-ghost")
    tab.let_go(at=link)
    tab.click(tab.find("#tab-dinner"))
    tab.find(".suggestion", "Fish pie")
    assert len(planned(owner)) == 1


def test_a_dish_drags_to_another_day_of_the_week(tab, live_server, owner, dishes):
    put(owner, 0, "dinner", dishes["Fish pie"])
    tab.goto(f"{live_server.url}/week/{MONDAY}/")
    tab.drag(tab.find(".dish .item-title"), tab.find(f".slot[data-day='{DATES[3]}'][data-meal=lunch]"))
    tab.find("#toasts", "Moved Fish pie to Thursday’s lunch")
    assert plan_of(owner, day__gte=MONDAY) == [(DATES[3], "lunch", "Fish pie", 1)]
