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


@pytest.mark.parametrize(
    "recipes",
    [
        "recipe_id,energy_kcal,sodium_mg,minutes,tags\n7,500,600,90,Oven|easy\n",
        "recipe_id;Calories;Sodium (g);Total time;Cuisine;Keywords\n7;500;0,6;1 hr 30 min;oven;Easy\n",
        "recipe_id,calories,sodium_pdv,minutes,tags\n7,500.0,25.0,90,oven | easy\n8,,,,\n",
        "id,minutes,tags,nutrition\n7,90,\"['oven', 'easy']\",\"[500.0, , , 25.0, , , ]\"\n",
    ],
    ids=["measure keys", "a spreadsheet", "daily values", "Food.com's raw layout"],
)
def test_nutrition_minutes_and_tags_are_read_and_unknown_stays_unknown(recipes):
    data = read(RATINGS, recipes)
    expected = {"energy_kcal": [500, np.nan], "sodium_mg": [600, np.nan], "minutes": [90, np.nan]}
    np.testing.assert_equal(data.items.measures, expected)
    assert data.items.tags == [("oven", "easy"), ()]
    assert data.hash != read(RATINGS, recipes.replace("500", "501")).hash


def test_a_figure_that_makes_no_sense_is_unknown_and_counted():
    data = read(RATINGS, "recipe_id,ingredients,calories,fruit_units\n7,rice,#DIV/0!,1.5\n8,peas,200,-1\n")
    np.testing.assert_equal(data.items.measures, {"energy_kcal": [np.nan, 200], "fruit_units": [1.5, np.nan]})
    assert "unknown: 2. recipes.csv, line 2" in data.notes[0]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("user_id,recipe_id\n1,7\n2,8\n", {}),
        (",user,item\n0,1,7\n1,2,8\n", {}),
        ("1\t7\n2\t8\n", {}),
        ("user,item,plays\n1,7,90\n2,8,0\n", {"implicit": True}),
        ("user,item,rating\n1,7,1\n2,8,2\n", {"implicit": True}),
    ],
)
def test_plain_interactions_need_no_rating(text, options):
    data = read(text, **options)
    assert (data.hash, data.has_ratings) == (read("user,item,rating\n1,7,5\n2,8,5\n").hash, False)


def test_stars_under_another_name_are_not_taken_for_plain_interactions():
    with pytest.raises(EvaluationError, match="If 'Note' holds the stars"):
        read("user,item,Note\n1,7,2\n")


EVENTS = """user_id,recipe_id,time,kind,impression_id,value
1,eaten,2020-01-02,eat,,
1,eaten,2020-01-01,add,a1,
1,viewed,2020-01-01,view,,
1,removed,2020-01-01,add,,
1,removed,2020-01-02,remove,,
1,rated,2020-01-01,rate,,3
1,rated,2020-01-02,dismiss,,
1,printed,2020-01-01,Print,,
1,dismissed,2020-01-01,dismiss,,
"""


@pytest.mark.parametrize(
    ("zeta", "expected"),
    [
        (None, {"eaten": 4.5, "rated": 3, "printed": 4, "dismissed": 2}),
        ("eaten=5, printed=none", {"eaten": 5, "rated": 3, "dismissed": 2}),
        (
            {"eaten": None, "planned": 3.5, "dismissed": 1},
            {"eaten": 3.5, "rated": 3, "printed": 4, "dismissed": 1},
        ),
    ],
)
def test_events_fold_into_the_values_of_zeta(zeta, expected):
    data = read(EVENTS, zeta=zeta)
    assert dict(zip(data.items.ids[data.ratings.items], data.ratings.values, strict=True)) == expected


def test_a_later_event_does_not_change_an_earlier_value():
    data = read(EVENTS)
    assert data.log.values[data.items.ids[data.log.items] == "eaten"].tolist() == [4, 4.5]


@pytest.mark.parametrize(
    ("text", "zeta", "cause"),
    [
        (EVENTS, "cooked=5", "has no 'cooked'"),
        (EVENTS, "eaten=6", "from 1 to 5"),
        (EVENTS, "eaten=4,eaten=5", "twice"),
        (RATINGS, "eaten=5", "holds none"),
        (EVENTS + "1,x,2020-01-01,click,,\n", None, "line 11: kind 'click'"),
        (EVENTS + "1,x,2020-01-01,rate,,\n", None, "line 11: a rate event needs a value"),
    ],
)
def test_bad_events_and_a_bad_zeta_name_their_cause(text, zeta, cause):
    with pytest.raises(EvaluationError, match=cause):
        read(text, zeta=zeta)
