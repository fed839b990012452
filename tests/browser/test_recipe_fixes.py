from playwright.sync_api import expect
from support.kitchen import make_recipe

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
