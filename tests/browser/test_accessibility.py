"""axe-core on every page that a dieter can open, with its dialogs and menus, in light and dark.

The pages come from the access tables, which must list every URL, so a new page is checked unasked.
"""

from types import SimpleNamespace

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.test import Client
from playwright.sync_api import expect
from support.access import TABLES, make_objects, rows
from support.browser import DESKTOP, PHONE
from support.diary import ago, log_some_weeks
from support.kitchen import make_recipe, set_diet
from support.people import make_user

from mealplanner.diets.presets import preset_rules
from mealplanner.plans import entries
from mealplanner.plans.models import Entry
from mealplanner.recipes.editing import edit_recipe
from mealplanner.recipes.starter import load_starter
from mealplanner.weeks.planning.autoplan import Wish, autoplan
from mealplanner.weeks.week import dates_of_week

pytestmark = pytest.mark.lengthy

LOOKS = (("light", DESKTOP), ("dark", PHONE))
DIETERS = ("signed-in", "owner", "owner-or-admin")
MAIN_PAGES = (
    "/",
    "/week/",
    "/recipes/",
    "/shopping/",
    "/diary/",
    "/diary/summary/",
    "/taste/",
    "/household/",
)
FORMS = ("/account/password/", "/recipes/new/", "/diary/{day}/add/label/")

# Each dialog, and one menu of each kind, is opened and checked on its own, unless its twin has been.
CHECK = """async (scheme) => {
  const found = [];
  const isNew = (part) => {
    const styles = [...document.styleSheets].map((sheet) => sheet.href);
    const key = scheme + styles + part.outerHTML.replace(/ value="[^"]*"/g, "");
    const hash = [...key].reduce((sum, letter) => (sum * 131 + letter.charCodeAt(0)) % 2 ** 45, 0);
    return !sessionStorage[`checked ${hash}`] && (sessionStorage[`checked ${hash}`] = true);
  };
  const barOf = (element) => element && (
    ["fixed", "sticky"].includes(getComputedStyle(element).position) ? element : barOf(element.parentElement)
  );
  // Whatever scrolls under a pinned bar is half hidden at some scroll position, and is no smaller for that.
  const isPassingUnderBar = ({ element, any }) => any.flatMap((each) => each.relatedNodes)
    .some((other) => barOf(other.element) && barOf(other.element) !== barOf(element));
  const check = async (part) => {
    const { violations } = await axe.run(part, {
      resultTypes: ["violations"], preload: false, elementRef: true,
      rules: { "target-size": { enabled: true } },
    });
    for (const { id, impact, nodes: all } of violations) {
      const nodes = all.filter((node) => id !== "target-size" || !isPassingUnderBar(node));
      if (!["serious", "critical"].includes(impact) || !nodes.length) continue;
      found.push(`${id} (${nodes.length}) at ${nodes[0].target}: ${nodes[0].failureSummary}`);
    }
  };
  await document.fonts.ready;
  await check(document);
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page scrolls sideways");
  const kinds = new Map([...document.querySelectorAll("details:not([open])")].reverse()
    .map((each) => [each.className + each.parentElement.className.split(" ")[0], each]));
  for (const details of [...kinds.values()].filter((each) => each.checkVisibility() && isNew(each))) {
    details.name = "";
    details.open = true;
    details.scrollIntoView({ block: "center" });
    await check(details);
    details.open = false;
  }
  for (const dialog of [...document.querySelectorAll("dialog")].filter(isNew)) {
    dialog.showModal();
    await check(dialog);
    dialog.close();
  }
  return found;
}"""


@pytest.fixture
def visitor(live_server, transactional_db, open_page):
    page = open_page(live_server.url, reduced_motion="reduce")
    page.add_init_script(AXE_SCRIPT)
    return page


@pytest.fixture
def names(transactional_db, owner, stranger, researcher, admin, settings):
    settings.RATE_LIMITS = dict.fromkeys(settings.RATE_LIMITS)
    return make_objects(SimpleNamespace(owner=owner, stranger=stranger, researcher=researcher, admin=admin))


