import json
import logging
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import recipe_files as files
from support.damage import damaged
from support.recipe_files import LINES, TITLE, draft, results

from mealplanner.recipes.formats import Failure
from mealplanner.recipes.formats.values import storable


@pytest.mark.parametrize("name", files.SAMPLES)
def test_the_format_is_told_from_the_content(name):
    recipe = draft(files.SAMPLES[name])
    assert (recipe.title, recipe.lines, recipe.servings, len(recipe.steps)) == (TITLE, LINES, 2, 2)
    assert recipe.steps[1] == files.STEPS[1]


@pytest.mark.parametrize("name", files.ARCHIVE_SAMPLES)
def test_photos_come_with_their_recipes(name):
    assert draft(files.SAMPLES[name]).photo == files.PHOTO


@pytest.mark.parametrize("name", files.TEXT_SAMPLES)
def test_other_encodings_and_line_ends_change_nothing(name):
    text = files.TEXT_SAMPLES[name]
    for encoding, line_end in [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]:
        assert draft(text.replace("\n", line_end).encode(encoding, "ignore")) == draft(text)


class RaiseOnLog(logging.Handler):
    def emit(self, record):
        raise record.exc_info[1]


@pytest.fixture(scope="module")
def crashes_are_raised():
    """The reader logs a fault of its own and goes on, which would hide it from these tests."""
    logger = logging.getLogger("mealplanner.recipes.formats.reader")
    logger.addHandler(handler := RaiseOnLog())
    yield
    logger.removeHandler(handler)


def assert_sound(found):
    assert found
    for result in found:
        if isinstance(result, Failure):
            assert result.reason
            continue
        recipe = result.draft
        assert recipe.title
        assert recipe.lines
        assert storable(json.dumps(vars(recipe) | {"photo": None}, ensure_ascii=False, allow_nan=False))
        assert "\0" not in "".join([recipe.title, *recipe.lines, *recipe.steps, recipe.description])
        assert recipe.servings is None or 0 < recipe.servings < math.inf


@pytest.mark.parametrize("name", files.SAMPLES)
@settings(max_examples=40)
@given(data=st.data())
def test_damaged_files_give_sound_recipes_or_reasons(crashes_are_raised, name, data):
    assert_sound(results(data.draw(damaged(files.SAMPLES[name]))))


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "value", "@id"]), inner)
    ),
    max_leaves=4,
)
OTHER_KEYS = [
    "nutrition",
    "image",
    "author",
    "totalTime",
    "keywords",
    "identifier",
    "notes",
    "settings",
    "mealplanner",
]


@pytest.mark.parametrize("name", files.JSON_SAMPLES)
@settings(max_examples=60)
@given(data=st.data())
def test_values_of_the_wrong_kind_give_sound_recipes_or_reasons(crashes_are_raised, name, data):
    sample = files.JSON_SAMPLES[name]
    changes = data.draw(st.dictionaries(st.sampled_from([*sample, *OTHER_KEYS]), JUNK, max_size=3))
    assert_sound(results(json.dumps(sample | changes)))
