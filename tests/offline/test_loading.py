import numpy as np
import pytest

from evaluation.offline import EvaluationError, load, simulate
from mealplanner.tabular import Source

HEADER = "user_id,recipe_id,rating,date\n"
RATINGS = HEADER + "10,7,5,2020-01-02\n9,7,3,2020-01-01\n9,8,4,2020-01-03\n"


def read(ratings, recipes=None, **options):
    files = {"ratings.csv": ratings, "recipes.csv": recipes}
    return load(
        *(None if text is None else Source.of_bytes(name, text.encode()) for name, text in files.items()),
        **options,
    )


@pytest.mark.parametrize(
    "text",
    [
        "user_id,recipe_id,date,rating,review\n9,8,2020-01-03,4,\n10,7,2020-01-02,5,Yum\n9,7,2020-01-01,3,\n1,1,2020-01-01,0,Hm\n",
        "10\t7\t5\t1577923200\n9\t7\t3\t1577836800\n9\t8\t4\t1578009600\n",
        "userId,movieId,rating,timestamp\n10,7,5.0,1577923200\n9,7,3.0,1577836800\n9,8,4.0,1578009600\n",
        "My ratings\n\nUser ID;Recipe ID;Rating;Date\n"
        "10;7;5,0;2020/01/02\n9;7;3;2020/01/01\n\n9;8;4;2020/01/03\n",
    ],
    ids=["Food.com", "u.data", "MovieLens", "a spreadsheet"],
)
def test_every_layout_gives_the_same_data(text):
    assert read(text).hash == read(RATINGS).hash


def test_the_hash_follows_ratings_dates_and_ingredients():
    variants = [read(RATINGS), read(RATINGS.replace(",5,", ",4,")), read(RATINGS.replace("01-03", "01-04"))]
    variants += [read(RATINGS, f"recipe_id,ingredients\n7,{name}\n") for name in ("rice", "peas")]
    assert len({data.hash for data in variants}) == 5


def test_ids_are_ordered_as_numbers_only_where_all_are():
    assert read(RATINGS).user_ids.tolist() == [9, 10]
    assert read(RATINGS + "ann,7,1,2020-01-01\n").user_ids.tolist() == ["10", "9", "ann"]


@pytest.mark.parametrize(
    "recipes",
    [
        'recipe_id,title,ingredients\n7,Pilaf,"["" Rice"", ""peas"", ""rice""]"\n99,Unrated,eggs\n',
        "recipe_id,title,ingredients_list\n7,Pilaf,Rice | peas\n",
        "name,id,minutes,ingredients\nPilaf,7,20,\"['rice', 'peas']\"\n",
    ],
)
def test_ingredients_are_trimmed_lowered_and_counted_once(recipes):
    data = read(RATINGS, recipes)
    assert data.items.feature_names == ["peas", "rice"]
    assert data.items.features.toarray().tolist() == [[1, 1], [0, 0]]
    assert data.notes == ("Rated recipes with no ingredients: 1 of 2.",)


def test_names_that_look_the_same_are_one_ingredient():
    recipes = "recipe_id,ingredients\n7,cre\u0300me\xa0fraiche\n8,crème fraiche\n"
    assert read(RATINGS, recipes).items.feature_names == ["crème fraiche"]


def test_resolving_foods_joins_spellings():
    recipes = "recipe_id,ingredients\n7,2 chopped onions\n8,1 onion\n"
    assert read(RATINGS, recipes, resolve_foods=True).items.features.sum(axis=0).max() == 2


def test_the_latest_rating_of_a_recipe_counts():
    data = read(HEADER + "1,1,2,2020-02-01\n1,1,5,2020-01-01\n")
    assert (data.ratings.values.tolist(), len(data.log)) == ([2], 2)


@pytest.mark.parametrize(
    "row",
    [
        "1,1,six,2020-01-01",
        "1,1,9,2020-01-01",
        "1,1,nan,2020-01-01",
        "1,,5,2020-01-01",
        "1,1,5,soon",
        "1,1,5,",
    ],
)
def test_a_bad_row_is_reported_with_its_line(row):
    with pytest.raises(EvaluationError, match=r"ratings\.csv, line 5: "):
        read(RATINGS + row)
    skipped = read(RATINGS + row, skip_bad_rows=True)
    assert skipped.hash == read(RATINGS).hash
    assert "line 5" in skipped.notes[1]


def test_a_bad_recipe_is_reported_with_its_line():
    with pytest.raises(EvaluationError, match=r"recipes\.csv, line 2: ingredients"):
        read(RATINGS, 'recipe_id,ingredients\n7,"[""rice"", ""pe"\n')


def test_reading_stops_after_ten_bad_rows():
    with pytest.raises(EvaluationError, match=r"line 11: .*\nThere are more"):
        read(HEADER + "1,1,9,2020-01-01\n" * 50)


@pytest.mark.parametrize(
    ("text", "cause"), [("", "empty"), (HEADER, "no ratings"), ("a,b\nx,y\n", "user_id")]
)
def test_a_file_without_ratings_says_why(text, cause):
    with pytest.raises(EvaluationError, match=cause):
        read(text)


def test_pandas_frames_read_like_files():
    pandas = pytest.importorskip("pandas", reason="pandas is in the peers dependency group")
    dates = pandas.to_datetime(["2020-01-02", "2020-01-01", "2020-01-03"])
    ratings = pandas.DataFrame(
        {"user_id": [10, 9, 9], "recipe_id": [7.0, 7, 8], "rating": [5, 3, 4], "date": dates}
    )
    recipes = pandas.DataFrame({"recipe_id": [7, 8], "ingredients": [["Rice", "peas"], np.nan]})
    expected = read(RATINGS, "recipe_id,ingredients\n7,rice|peas\n").hash
    assert load(ratings, recipes).hash == load(ratings, recipes.set_index("recipe_id")).hash == expected


def test_a_dict_of_columns_reads_like_a_file():
    columns = {"user": [10, 9, 9], "item": np.array([7, 7, 8]), "rating": [5, 3, 4]}
    assert load(columns).hash == read("user_id,recipe_id,rating\n10,7,5\n9,7,3\n9,8,4\n").hash


@pytest.mark.parametrize("seed", [0, 1])
def test_the_simulation_has_the_shape_of_the_study(seed):
    data = simulate(seed)
    per_user = np.bincount(data.ratings.users)
    assert (len(per_user), len(data.items), len(data.ratings)) == (917, 343, 101_557)
    assert (per_user.min(), per_user.max(), data.simulated) == (35, 336, True)
    shares = np.bincount(data.ratings.values.astype(int))[1:] / 101_557
    assert shares == pytest.approx([0.15, 0.15, 0.2, 0.25, 0.25], abs=1e-4)


def test_the_simulation_follows_its_seed():
    assert simulate(3).hash == simulate(3).hash != simulate(4).hash
