"""Copy Me That, MasterCook, Crouton, RecipeMD and YAML."""

import base64

import pytest
from support import app_exports as apps
from support.recipe_files import PHOTO, TEXT_SAMPLES, draft, reasons, results, zipped

from mealplanner.recipes.formats import blocks


def test_copy_me_that_gives_each_recipe_with_its_photo():
    export = zipped({"recipes.html": apps.COPY_ME_THAT, "images/creme_of_leek_x1.jpg": PHOTO})
    soup, bookmark, toast = results(export)
    assert soup.draft.lines == ["3 leeks", "For the topping:", "50 g walnuts"]
    assert soup.draft.steps == ["The day before: Simmer the leeks.", "Blend."]
    assert (soup.draft.title, soup.draft.servings, soup.draft.photo) == ("Crème of leek", 5, PHOTO)
    assert (soup.draft.source_url, soup.draft.tags) == ("https://soup.example/leek", ["Soup", "Winter"])
    assert (soup.draft.description, soup.left_out) == ("Mild & quick.\nIt freezes well.", ("ratings",))
    assert bookmark.reason == "'A link that I saved' has no ingredients."
    assert (toast.draft.lines, toast.draft.servings, toast.left_out) == (["2 slices bread"], None, ())


def test_a_photo_that_stayed_behind_is_named():
    assert "photos that did not come with the file" in results(apps.COPY_ME_THAT)[0].left_out


def test_copy_me_thats_text():
    recipe = draft(
        "Leek soup\n\nAdapted from https://soup.example/leek\n\ntags: Soup, Winter\n\nServings: 4\n\n"
        "INGREDIENTS\n\n3 leeks\nsalt\n\nSTEPS\n\n1) Simmer.\n\n2) Blend.\n\n\nNOTES\n\nIt freezes well.\n"
    )
    assert (recipe.lines, recipe.steps, recipe.servings) == (["3 leeks", "salt"], ["Simmer.", "Blend."], 4)
    assert (recipe.source_url, recipe.tags) == ("https://soup.example/leek", ["Soup", "Winter"])


def test_mastercooks_text_old_and_new():
    soup, bread = results(apps.MASTERCOOK)
    assert soup.draft.lines == [
        "3 leeks, washed, and cut into rings", "1 1/2 cups milk or cream", "Topping:", "1/2 cup walnuts",
        "Salt",
    ]  # fmt: skip
    assert (len(soup.draft.steps), soup.draft.servings, soup.draft.minutes) == (2, 4, 30)
    assert soup.draft.categories == ["Soups", "Main Dish", "Winter"]
    assert (soup.draft.published_nutrition["energy_kcal"], soup.draft.description) == (
        210,
        "It freezes well.",
    )
    assert soup.left_out == ("text outside the recipes",)
    assert (bread.draft.lines, bread.draft.servings) == (["2 cups flour", "1/2 teaspoon salt"], 6)
    assert (bread.draft.credit, bread.draft.minutes) == ("The club's book", 75)


def test_mastercooks_own_sum_is_not_taken_for_published_nutrition():
    bread = results(apps.MASTERCOOK)[1]
    assert bread.draft.published_nutrition == {}
    assert "MasterCook's nutrition" in bread.left_out[0]


def test_mastercooks_default_of_one_serving_is_flagged():
    soup, _ = results(apps.MASTERCOOK.replace("Size  : 4", "Size  : 1"))
    assert "check the servings" in soup.draft.review_notes[0]


@pytest.mark.parametrize(
    "sent",
    [
        "".join(f"> {row}\n" for row in apps.MASTERCOOK.splitlines()),
        "".join(f"  {row}\n" for row in apps.MASTERCOOK.splitlines()),
        f"<html><body><pre>{apps.MASTERCOOK}</pre></body></html>",
    ],
    ids=["quoted", "indented", "in a page"],
)
def test_mastercook_as_it_is_passed_on(sent):
    soup, bread = results(sent)
    assert (soup.draft.servings, bread.draft.servings, len(soup.draft.steps)) == (4, 6, 2)
    assert (len(soup.draft.lines), bread.draft.lines) == (5, ["2 cups flour", "1/2 teaspoon salt"])


def test_mastercooks_steps_are_never_ingredients():
    numbered = apps.MASTERCOOK.replace("Knead with water, and bake.", "1.  Knead.\n2.  Bake.")
    bread = results(numbered)[1].draft
    assert (len(bread.lines), bread.steps[:2]) == (2, ["Knead.", "Bake."])
    only_steps = "".join(
        row for row in apps.MASTERCOOK.splitlines(True) if row[24:28] not in ("flou", "salt")
    )
    assert reasons(only_steps) == ["'Flatbread' has no ingredients."]


def test_mastercook_whose_columns_have_collapsed():
    soup, bread = results("\n".join(" ".join(row.split()) for row in apps.MASTERCOOK.splitlines()))
    assert (soup.draft.servings, soup.draft.lines[-1], len(soup.draft.steps)) == (4, "Salt", 2)
    assert bread.draft.lines == ["2 cups flour", "1/2 teaspoon salt"]


