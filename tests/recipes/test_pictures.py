import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from support.kitchen import make_recipe

from mealplanner.foods.sources.everyday import everyday_foods
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.pictures import looks
from mealplanner.recipes.pictures.canvas import pieces
from mealplanner.recipes.pictures.drawing import SCENES, draw
from mealplanner.recipes.pictures.forms import forms
from mealplanner.recipes.pictures.picture import Part, Picture
from mealplanner.recipes.starter import load_starter

pytestmark = pytest.mark.django_db


def picture(title, *lines):
    return Picture.from_code(make_recipe(title=title, lines=list(lines)).drawing)


def shown(drawn):
    return {part.look.name for part in drawn.parts}


@pytest.mark.parametrize(
    ("title", "lines", "form"),
    [
        ("Pasta salad", ["200 g penne", "2 tomatoes"], "salad"),
        ("Chicken with salad", ["2 chicken breasts", "1 lettuce"], "plate"),
        ("Beans on toast", ["400 g baked beans", "2 slices bread"], "toast"),
        ("Beef burgers", ["400 g beef mince", "4 burger buns"], "burger"),
        ("Beef burgers", ["400 g beef mince"], "patties"),
        ("Crab cakes", ["300 g crab", "1 egg"], "patties"),
        ("Lemon cake", ["200 g flour", "200 g sugar", "1 lemon"], "cake"),
        ("Pork and gravy", ["4 pork chops", "200 ml gravy"], "plate"),
        ("Scones and jam", ["200 g flour", "100 g jam"], "patties"),
        ("Yoghurt and mint sauce", ["200 g yoghurt", "1 tbsp mint"], "jar"),
        ("Salsa chicken", ["2 chicken breasts", "200 g salsa"], "plate"),
        ("Curry chicken", ["2 chicken breasts", "1 tbsp curry powder"], "stew"),
        ("Pie and peas", ["200 g flour", "300 g beef mince", "200 g peas"], "pie"),
        ("Sticky chicken", ["6 chicken pieces", "2 tbsp honey"], "plate"),
        ("Fish tacos", ["300 g cod", "6 flour tortillas"], "tacos"),
        ("Hernekeitto (Finnish pea soup)", ["300 g split peas", "200 g ham"], "soup"),
        ("Okra (bhindi) curry", ["300 g okra", "2 tomatoes"], "stew"),
        ("Stuffed shells", ["200 g pasta shells", "200 g pumpkin"], "bake"),
        ("Rice-filled peppers", ["4 red peppers", "200 g rice"], "stuffed"),
        ("Burger in a bowl", ["400 g beef mince", "1 lettuce"], "bowl"),
        ("Chicken on a stick", ["2 chicken breasts"], "skewers"),
        ("Stewed lamb", ["800 g lamb shoulder", "2 tomatoes"], "stew"),
        ("Stewed plums", ["500 g plums", "50 g sugar"], "side"),
        ("Sesame bagels", ["500 g flour", "1 tbsp sesame seeds"], "buns"),
        ("Blueberry mufins", ["200 g flour", "100 g sugar", "100 g blueberries"], "muffins"),
        ("Potato gnocchi", ["1 kg potatoes", "200 g flour"], "pasta"),
        ("Just like mum's lasagne", ["400 g beef mince", "200 g lasagne sheets"], "bake"),
        ("Mint cups (candy)", ["200 g chocolate", "50 g icing sugar"], "bars"),
        ("Slow tomato sauce", ["1 kg tomatoes", "2 tbsp olive oil"], "jar"),
        ("First prize: lentil soup", ["200 g red lentils", "1 onion"], "soup"),
        ("Cod florentine", ["2 cod fillets", "200 g spinach"], "plate"),
        ("Stuffed burgers", ["400 g beef mince", "4 burger buns", "50 g cheddar"], "burger"),
        ("Rye bread", ["500 g rye flour", "300 ml water"], "loaf"),
        ("Sundal", ["400 g chickpeas", "2 tbsp desiccated coconut"], "pan"),
        ("Pulla", ["500 g flour", "250 ml milk"], "loaf"),
        ("Mango lassi", ["1 mango", "200 g yoghurt"], "glass"),
        ("Aunt's special", ["1 packet of the usual"], "covered"),
    ],
)
def test_the_form_follows_the_title_and_the_lines(title, lines, form):
    assert picture(title, *lines).form == form


