import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mealplanner.foods.analysis import analyse, features_for
from mealplanner.foods.lines import MAX_LINE_LENGTH, Correction, read_line, scale_line
from mealplanner.foods.table import builtin_table

FRAGMENTS = [
    *(
        "0",
        "1",
        "2",
        "1/0",
        "1/2",
        "½",
        "1,5",
        "1.000",
        "9" * 400,
        ".5",
        "1e9",
        "٣",
        "²",
        "half",
        "a",
        "dozen",
    ),
    *("g", "kg", "cup", "can", "T", "inch", '"', "x", "cloves", "pinch", "large", "each", "İ", "ſ", "K"),
    *(
        "(",
        ")",
        ",",
        "-",
        "/",
        "%",
        ":",
        "or",
        "and",
        "plus",
        "minus",
        "of",
        "for",
        "&amp;",
        "&#0;",
        "\x00",
        "\n",
    ),
    *(
        "rice",
        "beans",
        "tortilla",
        "oil",
        "juice",
        "lemon",
        "vegan",
        "cooked",
        "drained",
        "optional",
        "frying",
    ),
]
damaged = st.builds(str.join, st.sampled_from([" ", ""]), st.lists(st.sampled_from(FRAGMENTS), max_size=12))
foods = st.deferred(
    lambda: st.sampled_from([f for f in builtin_table().foods.values() if f.allergens is not None])
)


@settings(max_examples=600)
@given(damaged | st.text(max_size=60), st.floats(), st.floats())
def test_damaged_lines_are_read_without_a_crash(line, factor, grams):
    analysis = analyse([line], 2, corrections={line: Correction(line, grams)} if len(line) % 2 else {})
    assert all(math.isfinite(amount) and amount >= 0 for amount in analysis.nutrition.amounts)
    assert isinstance(scale_line(line, factor), str)
    assert all(features_for(line))
    assert len(builtin_table().search(line, 3)) <= 3


@pytest.mark.parametrize(
    "fragment", [*FRAGMENTS, "large ", "1 (", "1 cup plus ", "rice or ", "1-", "<a", "-="]
)
def test_the_longest_line_of_one_fragment_ends(fragment):
    for text in (fragment, fragment + " "):
        line = ("1 " + text * MAX_LINE_LENGTH)[: MAX_LINE_LENGTH - 5] + " 2 q!"
        assert read_line(line).text == line


def test_a_line_past_the_limit_is_refused():
    reading = read_line("1 cup rice" + " " * 10**6)
    assert (reading.food, reading.allergens) == (None, None)
    assert "1,000 characters" in reading.doubt


@settings(max_examples=500)
@given(
    foods,
    foods,
    st.sampled_from(["{} or {}", "{} and {}", "{} (or {})", "{} with {}", "{}, plus {}", "{}/{}"]),
)
def test_joining_two_foods_hides_no_allergen(first, second, joining):
    allergens = read_line("100 g " + joining.format(first.name, second.name)).allergens
    assert allergens is None or allergens >= first.allergens | second.allergens


@given(foods, st.sampled_from(["qzx {}", "{} qzx", "{}, qzx", "{} (or qzx)", "{} for qzx"]))
def test_an_unknown_word_anywhere_makes_allergens_unknown(food, template):
    assert read_line("1 cup " + template.format(food.name)).allergens is None
