from playwright.sync_api import expect
from support.recipe_files import as_bytes, node

from mealplanner.foods.store import remember_name
from mealplanner.jobs.models import Job
from mealplanner.recipes.models import Recipe

# Types the moment the box appears, as a paste or a busy browser can.
TYPE_AT_ONCE = """text => new MutationObserver((_, observer) => {
    const box = document.querySelector("details [type=search]");
    if (!box) return;
    observer.disconnect();
    box.value = text;
    box.dispatchEvent(new Event("input", {bubbles: true}));
}).observe(document.body, {childList: true, subtree: true})"""


def test_an_admin_uploads_previews_imports_and_corrects_a_line(page, sign_in, admin):
    sign_in(page, admin)
    page.goto("/imports/")
    content = as_bytes(node(recipeIngredient=["100 g zorblax"], recipeInstructions=[]))
    page.get_by_label("Files").set_input_files(
        {"name": "Ours.json", "mimeType": "text/plain", "buffer": content}
    )
    page.get_by_role("button", name="Preview the import").click()
    page.get_by_role("button", name="Import 1 recipe").click()
    page.get_by_role("link", name="Open the collection").click()
    page.get_by_role("link", name="Review its unresolved lines").click()
    page.wait_for_url("**/review/**")
    page.evaluate(TYPE_AT_ONCE, "oats")
    page.get_by_text("Correct zorblax").click()
    expect(page.get_by_label("Search the foods for zorblax")).to_have_value("oats")
    page.locator(".chip", has=page.locator("[value=oats]")).click()
    page.get_by_role("button", name="Remember").click()
    expect(page.get_by_text("Every line is understood")).to_be_visible()
    assert Recipe.objects.get(collection__name="Ours").allergens == ["gluten"]


def test_the_preview_of_a_paste_follows_typing(page, sign_in, owner):
    sign_in(page, owner)
    page.goto("/imports/mine/")
    page.get_by_label("The recipe as text").fill("Noodles\n200 g rice noodles\nPeanuts.\nBoil the noodles.")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_label("Ingredients").fill("200 g rice noodles\n10 g sesame seeds")
    expect(page.get_by_text("Contains sesame.")).to_be_visible()
    page.get_by_role("button", name="Save recipe").click()
    expect(page.get_by_role("link", name="Open the recipe")).to_be_visible()
    assert Recipe.objects.get(owner=owner).allergens == ["sesame"]


def test_an_answer_shows_what_else_it_changes_and_typing_outlives_the_recompute(page, sign_in, admin, load):
    lines = ["1 pkg. lamb chops", "2 packs lamb chops", "100 g zorblax"]
    load([node(name=line, recipeYield="8", recipeIngredient=[line], recipeInstructions=[]) for line in lines])
    job = Job.objects.create(kind="recompute_recipes", status=Job.Status.RUNNING)
    sign_in(page, admin)
    page.goto("/imports/review/")
    page.get_by_text("Correct lamb chop").click()
    page.get_by_label("Grams in one packet").fill("500")
    page.get_by_label("Grams in one packet").press("Enter")
    expect(page.get_by_text("1,000 g")).to_be_visible()

    remember_name("zorblax", "oats")
    Job.objects.filter(pk=job.pk).update(status=Job.Status.DONE)
    expect(page.get_by_text("Correct zorblax")).to_have_count(0)
    expect(page.get_by_role("progressbar")).to_have_count(0)
    expect(page.get_by_label("Grams in one packet")).to_have_value("500")
    expect(page.get_by_label("Grams in one packet")).to_be_focused()
    assert Recipe.objects.get(title=lines[1]).grams is None
    page.get_by_role("button", name="Remember").click()
    expect(page.get_by_text("Every line is understood")).to_be_visible()
    assert Recipe.objects.get(title=lines[1]).grams == 1000
