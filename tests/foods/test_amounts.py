"""Model-labelled lines. Each group is a kind of fault."""

import re

import pytest

from mealplanner.foods.lines import read_line

LINES = {
    "a unit and its food": [
        ("20 grams oats", 20, 20, "oat"),
        ("20 grapes", 80, 120, "grape"),
        ("200g garlic", 200, 200, "garlic"),
        ("2 green apples", 280, 420, "apple"),
        ("2 large leeks", 180, 300, "leek"),
        ("4 mint leaves", 0.2, 2, "mint"),
        ("1 tsp cloves", 1.5, 2.5, "cloves"),
        ("4 whole cloves", 0.2, 1, "cloves"),
        ("1/4 cup sprinkles", 40, 55, "sprinkles"),
        ("2 rib eye steaks", 450, 700, "rib-eye"),
        ("1 T butter", 13, 15, "butter"),
        ("1 t salt", 5, 7, "salt"),
        ("2 c. flour", 240, 260, "flour"),
        ("8 fl oz milk", 235, 250, "milk"),
    ],
    "numbers": [
        ("1,000 g flour", 1000, 1000, "flour"),
        ("1.000 g flour", 1000, 1000, "flour"),
        ("1 000 g flour", 1000, 1000, "flour"),
        ("1,250 kg potatoes", 1250, 1250, "potato"),
        ("1,5 dl milk", 145, 160, "milk"),
        ("0.5 kg potatoes", 500, 500, "potato"),
        ("1/3 cup honey", 105, 120, "honey"),
        ("¾ cup sugar", 140, 160, "sugar"),
        ("1½ cups water", 345, 380, "water"),
        ("1-1/2 cups water", 345, 380, "water"),
        ("1 and 1/2 cups water", 345, 380, "water"),
        ("1&frac12; cups water", 345, 380, "water"),
        ("1 1/2 tbsp olive oil", 18, 23, "oil"),
        ("half an avocado", 60, 105, "avocado"),
        ("1 and a half cups water", 345, 380, "water"),
        ("three-quarters cup sugar", 140, 160, "sugar"),
        ("2. 200 g rice", 200, 200, "rice"),
        ("a dozen eggs", 550, 650, "egg"),
        ("ten eggs", 450, 550, "egg"),
        ("two to three apples", 400, 500, "apple"),
        ("2-3 cloves garlic", 6, 12, "garlic"),
        ("1 cup half and half", 235, 250, "half-and-half"),
        ("1 cup 2% milk", 235, 250, "reduced-fat"),
        ("500 g 00 flour", 500, 500, "flour"),
        ("1/4 cup water (110 °F)", 55, 62, "water"),
    ],
    "multipliers and sizes": [
        ("2 x 400g cans chopped tomatoes", 800, 800, "canned tomato"),
        ("400g tin tomatoes x 2", 800, 800, "canned tomato"),
        ("1 (14 oz) can coconut milk", 390, 420, "coconut"),
        ("1-14 oz can tomatoes", 390, 400, "canned tomato"),
        ("two 15-ounce cans tomato sauce", 845, 855, "tomato sauce"),
        ("4 (6-ounce) salmon fillets", 670, 690, "salmon"),
        ("4 chicken breasts (6 oz each)", 670, 690, "chicken"),
        ("4 chicken thighs (about 600g)", 600, 600, "chicken"),
        ("4 tortillas (10-inch)", 260, 320, "tortilla"),
        ("a 2-inch piece of ginger", 10, 25, "ginger"),
    ],
    "several measures": [
        ("1 pound (500g) spaghetti", 450, 500, "spaghetti|pasta"),
        ("225g/8oz butter", 225, 225, "butter"),
        ("1 cup (140 g) flour", 140, 140, "flour"),
        ("1 cup plus 2 tbsp milk", 265, 285, "milk"),
        ("1 cup minus 2 tbsp flour", 105, 115, "flour"),
        ("1 lb 4 oz beef", 565, 570, "beef"),
        ("1 onion (or 2 tsp onion powder)", 100, 150, "^onion$"),
    ],
    "pieces and informal units": [
        ("2 large eggs", 95, 120, "egg"),
        ("2 stalks celery", 70, 130, "celery"),
        ("2 celery ribs", 70, 130, "celery"),
        ("1 head garlic", 30, 60, "garlic"),
        ("2 sticks butter", 226, 226, "butter"),
        ("2 cups spinach", 50, 70, "spinach"),
        ("a pinch of salt", 0.2, 0.6, "salt"),
        ("handful of basil", 5, 25, "basil"),
    ],
    "parts": [
        ("juice of 1 lemon", 30, 55, "lemon juice"),
        ("2 limes, juiced", 50, 70, "lime juice"),
        ("zest of 1 orange", 4, 12, "zest"),
        ("whites of 2 eggs", 60, 70, "egg white"),
        ("2 white eggs", 95, 120, "^egg$"),
    ],
    "cooked, dried and canned": [
        ("1 cup cooked rice", 150, 200, "cooked"),
        ("2 cups brown rice, cooked", 370, 410, "cooked brown"),
        ("1 cup rice, cooked according to the packet", 180, 190, "^rice"),
        ("8 oz pasta, cooked", 225, 228, "^pasta"),
        ("2 cups cooked rigatoni", 250, 300, "cooked pasta"),
        ("1 cup dried chickpeas", 190, 210, "dried"),
        ("1 (15 oz) can black beans, drained", 240, 270, "^black beans$"),
        ("1 (15 oz) can black beans, undrained", 420, 430, "liquid"),
        ("240 g canned chickpeas, drained", 240, 240, "^chickpeas$"),
        ("400 g can chickpeas (230 g drained)", 230, 230, "^chickpeas$"),
        ("1 tsp ginger", 1, 3, "ground"),
        ("2 sprigs thyme", 1, 3, "fresh"),
    ],
    "regional names": [
        ("1 aubergine", 250, 560, "eggplant|aubergine"),
        ("1 red capsicum", 100, 200, "pepper|capsicum"),
        ("2 courgettes", 300, 450, "zucchini"),
        ("500 g mince", 500, 500, "beef"),
        ("1 tbsp tomato purée", 14, 18, "paste"),
        ("1 cup besan", 85, 120, "chickpea flour"),
    ],
    "word order": [
        ("1 cup milk, fat-free", 235, 250, "skim"),
        ("2 oz Cheese, monterey jack", 56, 57, "jack"),
        ("Flour: 200g", 200, 200, "flour"),
        ("salsa (4 tablespoons)", 55, 70, "salsa"),
        ("2 cups chicken or vegetable stock", 470, 490, "chicken stock"),
        ("100 g gorgonzola cheese", 100, 100, "gorgonzola"),
        ("2 peppers", 200, 330, "bell"),
        ("1 tsp pepper", 2, 3, "black"),
    ],
}


@pytest.mark.parametrize(("line", "least", "most", "food"), [row for rows in LINES.values() for row in rows])
def test_a_line_gives_its_food_and_weight(line, least, most, food):
    reading = read_line(line)
    assert re.search(food, reading.food.name)
    assert least <= reading.grams <= most
