import pytest
from playwright.sync_api import expect
from support.clock import stop_page_clock
from support.households import plan

from mealplanner.plans import entries
from mealplanner.plans.models import Entry

STEPS = ["Fry the onion for 5 minutes.", "Simmer for 1-1½ hours."]
COUNT_BEEPS = """
window.beeps = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { window.beeps += 1; start.call(this, at); };
"""


@pytest.fixture
def stew(transactional_db, owner):
    return entries.change(plan(owner, "1 onion", "200 g lentils", steps=STEPS, servings=2), day=owner.today())


@pytest.fixture
def cook(phone, sign_in, owner):
    sign_in(phone, owner)
    return phone


def test_ticks_outlive_a_reload_and_the_dish_is_marked_as_eaten(cook, stew):
    cook.goto(f"/cook/{stew.pk}/")
    cook.get_by_text("2 onions").tap()
    cook.get_by_text("Fry the onion").tap(position={"x": 5, "y": 5})
    cook.reload()
    expect(cook.get_by_role("checkbox", name="2 onions")).to_be_checked()
    expect(cook.get_by_role("checkbox", name="400 g lentils")).not_to_be_checked()
    expect(cook.locator("[aria-current=step]")).to_contain_text("Simmer")
    assert cook.evaluate("document.documentElement.scrollWidth") == 360

    cook.get_by_role("button", name="Mark as eaten").tap()
    expect(cook.get_by_role("button", name="Undo").last).to_be_visible()
    assert Entry.objects.get().status == "eaten"


def test_timers_run_together_and_are_right_after_a_sleep(cook, stew):
    cook.add_init_script(COUNT_BEEPS)
    stop_page_clock(cook)
    cook.goto(f"/cook/{stew.pk}/")
    cook.get_by_role("button", name="5 minutes").tap()
    cook.get_by_role("button", name="1-1½ hours").tap()
    cook.reload()
    short, long = cook.get_by_role("timer").all()
    cook.clock.run_for(2000)
    expect(short).to_contain_text("4:")
    cook.get_by_text("2 onions").tap()
    expect(cook.get_by_text("Timers ring only")).to_be_visible()
    assert cook.evaluate("beeps") == 0

    cook.clock.fast_forward("06:00")
    expect(short).to_have_text("Done")
    expect(long).to_contain_text("53:")
    expect(cook.get_by_role("alert")).to_have_text("Time is up: Step 1, Stew.")
    assert cook.evaluate("beeps") > 0

    cook.get_by_role("button", name="Stop: Step 1").tap()
    cook.clock.fast_forward("55:00")
    expect(cook.get_by_role("timer")).to_have_text("Check")
    cook.get_by_role("button", name="+30 min").tap()
    cook.clock.run_for(2000)
    expect(cook.get_by_role("timer")).to_contain_text("29:")


@pytest.mark.parametrize(
    ("wake_lock", "words"),
    [
        ("{request: async () => new EventTarget()}", "The screen stays on."),
        ("{request: () => Promise.reject(new Error())}", "would not keep the screen on"),
        ("undefined", "cannot keep the screen on"),
    ],
)
def test_it_says_whether_the_screen_stays_on(cook, stew, wake_lock, words):
    cook.add_init_script(f"Object.defineProperty(navigator, 'wakeLock', {{value: {wake_lock}}})")
    cook.goto(f"/cook/{stew.pk}/")
    expect(cook.get_by_role("status")).to_contain_text(words)
