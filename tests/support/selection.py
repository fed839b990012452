"""Which tests run where, and in what order. All of it follows from a test's fixtures and markers.

PYTEST_DONT_REWRITE: conftest imports this before it is registered as a plugin.
"""

import os

import pytest


def uses_database(item):
    return bool({"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"))


def uses_browser(item):
    return bool({"browser", "firefox"} & set(item.fixturenames))


def starts_a_site(item):
    return bool(item.get_closest_marker("processes") or "new_site" in item.fixturenames)


def starts_a_server(item):
    return bool({"postgresql", "redis"} & set(item.fixturenames))


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the lengthy tests, which need PyPI")


def _may_differ_on_postgresql(item):
    """Other sites are on SQLite. A browser or a search among many cases makes no query of its own."""
    is_search = item.get_closest_marker("hypothesis") or item.get_closest_marker("many_cases")
    return uses_database(item) and not (uses_browser(item) or starts_a_site(item) or is_search)


def _is_wanted(item):
    if item.get_closest_marker("lengthy") and not item.config.getoption("--all"):
        return False
    if os.environ.get("MEALPLANNER_TEST_DATABASE_URL"):
        return starts_a_server(item) or _may_differ_on_postgresql(item)
    return not starts_a_server(item)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not _is_wanted(item)])
    items[:] = filter(_is_wanted, items)
    # Workers take a file at a time. With the long files first, none is left to end alone.
    long = {item.path for item in items if starts_a_site(item) or uses_browser(item)}
    items.sort(key=lambda item: (item.path not in long, item.path))