@pytest.mark.parametrize(
    ("title", "lines", "form"),
    [
        ("Jam delights", ["300 g flour", "100 g sugar", "200 g butter", "1 egg", "50 g jam"], "cookies"),
        ("Sunday delight", ["200 g flour", "200 g sugar", "3 eggs", "100 ml milk"], "cake"),
    ],
)
def test_a_sweet_bake_of_no_known_name_is_told_by_its_dough(title, lines, form):
    recipe = make_recipe(title=title, lines=lines, categories=[])
    assert (recipe.course, Picture.from_code(recipe.drawing).form) == ("dessert", form)


def test_only_foods_of_the_lines_are_shown():
    lines = [
        "400 g tofu",
        "200 g broccoli",
        "300 ml chicken stock",
        "100 ml apple juice",
        "1 tsp dried chilli",
    ]
    assert shown(picture("Mock chicken and prawn stew", *lines)) == {"tofu", "broccoli"}


def test_the_tables_name_only_what_exists():
    by_name, by_food = looks._table()
    foods = {
        name for food in everyday_foods() for name in (food.key, food.base.replace(" ", "-").replace("'", ""))
    }
    assert {name for name in by_food if not name.startswith("@")} - foods == set()
    assert {shape for look in by_name.values() for shape in (look.piece, look.whole)} == {"", *pieces()}
    assert SCENES.keys() == forms().keys()


def test_every_form_can_be_drawn_with_any_foods():
    visible = [look for look in looks._table()[0].values() if look.piece]
    for form in forms():
        for chosen in [[], *(visible[start::23] for start in range(0, 23, 4)), visible[:1]]:
            drawn = Picture(form, "#aa5500", 7, tuple(Part(look, 5) for look in chosen[:8]))
            assert Picture.from_code(drawn.code) == drawn
            assert len(list(ElementTree.fromstring(draw(drawn)).iterfind(".//{*}path"))) > 3


def test_starter_pictures_differ_by_more_than_chance():
    load_starter()
    pictures = [Picture.from_code(code) for code in Recipe.objects.values_list("drawing", flat=True)]
    kinds = Counter((each.form, frozenset(shown(each))) for each in pictures)
    assert sum(count == 1 for count in kinds.values()) >= 0.9 * len(pictures)
    assert "covered" not in {each.form for each in pictures}


def test_a_drawing_is_served_without_a_query_and_is_always_the_same(client, owner, django_assert_num_queries):
    client.force_login(owner)
    address = make_recipe(title="Pea soup", lines=["300 g peas"]).picture_src
    with django_assert_num_queries(0):
        first, second = client.get(address), client.get(address)
    assert first["Content-Type"] == "image/svg+xml"
    assert first.content == second.content
    assert client.get(Recipe().picture_src).status_code == 200
    for wrong in ("nothing_aa5500_1", "soup_red_1", "soup_aa5500_1" + "_peas9" * 9, 'soup_aa5500_1_"><a>1'):
        assert client.get(f"/pictures/{wrong}.svg").status_code == 404


def test_the_drawings_on_the_sign_in_page_are_served(client, owner):
    addresses = re.findall(r'src="(/pictures/[^"]+)"', client.get("/account/sign-in/").text)
    assert [client.get(address).status_code for address in addresses] == [200] * 3


@pytest.mark.parametrize(
    ("title", "lines", "step", "form"),
    [
        ("Monday chicken", ["2 chicken breasts", "100 g cheddar"], "Layer in a casserole dish.", "bake"),
        ("Monday chicken", ["2 chicken breasts", "2 leeks"], "Ladle the soup into bowls.", "soup"),
        ("Sunday delight", ["200 g flour", "200 g sugar", "3 eggs"], "Bake, and cut into squares.", "bars"),
        ("Monday chicken", ["2 chicken breasts"], "Bake on a cookie sheet.", "plate"),
        ("Chicken curry", ["2 chicken breasts", "1 onion"], "Brown it in a casserole dish.", "stew"),
        ("Cherry pie", ["500 g cherries", "100 g sugar"], "Pour into a pie shell.", "pie"),
        ("Cherry pie", ["500 g cherries", "100 g sugar"], "Bake.", "bake"),
        ("Vinegar pie", ["200 g sugar", "3 eggs", "1 tsp vanilla", "1 tbsp vinegar"], "Bake.", "frittata"),
        ("Fresh tagliatelle", ["300 g flour", "3 eggs"], "Roll and cut.", "pasta"),
    ],
)
def test_the_steps_tell_what_the_title_and_lines_leave_open(title, lines, step, form):
    recipe = make_recipe(title=title, lines=lines, steps=[step], categories=[])
    assert Picture.from_code(recipe.drawing).form == form
