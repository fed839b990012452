import json

import pytest
from support.app_exports import PAPRIKA_PAGE
from support.recipe_files import LINES, PHOTO, draft, node, reasons, results, zipped

from mealplanner.recipes.formats import markup, web_page


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value, ensure_ascii=False)}</script>'


def page(body, head=""):
    return f"<html><head>{head}</head><body>{body}</body></html>"


@pytest.mark.parametrize(
    ("charset", "title"),
    [("windows-1250", "Svíčková na smetaně"), ("iso-8859-15", "Bœuf"), ("windows-1257", "Šaltibarščiai")],
)
@pytest.mark.parametrize(
    "declaration", ['<meta charset="{}">', '<meta http-equiv="Content-Type" content="text/html; charset={}">']
)
def test_the_declared_character_set_holds_unless_the_page_was_saved_again(charset, title, declaration):
    content = page("<p>Hello</p>" * 200 + json_ld(node(name=title)), declaration.format(charset))
    assert draft(content.encode(charset)).title == draft(content.encode()).title == title


@pytest.mark.parametrize("rules_run", [True, False])
def test_paprikas_pages(rules_run, monkeypatch):
    if not rules_run:
        monkeypatch.setattr(web_page, "_MOST_TAGS_FOR_RULES", 0)
    index = page('<h1>Recipes</h1><ul><li><a href="Recipes/Leek%20soup.html">Leek</a></ul>')
    files = {"Recipes/Leek soup.html": PAPRIKA_PAGE, "Recipes/Images/A1/leek soup.jpg": PHOTO}
    recipe = draft(zipped({"index.html": index, **files}))
    assert (recipe.lines, recipe.steps) == (["3 leeks", "½ cup milk"], ["Simmer.", "Blend."])
    assert (recipe.servings, recipe.minutes, recipe.photo) == (3, 35, PHOTO)
    assert (recipe.description, recipe.source_url) == ("It freezes well.", "https://soup.example/leek")
    assert recipe.published_nutrition == {"energy_kcal": 210, "fat_g": 13}


@pytest.mark.parametrize(
    "facts",
    [
        "<b>Prep </b>5 mins<b> ∙ Cook </b>20 mins<b> ∙ Makes </b>6<b> ∙ Source </b>Gran",
        "<b> ∙ Garzeit </b><span class='cookTime'>25 min</span><b> ∙ Ergibt </b><span class='yield'>6</span>",
    ],
)
def test_paprikas_old_pages(facts):
    lists = "<h2>Ingredients</h2><p>3 leeks</p><p>400 g potatoes</p><h2>Directions</h2><p>Simmer.</p>"
    recipe = draft(page(f"<h1>Old soup</h1><div>{facts}</div>{lists}"))
    assert (recipe.servings, recipe.minutes, recipe.lines) == (6, 25, ["3 leeks", "400 g potatoes"])


ONE_OF_SEVERAL = {
    "microdata": '<div itemscope itemtype="http://schema.org/Recipe"><h2 itemprop="name">{}</h2>'
    '<b itemprop="recipeYield">{}</b><li itemprop="recipeIngredient">{}</li></div>',
    "hRecipe": '<div class="hrecipe"><h2 class="fn">{}</h2><span class="yield">{}</span>'
    '<li class="ingredient">{}</li></div>',
    "Recipe Keeper": '<div class="recipe-details"><h2 itemprop="name">{}</h2>'
    '<span itemprop="recipeYield">{}</span><div itemprop="recipeIngredients"><p>{}</p><p></p></div></div>',
    "headings": "<h2>{}</h2><p>Serves {}</p><h3>Ingredients</h3><li>{}</li><h3>Method</h3><p>Boil.</p>",
    "flat headings": "<h2>{}</h2><p>Serves {}</p><h2>Ingredients</h2><li>{}</li><h2>Method</h2><p>Boil.</p>",
}
DISHES = [("Leek soup", 4, "3 leeks"), ("Satay", 2, "50 g peanuts")]


@pytest.mark.parametrize("kind", ONE_OF_SEVERAL)
def test_a_page_with_several_recipes_gives_several(kind):
    found = results(
        page("<h1>Our favourites</h1>" + "".join(ONE_OF_SEVERAL[kind].format(*d) for d in DISHES))
    )
    assert [(each.draft.title, each.draft.servings, *each.draft.lines) for each in found] == DISHES


@pytest.mark.parametrize("start", ['<div class="hrecipe">', ""])
@pytest.mark.parametrize("steps_class", ["instructions", "text"])
def test_what_a_page_forgets_to_mark_is_still_read(start, steps_class):
    recipe = draft(
        f'{start}<h2 class="fn">Soup</h2><h3>Ingredients</h3><ul><li class="ingredient">3 leeks</li>'
        f'<li>50 g peanuts</li></ul><h3>Method</h3><p class="{steps_class}">Boil.</p>'
    )
    assert (recipe.title, recipe.lines, recipe.steps) == ("Soup", ["3 leeks", "50 g peanuts"], ["Boil."])


def test_json_ld_and_microdata_may_each_hold_a_different_recipe():
    found = results(page(ONE_OF_SEVERAL["microdata"].format(*DISHES[1]), json_ld(node())))
    assert [each.draft.lines for each in found] == [LINES, ["50 g peanuts"]]


def test_a_second_recipe_with_broken_json_ld_is_reported():
    broken = json_ld(node(name="Satay")).replace('"name"', "name", 1)
    assert "JSON-LD is broken" in reasons(page(json_ld(node()) + broken))[0]


def test_a_blogs_talk_of_ingredients_is_no_second_recipe():
    (found,) = results(
        page(
            "<h1>Leek soup</h1><h2>Why I love it</h2><h3>Ingredients</h3><li>Leeks, nice and fat</li>"
            "<h2>Recipe</h2><h3>Ingredients</h3><li>300 g leeks<li>1 l milk</li><h3>Method</h3><p>Boil.</p>",
            '<link rel="canonical" href="https://soup.example/leek">',
        )
    )
    assert (found.draft.title, found.draft.lines) == ("Leek soup", ["300 g leeks", "1 l milk"])
    assert found.left_out


def test_a_large_page_is_read_without_the_site_rules(monkeypatch):
    monkeypatch.setattr("recipe_scrapers.scrape_html", pytest.fail)
    assert draft(page("<p>Lovely!</p>" * 40_000, json_ld(node()))).lines == LINES


def test_the_limit_on_a_pages_parts_is_exact(monkeypatch):
    monkeypatch.setattr(markup, "MAX_PAGE_PARTS", 100)
    body = "<h2>Ingredients</h2><li>3 leeks</li>"
    assert draft(page(body + "<br>" * 95)).lines == ["3 leeks"]
    assert "over 100 elements" in reasons(page(body + "<br>" * 96))[0]


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("<div>" * 3000, "nested too deeply"),
        ("<p " + " ".join(f"a{n}=1" for n in range(3000)) + ">", "attributes"),
    ],
    ids=["deep", "crowded"],
)
def test_a_page_that_cannot_be_parsed_whole_is_refused(body, reason):
    assert reason in reasons(page(body + json_ld(node())))[0]
