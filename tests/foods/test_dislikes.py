import tomllib
from importlib.resources import files

import pytest

from mealplanner.foods.food import FAMILIES
from mealplanner.foods.lookup.dislikes import split_dislikes, understand
from mealplanner.foods.table import builtin_table
from mealplanner.foods.whole_recipe.analysis import analyse
from mealplanner.foods.whole_recipe.features import varieties_of
from mealplanner.measures import ALLERGENS


def covers(text, line):
    dislike, read = understand(text), analyse([line], 1)
    named = any(map(dislike.covers, [*read.features, *varieties_of(read.lines)]))
    return named or bool(dislike.allergens & read.findings.contained)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("olives, capers", ["olives", "capers"]),
        ("olives and capers; dill\r\nOlives.", ["olives", "capers", "dill"]),
        ("- liver\n- kidney, and tripe", ["liver", "kidney", "tripe"]),
        ("mussels/clams & oysters or squid", ["mussels", "clams", "oysters", "squid"]),
        ("green and black olives", ["green olives", "black olives"]),
        ("half and half, sweet and sour sauce", ["half and half", "sweet and sour sauce"]),
        (" , ;", []),
    ],
)
def test_a_list_is_split_but_a_name_is_not(text, parts):
    assert split_dislikes([text]) == parts


@pytest.mark.parametrize(
    ("text", "covered", "spared"),
    [
        ("meat", "chicken breast, beef, bacon, lamb, venison, chicken stock", "salmon, tofu, crab meat"),
        ("red meat", "ground beef, pork chop, lamb, ham", "chicken breast, chicken sausage"),
        ("pork", "bacon, chorizo, sausages", "chicken sausage, beef"),
        ("nuts", "almonds, cashews, peanuts, pine nuts, peanut butter", "coconut, nutmeg, butternut squash"),
        ("fish", "salmon, tuna, anchovies, fish sauce", "prawns, chicken"),
        ("Seafood", "cod, prawns, mussels", "chicken, oyster mushrooms"),
        ("dairy products", "milk, feta, yogurt, butter, cream", "coconut milk, peanut butter, eggs"),
        ("cheese", "cheddar, parmesan, ricotta", "milk, vegan cheese"),
        ("spicy food", "chilli flakes, sriracha, red curry paste", "black pepper, cinnamon"),
        ("mushrooms", "porcini, cream of mushroom soup", "marshmallows"),
        ("offal", "chicken liver, lamb kidney, tripe", "chicken, beef, kidney beans, artichoke hearts"),
        ("liver", "liver, chicken liver", "beef, chicken, slivered almonds"),
        ("chilli", "chilli flakes, jalapeño, cayenne pepper, chili powder", "bell pepper, black pepper"),
        ("egg", "egg yolks, boiled eggs, egg whites", "eggplant"),
        ("olives", "kalamata olives, tapenade", "olive oil"),
        ("pepper", "red bell pepper", "black pepper, pepperoni, cayenne pepper, peppermint extract"),
        ("cheddar", "cheddar", "feta"),
        ("spinach", "spinach & ricotta ravioli", "ravioli"),
        ("garlic", "garlic bread, garlic hummus", "naan, hummus"),
        ("potatoes", "new potatoes", "sweet potato"),
        ("butter", "unsalted butter", "peanut butter, butter beans, buttermilk"),
        ("wine", "red wine, white wine", "white wine vinegar"),
        ("cilantro", "fresh coriander", "ground coriander"),
        ("aubergine", "eggplant", "eggs"),
        ("brocoli", "broccoli", "cauliflower"),
        ("I don’t like raw onions", "red onion, spring onions", "leek"),
        ("olives capers", "olives, capers", "olive oil"),
        ("zorblax", "smoked zorblax", "rice"),
    ],
)
def test_a_dislike_covers_its_kind_and_no_more(text, covered, spared):
    assert [food for food in covered.split(", ") if not covers(text, f"100 g {food}")] == []
    assert [food for food in spared.split(", ") if covers(text, f"100 g {food}")] == []


@pytest.mark.parametrize("text", ["", "!!!", "and", "(", "x" * 5000, "🥚"])
def test_what_names_no_food_covers_none(text):
    assert not any(map(understand(text).covers, ["rice", "salt and pepper", "egg"]))


def test_every_group_names_real_families_and_allergens_and_covers_some_food():
    groups = tomllib.loads(files("mealplanner.foods").joinpath("data/dislikes.toml").read_text("utf-8"))[
        "groups"
    ]
    for group in groups:
        assert set(group.get("families", "beef").split(", ")) <= set(FAMILIES)
        for name in group["names"].split(", "):
            dislike = understand(name)
            assert dislike.is_group, name
            assert dislike.allergens <= set(ALLERGENS)
            assert any(map(dislike.covers_food, builtin_table().foods.values())), name