def test_one_file_may_mix_mastercook_and_mealmaster_wherever_a_chunk_ends(monkeypatch):
    mixed = (TEXT_SAMPLES["mealmaster"] + apps.MASTERCOOK) * 3
    whole = results(mixed)
    assert [found.draft.title for found in whole] == ["Café oats", "Crème of Leek", "Flatbread"] * 3
    for size in (7, 1025, 1500):
        monkeypatch.setattr(blocks, "_CHUNK_CHARS", size)
        assert results(mixed) == whole


def test_an_overlong_recipe_costs_only_itself():
    found = results(apps.MASTERCOOK.replace("Blend.", "Blend. " * 150_000))
    assert ("1,000,000 characters" in found[0].reason, found[1].draft.title) == (True, "Flatbread")


def test_mx2_is_read_though_it_is_not_well_formed():
    soup, stock = results(zipped({"book.mx2": apps.MX2.encode("cp1252"), "Leek.jpg": PHOTO}), "book.mz2")
    assert soup.draft.lines == [
        '3 leeks in 1/2" rings, washed', "2 cups [recipe:Mum's Stock]", "For the topping:", "salt & pepper",
    ]  # fmt: skip
    assert soup.draft.steps == ["Simmer for < 20 minutes.", "Blend."]
    assert (soup.draft.title, soup.draft.credit) == ("Crème of Leek", 'A "Good" Cook')
    assert (soup.draft.servings, soup.draft.photo) == (4, PHOTO)
    assert soup.draft.description == "It freezes well.\nYield: 6 cups"
    assert (stock.draft.lines, stock.draft.servings) == (["1 1/2 stalks celery"], 8)


def test_an_mx2_that_is_cut_short_says_so():
    assert "1 of the recipes that it lists are missing" in reasons(apps.MX2.rpartition("<RcpE")[0])[0]
    assert reasons(apps.MX2[:-30]) == ["the recipe is cut short."]


def test_an_mx2_ingredient_that_cannot_be_read_refuses_its_recipe():
    assert "is damaged" in reasons(apps.MX2.replace('name="salt & pepper"', "name=peanuts"))[0]


def test_crouton():
    crumb = apps.CROUTON | {"images": [base64.b64encode(PHOTO).decode()] * 2}
    (found,) = results(zipped({"Crouton/Leek.crumb": crumb}))
    recipe = found.draft
    assert recipe.lines == ["2-3 leeks", "0.333 cup milk", "For the topping:", "50 g walnuts", "salt"]
    assert recipe.steps == ["On the stove: Simmer.", "Blend."]
    assert (recipe.servings, recipe.minutes, recipe.tags, recipe.photo) == (4, 25, ["Soup"], PHOTO)
    assert recipe.published_nutrition == {"energy_kcal": 210, "fat_g": 13}
    assert found.left_out == ("further photos",)


def test_recipemd():
    (found,) = results(apps.RECIPEMD, "leek.md")
    recipe = found.draft
    assert recipe.lines == [
        "3 leeks, washed", "0.5 l [recipe:stock]", "salt", "For the topping:", "1 1/2 tbsp walnuts",
    ]  # fmt: skip
    assert (recipe.steps, recipe.servings) == (["Simmer the leeks.", "Blend."], 4)
    assert (recipe.tags, recipe.description) == (["soup", "winter"], "Mild, and quick.\nMakes 1,5 l.")
    assert [target.path for target in found.references.values()] == ["basics/good stock"]


@pytest.mark.parametrize(
    ("head", "servings"),
    [
        ("Dip\n===\n\n**4**\n\n", 4),
        ("# Dip\n\n*5 Portionen, vegan*\n\n", 5),
        ("# Dip\n**12 pieces, 3 people**\n", 3),
        ("# Dip\n*vegan*\n**2 servings**\n\n", 2),
        ("**2 servings**\n\n", 2),
        ("![](dip.jpg)\n\n# Dip\n\n**2 servings**\n\n", 2),
        ("# Dip\n\n**450 g**\n\n", None),
        ("## Dip\n\n", None),
    ],
)
def test_recipemds_yields_and_tags_are_never_ingredients(head, servings):
    recipe = draft(f"{head}---\n\n- *400 g* beans\n- salt\n\n---\n\nBlend.", "Dip.md")
    assert (recipe.title, recipe.lines, recipe.servings) == ("Dip", ["400 g beans", "salt"], servings)


@pytest.mark.parametrize("content", [apps.RECIPEMD, apps.YAML], ids=["RecipeMD", "YAML"])
def test_what_copying_adds_changes_nothing(content):
    assert draft(content.replace(" ", "\xa0")) == draft(f"```text\n{content}```\n") == draft(content)


