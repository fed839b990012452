import pytest
from playwright.sync_api import expect
from support.clock import stop_page_clock
from support.kitchen import make_recipe
from support.planner import (
    Finger,
    Glances,
    centre,
    drag,
    energy_meter,
    entry,
    hold_over,
    meal,
    plan,
    planned,
    stock_kitchen,
    suggestion,
)
from support.servers import wait_for

from mealplanner.plans.models import Entry
from recommender.models import Impression


@pytest.fixture
def dishes(transactional_db, owner):
    return stock_kitchen(owner)


@pytest.fixture
def planner(page, sign_in, owner, dishes):
    plan(owner, "lunch", dishes["Lentil soup"])
    sign_in(page, owner)
    page.goto("/")
    return page


@pytest.fixture
def small_planner(phone, sign_in, owner, dishes):
    sign_in(phone, owner)
    phone.goto("/")
    return phone


def test_a_dragged_suggestion_is_previewed_then_planned_without_a_page_load(planner, owner):
    planner.evaluate("window.sameDocument = true")
    hold_over(planner, suggestion(planner, "Porridge"), meal(planner, "breakfast"))
    expect(energy_meter(planner)).to_contain_text("+400")
    expect(energy_meter(planner)).to_contain_text("500 kcal to go")
    assert len(planned(owner)) == 1
    planner.mouse.up()
    expect(energy_meter(planner)).to_contain_text("900 of 1,400–1,600")
    expect(suggestion(planner, "Porridge")).to_contain_text("Already in this day")
    assert planner.evaluate("window.sameDocument")
    assert Entry.objects.get(title="Porridge").token


def test_a_drop_leaves_the_other_meals_as_they_stand(planner):
    lunch = meal(planner, "lunch").element_handle()
    drag(planner, suggestion(planner, "Porridge"), meal(planner, "breakfast"))
    expect(meal(planner, "breakfast")).to_contain_text("Porridge")
    assert lunch.evaluate("(element) => element.isConnected")


def test_entries_drag_between_meals_and_out_and_every_step_is_undone(planner, owner):
    drag(planner, entry(planner, "Lentil soup"), meal(planner, "dinner"))
    expect(meal(planner, "dinner")).to_contain_text("Lentil soup")
    drag(planner, entry(planner, "Lentil soup"), planner.locator("#suggestions"))
    expect(planner.locator(".entry")).to_have_count(0)
    planner.get_by_role("button", name="Undo", exact=True).click()
    expect(meal(planner, "dinner")).to_contain_text("Lentil soup")
    planner.keyboard.press("Control+z")
    expect(meal(planner, "lunch")).to_contain_text("Lentil soup")
    assert planned(owner) == [("lunch", "Lentil soup", 1)]


def test_what_does_not_fit_drags_from_the_tree_with_a_warning(planner):
    expect(planner.locator(".pick")).to_have_count(0)
    planner.locator(".branch summary", has_text="Dinner").click()
    hold_over(planner, planner.locator(".pick", has_text="Feast"), meal(planner, "dinner"))
    expect(planner.locator(".drag-ghost")).to_contain_text("Energy per day: 2,900 kcal over")
    planner.mouse.up()
    expect(planner.locator(".toast.warning")).to_contain_text("2,900 kcal over its maximum")
    expect(planner.locator("#suggestions")).to_contain_text("Nothing fits breakfast. Energy per day")
    expect(planner.get_by_role("heading", name="Least over")).to_be_visible()


def test_escape_cancels_a_drag_that_began_on_a_link(planner, owner):
    planner.get_by_role("link", name="Porridge").hover()
    planner.mouse.down()
    planner.mouse.move(*centre(meal(planner, "breakfast")), steps=3)
    planner.keyboard.press("Escape")
    planner.get_by_role("link", name="Porridge").hover()
    planner.mouse.up()
    planner.locator("#tab-dinner").click()
    expect(suggestion(planner, "Fish pie")).to_be_visible()
    assert len(planned(owner)) == 1


def test_the_keyboard_previews_adds_moves_and_removes_and_keeps_its_place(planner, owner):
    planner.get_by_role("link", name="Omelette").focus()
    planner.keyboard.press("Tab")
    expect(energy_meter(planner)).to_contain_text("+350")
    planner.keyboard.press("Enter")
    expect(planner.locator("#toasts")).to_contain_text("Added Omelette to breakfast.")
    expect(planner.locator("#suggestions :focus")).to_have_count(1)
    entry(planner, "Omelette").get_by_role("link").focus()
    planner.keyboard.press("3")
    expect(meal(planner, "dinner").get_by_role("link", name="Omelette")).to_be_focused()
    planner.keyboard.press("Delete")
    expect(planner.locator("#choose-dinner")).to_be_focused()
    assert len(planned(owner)) == 1


def test_buttons_resize_mark_and_move_an_entry(planner, owner):
    planner.get_by_role("button", name="Larger portion").dblclick()
    expect(entry(planner, "Lentil soup")).to_contain_text("2 servings")
    planner.get_by_role("button", name="Eaten: Lentil soup").click()
    expect(energy_meter(planner)).to_contain_text("1,000 eaten")
    planner.get_by_label("Move or remove Lentil soup").click()
    planner.get_by_role("button", name="Move to snack").click()
    expect(meal(planner, "snack")).to_contain_text("Lentil soup")
    assert planned(owner) == [("snack", "Lentil soup", 2)]


