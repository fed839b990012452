from playwright.sync_api import expect
from support.kitchen import make_recipe, set_diet

from mealplanner.recipes.models import Recipe


def press(within, name):
    within.get_by_role("button", name=name).click()


def test_a_recipe_is_linked_with_the_picker_and_followed(phone, owner, sign_in):
    make_recipe("Satay sauce", ["1 egg"], owner=owner)
    sauce = make_recipe("Satay sauce", ["100 g peanuts", "100 g water"], servings=4)
    sign_in(phone, owner)
    phone.goto("/recipes/new/")
    phone.get_by_label("Title").fill("Noodles")
    phone.get_by_label("Ingredients").fill("100 g rice\n1 [recipe:Satay sauce]")
    expect(phone.locator("#readings")).to_contain_text("contains egg")
    press(phone, "Use another recipe")
    press(phone, "Use this recipe")
    expect(phone.get_by_text("Choose a recipe from the list")).to_be_visible()
    phone.get_by_label("Find the recipe").fill("satay")
    phone.locator(f"[name=part][value='{sauce.pk}']").check()
    phone.get_by_label("Amount", exact=True).fill("50")
    phone.get_by_label("Measured in").select_option("g")
    press(phone, "Use this recipe")
    expect(phone.locator("#readings")).to_contain_text("contains peanut")
    press(phone, "Save recipe")
    press(phone, "More")
    expect(phone.locator("#lines")).to_contain_text("75 g Satay sauce")
    assert Recipe.objects.get(title="Noodles").allergens == ["egg", "peanut"]
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    phone.locator("#lines a").last.click()
    expect(phone.get_by_label("Used in")).to_contain_text("Noodles")


def test_a_stale_editor_loses_neither_tabs_line(page, owner, sign_in):
    recipe = make_recipe("Bowl", ["100 g rice", "1 carrot"], owner=owner)
    sign_in(page, owner)
    stale = page.context.new_page()
    for tab in (page, stale):
        tab.goto(f"/recipes/{recipe.pk}/edit/")
    page.get_by_label("Ingredients").fill("100 g rice\n50 g peanuts")
    press(page, "Save recipe")
    expect(page.get_by_text("Recipe saved")).to_be_visible()
    stale.get_by_label("Ingredients").fill("100 g rice\n2 carrots")
    press(stale, "Save recipe")
    expect(stale.get_by_role("alert").filter(has_text="changed elsewhere")).to_contain_text("50 g peanuts")
    expect(stale.get_by_label("Ingredients")).to_have_value("100 g rice\n50 g peanuts\n2 carrots")
    press(stale, "Save recipe")
    expect(stale.locator("#lines li")).to_have_text(["100 g rice", "50 g peanuts", "2 carrots"])


def test_a_reading_is_put_right_on_the_page(page, owner, sign_in):
    lines = ["5 g zorblax", "2 eggs, 100 g flour, 300 ml milk", "1 stock cube"]
    recipe = make_recipe("Pancakes", lines, steps=["Top with the peanuts."], owner=owner)
    set_diet(owner, exclude=["peanut"])
    sign_in(page, owner)
    page.goto(recipe.get_absolute_url())
    allergens, readings = page.get_by_label("Allergens", exact=True), page.locator("#readings")
    press(allergens, "Change 5 g zorblax")
    press(page, "Ignore this line")
    expect(allergens).to_contain_text("Ignored")
    press(allergens, "Not in the dish")
    expect(allergens).to_contain_text("marked as not in the dish")
    readings.locator("summary").click()
    press(readings, "Split into 3 lines")
    expect(page.locator("#lines li")).to_have_count(5)
    press(readings, "Change 1 stock cube")
    page.get_by_label("Find the food").fill("vegetable stock cube")
    page.get_by_role("radio", name="Vegetable stock cube").first.check()
    press(page, "Apply")
    expect(readings).to_contain_text("corrected")
    saved = Recipe.objects.get()
    assert saved.complete
    assert {"egg", "gluten", "milk"} <= set(saved.allergens)
    assert {"meat", "fish", "peanut"}.isdisjoint(saved.allergens)


def test_a_food_that_only_a_step_names_gets_its_line(page, owner, sign_in):
    recipe = make_recipe("Bowl", steps=["Top with the peanuts."], owner=owner)
    sign_in(page, owner)
    page.goto(recipe.get_absolute_url())
    page.get_by_role("link", name="Add a line").click()
    expect(page.get_by_label("Ingredients")).to_be_focused()
    page.keyboard.type("20 g")
    press(page, "Save recipe")
    expect(page.locator("#lines")).to_contain_text("20 g peanut")
    assert (Recipe.objects.get().mentions, Recipe.objects.get().allergens) == ([], ["peanut"])


def test_a_food_of_ones_own_is_added_without_leaving_the_editor(page, owner, sign_in):
    sign_in(page, owner)
    page.goto("/recipes/new/")
    page.get_by_label("Title").fill("Shake")
    page.get_by_label("Ingredients").fill("200 ml milk\n30 g zorblax")
    press(page, "Change 30 g zorblax")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Add a food of your own").click()
    label = opened.value
    label.locator("[name=energy_kcal]").fill("400")
    label.get_by_label("I read the ingredients").check()
    press(label, "Save")
    expect(label.get_by_text("Saved zorblax")).to_be_visible()
    page.evaluate("window.dispatchEvent(new Event('focus'))")  # a driven page never loses the focus
    page.get_by_role("radio", name="Zorblax Yours").check()
    press(page, "Apply")
    press(page, "Save recipe")
    expect(page.get_by_text("Recipe saved")).to_be_visible()
    assert (Recipe.objects.get().complete, Recipe.objects.get().allergens) == (True, ["milk"])
