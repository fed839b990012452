"""Driving the planner page as a person would: by mouse and by finger."""

from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from support.clock import stop_page_clock
from support.kitchen import energy, make_recipe, set_diet

LONGER_THAN_A_GLANCE = 800
DISHES = {
    "Porridge": ("breakfast", 400),
    "Omelette": ("breakfast", 350),
    "Lentil soup": ("lunch", 500),
    "Fish pie": ("dinner", 650),
    "Feast": ("dinner", 4000),
}


def stock_kitchen(user):
    """A diet of 1,400 to 1,600 kcal, and `DISHES` by title."""
    set_diet(user, energy(1400, 1600))
    return {
        title: make_recipe(title, course=course, nutrition={"energy_kcal": kcal})
        for title, (course, kcal) in DISHES.items()
    }


def plan(user, meal, recipe, servings=1):
    return entries.add_recipe(user, user.today(), meal, recipe, servings)


def planned(user):
    return list(Entry.objects.of(user.pk).order_by("pk").values_list("meal", "title", "servings"))


def meal(page, name):
    return page.locator(f".meal[data-drop={name}]")


def entry(page, title):
    return page.locator(".entry", has_text=title)


def suggestion(page, title):
    return page.locator(".suggestion", has_text=title)


def energy_meter(page):
    return page.get_by_role("group", name="Energy per day")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def hold_over(page, source, target):
    """Start a drag with the mouse, and leave it hanging over the target."""
    source.locator("[data-drag-handle]").hover()
    page.mouse.down()
    page.mouse.move(*centre(target), steps=4)


def drag(page, source, target):
    hold_over(page, source, target)
    page.mouse.up()


class Glances:
    """Stops the page's clock, and counts the lists that it has reported as shown since it was loaded."""

    def __init__(self, page):
        self.page = page
        stop_page_clock(page)
        page.add_init_script("""{
          const send = fetch;
          window.reported = 0;
          window.fetch = (url, options) => ((reported += `${url}`.endsWith("/events/")), send(url, options));
        }""")
        page.reload()

    def reported_after_one(self):
        # Observers are told in the order in which they were made, so the page's own know what is in view.
        self.page.evaluate(
            "new Promise((told) => new IntersectionObserver(() => told()).observe(document.body))"
        )
        self.page.clock.run_for(LONGER_THAN_A_GLANCE)
        return self.page.evaluate("reported")


class Finger:
    """Real touch input, so the browser itself decides between scrolling and dragging."""

    def __init__(self, page):
        self.page, self.devtools = page, page.context.new_cdp_session(page)

    def press(self, point):
        self.at = point
        self._send("touchStart", point)

    def slide(self, point, steps=6):
        (x, y), self.at = self.at, point
        for step in range(1, steps + 1):
            self._send("touchMove", (x + (point[0] - x) * step / steps, y + (point[1] - y) * step / steps))

    def lift(self):
        self._send("touchEnd")

    def _send(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
