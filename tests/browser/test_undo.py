from playwright.sync_api import expect
from support.planner import entry, meal, plan, stock_kitchen


def test_undo_outlives_a_reload_and_works_from_another_tab_and_page(page, sign_in, owner):
    plan(owner, "lunch", stock_kitchen(owner)["Lentil soup"])
    sign_in(page, owner)
    page.goto("/")
    undo = page.locator("#undo")
    entry(page, "Lentil soup").get_by_role("link").first.press("3")
    expect(undo).to_contain_text("Moved Lentil soup")
    entry(page, "Lentil soup").get_by_role("link").first.press("Delete")
    expect(undo).to_contain_text("Removed Lentil soup")

    other = page.context.new_page()
    other.goto("/week/")
    other.get_by_role("button", name="Undo: Removed Lentil soup").click()
    expect(other.locator("#toasts")).to_contain_text("Undone: Removed Lentil soup")
    expect(other.locator("#undo")).to_be_focused()

    page.goto("/diary/")
    page.get_by_role("button", name="Eaten: Lentil soup").click()
    expect(undo).to_contain_text("Ate Lentil soup")
    undo.click()
    expect(undo).to_contain_text("Moved Lentil soup")

    page.goto("/")
    page.keyboard.press("Control+z")
    expect(meal(page, "lunch")).to_contain_text("Lentil soup")
    expect(undo).to_be_disabled()
