import csv
import io
import json
from collections import Counter

import pytest
from django.core.management import CommandError, call_command

from evaluation.off_policy.files import report_on_files
from mealplanner.tabular import Source, TableError

HEADER = "item_id,position,click,propensity"
LOG = f"{HEADER},user_id\n7,1,1,0.5,a\n8,1,0,0.5,a\n7,2,0,0.25,b\n8,2,1,0.75,b\n7,1,0,0.5,c\n"
TARGET = "item_id,position,probability\n7,1,1\n7,2,0.25\n8,2,0.75\n"


def on(log=LOG, target=TARGET):
    return report_on_files(
        Source.of_bytes("log.csv", log.encode()), Source.of_bytes("t.csv", target.encode())
    )


def command(*arguments):
    out = io.StringIO()
    call_command("off_policy", *map(str, arguments), stdout=out)
    return out.getvalue()


@pytest.fixture
def files(tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    (tmp_path / "t.csv").write_text(TARGET)
    return tmp_path / "log.csv", tmp_path / "t.csv"


def test_the_command_gives_the_estimates_worked_by_hand(files):
    found = json.loads(command("--log", files[0], "--target", files[1], "--json"))
    # The weights are 2, 0, 1, 1 and 2.
    assert found["estimates"]["ips"]["value"] == pytest.approx(3 / 5)
    assert found["estimates"]["snips"]["value"] == pytest.approx(3 / 6)
    assert found["effective_sample_size"] == pytest.approx(36 / 10)
    assert (found["users"], found["verdict"]["outcome"]) == (3, None)
    for one in found["estimates"].values():
        assert 0 <= one["interval"][0] <= one["value"] <= one["interval"][1] <= 1
    assert "SNIPS            50.00%" in command("--log", files[0], "--target", files[1])


def test_the_command_needs_both_files(files):
    with pytest.raises(CommandError, match="--target"):
        command("--log", files[0])


@pytest.mark.parametrize(("log", "other"), [("random", "bts"), ("bts", "random")])
def test_ips_and_snips_equal_a_plain_reference_on_the_open_bandit_data(shared_data, log, other):
    rows, others = (
        list(csv.DictReader((shared_data / f"bandit/{name}.csv").read_text().splitlines()))
        for name in (log, other)
    )
    pairs, places = (
        Counter((r["item_id"], r["position"]) for r in others),
        Counter(r["position"] for r in others),
    )
    target = {pair: count / places[pair[1]] for pair, count in pairs.items()}
    text = "item_id,position,probability\n" + "".join(
        f"{i},{p},{share}\n" for (i, p), share in target.items()
    )
    found = report_on_files(shared_data / f"bandit/{log}.csv", Source.of_bytes("t.csv", text.encode()))
    weights = [target.get((row["item_id"], row["position"]), 0) / float(row["propensity"]) for row in rows]
    credit = sum(weight * int(row["click"]) for weight, row in zip(weights, rows, strict=True))
    assert found["estimates"]["ips"]["value"] == pytest.approx(credit / len(rows), rel=1e-12)
    assert found["estimates"]["snips"]["value"] == pytest.approx(credit / sum(weights), rel=1e-12)
    assert found["effective_sample_size"] == pytest.approx(sum(weights) ** 2 / sum(w * w for w in weights))


def test_files_as_a_spreadsheet_saves_them_read_the_same():
    log = (
        "My log\n\nUser ID;Item ID;Position;Click;Propensity\n"
        "c;7,0;1;FALSE;50%\nb;8;2,0;TRUE;0,75\n\nb;7;2;0;0,25\na;8;1;0;0,5\na;7;1;1;0,5\n"
    )
    assert on(log, "item_id,position,probability\n8.0,2,0.75\n7.0,1,1.0\n7.0,2,0.25\n") == on()


def test_rows_without_a_propensity_are_left_out_and_counted():
    found = on(LOG + "7,1,1,,a\n7,1,1,NaN,d\n")
    assert found["estimates"] == on()["estimates"]
    assert found["left_out"] == {"no_probability": 2}
    assert "2 rows" in found["warnings"][0]


def test_a_target_that_was_never_shown_has_no_snips_and_no_verdict():
    found = on(target="item_id,position,probability\nx,1,1\nx,2,1\n")
    assert found["estimates"]["snips"] == {"value": None, "interval": None}
    assert found["estimates"]["ips"]["interval"] == [0, 1]
    assert (found["unsupported_share"], found["verdict"]["outcome"]) == (1, None)
    assert any("no item_id in common" in warning for warning in found["warnings"])


def test_a_target_that_leaves_places_empty_is_told_so():
    found = on(target="item_id,position,probability\n7,1,1\n")
    assert found["estimates"]["ips"]["value"] == pytest.approx(2 / 5)
    assert "less than 1 at position 2, so it leaves 40%" in found["warnings"][0]


@pytest.mark.parametrize(
    ("log", "message"),
    [
        (LOG + "7,1,1,0,a", "line 7: propensity is 0"),
        (LOG + "7,1,1,1.5,a", "line 7: propensity must be from 0 to 1"),
        (LOG + "7,1,2,0.5,a", "line 7: click must be 0 or 1"),
        (LOG + "7,1,,0.5,a", "line 7: click must be 0 or 1, not empty"),
        (LOG + "7,1.5,1,0.5,a", "line 7: position must be a whole number"),
        (LOG + ",1,1,0.5,a", "line 7: item_id is empty"),
        (LOG + "7,1,1,0.5,", "line 7: user_id is empty"),
        (f"{HEADER}\n7,0,1,0.5\n7,1,1,0.5", "positions start at 1 here, but at 0 in log.csv"),
        (f"{HEADER}\n7,1,1,", "no row has a propensity"),
        (HEADER, "no rows"),
        ("item_id,position,click\n7,1,1", "no column is named propensity"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(log, message):
    with pytest.raises(TableError, match=message):
        on(log)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (TARGET + "8,1,0.2", "position 1 add up to 1.2"),
        (TARGET + "7.0,1,0", "line 5: item '7.0' at position 1 is on line 2 too"),
        (TARGET + "9,1,-0.1", "line 5: probability must be from 0 to 1"),
        (TARGET + "9,1,", "line 5: probability is empty"),
        (TARGET + "9,0,1", "positions start at 0 here, but at 1"),
        ("item_id,position,probability\n7,1,0", "no row has a probability above 0"),
    ],
)
def test_a_bad_target_is_refused_with_its_cause(target, message):
    with pytest.raises(TableError, match=message):
        on(target=target)
