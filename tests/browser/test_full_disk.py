"""The pages that save by script say why they cannot, and save once they can."""

import errno

import pytest
from django.db.backends.base.base import BaseDatabaseWrapper
from playwright.sync_api import expect
from support.kitchen import make_recipe
from support.planner import entry, stock_kitchen

from mealplanner.plans import entries


@pytest.fixture
def full_disk(monkeypatch, console_errors):
    """While the list is not empty, no transaction can be committed."""
    filler, commit = [], BaseDatabaseWrapper._commit

    def commit_if_room(connection):
        if filler:
            connection.connection.rollback()
            raise OSError(errno.ENOSPC, "No space left on device")
        commit(connection)

    monkeypatch.setattr(BaseDatabaseWrapper, "_commit", commit_if_room)
    yield filler
    filler.clear()
    console_errors[:] = [error for error in console_errors if "503" not in error]


def test_the_planner_names_the_disk(page, sign_in, owner, full_disk):
    stock_kitchen(owner)
    sign_in(page, owner)
    page.goto("/")
    full_disk.append(True)
    page.get_by_role("button", name="Add Porridge").click()
    expect(page.locator(".toast.error")).to_contain_text("disk is full")
    full_disk.clear()
    page.get_by_role("button", name="Try again").click()
    expect(entry(page, "Porridge")).to_have_count(1)


def test_the_shopping_list_names_the_disk_and_keeps_the_tick(phone, sign_in, owner, full_disk):
    entries.add_recipe(owner, owner.today(), "dinner", make_recipe("Stew", ["2 onions"], servings=1), 1)
    sign_in(phone, owner)
    phone.goto("/shopping/")
    full_disk.append(True)
    phone.get_by_role("checkbox", name="onion").click()
    expect(phone.locator("#unsaved-words")).to_contain_text("disk is full")
    expect(phone.locator("#unsaved-words")).to_contain_text("1 change is kept")
    full_disk.clear()
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.locator("#unsaved")).to_be_hidden()
