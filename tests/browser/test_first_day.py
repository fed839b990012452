"""From each way of installing to a planned day, as a newcomer would get there."""

import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect
from support.journeys import plan_a_day
from support.people import PASSWORD
from support.planner import drag, meal
from support.servers import HANG_GUARD, wait_for

from benchmarks.support import ROOT

MEALS = ("breakfast", "lunch", "dinner", "snack")
MOST_DISHES = 7
ASSETS = [
    "/static/css/theme.css",
    "/static/fonts/inter.ttf",
    "/static/fonts/inter-latin.woff2",
    "/account/sign-up/",
]


@pytest.fixture(scope="module")
def clean_clone(tmp_path_factory):
    """What git would check out, with any changes that are not committed yet. It is installed only once."""
    folder = tmp_path_factory.mktemp("clone")
    listed = subprocess.check_output(["git", "ls-files", "-zco", "--exclude-standard"], cwd=ROOT, text=True)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


@pytest.fixture
def site(request, new_site):
    """With --all, it is started in a clean clone by the README's command."""
    if not request.config.getoption("--all"):
        return new_site().serve()
    site = new_site(program=[request.getfixturevalue("clean_clone") / "scripts" / "start"])
    start = site.launch("web", "--port", site.port)
    wait_for(lambda: site.url in start.output() or start.popen.poll() is not None, 8 * HANG_GUARD)
    return site.wait_until_ready()


def sign_up_and_onboard(page):
    page.goto("/")
    page.get_by_label("Username").fill("ada")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()

    page.get_by_label("Or your own daily energy target").fill("1800")
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Peanuts").check()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("heading", name="How much do you like to cook?")).to_be_visible()
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="A lot").dblclick(delay=60)
    expect(page.get_by_text("Dish 2 of 12")).to_be_visible()
    expect(page.get_by_role("button", name="A lot", pressed=True)).to_have_count(1)
    page.get_by_role("button", name="Start planning").click()
    expect(page.get_by_role("heading", name="Suggestions for breakfast")).to_be_visible()


def best_balanced(page):
    """The suggestions' titles, first those that would fill the meters most evenly."""
    meters = {
        meter.get_attribute("data-measure"): json.loads(meter.get_attribute("data-figures"))
        for meter in page.locator("#summary .meter").all()
    }
    dishes = page.locator("[data-token] > .suggestion").evaluate_all(
        "dishes => dishes.map(({dataset}) => [dataset.title, JSON.parse(dataset.nutrition)])"
    )

    def imbalance(dish):
        totals = {measure: meter["total"] + dish[1][measure] for measure, meter in meters.items()}
        part = totals["energy_kcal"] / meters["energy_kcal"]["min"]
        return sum(
            max(1 - totals[measure] / part / meter["min"], totals[measure] / part / meter["max"] - 1, -0.1)
            for measure, meter in meters.items()
            if meter["min"] and meter["max"] and measure != "energy_kcal"
        )

    return [title for title, _ in sorted(dishes, key=imbalance)]


def fill_the_day(page, count=0):
    """Drag in one suggestion after another, and undo any that leads to a dead end."""
    expect(page.locator(".entry")).to_have_count(count)
    if "Within your diet" in page.locator("#standing").text_content():
        return True
    if count == MOST_DISHES:
        return False
    name = MEALS[min(count, len(MEALS) - 1)]
    for attempt in range(2):
        page.locator(f"#tab-{name}").click()
        expect(page.locator("#suggestions-heading")).to_contain_text(name)
        titles = best_balanced(page)
        if attempt >= len(titles):
            break
        dish = page.locator(".suggestion", has=page.get_by_role("link", name=titles[attempt], exact=True))
        drag(page, dish, meal(page, name))
        if fill_the_day(page, count + 1):
            return True
        page.get_by_role("button", name="Undo the last change").click()
        expect(page.locator(".entry")).to_have_count(count)
    return False


def test_a_newcomer_signs_up_and_drags_together_a_compliant_day(site, open_page):
    page = open_page(site.url, viewport={"width": 1360, "height": 1200})
    sign_up_and_onboard(page)
    assert fill_the_day(page)

    day = page.request.get(f"/api/v1/days/{page.locator('#planner').get_attribute('data-date')}/").json()
    assert day["compliant"] is True
    assert 1650 <= day["totals"]["energy_kcal"] <= 1950
    assert {"breakfast", "lunch", "dinner"} <= {entry["meal"] for entry in day["entries"]}
    assert not any("peanut" in entry["recipe"]["allergens"] for entry in day["entries"])


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments], check=True)


@pytest.mark.lengthy
def test_the_package_plans_a_day_away_from_any_checkout(clean_clone, new_site):
    # The clone lends its environment, which has only what the product needs to run.
    subprocess.run([clean_clone / "scripts/setup", "--runtime"], check=True)
    python = clean_clone / ".venv/bin/python"
    pip(python, "uninstall", "--yes", "mealplanner")
    pip(python, "install", f"git+{ROOT.as_uri()}")
    site = new_site(program=[python.with_name("mealplanner")]).serve()
    assert "site-packages" in site.python("import mealplanner; print(json.dumps(mealplanner.__file__))")
    assert {path: site.api().send("GET", path)[0] for path in ASSETS} == dict.fromkeys(ASSETS, 200)
    assert plan_a_day(site.api(site.create_user("ada")))["totals"]["energy_kcal"] > 0