def pages_for(audiences, names, client):
    """Whole pages only: not the API, files, or parts. Of those made of the same templates, the first."""
    seen = set()
    for table in TABLES.values():
        for audience, method, path, _ in rows(table, names):
            if audience not in audiences or method != "GET" or path.startswith("/api/"):
                continue
            page = client.get(path, follow=True)
            made_of = frozenset(template.name for template in page.templates)
            is_whole = page.getvalue().lstrip().lower().startswith(b"<!doctype html>")
            if is_whole and (made_of not in seen or path in MAIN_PAGES):
                seen.add(made_of)
                yield path


def faults_here(page):
    faults = []
    for scheme, viewport in LOOKS:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(viewport)
        faults += [f"{page.url} ({scheme}): {fault}" for fault in page.evaluate(CHECK, scheme)]
    return faults


def faults_at(page, paths):
    faults = []
    for path in paths:
        page.goto(path)
        expect(page.locator(".htmx-request")).to_have_count(0)
        faults += faults_here(page)
    return faults


def test_the_check_finds_a_fault(visitor):
    visitor.goto("/account/sign-in/")
    visitor.evaluate(
        "document.querySelector('main').insertAdjacentHTML('beforeend', '<dialog><input></dialog>')"
    )
    assert any("label" in fault for fault in faults_here(visitor))


def test_signed_out_pages(visitor, names, console_errors):
    paths = list(pages_for(["public"], names, Client()))
    assert "/account/sign-in/" in paths
    faults = faults_at(visitor, paths)
    assert not console_errors
    faults += faults_at(visitor, ["/no/such/page/"])
    console_errors.clear()
    assert not faults, "\n".join(faults)


def test_every_page_of_a_dieter_with_a_full_week(visitor, names, owner, sign_in, client_for):
    load_starter()
    set_diet(owner, *preset_rules("energy", 1900), exclude=["peanut"])
    today = owner.today()
    assert autoplan(owner, Wish(dates_of_week(ago(owner, -7))))
    autoplan(owner, Wish([today]))
    log_some_weeks(owner)
    planned = list(
        Entry.objects.of(owner.pk).filter(day__gte=today).exclude(recipe=None).order_by("day", "pk")
    )
    for entry, status in zip(planned, ("eaten", "skipped"), strict=False):
        entries.set_status(entry, status)
    paths = list(pages_for(DIETERS, names, client_for(owner)))
    assert {*MAIN_PAGES, "/welcome/taste/"} <= set(paths)
    paths += [f"/week/{ago(owner, -7)}/", planned[-1].recipe.get_absolute_url()]
    sign_in(visitor, owner)
    faults = faults_at(visitor, paths)
    assert not faults, "\n".join(faults)


def test_empty_pages_and_refused_forms(visitor, sign_in, console_errors):
    newcomer = make_user("newcomer")
    sign_in(visitor, newcomer)
    faults = faults_at(visitor, MAIN_PAGES)
    for path in FORMS:
        visitor.goto(path.format(day=newcomer.today()))
        with visitor.expect_navigation():
            visitor.evaluate(
                "HTMLFormElement.prototype.submit.call(document.querySelector('main form[method=post]'))"
            )
        assert visitor.locator(".errorlist, .notice.danger").count()
        faults += faults_here(visitor)
    console_errors[:] = [error for error in console_errors if "status of 400" not in error]
    assert not faults, "\n".join(faults)


def test_a_recipe_with_every_kind_of_open_question(visitor, owner, sign_in):
    sauce = make_recipe("Sauce", ["1 zorblax"])
    lines = ["1 [recipe:Sauce]", "1 [recipe:Lost]", "5 g zorblax", "1 stock cube", "2 eggs, 100 g flour"]
    dish = edit_recipe(make_recipe(owner=owner), lines=lines, steps=["Top with the peanuts."])
    set_diet(owner, exclude=["celery"])
    sign_in(visitor, owner)
    url = dish.get_absolute_url()
    faults = faults_at(visitor, [url, f"{url}edit/", f"{url}print/", sauce.get_absolute_url()])
    assert not faults, "\n".join(faults)
