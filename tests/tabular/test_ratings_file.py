from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from support.damage import damaged

from mealplanner.tabular import Source, TableError, read_ratings

DAY = datetime(2001, 9, 9, tzinfo=UTC)


def ratings(content, **options):
    return [row[1:] for row in read_ratings(Source.of_bytes("r.csv", content.encode()), **options)]


@pytest.mark.parametrize(
    "content",
    [
        "user_id,recipe_id,rating,date\n7,8,4,2001-09-09\n",
        'user_id,recipe_id,date,rating,review\n7,8,2001-09-09,4,"Good,\nreally"\n',
        "userId,movieId,rating,timestamp\n7.0,8.0,4.0,999993600\n",
        "7\t8\t4\t999993600\n",
        "7::8::4::999993600\n",
    ],
)
def test_known_layouts(content):
    assert ratings(content) == [("7", "8", 4, DAY)]


def test_zero_is_a_review_without_stars():
    assert ratings("user_id,recipe_id,rating\n1,2,0\n") == [("1", "2", None, None)]


def test_bad_rows_can_be_reported_and_skipped():
    errors = []
    assert (
        len(ratings("user_id,recipe_id,rating\n1,2,6\n,2,3\n1,2,x\n1,2,3,4\n1,3,5\n", on_error=errors.append))
        == 1
    )
    assert [error.line for error in errors] == [2, 3, 4, 5]


def test_ambiguous_dates_stop_the_file_until_an_order_is_given():
    content = "user_id,recipe_id,rating,date\n1,2,3,01/02/2024\n"
    with pytest.raises(TableError, match="day first or month first"):
        ratings(content, on_error=lambda error: None)
    assert ratings(content, date_order="day-first")[0][3].month == 2


@given(
    damaged(b'Ratings\nuser_id;recipe_id;rating;date\n1;"2";4,5;31/01/2024 10:00 +01:00\n3;4;1;2024-02-01\n')
)
def test_damaged_files_give_ratings_on_the_scale_or_a_table_error(content):
    with suppress(TableError):
        for row in read_ratings(Source.of_bytes("r.csv", content)):
            assert row.value is None or 0 < row.value <= 5
