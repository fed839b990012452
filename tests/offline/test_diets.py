"""Lists under a diet. tests/runs/test_as_served.py holds them to the site's own."""

import numpy as np
import pytest
from support.ratings import Constant, Spy, quick, random_data

from evaluation.offline import EvaluationError, load
from evaluation.offline.diet_file import read_diet

RECIPES = {
    "recipe_id": ["light", "half", "heavy", "unweighed", "nutty", "strange", "known"],
    "ingredients": ["rice", "rice|peas", "beef", "peas", "2 tbsp peanut butter", "1 cup blorp", "rice"],
    "calories": [600, 1200, 1201, None, 100, 100, 100],
}
RATINGS = {"user": ["1"] + ["2"] * 7, "item": ["known", *RECIPES["recipe_id"]], "rating": [1] * 8}
TEST = {"user": ["1"], "item": ["heavy"], "rating": [5]}
CAP = {"measure": "energy_kcal", "per": "meal", "meal": "lunch", "max": 600}


def run(diet, recipes=RECIPES, resolve_foods=False, **options):
    data = load(RATINGS, recipes, test=TEST, resolve_foods=resolve_foods)
    report = quick(data, Constant, "split", diet=diet, **options)
    (listed,) = report["Constant"].outcome.lists
    return report, set(data.items.ids[listed[listed >= 0]])


@pytest.mark.parametrize("resolve_foods", [False, True])
def test_only_what_is_known_to_fit_is_served(resolve_foods):
    report, listed = run({"rules": [CAP], "exclude": ["peanut"]}, as_served=True, resolve_foods=resolve_foods)
    assert listed == {"light", "half"}
    metrics = report["Constant"].metrics
    assert (metrics["diet_breaks@10"], metrics["diet_breaks_serving@10"], metrics["recall@10"]) == (0, 0.5, 0)


def test_without_as_served_the_diet_only_measures():
    report, listed = run({"rules": [CAP], "exclude": ["peanut"]})
    metrics = report["Constant"].metrics
    assert len(listed) == 6
    assert (metrics["diet_breaks@10"], metrics["diet_unknown@10"]) == pytest.approx((4 / 6, 2 / 6))


def test_what_is_not_applied_is_named():
    diet = {"rules": [CAP, {"measure": "fibre_g", "min": 30}], "dislikes": ["peas"], "max_steps": 3}
    report, listed = run(diet, meal="dinner", as_served=True)
    (note,) = (note for note in report.notes if "not applied" in note)
    assert all(part in note for part in ("at lunch", "fibre_g", "dislikes", "max_steps"))
    assert "heavy" in listed


@pytest.mark.parametrize(
    ("diet", "cause"),
    [
        ({"rules": [{"measure": "bread_units", "max": 2}]}, "no recipe has a figure for bread_units"),
        ({"exclude": ["egg"]}, "no ingredient lines"),
        ({"exclude": ["eggs"]}, "cannot be excluded"),
        ({"exclude": "egg"}, "must be a list"),
        ({"rule": [CAP]}, "has no 'rule'"),
        ({"rules": [CAP | {"max": "600"}]}, "must be a number"),
        ({"rules": [CAP | {"maximum": 1}]}, "has no 'maximum'"),
        ({"rules": [{"max": 1}]}, "needs a measure"),
        ({"rules": [CAP | {"meal": None}]}, "must name it"),
        ({"rules": []}, "no rule and no exclusion"),
        ([CAP], "must be an object"),
    ],
)
def test_a_diet_that_cannot_be_held_is_refused(diet, cause):
    with pytest.raises(EvaluationError, match=cause):
        run(diet, recipes=None)


def test_a_diet_file_may_be_saved_by_windows_and_must_be_json(tmp_path):
    path = tmp_path / "diet.json"
    path.write_text('{"exclude": ["egg"],\r\n"max_steps": null}', encoding="utf-16")
    assert read_diet(path) == {"exclude": ["egg"]}
    path.write_text("{exclude")
    with pytest.raises(EvaluationError, match=r"diet\.json: this is not JSON"):
        run(path)


def test_a_spec_with_a_reranker_is_never_scored_without_it():
    data = random_data()
    report = quick(data, ["cb", "cb+varied"], "loo")
    assert report.settings.as_served
    assert not np.array_equal(*(result.outcome.lists for result in report))
    with pytest.raises(EvaluationError, match="names a stage that makes lists"):
        quick(data, "cb+varied", "kfold")


def test_nothing_is_reported_beyond_the_end_of_a_served_list():
    (result,) = quick(random_data(), "cb", "loo", as_served=True, k=4).to_dict()["results"]
    assert "recall@5" not in result["metrics"]
    assert {cell["k"] for cell in result["recall_by_k_and_beta"]} == {1, 3, 4}


def test_a_served_model_has_exactly_the_strictly_earlier_events():
    data, spy = random_data(), Spy()
    report = quick(data, spy, "replay", as_served=True)
    times = np.unique(report.targets.times)
    for profile, given in spy.calls:
        asked = times[times <= profile.now][-1]  # serving reads the clock as the end of ten minutes
        assert sum(map(len, given)) == np.count_nonzero(data.log.times < asked)


def test_a_served_model_that_was_fitted_on_all_dates_is_never_told_a_later_time():
    spy = Spy()
    report = quick(random_data(), spy, "lloo", as_served=True)
    assert {profile.now for profile, _ in spy.calls} == set(report.targets.times)


def test_when_nothing_fits_the_lists_are_empty_and_the_report_says_so():
    report, listed = run({"rules": [CAP | {"max": 1}]}, as_served=True)
    assert not listed
    assert "0 fit at half a serving" in repr(report)
