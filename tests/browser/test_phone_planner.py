"""The planner's sheet, and the messages and menus of a small screen."""

import pytest
from playwright.sync_api import expect
from support.clock import stop_page_clock
from support.kitchen import set_diet
from support.planner import Finger, Glances, centre, meal, plan, planned, stock_kitchen, suggestion
from support.servers import wait_for

from mealplanner.diets.presets import preset_rules
from mealplanner.plans.models import Entry
from recommender.models import Impression

# The middle and two corners, so that nothing pinned over the page hides it.
IS_IN_PLAIN_VIEW = """(element) => {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [0.15, 0.5, 0.85].every((share) =>
    element.contains(document.elementFromPoint(left + share * width, top + share * height)));
}"""


@pytest.fixture
def today(phone, sign_in, owner):
    dishes = stock_kitchen(owner)
    set_diet(owner, *preset_rules("energy", 1900))
    plan(owner, "breakfast", dishes["Porridge"])
    plan(owner, "lunch", dishes["Lentil soup"])
    sign_in(phone, owner)
    phone.set_viewport_size({"width": 390, "height": 664})
    phone.emulate_media(reduced_motion="reduce")
    phone.goto("/")
    return phone


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tap_where_it_is(target):
    """Playwright's own tap would scroll to it."""
    expect(target).to_be_visible()
    assert target.evaluate(IS_IN_PLAIN_VIEW)
    target.page.touchscreen.tap(*centre(target))


@pytest.mark.parametrize("height", [664, 844])
def test_a_suggested_dinner_takes_two_taps_and_no_scrolling(today, owner, height):
    today.set_viewport_size({"width": 390, "height": height})
    tap_where_it_is(button(today, "Add to dinner"))
    meters = today.get_by_role("dialog", name="Add to dinner").locator(".meter")
    expect(meters).to_have_count(4)
    assert all(meter.evaluate(IS_IN_PLAIN_VIEW) for meter in meters.all())
    tap_where_it_is(button(today, "Add Fish pie to dinner"))

    expect(meal(today, "dinner").locator(".entry img")).to_have_count(1)
    assert Entry.objects.get(meal="dinner", title="Fish pie").token
    expect(button(today, "Add to dinner")).to_be_focused()
    assert today.evaluate("scrollY") == 0
    assert today.locator(".day .meter").first.evaluate(IS_IN_PLAIN_VIEW)


def test_the_sheet_searches_drags_and_closes_by_escape_and_by_back(today, owner):
    sheet = today.get_by_role("dialog")
    # By two buttons, since a second tap so soon on the same one would be half of a double tap.
    ways = {"Add to snack": lambda: today.keyboard.press("Escape"), "Find a dish for snack": today.go_back}
    for opener, close in ways.items():
        button(today, opener).tap()
        expect(sheet.get_by_role("heading", name="Add to snack")).to_be_focused()
        close()
        expect(sheet).to_have_count(0)
        expect(button(today, opener)).to_be_focused()
        today.wait_for_function("() => !history.state")

    button(today, "Search").tap()
    today.keyboard.type("omelette")
    sheet.get_by_role("link", name="Omelette").tap()
    today.wait_for_url("**/recipes/**")
    today.go_back()
    expect(sheet.get_by_role("searchbox")).to_be_focused()
    button(today, "Back to the day").tap()
    today.wait_for_function("() => !history.state")

    button(today, "Add to dinner").tap()
    picture = suggestion(today, "Fish pie").locator(".thumbnail")
    expect(picture).to_be_visible()
    finger = Finger(today)
    finger.press(centre(picture))
    finger.slide((200, 450))
    finger.slide(centre(today.locator(".dock [data-drop=snack]")))
    finger.lift()
    expect(meal(today, "snack")).to_contain_text("Fish pie")
    expect(sheet).to_have_count(0)


def test_a_list_under_the_search_or_a_dialog_or_for_another_meal_is_not_counted(today):
    glances = Glances(today)
    button(today, "Search").tap()
    assert glances.reported_after_one() == 0
    today.go_back()

    held = []
    today.route("**/?meal=breakfast", lambda route: held.append(route), times=1)
    button(today, "Add to breakfast").tap()
    assert glances.reported_after_one() == 0
    with today.expect_response("**/events/"):
        held[0].continue_()
        wait_for(glances.reported_after_one)
    today.go_back()

    button(today, "Add a food to dinner").tap()
    expect(today.get_by_role("dialog").locator(".meter")).to_have_count(4)
    today.set_viewport_size({"width": 1360, "height": 900})
    expect(suggestion(today, "Fish pie")).to_be_in_viewport()
    assert glances.reported_after_one() == 1
    assert Impression.objects.count() == 1
    with today.expect_response("**/events/"):
        today.keyboard.press("Escape")
        wait_for(lambda: glances.reported_after_one() == 2)

    today.reload()
    for key in ("Tab", "Tab", "Enter"):
        today.keyboard.press(key)
    expect(today.locator("#suggestion-1")).to_be_focused()


def test_a_low_menu_stays_on_screen_and_a_message_covers_nothing_and_goes(today, owner):
    stop_page_clock(today)
    opener = today.get_by_label("Move or remove Lentil soup")
    opener.evaluate("element => element.scrollIntoView({block: 'end'})")
    tap_where_it_is(opener)
    expect(today.locator(".entry [open] .menu-items")).to_be_in_viewport(ratio=1)
    tap_where_it_is(button(today, "Remove"))
    message = today.locator(".toast")
    box, bar = message.bounding_box(), today.locator(".top-bar").bounding_box()
    assert box["y"] + box["height"] <= bar["height"]
    assert today.locator(".top-bar summary").evaluate(IS_IN_PLAIN_VIEW)
    button(today, "Undo").focus()
    today.clock.run_for(30_000)
    expect(message).to_have_count(1)
    today.locator("#undo").focus()
    today.clock.run_for(3000)
    expect(message).to_have_count(0)

    today.goto("/diary/")
    assert today.locator("#diary-totals").evaluate(IS_IN_PLAIN_VIEW)
    eaten = button(today, "Eaten: Porridge")
    eaten.evaluate("element => element.scrollIntoView({block: 'start'})")
    before = today.evaluate("scrollY")
    tap_where_it_is(eaten)
    expect(message).to_contain_text("marked as eaten")
    assert abs(today.evaluate("scrollY") - before) < 50
    today.clock.run_for(7000)
    expect(message).to_have_count(0)
    assert len(planned(owner)) == 1


def test_an_undo_that_only_its_message_offers_can_be_brought_back(today):
    today.goto("/taste/")
    stop_page_clock(today)
    today.evaluate("""async () => {
      const { toast } = await import("/static/js/toasts.js");
      toast("It failed.", { tone: "error", action: { label: "Try again" } });
      toast("Removed.", { action: { label: "Undo", run: () => (window.undone = true) } });
    }""")
    today.clock.run_for(60_000)
    expect(today.locator(".toast > span")).to_have_text(["It failed."])
    button(today, "Show the last message again").tap()
    button(today, "Undo").tap()
    assert today.evaluate("window.undone")
    expect(button(today, "Show the last message again")).to_be_hidden()
