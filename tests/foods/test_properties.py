import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.parts import part_from

from mealplanner.foods.language.wordlists import name_set
from mealplanner.foods.reading.lines import MAX_LINE_LENGTH, Correction, read_line, scale_line
from mealplanner.foods.table import builtin_table
from mealplanner.foods.whole_recipe.analysis import analyse, features_for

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


names = foods.flatmap(lambda food: st.sampled_from([food.name, *food.aliases]))
REMARKS = name_set(
    """chopped, optional, to serve, fresh, dried, cooked, uncooked, grated, drained, see note, or regular,
    if needed, rinsed and patted dry, seeds removed, juice only, for the sauce, plus more for dusting,
    low-fat, frozen, gluten-free if you like, or vegan, such as Lurpak, ask your butcher, cut into chips,
    not vegan, zorblax"""
)
remarks = st.builds(
    str.format,
    st.sampled_from([", {}", " ({})", "; {}", " - {}"]),
    st.sampled_from(sorted(REMARKS))
    | st.builds(str.format, st.sampled_from(["or {}", "with 2 tbsp {}", "{}"]), names),
)
lines = st.builds(
    "{} {}{}{}".format,
    st.sampled_from(["", "2", "100 g", "1 cup", "1 tsp", "1 can", "1 cube"]),
    st.sampled_from(["", "", "vegan ", "gluten-free ", "Knorr ", "cooked ", "dried "]),
    names | st.sampled_from(["chops", "Lurpak", "Swiss", "grain"]),
    st.sampled_from(["", " (vegan)"]) | remarks,
)


def loses_nothing(before, after):
    return (
        before.known_allergens <= after.known_allergens
        and before.findings.contained <= after.findings.contained
    )


@settings(max_examples=1500)
@given(lines, remarks)
@example("Knorr teff flour", ", or regular")
@example("100 g cranberries", "; or dried white beans")
def test_a_remark_never_removes_an_allergen(line, remark):
    assert loses_nothing(read_line(line), read_line(line + remark))


@settings(max_examples=200)
@given(st.lists(lines, min_size=1, max_size=3), st.lists(lines, min_size=1, max_size=2), st.booleans())
def test_a_line_a_link_or_a_step_never_removes_an_allergen(recipe, more, linked):
    before, part = analyse(recipe, 2), analyse(more, 2)
    parts = {"sauce": part_from(part, 2)} if linked else {}
    for after in (
        analyse([*more, *recipe], 2),
        analyse([*recipe, "1 cup [recipe:Sauce]"], 2, parts=parts),
        analyse(recipe, 2, steps=[*more, "Add [recipe:Sauce]."], parts=parts),
    ):
        assert loses_nothing(before, after)
        assert after.allergens is None or (before.allergens is not None and loses_nothing(part, after))
