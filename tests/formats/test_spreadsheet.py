import pytest
from support.recipe_files import draft, reasons, results

FOOD_COM = {"energy_kcal": 500.5, "fat_g": 6.5, "sugar_g": 5, "sodium_mg": 1200, "protein_g": 20,
            "saturated_fat_g": 1, "carbohydrate_g": 30}  # fmt: skip


@pytest.mark.parametrize(
    "content",
    [
        "recipe_id,title,ingredients,calories,fat_pdv,sugar_pdv,sodium_pdv,protein_pdv,sat_fat_pdv,carbs_pdv\n"
        '9,soup,"[""leek"", ""salt""]",500.5,10,20,50,40,5,10\n',
        "Recipe ID;Title;Ingredients;Calories;Fat PDV;Sugar PDV;Sodium PDV;Protein PDV;Sat fat PDV;"
        "Carbs PDV\n"
        "9,0;soup;leek|salt;500,5;10,0;20;50;40;5;10\n",
        "name,id,nutrition,ingredients\n"
        "soup,9,\"[500.5, 10.0, 20.0, 50.0, 40.0, 5.0, 10.0]\",\"['leek', 'salt']\"\n",
    ],
)
def test_food_com_percentages_become_amounts(content):
    recipe = draft(content)
    assert (recipe.external_id, recipe.lines, recipe.published_nutrition) == ("9", ["leek", "salt"], FOOD_COM)


def test_recipenlg_row_numbers_are_not_ids():
    recipe = draft(
        ",title,ingredients,directions,link,source\n"
        '0,Tea,"[""1 c. tea""]","[""Brew.""]",www.example.com/1,Gathered\n'
    )
    assert (recipe.external_id, recipe.source_url, recipe.credit) == ("", "https://www.example.com/1", "")


def test_units_in_the_header_are_honoured():
    recipe = draft("title,ingredients,Energy (kJ),Sodium (g)\nTea,tea,1500,0.4\n")
    assert recipe.published_nutrition == {"energy_kcal": 359, "sodium_mg": 400}


@pytest.mark.parametrize(
    "cell",
    ["1 onion, chopped; 1,5 kg beans (dry, red); salt", "1 onion, chopped, 1,5 kg beans (dry, red), salt"],
)
def test_ingredients_typed_on_one_line(cell):
    assert draft(f'title,ingredients\nStew,"{cell}"\n').lines == [
        "1 onion, chopped",
        "1,5 kg beans (dry, red)",
        "salt",
    ]


def test_columns_can_be_mapped():
    content = "Gericht;name;Was\nSuppe;Oma;Lauch\n"
    assert "no column is named ingredients" in reasons(content, "a.csv")[0]
    recipe = draft(content, mapping={"title": "Gericht", "ingredients": "was", "credit": "name"})
    assert (recipe.title, recipe.lines, recipe.credit) == ("Suppe", ["Lauch"], "Oma")


def test_bad_rows_are_reported_by_row():
    found = results('title,ingredients\nA,x\n,x\nC,x,y\nD,"[""x"", ""y"\nE,x\nF,\0\n')
    assert [result.position for result in found if hasattr(result, "reason")] == [
        "row 3",
        "row 4",
        "row 5",
        "row 7",
    ]
    assert len(found) == 6


def test_a_column_for_each_ingredient():
    recipe = draft(
        "Title;Ingredient 1;Ingredient 2;Ingredient 3;Step 1;Step 2\nSoup;leek, sliced;;salt;Chop;Boil\n"
    )
    assert (recipe.lines, recipe.steps) == (["leek, sliced", "salt"], ["Chop", "Boil"])