def test_not_for_me_can_be_undone(planner):
    planner.get_by_role("button", name="Not for me: Porridge").click()
    expect(suggestion(planner, "Porridge")).to_have_count(0)
    planner.get_by_role("button", name="Undo the last change").click()
    expect(suggestion(planner, "Porridge")).to_be_visible()


def test_a_single_food_is_planned_as_typed_and_reweighed(planner):
    planner.get_by_role("button", name="Add a food to snack").click()
    planner.get_by_label("Food and amount").fill("200 g rice")
    planner.keyboard.press("Enter")
    expect(planner.locator("#food-results .pick:focus-within")).to_contain_text("200 g")
    planner.keyboard.press("Enter")
    meal(planner, "snack").get_by_role("button", name="200 g").click()
    planner.get_by_label("Grams").fill("150")
    planner.keyboard.press("Enter")
    expect(meal(planner, "snack").get_by_role("button", name="150 g")).to_be_focused()


def test_a_meal_out_is_planned_as_calories(planner):
    planner.get_by_role("button", name="Add a food to dinner").click()
    planner.get_by_text("Eating out?").click()
    planner.get_by_label("Energy (kcal)").fill("900")
    planner.keyboard.press("Enter")
    expect(meal(planner, "dinner").locator(".entry")).to_contain_text("900")


def test_search_pages_through_recipes_and_adds_to_the_chosen_meal(planner):
    for number in range(30):
        make_recipe(f"Stew {number:02}")
    planner.locator("#tab-dinner").click()
    planner.get_by_label("Search recipes and foods").fill("stew")
    planner.locator("#found").get_by_role("button", name="Show more").click()
    planner.locator("#found").get_by_role("button", name="Add Stew 29").click()
    expect(meal(planner, "dinner")).to_contain_text("Stew 29")


def test_a_double_click_adds_once(planner, owner):
    planner.locator("#add-1").dblclick(delay=120)
    planner.locator("#tab-dinner").click()
    expect(suggestion(planner, "Fish pie")).to_be_visible()
    assert len(planned(owner)) == 2


def test_trying_again_after_a_lost_answer_adds_once(planner, owner, console_errors):
    planner.route("**/change/**", lambda route: (route.fetch(), route.abort()), times=1)
    planner.get_by_role("button", name="Add Porridge").click()
    expect(planner.locator(".toast.error")).to_contain_text("may not be saved")
    planner.get_by_role("button", name="Try again").click()
    expect(entry(planner, "Porridge")).to_have_count(1)
    assert len(planned(owner)) == 2
    console_errors.clear()


def test_a_resting_finger_drags_to_the_dock(small_planner):
    dish = suggestion(small_planner, "Porridge").locator(".reason")
    dish.evaluate("element => element.scrollIntoView({block: 'center'})")
    finger = Finger(small_planner)
    finger.press(centre(dish))
    expect(small_planner.locator(".drag-ghost")).to_be_visible()
    finger.slide(centre(small_planner.locator(".dock [data-drop=lunch]")))
    finger.lift()
    expect(meal(small_planner, "lunch")).to_contain_text("Porridge")

    grip = entry(small_planner, "Porridge").locator(".grip")
    grip.evaluate("element => element.scrollIntoView({block: 'center'})")
    finger.press(centre(grip))
    finger.slide((180, 420))
    finger.slide(centre(small_planner.locator(".dock-remove")))
    finger.lift()
    expect(small_planner.locator(".entry")).to_have_count(0)


def test_a_preview_never_widens_a_phone_page_and_so_hides_the_dock(phone, sign_in, owner, dishes):
    make_recipe(
        "Oats with a name far too long for one line", course="breakfast", nutrition={"energy_kcal": 9}
    )
    sign_in(phone, owner)
    phone.goto("/")
    suggestion(phone, "Oats").hover()
    expect(energy_meter(phone).locator(".meter-change")).not_to_be_empty()
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_a_moving_finger_scrolls(small_planner, owner):
    dish = suggestion(small_planner, "Porridge").locator(".reason")
    dish.evaluate("element => element.scrollIntoView({block: 'center'})")
    before, (x, y) = small_planner.evaluate("scrollY"), centre(dish)
    stop_page_clock(small_planner)  # or a slow machine would make this a long press
    finger = Finger(small_planner)
    finger.press((x, y))
    finger.slide((x, y + 200))
    finger.lift()
    assert small_planner.evaluate("scrollY") < before - 100
    assert small_planner.evaluate("document.documentElement.scrollWidth") == 360
    assert planned(owner) == []


def test_a_list_counts_as_shown_only_once_it_is_on_screen(small_planner):
    glances = Glances(small_planner)
    assert glances.reported_after_one() == 0
    with small_planner.expect_response("**/events/"):
        small_planner.get_by_role("button", name="Find a dish for breakfast").tap()
        wait_for(glances.reported_after_one)
    assert Impression.objects.count() == 1
