"""Shopping and cooking with no signal."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import Error, expect
from support.browser import PHONE
from support.households import listed
from support.kitchen import make_recipe
from support.people import PASSWORD
from support.phone_signal import BAD_GATEWAY, GOOD, HANGS, LOSES_ANSWERS, NONE, Signal
from support.servers import wait_for

from mealplanner.offline import views
from mealplanner.plans import entries
from mealplanner.shopping import changes
from mealplanner.shopping.dates import Span

pytestmark = pytest.mark.lengthy

# All that the site holds in the browser, as text, apart from its static files.
HELD = """async () => {
  const held = [JSON.stringify(localStorage)];
  for (const name of await caches.keys()) {
    if (name.startsWith("files-")) continue;
    for (const copy of await (await caches.open(name)).matchAll()) held.push(await copy.text());
  }
  const { people, recall } = await import("/static/js/offline/memory.js");
  for (const person of await people()) held.push(JSON.stringify(await recall(person)));
  return held.join(" ");
}"""

# The pixels of an image. It fails for a broken one.
SHOWN = """async (src) => {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.getContext("2d").drawImage(image, 0, 0, 40, 40);
  return canvas.toDataURL();
}"""

# The headless shell never raises this by itself. It resolves when the worker has done.
BACKGROUND_SYNC = """() => new Promise((waitUntil) => {
  dispatchEvent(Object.assign(new Event("sync"), { tag: "waiting changes", waitUntil }));
})"""

# Where nothing will answer, the worker need not wait its full time.
IMPATIENT = """() => {
  const [later, timeout] = [setTimeout, AbortSignal.timeout.bind(AbortSignal)];
  globalThis.setTimeout = (act, ms) => later(act, ms / 20);
  AbortSignal.timeout = (ms) => timeout(ms / 20);
}"""


@pytest.fixture
def signal(live_server, transactional_db):
    with Signal(live_server.url) as running:
        yield running


@pytest.fixture
def stew(owner):
    dish = make_recipe("Stew", ["2 onions", "100 g rice", "3 eggs"], servings=1)
    return entries.add_recipe(owner, owner.today(), "dinner", dish, 1)


@pytest.fixture
def open_phone(signal, open_page, console_errors):
    def open_(url=signal.url, **options):
        return open_page(url, viewport=PHONE, has_touch=True, is_mobile=True, **options)

    yield open_
    signal.state = NONE
    console_errors[:] = [error for error in console_errors if not error.startswith("Failed to load resource")]


@pytest.fixture
def shop(open_phone, sign_in, owner, stew):
    """At the list, which is the only page that it has opened."""
    phone = open_phone(service_workers="allow")
    sign_in(phone, owner)
    phone.goto("/shopping/")
    expect(phone.get_by_text("Stored on this device")).to_be_visible()
    return phone


def on_list(user):
    return listed(user, Span.week_from(user.today()))


def box(page, name):
    return page.get_by_role("checkbox", name=name)


def add(page, text):
    page.get_by_label("Add an item").fill(text)
    page.get_by_role("button", name="Add", exact=True).tap()


def expect_waiting(page, words):
    expect(page.locator("#unsaved")).to_contain_text(words)


def type_password(page, user):
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").tap()
    page.get_by_label("Your account").first.wait_for()


def sign_out(page):
    if not page.get_by_role("button", name="Sign out").is_visible():
        page.get_by_label("Your account").first.tap()
    page.get_by_role("button", name="Sign out").tap()


def test_ticks_made_offline_reach_a_housemates_phone(
    housemate, shop, signal, open_phone, sign_in, live_server
):
    signal.state = NONE
    shop.context.set_offline(True)
    shop.reload()
    expect(shop.get_by_text("Stored copy from today")).to_be_visible()
    box(shop, "2 onions").tap()
    box(shop, "3 eggs").tap()
    add(shop, "<b>candles</b>")
    box(shop, "candles").tap()
    add(shop, "soap")
    box(shop, "3 eggs").tap()
    expect_waiting(shop, "6 changes are kept on this device")
    shop.reload()
    expect(shop.locator("#ticked-count")).to_have_text("2 of 5")
    expect(shop.locator(".shopping-item:has(:checked) .name")).to_have_text(["onions", "<b>candles</b>"])
    shop.get_by_label("More for this list").tap()
    shop.get_by_role("button", name="Untick everything").tap()
    expect(shop.get_by_text("That needs a connection")).to_be_visible()
    context = shop.context
    shop.close()
    assert not any(on_list(housemate).values())

    theirs = open_phone(live_server.url)
    sign_in(theirs, housemate)
    theirs.goto("/shopping/")
    box(theirs, "100 g rice").tap()
    signal.state = GOOD
    context.set_offline(False)
    context.new_page().goto("/diary/")
    merged = {"2 onions": True, "3 eggs": False, "100 g rice": True, "<b>candles</b>": True, "soap": False}
    wait_for(lambda: on_list(housemate) == merged)
    theirs.reload()
    expect(theirs.locator(".shopping-item:has(:checked) .name")).to_have_text(
        ["onions", "rice", "<b>candles</b>"]
    )


@pytest.mark.parametrize("fault", [NONE, BAD_GATEWAY, HANGS])
def test_the_week_and_its_dishes_open_though_they_never_were_before(shop, stew, signal, fault):
    picture = stew.recipe.picture_src
    wait_for(lambda: shop.evaluate("async (address) => Boolean(await caches.match(address))", picture))
    drawn = shop.evaluate(SHOWN, picture)
    shop.context.new_cdp_session(shop).send("Network.clearBrowserCache")
    signal.state = fault
    if fault == HANGS:
        shop.context.service_workers[-1].evaluate(IMPATIENT)
    shop.get_by_role("link", name="Week", exact=True).tap()
    expect(shop.locator(".dish .picture")).to_be_attached()
    assert shop.evaluate(SHOWN, picture) == drawn
    if fault != HANGS:
        assert shop.evaluate(SHOWN, "/recipes/1/photo/?v=never-stored") != drawn
    shop.get_by_role("link", name="Stew").first.tap()
    expect(shop.get_by_role("checkbox", name="100 g rice")).to_be_visible()
    shop.get_by_role("button", name="Mark as eaten").tap()
    expect(shop.get_by_text("That needs a connection")).to_be_visible()
    shop.get_by_role("link", name="Open the recipe").tap()
    expect(shop.get_by_role("heading", name="Allergens")).to_be_visible()
    expect(shop.get_by_text("Stored copy from today")).to_be_visible()
    expect(shop.locator("#toasts .toast")).to_have_count(0)
    shop.goto("/")
    expect(shop.get_by_role("heading", name="This page needs a connection")).to_be_visible()
    shop.locator("#stored-list a").first.tap()
    expect(box(shop, "2 onions")).to_be_visible()


def test_a_stored_list_has_the_ticks_that_were_saved_since_and_tabs_agree(shop, signal, owner):
    other = shop.context.new_page()
    other.goto("/shopping/")
    box(shop, "2 onions").tap()
    expect(shop.locator("[data-saving]")).to_have_count(0)
    signal.state = LOSES_ANSWERS
    add(shop, "candles")
    box(other, "candles").tap()
    wait_for(lambda: "candles" in on_list(owner))
    shop.reload()
    for tab in (shop, other):
        expect(tab.locator(".shopping-item:has(:checked) .name")).to_have_text(["onions", "candles"])
    signal.state = GOOD
    expect(shop.locator("#stored-note")).to_be_hidden()
    expect(other.locator("#ticked-count")).to_have_text("2 of 4")
    assert on_list(owner) == {"2 onions": True, "3 eggs": False, "100 g rice": False, "candles": True}


@pytest.mark.parametrize("sender", ["the next page", "the worker"])
def test_a_late_tick_says_when_the_plan_has_grown(shop, signal, stew, owner, sender):
    signal.state = NONE
    box(shop, "2 onions").tap()
    expect_waiting(shop, "1 change")
    shop.goto("/week/")
    shop.goto("about:blank")  # Or that page might be the one to send the tick, and to tell of it.
    entries.add_recipe(owner, owner.today(), "lunch", stew.recipe, 3)
    signal.state = GOOD
    if sender == "the worker":
        shop.context.service_workers[-1].evaluate(BACKGROUND_SYNC)
        assert any(request.startswith("POST /shopping/change/") for request in signal.passed)
    shop.goto("/week/")
    shop.get_by_role("button", name="See the list").tap()
    expect(shop.locator("#late-notes")).to_contain_text("2 onions: The plan now needs more than you ticked")
    expect(box(shop, "8 onions")).not_to_be_checked()
    shop.get_by_role("button", name="Got it").tap()
    expect(shop.locator("#late-notes")).to_be_hidden()


def test_ticks_outlast_an_expired_sign_in_and_are_nobody_elses(shop, owner, housemate):
    Session.objects.all().delete()
    box(shop, "2 onions").tap()
    expect_waiting(shop, "You are signed out. 1 change is not saved yet")
    expect(shop.locator(".shopping-item:has(:checked)")).to_contain_text("Not saved yet")
    expect(shop.locator("#ticked-count")).to_have_text("1 of 3")

    other = shop.context.new_page()
    other.goto("/shopping/")
    type_password(other, housemate)
    # The first tab still holds the tick, and tries it with the new sign-in.
    with shop.expect_navigation():
        shop.evaluate("dispatchEvent(new Event('online'))")
    other.close()
    expect(shop.get_by_text("Stored on this device")).to_be_visible()
    expect(shop.locator("#ticked-count")).to_have_text("0 of 3")
    sign_out(shop)
    shop.get_by_role("heading", name="Welcome back").wait_for()
    assert not on_list(owner)["2 onions"]
    type_password(shop, owner)
    wait_for(lambda: on_list(owner)["2 onions"])


def test_a_token_that_is_out_of_date_is_renewed(shop, owner):
    shop.context.clear_cookies(name="csrftoken")
    box(shop, "2 onions").tap()
    wait_for(lambda: on_list(owner)["2 onions"])


def test_signing_out_asks_about_waiting_ticks_and_clears_the_device(shop, signal, stew):
    shop.goto(f"/cook/{stew.pk}/")
    box(shop, "100 g rice").tap()
    signal.state = NONE
    shop.goto("/shopping/")
    box(shop, "2 onions").tap()
    expect_waiting(shop, "1 change")
    sign_out(shop)
    expect(shop.get_by_role("dialog")).to_contain_text("Tick “2 onions”")
    shop.get_by_role("button", name="Keep them").tap()
    assert all(word in shop.evaluate(HELD) for word in ("onion", "Stew", "cook:"))
    sign_out(shop)
    shop.get_by_role("button", name="Sign out and lose them").tap()
    expect(shop.get_by_text("You are still signed in")).to_be_visible()
    assert shop.evaluate(HELD) == "{}"

    signal.state = GOOD
    shop.reload()
    expect(shop.get_by_text("Stored on this device")).to_be_visible()
    sign_out(shop)
    shop.get_by_role("heading", name="Welcome back").wait_for()
    wait_for(lambda: shop.evaluate(HELD) == "{}")
    signal.state = NONE
    shop.goto("/shopping/")
    expect(shop.get_by_text("Nothing is stored on this device")).to_be_visible()


def test_deleting_the_account_clears_the_device(shop, stew):
    box(shop, "2 onions").tap()
    shop.goto(f"/cook/{stew.pk}/")
    box(shop, "100 g rice").tap()
    shop.goto("/account/data/")
    shop.get_by_label("password").fill(PASSWORD)
    shop.get_by_role("button", name="Delete my account").tap()
    shop.get_by_text("are deleted").wait_for()
    wait_for(lambda: shop.evaluate(HELD) == "{}")


def test_a_new_version_of_the_site_replaces_the_stored_one(shop, signal, monkeypatch):
    monkeypatch.setattr(views, "site_version", lambda: "next")
    shop.reload()
    files = "caches.keys().then((names) => names.filter((name) => name.startsWith('files-')))"
    wait_for(lambda: shop.evaluate(files) == ["files-next"])
    signal.state = NONE
    shop.reload()
    box(shop, "2 onions").tap()
    expect_waiting(shop, "1 change")


def test_on_plain_http_ticks_outlast_a_reload(open_phone, signal, settings, owner, stew, console_errors):
    settings.ALLOWED_HOSTS = ["kitchen.test"]
    phone = open_phone("http://kitchen.test", proxy={"server": signal.url}, service_workers="allow")
    phone.goto("/shopping/")
    type_password(phone, owner)
    expect(phone.get_by_text("the site needs an HTTPS address")).to_be_visible()
    signal.state = NONE
    box(phone, "2 onions").tap()
    expect_waiting(phone, "1 change is kept on this device. Keep this page open")
    with pytest.raises(Error, match="net::"):
        phone.reload()
    changes.set_ticked(owner, Span.week_from(owner.today()), ["rice"], True)
    signal.state = GOOD
    again = phone.context.new_page()
    again.goto("/shopping/")
    expect(again.locator("#ticked-count")).to_have_text("2 of 3")
    wait_for(lambda: on_list(owner)["2 onions"])
    # Chromium remarks on a header that counts only under HTTPS.
    console_errors[:] = [error for error in console_errors if "Cross-Origin-Opener-Policy" not in error]
