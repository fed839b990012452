"""Takes docs/images/planner.png: an invented dieter's day on a fresh install. Needs Chromium."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.servers import Site  # noqa: E402

RATINGS = {"salmon": 4, "chickpea": 5, "chicken": 5, "mushroom": 5, "berries": 5, "beef": 2}
SIGN_IN = """
from django.test import Client
from django.utils import timezone
from mealplanner.diets.presets import preset_rules
from mealplanner.diets.store import change_diet
User.objects.update(onboarded_at=timezone.now())
user = User.objects.get(username="ada")
change_diet(user, rules=preset_rules("energy", energy_kcal=1800))
client = Client()
client.force_login(user)
print(json.dumps([{"name": name, "value": cookie.value} for name, cookie in client.cookies.items()]))
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site, sync_playwright() as playwright:
        api = site.serve().api(site.create_user("ada"))
        for word, stars in RATINGS.items():
            for recipe in api("GET", f"recipes/?search={word}")["results"][:1]:
                api("PUT", f"recipes/{recipe['id']}/rating/", {"value": stars})
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(viewport={"width": 1360, "height": 850}, device_scale_factor=1.5)
        context.add_cookies([cookie | {"url": site.url} for cookie in site.python(SIGN_IN)])
        page = context.new_page()
        page.goto(site.url)
        for _ in ("breakfast", "lunch"):
            page.locator("#add-1").click()
            page.locator("#next-meal").click()
            page.locator("#next-meal").wait_for(state="detached")
        page.locator(".eaten-mark").first.click()
        page.locator(".is-eaten").wait_for()
        page.locator(".branch summary", has_text="Dinner").click()
        page.locator(".pick").first.wait_for()

        page.locator(".suggestion [data-drag-handle]").first.hover()
        page.mouse.down()
        dinner = page.locator(".meal[data-drop=dinner]").bounding_box()
        assert dinner
        page.mouse.move(dinner["x"] + 200, dinner["y"] - 6 + dinner["height"] / 4, steps=3)
        page.screenshot(path=ROOT / "docs" / "images" / "planner.png", animations="disabled")


if __name__ == "__main__":
    main()
