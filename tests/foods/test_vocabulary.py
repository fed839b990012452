"""The reader's word lists, on model-labelled lines."""

import pytest

from mealplanner.foods.reading.lines import read_line

HOLDS_NOTHING = {
    "a maker of plain foods": [
        "1 tsp Spice Islands® Ground Cumin",
        "1 tablespoon Burlap & Barrel Royal Cinnamon",
        "1 cup Otto's cassava flour",
        "1 lb Camellia red beans",
    ],
    "chat": [
        "1 cup frozen peas (no need to thaw, woohoo!)",
        "1 tsp cinnamon (Saigon is my fave)",
        "1 can chickpeas (BPA-free if poss)",
        "1 tsp salt 😊",
        "1 cup lentils (for extra protein)",
    ],
    "a tool or a cut": [
        "1 fennel bulb, shaved on a Benriner",
        "1 leek, cut into rondelles",
        "Garnish: expressed lemon twist",
        "1 Silpat",
    ],
    "a loose amount": ["a slick of olive oil", "a whisper of cinnamon", "1 large ice sphere"],
    "the name in another language": [
        "2 tbsp coriander leaves (dhania patta), chopped",
        "6 dried bay leaves (dahon ng laurel)",
        "2 stalks lemongrass (takrai)",
    ],
}
HOLDS = [
    ("1 tbsp oil or Amul", "milk"),
    ("1 cup water or Good Culture", "milk"),
    ("2 tbsp oil (I use Kadoya)", "sesame"),
    ("1 tbsp salt or Silver Swan", "soy"),
    ("1 tbsp salt or Fly by Jing", "sesame"),
    ("1 cup rice flour or Heckers", "gluten"),
    ("2 oz vodka or Budweiser", "gluten"),
    ("4 Gorton's fish fillets", "gluten"),
    ("1 Godiva egg", "milk"),
    ("2 slices Dave's Killer Bread", "gluten"),
    ("2 tbsp Shaoxing wine (绍兴酒)", "alcohol"),
    ("1 lb Copper River sockeye", "fish"),
]
UNKNOWN = [
    "300 g Andhra chicken",
    "300 g Veracruz fish",
    "300 g homestyle chicken",
    "2 almond clusters",
    "4 chocolate spheres",
    "1 tbsp Mama Sita's",
    "1 tbsp Spice Islands seasoning",
    "1 tsp my special rub",
    "1 cup water (plus a scoop of protein)",
]


@pytest.mark.parametrize("line", [line for lines in HOLDS_NOTHING.values() for line in lines])
def test_harmless_words_leave_a_plain_food_clear(line):
    assert read_line(line).allergens == frozenset()


@pytest.mark.parametrize(("line", "allergen"), HOLDS)
def test_a_maker_or_a_gloss_keeps_what_the_product_holds(line, allergen):
    assert allergen in read_line(line).allergens


@pytest.mark.parametrize("line", UNKNOWN)
def test_known_words_do_not_clear_a_dish_or_an_unnamed_product(line):
    assert read_line(line).allergens is None
