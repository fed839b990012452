"""Takes the README's pictures, in docs/images: an invented dieter on a fresh install. Needs Chromium."""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import Page, sync_playwright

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
PICTURES_LOADED = """() => Promise.all(
  [...document.images].map((image) => Object.assign(image, { loading: "eager" }).decode())
)"""


def shot(page: Page) -> Image.Image:
    page.evaluate(PICTURES_LOADED)
    return Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")


def planner(page: Page) -> Image.Image:
    """A dinner on its way from the suggestions into the day."""
    page.goto("/")
    for _ in ("breakfast", "lunch"):
        page.locator("#add-1").click()
        page.locator("#next-meal").click()
        page.locator("#next-meal").wait_for(state="detached")
    page.locator(".eaten-mark").first.click()
    page.locator(".is-eaten").wait_for()
    page.reload()  # for a page without toasts
    page.locator(".branch summary", has_text="Dinner").click()
    page.locator(".pick").first.wait_for()

    page.locator(".suggestion [data-drag-handle]").first.hover()
    page.mouse.down()
    dinner = page.locator(".meal[data-drop=dinner]").bounding_box()
    assert dinner
    page.mouse.move(dinner["x"] + 200, dinner["y"] - 6 + dinner["height"] / 4, steps=3)
    picture = shot(page)
    page.keyboard.press("Escape")
    page.mouse.up()
    return picture


def week(page: Page) -> Image.Image:
    """Next week, since all seven of its days are still to be planned."""
    page.goto("/week/")
    page.get_by_label("Next week").click()
    page.locator("#fill-week").click()
    page.locator("#try-another").wait_for(timeout=120_000)
    page.mouse.move(0, 0)
    page.reload()
    board = page.locator(".board").bounding_box()
    assert board
    page.set_viewport_size({"width": 1360, "height": round(board["y"] + board["height"]) + 12})
    return shot(page)


def phone(page: Page, week_url: str) -> Image.Image:
    """Today, its suggestions for dinner, the week and Recipes, side by side."""
    screens = []
    for address in ("/", week_url, "/recipes/"):
        page.goto(address, wait_until="networkidle")
        screens.append(shot(page))
        if address == "/":
            page.get_by_role("button", name="Add to dinner", exact=True).tap()
            page.get_by_role("dialog", name="Add to dinner").locator(".suggestion").first.wait_for()
            screens.append(shot(page))
    gap, (width, height) = 48, screens[0].size
    sheet = Image.new("RGB", (len(screens) * (width + gap) + gap, height + 2 * gap), "#f3ede2")
    for place, screen in enumerate(screens):
        sheet.paste(ImageOps.expand(screen, 3, "#8f8575"), (gap + place * (width + gap), gap))
    return sheet


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site, sync_playwright() as playwright:
        api = site.serve().api(site.create_user("ada"))
        for word, stars in RATINGS.items():
            for recipe in api("GET", f"recipes/?search={word}")["results"][:1]:
                api("PUT", f"recipes/{recipe['id']}/rating/", {"value": stars})
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        cookies = [cookie | {"url": site.url} for cookie in site.python(SIGN_IN)]

        def open_page(width: int, height: int, *, is_phone: bool = False) -> Page:
            context = browser.new_context(
                base_url=site.url,
                viewport={"width": width, "height": height},
                device_scale_factor=1.5,
                is_mobile=is_phone,
                has_touch=is_phone,
                service_workers="block",
            )
            context.add_cookies(cookies)
            return context.new_page()

        desk = open_page(1360, 850)
        pictures = {"planner": planner(desk), "week": week(desk)}
        pictures["phone"] = phone(open_page(390, 844, is_phone=True), desk.url)
    for name, picture in pictures.items():
        picture.save(ROOT / "docs" / "images" / f"{name}.webp", quality=72, method=6)


if __name__ == "__main__":
    main()
