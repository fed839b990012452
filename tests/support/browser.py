"""Fixtures that drive the system's Chromium."""

import os
import shutil

import pytest
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from support.clock import browser_clock
from support.servers import HANG_GUARD

# The headless shell opens a page with half the work, having no window to build around it.
CHROMIUM_NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DESKTOP = {"width": 1360, "height": 900}
PHONE = {"width": 360, "height": 740}
# Playwright would act on a page whose scripts have yet to run. It does wait for what is disabled.
DISABLED_UNTIL_READY = """{
  const watch = new MutationObserver(() => {
    document.documentElement.ariaDisabled = "true";
    watch.disconnect();
  });
  watch.observe(document, { childList: true });
  addEventListener("DOMContentLoaded", () => (document.documentElement.ariaDisabled = null));
}
"""


def find_browser(title, *names):
    path = os.environ.get(f"MEALPLANNER_TEST_{title.upper()}") or next(
        filter(None, map(shutil.which, names)), None
    )
    return path or pytest.skip(f"{title} is not on the PATH")


@pytest.fixture(scope="session")
def browser():
    path = find_browser("Chromium", *CHROMIUM_NAMES)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * HANG_GUARD)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def live_server(live_server):
    """The site serves its own static files, as in real use, and so a browser keeps them."""
    live_server.thread.httpd.set_app(WSGIHandler())
    return live_server


@pytest.fixture
def console_errors():
    """What the pages logged as errors. A test that expects one clears the list."""
    return []


@pytest.fixture
def open_page(browser, console_errors):
    """Opens a page on a server, with Playwright's context options. A console error fails the test."""
    contexts = []

    def note(message):
        if message.type == "error":
            console_errors.append(f"{message.text} ({message.location['url']})")

    def open_(base_url, **options):
        # The service worker would fetch a fortnight's pages behind every test. Its own tests allow it.
        usual = {"base_url": base_url, "viewport": DESKTOP, "service_workers": "block"}
        contexts.append(browser.new_context(**usual | options))
        contexts[-1].set_default_timeout(1000 * HANG_GUARD)
        contexts[-1].add_init_script(browser_clock() + DISABLED_UNTIL_READY)
        page = contexts[-1].new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: console_errors.append(str(error)))
        return page

    yield open_
    errors = list(console_errors)
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(live_server, transactional_db, open_page):
    return open_page(live_server.url)


@pytest.fixture
def phone(live_server, transactional_db, open_page):
    return open_page(live_server.url, viewport=PHONE, has_touch=True, is_mobile=True)


@pytest.fixture
def sign_in(live_server, client_for):
    def sign_in_(page, user):
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies(
            [{"name": name, "value": client_for(user).cookies[name].value, "url": live_server.url}]
        )

    return sign_in_
