import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command
from support.ratings import csv_of, random_data

from evaluation.offline import evaluate


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in zip(("r.csv", "i.csv"), csv_of(random_data()), strict=True):
        (tmp_path / name).write_text(text)

    def call(arguments):
        output = io.StringIO()
        call_command(
            "evaluate", "--ratings", "r.csv", *arguments.split(), stdout=output, stderr=io.StringIO()
        )
        return output.getvalue()

    return call


def test_json_has_one_result_for_each_algorithm_as_typed(command):
    spec = "CF:neighbourhood=per_item,neighbours=20"
    report = json.loads(
        command(f"--recipes i.csv --protocol replay --algorithm cb --algorithm {spec} --k 7 --json")
    )
    assert report["protocol"] == "replay"
    assert [result["algorithm"] for result in report["results"]] == ["cb", spec]
    first = report["results"][0]
    assert first["targets"] > 0 < first["seconds"]
    assert {"recall@7", "recall_user_normalised@7", "recall_stratified@7"} <= first["metrics"].keys()


def test_predictions_are_written_at_full_precision_and_empty_where_there_is_none(command, tmp_path):
    command("--algorithm cf --predictions out.csv")
    header, *rows = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    expected = evaluate(random_data(), "cf")["cf"].predictions.tolist()
    assert header == ["algorithm", "user_id", "recipe_id", "rating", "prediction"]
    assert [row[4] for row in rows] == [repr(value).replace("nan", "") for value in expected]
    assert "" in (row[4] for row in rows)


def test_the_table_shows_a_sweep_beside_the_baselines(command):
    names = [line.split()[0] for line in command("--algorithm cf --sweep neighbours=2,5").splitlines()]
    assert names[2:6] == ["cf:neighbours=2", "cf:neighbours=5", "mean", "user_mean"]


def test_a_tuned_split_writes_its_lists_and_users_and_prints_a_table(command, tmp_path):
    (tmp_path / "t.csv").write_text("user_id,recipe_id,rating\n0,new,5\n2,new,4\n")
    table = command(
        "--protocol split --test t.csv --algorithm cf --sweep neighbours=2,5 --tune --k 2 "
        "--lists lists.csv --per-user users.csv --table latex"
    )
    assert table.count("cf:neighbours") >= 1 < table.count("\\\\")
    lists, users = (
        list(csv.DictReader((tmp_path / name).read_text().splitlines()))
        for name in ("lists.csv", "users.csv")
    )
    assert list(lists[0]) == ["algorithm", "user_id", "time", "rank", "recipe_id", "score"]
    assert {row["user_id"] for row in lists} == {row["user_id"] for row in users} == {"0", "2"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--algorithm svd", "Unknown algorithm"),
        ("--algorithm cf:neighbours=0", "at least 1"),
        ("--algorithm cb", "needs ingredients"),
        ("--algorithm cf --recipes none.csv", "no such file"),
        ("--algorithm cf --predictions r.csv", "overwrite"),
        ("--algorithm cf --predictions no/out.csv", "cannot write"),
        ("--algorithm cf --lists a.csv --per-user ./a.csv", "overwrite what --lists"),
        ("--algorithm cf --test r.csv", "go together"),
        ("--algorithm cf --protocol loo --diet none.json", "no such file"),
        ("--algorithm cf --as-served", "applies to loo, lloo"),
        ("--algorithm cf --protocol loo --established 5", "applies to replay"),
        ("--algorithm cf --protocol replay --established 500", "had 500 ratings"),
        ("--algorithm cf --protocol replay --refit often", "--refit must be"),
        ("--algorithm cf --sweep neighbours", "values of neighbours"),
    ],
)
def test_bad_input_names_its_cause(command, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        command(arguments)
