"""The planner in Chromium, for an invented dieter with half a day planned from the starter recipes.

python -m benchmarks.planner_page weight embedded
python -m benchmarks.planner_page weight production
python -m benchmarks.planner_page drop --against COMMIT
"""

import argparse
import shutil
import subprocess
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.support import ROOT, print_table
from tests.support.servers import PostgreSQL, Redis, Site

MOST_KB = 400
SCREENS = {"1440 px": {"width": 1440, "height": 900}, "390 px": {"width": 390, "height": 844}}
KINDS = ["document", "stylesheet", "script", "font", "image", "other"]
WARM_UP = 3
DIETER = """
from django.test import Client
from django.utils import timezone
from mealplanner.diets.presets import preset_rules
from mealplanner.diets.store import change_diet
from mealplanner.plans import entries
User.objects.update(onboarded_at=timezone.now())
user = User.objects.get(username="ada")
change_diet(user, rules=preset_rules("energy", energy_kcal=1800))
for meal in ("breakfast", "lunch"):
    entries.add_recipe(user, user.today(), meal, Recipe.objects.filter(course=meal).earliest("title"), 1)
client = Client()
client.force_login(user)
print(json.dumps([{"name": name, "value": cookie.value} for name, cookie in client.cookies.items()]))
"""
# Logging a list as shown is no part of a drop, and would fall into some and not others.
WITHOUT_EVENTS = """{
  const send = window.fetch;
  window.fetch = async (url, options) => url.endsWith("/events/") ? new Response() : send(url, options);
}"""
TIME_THE_DROP = """() => {
  window.dropped = new Promise((resolve) => addEventListener("pointerup", () => {
    const started = performance.now();
    new MutationObserver((_, observer) => {
      if (!document.querySelector("[data-drop=dinner] .entry")) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
    }).observe(document.body, { childList: true, subtree: true });
  }, { once: true, capture: true }));
}"""


def dieters_cookies(site):
    site.create_user("ada")
    return [cookie | {"url": site.url} for cookie in site.python(DIETER)]


def new_page(browser, cookies, screen):
    """With an empty cache. What the service worker stores later, for use with no signal, is left out."""
    context = browser.new_context(viewport=screen, service_workers="block")
    context.add_cookies(cookies)
    context.set_default_timeout(120_000)
    return context.new_page()


def site_at(stack, commit=None, **environment):
    folder, source = Path(stack.enter_context(tempfile.TemporaryDirectory())), ROOT
    if commit:
        source = folder / "source"
        subprocess.run(["git", "archive", "--output", folder / "source.tar", commit], cwd=ROOT, check=True)
        shutil.unpack_archive(folder / "source.tar", source)
    return stack.enter_context(Site(folder, PYTHONPATH=str(source), **environment))


def first_load(page, url):
    """Kilobytes received, with headers, by kind. Pictures that wait to be scrolled to are fetched too."""
    requests = []
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto(url, wait_until="networkidle")
    page.evaluate(
        "Promise.all([...document.images].map((image) => (image.loading = 'eager', image.decode())))"
    )
    assert page.locator(".suggestion img").count() == 10
    received = Counter()
    for request in requests:
        sizes, kind = request.sizes(), request.resource_type
        received[kind if kind in KINDS else "other"] += (
            sizes["responseBodySize"] + sizes["responseHeadersSize"]
        )
    return [received[kind] / 1000 for kind in KINDS]


def weight(stack, browser, options):
    if options.mode == "production":
        postgresql, redis = stack.enter_context(PostgreSQL()), stack.enter_context(Redis())
        site = site_at(stack, DATABASE_URL=postgresql.url, REDIS_URL=redis.url).start_production(1)
    else:
        site = site_at(stack).serve()
    cookies = dieters_cookies(site)
    loads = {name: first_load(new_page(browser, cookies, size), site.url) for name, size in SCREENS.items()}
    rows = [[name, *(f"{kb:.0f}" for kb in (*load, sum(load)))] for name, load in loads.items()]
    print_table(["Screen", *KINDS, "All, kB"], rows)
    if max(map(sum, loads.values())) >= MOST_KB:
        raise SystemExit(f"The target is under {MOST_KB} kB.")


def cpu_seconds(devtools, server):
    """Of the page's main thread, and of the server."""
    metrics = {each["name"]: each["value"] for each in devtools.send("Performance.getMetrics")["metrics"]}
    return np.array([metrics["ThreadTime"], sum(server.cpu_times()[:2])])


def one_drop(page, devtools, server):
    """Milliseconds from letting go until the entry is painted, and of CPU meanwhile. Then it is undone."""
    page.bring_to_front()
    page.locator(".suggestion [data-drag-handle]").first.hover()
    page.mouse.down()
    page.locator(".meal[data-drop=dinner] h2").hover()
    page.evaluate(TIME_THE_DROP)
    before = cpu_seconds(devtools, server)
    page.mouse.up()
    waited = page.evaluate("window.dropped")
    worked = 1000 * (cpu_seconds(devtools, server) - before)
    page.keyboard.press("Control+z")
    page.locator("[data-drop=dinner] .entry").wait_for(state="detached")
    return waited, *worked


def drop(stack, browser, options):
    """The two sites alternate, so that any noise falls on both."""
    sides = {}
    for name, commit in ((options.against, options.against), ("This checkout", None)):
        site = site_at(stack, commit, MEALPLANNER_LIMIT_REQUESTS="100000/minute").serve()
        page = new_page(browser, dieters_cookies(site), SCREENS["1440 px"])
        page.add_init_script(WITHOUT_EVENTS)
        page.goto(site.url)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")
        sides[name] = page, devtools, psutil.Process(site.processes["web"].popen.pid)
    times = {name: [] for name in sides}
    for number in range(WARM_UP + options.rounds):
        for name in sorted(sides, reverse=bool(number % 2)):
            times[name].append(one_drop(*sides[name]))
    rows = []
    for name, drops in times.items():
        waited, in_page, in_server = np.array(drops[WARM_UP:]).T
        figures = [*np.percentile(waited, [50, 25, 75]), in_page.mean(), in_server.mean()]
        rows.append([name, *(f"{figure:.0f}" for figure in figures)])
    print_table(
        ["Version", "Drop to paint: median, ms", "p25", "p75", "Page CPU: mean, ms", "Server CPU"], rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    weighing, dropping = commands.add_parser("weight"), commands.add_parser("drop")
    weighing.add_argument("mode", choices=["embedded", "production"])
    weighing.set_defaults(run=weight)
    dropping.add_argument("--against", required=True, help="the commit to compare with")
    dropping.add_argument("--rounds", type=int, default=40)
    dropping.set_defaults(run=drop)
    options = parser.parse_args()
    with ExitStack() as stack:
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        options.run(stack, browser, options)


if __name__ == "__main__":
    main()
