import pytest

from mealplanner.foods.reading.lines import read_line, scale_line

BULLETS = [
    "1. ",
    "12. ",
    "3) ",
    "3)",
    "2.) ",
    "(4) ",
    "[4] ",
    "5: ",
    "#2 ",
    "b) ",
    "(a) ",
    "a. ",
    "2.\t",
    "2️⃣ ",
]
BULLETS += ["- ", "-", "• ", "* ", "– ", "▢ ", "- [ ] ", "[x] ", "  - 3. ", "+ "]


@pytest.mark.parametrize("bullet", BULLETS)
def test_a_bullet_or_list_number_is_no_amount(bullet):
    for line, doubled in [("200 g rice", "400 g rice"), ("1 onion", "2 onions")]:
        assert scale_line(bullet + line, 2) == bullet + doubled
        assert read_line(bullet + line).grams == read_line(line).grams


@pytest.mark.parametrize(
    ("line", "doubled"),
    [
        ("3. ½ cup milk", "3. 1 cup milk"),
        ("3. Salt, to taste", "3. Salt, to taste"),
        ("3. Pinch of salt", "3. 2 Pinches of salt"),
        ("4) two eggs", "4) 4 eggs"),
        ("2. [recipe:Pesto]", "2. 2 × [recipe:Pesto]"),
        ("1.5 kg potatoes", "3 kg potatoes"),
        ("2. cups flour", "4. cups flour"),
        ("(2) 14 oz cans tomatoes", "(4) 14 oz cans tomatoes"),
        ("(2) eggs", "(4) eggs"),
    ],
)
def test_what_follows_a_list_number_and_what_only_looks_like_one(line, doubled):
    assert scale_line(line, 2) == doubled


def test_a_list_number_does_not_multiply_a_fraction():
    assert read_line("3. ½ cup milk").grams == read_line("½ cup milk").grams


@pytest.mark.parametrize(
    ("one", "two"),
    [
        ("1 onion", "2 onions"),
        ("1 large red onion, finely chopped", "2 large red onions, finely chopped"),
        ("1 onion finely chopped", "2 onions finely chopped"),
        ("1 garlic clove, crushed", "2 garlic cloves, crushed"),
        ("1 clove garlic", "2 cloves garlic"),
        ("1 bay leaf", "2 bay leaves"),
        ("1 tomato (100 g)", "2 tomatoes (200 g)"),
        ("1 Sweet Potato", "2 Sweet Potatoes"),
        ("1 EGG", "2 EGGS"),
        ("1 egg yolk", "2 egg yolks"),
        ("1 red chilli", "2 red chillies"),
        ("1 anchovy", "2 anchovies"),
        ("1 peach, halved", "2 peaches, halved"),
        ("1 can tomatoes", "2 cans tomatoes"),
        ("1 Cup peas", "2 Cups peas"),
        ("1 bag spinach", "2 bags spinach"),
        ("1 (150 g) salmon fillet", "2 (150 g) salmon fillets"),
        ("1 x 150 g salmon fillet", "2 x 150 g salmon fillets"),
        ("1 skinless, boneless chicken thigh", "2 skinless, boneless chicken thighs"),
        ("1 chicken or vegetable stock cube", "2 chicken or vegetable stock cubes"),
        ("1 lemon or lime", "2 lemons or limes"),
        ("1 lemon, cut into wedges", "2 lemons, cut into wedges"),
        ("zest of 1 orange", "zest of 2 oranges"),
        ("1 egg and 1 yolk", "2 eggs and 2 yolks"),
        ("1 lemon sole", "2 lemon sole"),
        ("1 pak choi, leaves separated", "2 pak choi, leaves separated"),
        ("1 onion(s)", "2 onion(s)"),
        ("1 Zwiebel", "2 Zwiebel"),
        ("1 kg potatoes", "2 kg potatoes"),
        ("1 tbsp chopped onion", "2 tbsp chopped onion"),
    ],
)
def test_the_counted_word_agrees_with_its_number(one, two):
    assert (scale_line(one, 2), scale_line(two, 0.5)) == (two, one)


def test_less_than_one_is_singular_and_a_range_follows_its_end():
    assert scale_line("2 onions", 0.25) == "½ onion"
    assert scale_line("2-4 carrots", 0.5) == "1-2 carrots"


@pytest.mark.parametrize(
    ("line", "sixteenth"),
    [("½ tsp salt", "1 pinch salt"), ("1 tbsp. oil", "⅛ tsp oil"), ("1 cup milk", "1 tbsp milk")],
)
def test_a_tiny_amount_goes_into_a_smaller_spoon(line, sixteenth):
    assert scale_line(line, 1 / 16) == sixteenth
