import pytest
from playwright.sync_api import expect
from support.kitchen import energy, set_diet
from support.planner import Finger, centre
from support.weeks import DATES, MONDAY, plan_of, put, stock, titles

from mealplanner.plans.days import load_day
from mealplanner.weeks.processes import solving

WEEK = f"/week/{MONDAY}/"


@pytest.fixture
def kitchen(transactional_db, owner):
    set_diet(owner, energy(1400, 1600))
    return stock()


def slot(page, weekday, meal):
    return page.locator(f".slot[data-day='{DATES[weekday]}'][data-meal={meal}]")


def choose(part, action):
    part.locator("summary").first.click()
    part.get_by_role("button", name=action).click()


def told(page, words):
    expect(page.locator("#toasts")).to_contain_text(words)


def test_a_week_is_planned_swapped_and_undone_on_a_phone(kitchen, owner, phone, sign_in):
    sign_in(phone, owner)
    phone.goto(WEEK)
    phone.get_by_role("button", name="Auto-plan the week").tap()
    told(phone, "Planned 28 meals")
    expect(phone.locator("#try-another")).to_be_focused()
    first = plan_of(owner)
    choose(slot(phone, 1, "lunch"), "Swap this meal")
    told(phone, "Tuesday’s lunch is now")
    expect(phone.locator("#standing")).to_have_text("7 of 7 days within your diet")
    assert plan_of(owner) != first
    phone.locator("#toasts").get_by_role("button", name="Undo").tap()
    told(phone, "Undone")
    assert plan_of(owner) == first
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_dish_moves_by_mouse_and_by_dialog(kitchen, owner, page, sign_in):
    put(owner, 0, "dinner", kitchen["dinner 0"])
    sign_in(page, owner)
    page.goto(WEEK)
    page.locator(".dish .item-title").hover()
    page.mouse.down()
    page.mouse.move(*centre(slot(page, 3, "lunch")), steps=4)
    page.mouse.up()
    told(page, "Moved dinner 0 to Thursday’s lunch")
    choose(slot(page, 3, "lunch"), "Move or copy")
    page.get_by_role("button", name="Sat", exact=True).click()
    page.get_by_role("button", name="Copy", exact=True).click()
    told(page, "Copied")
    assert [(day, meal) for day, meal, *_ in plan_of(owner)] == [(DATES[3], "lunch"), (DATES[5], "lunch")]
    page.keyboard.press("Control+z")
    expect(page.locator(".dish")).to_have_count(1)


def test_a_finger_drops_a_dish_on_another_day(kitchen, owner, phone, sign_in):
    put(owner, 0, "breakfast", kitchen["breakfast 0"])
    sign_in(phone, owner)
    phone.goto(WEEK)
    finger, start = Finger(phone), centre(phone.locator(".dish .grip"))
    finger.press(start)
    finger.slide((start[0] + 40, start[1]))
    friday = phone.locator(f".dock [data-day='{DATES[4]}']")
    expect(friday).to_be_visible()
    finger.slide(centre(friday))
    finger.lift()
    told(phone, "Friday’s breakfast")


def test_the_dialogs_add_repeat_save_and_use(kitchen, owner, page, sign_in):
    sign_in(page, owner)
    page.goto(WEEK)
    page.get_by_role("button", name="Add to Monday’s breakfast").click()
    page.get_by_role("searchbox").fill("breakfast 1")
    page.get_by_role("button", name="Add breakfast 1").click()
    choose(slot(page, 0, "breakfast").locator(".dish"), "Add to favourites")
    page.locator("#shelves").get_by_role("button", name="Add breakfast 1").click()
    page.get_by_role("dialog").get_by_role("button", name="Add", exact=True).click()
    told(page, "Added breakfast 1 to dinner")
    choose(page.locator("#day-1 > header"), "Save as a menu")
    page.get_by_label("Name", exact=True).fill("Easy day")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Use Easy day").click()
    page.get_by_label("To", exact=True).fill(str(DATES[6]))
    page.get_by_role("button", name="Plan it").click()
    told(page, "Planned “Easy day”")
    assert titles(owner, day=DATES[6]) == ["breakfast 1"] * 2
    choose(slot(page, 0, "breakfast"), "Repeat every week")
    page.get_by_role("checkbox", name="Wednesday").check()
    page.get_by_role("button", name="Repeat", exact=True).click()
    told(page, "on Mondays and Wednesdays")
    expect(slot(page, 2, "breakfast")).to_contain_text("repeats")


def test_the_planner_fills_and_mends_a_day(kitchen, owner, page, sign_in):
    sign_in(page, owner)
    page.goto(f"/days/{MONDAY}/")
    page.locator("#fill-dinner").click()
    told(page, "Monday’s dinner is now")
    page.get_by_role("button", name="Fill this day").click()
    told(page, "Planned 3 meals")
    page.locator("[data-drop=dinner]").get_by_role("button", name="Larger portion").click()
    page.get_by_role("button", name="Mend this day").click()
    page.get_by_role("button", name="Make this change").click()
    told(page, "Monday is mended")
    assert page.url.endswith(f"/days/{MONDAY}/")
    assert load_day(owner, MONDAY).compliant


def test_a_full_week_prints_on_one_page(kitchen, owner, api_for, page, sign_in):
    api_for(owner).post(f"/api/v1/weeks/{MONDAY}/autoplan/")
    owner.entries.update(title="A dish with a title of an ordinary length")
    sign_in(page, owner)
    page.goto(WEEK)
    assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") == 1


@pytest.mark.parametrize(("address", "button"), [(WEEK, "#fill-week"), (f"/days/{MONDAY}/", "#fill-dinner")])
def test_the_wait_for_the_solver_is_shown(address, button, kitchen, owner, page, sign_in):
    sign_in(page, owner)
    page.goto(address)
    line = solving.line()
    with line.joined(owner.pk + 1), line.joined(owner.pk + 2):
        page.locator(button).click()
        told(page, "2 ahead of you")
    expect(page.locator("#toasts").get_by_role("button", name="Undo")).to_be_visible()
    expect(page.locator("#toasts")).not_to_contain_text("ahead of you")


def test_the_effort_is_changed_beside_the_auto_plan_button(kitchen, owner, phone, sign_in):
    sign_in(phone, owner)
    phone.goto(WEEK)
    phone.get_by_text("Effort: usual").tap()
    assert phone.locator(".effort-menu form").bounding_box()["x"] >= 0
    phone.get_by_role("button", name="Light").tap()
    expect(phone.locator("#effort-menu")).to_have_text("Effort: light")
    assert phone.url.endswith(WEEK)