def test_a_recipemd_link_may_start_with_file():
    (found,) = results("# Supper\n\n---\n\n- *1* [Loaf](file:bread/rye.md)\n", "supper.md")
    assert [target.path for target in found.references.values()] == ["bread/rye"]


def test_a_picture_that_markdown_names_is_imported_or_named():
    dip = "# Dip\n\n![](bowl.png)\n\n---\n\n- *400 g* beans\n"
    (alone,), (packed,) = results(dip, "dip.md"), results(zipped({"dip.md": dip, "bowl.png": PHOTO}))
    assert alone.left_out == ("photos that did not come with the file",)
    assert (packed.draft.photo, packed.left_out) == (PHOTO, ())


def test_a_known_field_that_gives_nothing_is_named():
    dip = {"title": "Dip", "ingredients": ["400 g beans"]}
    (odd,) = results(dip | {"source": "Gran's book", "categories": [{"title": "Snacks"}], "tags": []})
    assert odd.left_out == ("the field “source”", "the field “categories”")
    (usual,) = results(dip | {"source": "https://dip.example/", "categories": ["Snacks"]})
    assert usual.left_out == ()


def test_my_recipe_boxs_page_keeps_its_cookware_and_stars_out_of_the_ingredients():
    recipe = draft(
        "<html><body><h2>Dip</h2><p>★ : 4.0</p><b>Yield : </b><span>3</span><br/>"
        "<h4>Ingredients</h4><div>400 g beans<br/>1 lemon</div><h4>Directions</h4><div>Blend.</div>"
        "<h4>Cookware</h4>1 blender<br/>2 bowls</body></html>"
    )
    assert (recipe.lines, recipe.servings, recipe.review_notes) == (["400 g beans", "1 lemon"], 3, [])
    assert recipe.description == "★ : 4.0\nCookware\n1 blender\n2 bowls"


def test_several_recipemd_recipes_in_one_file():
    both = results(apps.RECIPEMD + "\n# Dip\n\n**2 servings**\n\n---\n\n- *400 g* beans\n", "all.md")
    assert [(found.draft.title, found.draft.servings) for found in both] == [("Crème of leek", 4), ("Dip", 2)]


def test_other_markdown_with_rules_goes_by_its_headings():
    recipe = draft("# Dip\n\n---\n\n## Ingredients\n\n- 400 g beans\n\n## Method\n\n- Blend.\n\n---\n")
    assert (recipe.lines, recipe.steps) == (["400 g beans"], ["Blend."])


def test_yaml_alone_as_a_list_or_beside_a_sites_settings():
    listed = "".join("- " + apps.YAML.replace("\n", "\n  ").rstrip(" ") for _ in range(2))
    found = results(zipped({"one.yml": apps.YAML, "two.yaml": listed, "_config.yml": "theme: plain"}))
    assert [(each.draft.lines, each.draft.servings) for each in found] == [
        (["3 leeks", "1/2 cup milk"], 4)
    ] * 3
    assert (found[0].draft.description, found[0].left_out) == ("It freezes well.", ("ratings",))


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ("a: &x [1]\nb: *x", "aliases"),
        ("a: " + "[" * 40 + "]" * 40, "nested"),
        ("a: b: c", "broken at line 11"),
    ],
)
def test_yaml_that_is_not_read_says_why(extra, reason):
    assert reason in reasons(apps.YAML + extra, "leek.yml")[0]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ('<?xml version="1.0"?>\n<cookbook>\n<title>Soup</title>\n3 leeks\n</cookbook>', "XML (<cookbook>"),
        ("<recipeml><recipe>\nIngredients\n3 leeks\n</recipe></recipeml>", "RecipeML"),
        ('<?xml version="1.0"?>\n<menu>\nIngredients\n3 leeks\n</menu>', "XML (<menu>)"),
        ("<!-- mine -->\n<dish><head>Soup</head>\nIngredients\n3 leeks\n</dish>", "XML (<dish>)"),
        ("{\\rtf1\\ansi Soup\\par\nIngredients\n3 leeks\\par}", "RTF"),
        ("<recipe><div>Ingredients</div>\n3 leeks\n</recipe>", "XML (<recipe>)"),
        ("%PDF-1.4\nIngredients\n3 leeks", "PDF"),
        ("\\documentclass{article}\nIngredients\n3 leeks", "LaTeX"),
        ("========== REZKONV-Rezept\nTitel: Suppe\nZutaten\n3 Lauch", "Rezkonv"),
        ('title = "Soup"\ningredients = [\n"3 leeks",\n]', "TOML"),
        ("= Soup =\n== Ingredients ==\n* 3 [[Cookbook:Leek|leeks]]", "wiki"),
    ],
)
@pytest.mark.parametrize("name", ["Pasted recipe", "soup.txt", "soup.xml"])
def test_a_format_that_is_not_read_is_refused_by_name(content, named, name):
    (failure,) = results(content, name)
    assert named in failure.reason
    assert "a format that is not read" in failure.reason
