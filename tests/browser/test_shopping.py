import pytest
from playwright.sync_api import expect
from support.households import WEEK, day, listed, plan

from mealplanner.shopping import changes


@pytest.fixture
def shop(phone, sign_in, owner):
    plan(owner, "2 onions", "100 g rice", "3 eggs", "1 tsp salt")
    sign_in(phone, owner)
    phone.goto(f"/shopping/?{WEEK.query}")
    return phone


def saved(page):
    expect(page.locator("[data-saving]")).to_have_count(0)


def test_ticking_adding_and_copying_on_a_phone(shop, owner):
    shop.get_by_text("2 onions", exact=True).tap()
    shop.get_by_text("3 eggs", exact=True).tap()
    shop.get_by_label("Add an item").fill("candles")
    shop.get_by_role("button", name="Add", exact=True).tap()
    saved(shop)
    assert listed(owner) == {"2 onions": True, "3 eggs": True, "100 g rice": False, "candles": False}
    assert shop.evaluate("document.documentElement.scrollWidth") == 360

    shop.context.grant_permissions(["clipboard-read", "clipboard-write"])
    shop.get_by_role("button", name="Copy").tap()
    expect(shop.get_by_text("Copied.")).to_be_visible()
    assert shop.evaluate("navigator.clipboard.readText()").endswith("- 100 g rice\n\nOther\n- candles\n")

    shop.get_by_label("Hide ticked").tap()
    expect(shop.locator(".shopping-item:visible")).to_have_count(2)
    shop.get_by_role("button", name="Remove candles").tap()
    shop.get_by_role("button", name="Undo").tap()
    saved(shop)
    expect(shop.locator(".shopping-item:visible")).to_have_count(2)


def test_a_tick_waits_out_a_lost_connection(shop, owner, console_errors):
    shop.context.set_offline(True)
    shop.get_by_text("2 onions", exact=True).tap()
    expect(shop.get_by_text("No connection")).to_be_visible()
    shop.context.set_offline(False)
    saved(shop)
    assert listed(owner)["2 onions"]
    console_errors.clear()


def test_a_housemates_tick_appears_without_a_reload(shop, housemate):
    changes.set_ticked(housemate, WEEK, ["rice"], True)
    shop.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(shop.get_by_role("checkbox", name="100 g rice")).to_be_checked()


def test_the_printed_list_has_the_items_and_no_controls(shop):
    shop.emulate_media(media="print")
    expect(shop.locator(".shopping-item:visible")).to_have_count(3)
    expect(shop.get_by_text("Check the pantry for")).to_be_visible()
    expect(shop.locator("button:visible, a:visible")).to_have_count(0)


def test_from_the_planner_to_leftovers_and_a_shared_meal(shop, owner, housemate):
    shop.goto(f"/days/{day(0)}/")
    shop.locator(".entry summary").tap()
    shop.get_by_role("link", name="Leftovers and sharing").tap()
    shop.get_by_role("button", name="Plan leftovers").tap()
    shop.get_by_role("button", name="Share with housemate").tap()
    expect(shop.get_by_role("heading", name="Cook 3 servings on Monday")).to_be_visible()
    assert "6 onions" in listed(housemate)
