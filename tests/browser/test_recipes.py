from playwright.sync_api import expect
from support.kitchen import energy, make_recipe, set_diet
from support.people import make_user

from mealplanner.diets.store import current_version
from mealplanner.plans.models import Entry
from recommender.feedback import stars_of


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_newcomer_is_set_up_in_their_own_time_zone(live_server, transactional_db, open_page, sign_in):
    page, newcomer = open_page(live_server.url, timezone_id="Asia/Tokyo"), make_user("new", onboarded_at=None)
    recipe = make_recipe()
    sign_in(page, newcomer)
    page.goto("/welcome/")
    page.get_by_label("own daily energy").fill("1500")
    page.get_by_label("kJ").check()
    expect(page.get_by_label("Your targets")).to_contain_text("6,276")
    press(page, "Continue")
    press(page, "Vegetarian")
    press(page, "Continue")
    page.get_by_label("Keep it simple").check()
    press(page, "Continue")
    page.get_by_role("button", name="A lot").click()
    expect(page.get_by_text("That was every dish")).to_be_visible()
    press(page, "Start planning")
    page.wait_for_url("/")
    newcomer.refresh_from_db()
    diet = current_version(newcomer)
    assert (newcomer.time_zone, diet.max_minutes, diet.rules[0]["max"]) == ("Asia/Tokyo", 30, 1600)
    assert set(diet.exclude) == {"meat", "fish", "crustacean", "mollusc"}
    assert stars_of(newcomer.pk, [recipe.pk]) == {recipe.pk: 5}


def test_a_recipe_is_written_corrected_scaled_rated_and_planned(phone, owner, sign_in):
    sign_in(phone, owner)
    phone.goto("/recipes/new/")
    phone.get_by_label("Title").fill("Porridge")
    phone.get_by_label("Ingredients").fill("200 ml milk\n1 scoop zorblax")
    press(phone, "Change 1 scoop zorblax")
    phone.get_by_label("Find the food").fill("oats")
    phone.locator("[name=food][value=oats]").check()
    phone.get_by_label("Weight in grams").fill("80")
    press(phone, "Apply")
    expect(phone.locator("#readings")).to_contain_text("Per serving")
    press(phone, "Save recipe")
    press(phone, "More")
    expect(phone.locator("#lines")).to_contain_text("300 ml milk")
    phone.get_by_label("A little").check()
    press(phone, "Clear rating")
    expect(phone.get_by_label("A little")).not_to_be_checked()
    press(phone, "Add to a day")
    phone.get_by_role("button", name="Add", exact=True).click()
    expect(phone.get_by_text("Added to breakfast")).to_be_visible()
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    assert stars_of(owner.pk, [Entry.objects.of(owner.pk).get().recipe_id]) == {}


def test_the_list_follows_the_search_box(page, owner, sign_in):
    make_recipe("Leek soup")
    make_recipe("Bean stew")
    sign_in(page, owner)
    page.goto("/recipes/")
    page.get_by_role("searchbox").fill("leek")
    expect(page.locator(".recipe-card h3")).to_have_text(["Leek soup"])


def test_rules_are_added_and_removed_and_a_shortcut_leaves_an_allergy_alone(page, owner, sign_in):
    set_diet(owner, energy(max=1800), exclude=["fish"])
    sign_in(page, owner)
    page.goto("/diet/")
    press(page, "Remove this rule")
    press(page, "Add a rule")
    rule = page.locator(".rule").last
    rule.get_by_label("Measure").select_option("fibre_g")
    rule.get_by_label("At least").fill("25")
    press(page, "Vegan")
    press(page, "Vegan")
    press(page, "Save diet")
    expect(page.get_by_text("Diet saved")).to_be_visible()
    saved = current_version(owner)
    assert (saved.rules, saved.exclude) == ([{"measure": "fibre_g", "per": "day", "min": 25}], ["fish"])
