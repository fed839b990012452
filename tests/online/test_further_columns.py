"""The control, households, teams and columns that are not used, in log files."""

import json
from io import StringIO

import pytest
from django.core.management import call_command
from support.online_logs import as_csv, at, report_on_rows, report_on_text, two_arms

from evaluation.online.errors import OnlineError
from evaluation.online.files import EVENT_COLUMNS, IMPRESSION_COLUMNS
from evaluation.online.interleaving import preference
from mealplanner.tabular import TableError


def with_columns(names, impressions, events=(), **options):
    return report_on_text(
        as_csv((*IMPRESSION_COLUMNS, *names), impressions), as_csv(EVENT_COLUMNS, events), **options
    )


def test_the_control_is_the_first_by_name_in_any_case_or_the_one_chosen():
    logs = two_arms({"Treatment": 2, "control": 2}, {"Treatment": lambda _: 3, "control": lambda _: 1})
    usual, chosen = report_on_rows(*logs), report_on_rows(*logs, control="treatment")
    assert (usual["control"], usual["comparisons"][0]["difference"]) == ("control", pytest.approx(0.2))
    assert (chosen["control"], chosen["comparisons"][0]["difference"]) == ("Treatment", pytest.approx(-0.2))
    assert chosen["arms"] == usual["arms"][::-1]
    with pytest.raises(OnlineError, match=r"one of the arms \(control, Treatment\)"):
        report_on_rows(*logs, control="c")


def test_housemates_count_as_one_in_intervals_sizes_and_the_sample_ratio():
    impressions, events = two_arms({"a": 120, "b": 30}, {"a": lambda n: n // 4 % 5, "b": lambda n: n % 5})
    in_fours = [(*row, f"home{int(row[1][1:]) // 4}" if row[2] == "a" else "") for row in impressions]
    together, apart = with_columns(["household_id"], in_fours, events), report_on_rows(impressions, events)
    singles = report_on_rows(*two_arms({"a": 30, "b": 30}, dict.fromkeys("ab", lambda n: n % 5)))
    assert [(arm["users"], arm["units"]) for arm in together["arms"]] == [(120, 30), (30, 30)]
    assert (together["sample_ratio_p"], apart["verdict"]["state"]) == (1, "mismatch")
    assert together["comparisons"][0]["interval"] == pytest.approx(singles["comparisons"][0]["interval"])
    fewer = with_columns(["household_id"], in_fours[40:], events)
    assert "30 people or households in each arm: a has 29" in fewer["verdict"]["text"]


def interleaved(people=30):
    """Each takes New's suggestion from all three of their lists, and every third also one of base's."""
    impressions, events = [], []
    for person in range(people):
        for day in range(3):
            name, teams = f"{person}-{day}", ["New", "base"][:: 1 if day % 2 else -1]
            impressions.append((name, person, "mixed", at(days=day), [7, 8], teams))
            taken = ["New", *["base"] * (day == 0 and person % 3 == 0)]
            for kind in ("view", "add"):
                events += [(person, 7 + teams.index(team), at(days=day), kind, name, "") for team in taken]
    return impressions, events


def test_an_acceptance_credits_the_ranker_that_placed_the_item_once():
    impressions, events = interleaved()
    report = with_columns(["teams"], impressions + impressions[:5], events)
    match, expected = report["interleaving"], preference([1, 0, 0] * 10, [3] * 30)
    assert [(one["ranker"], one["shown"], one["accepted"]) for one in match["rankers"]] == [
        ("base", 90, 10),
        ("New", 90, 90),
    ]
    assert (match["preference"], match["interval"]) == (expected.share, expected.interval)
    assert match["looks"][0]["preference"] == preference([1, 0, 0] * 10, [1] * 30).share
    assert report["verdict"]["headline"] == "People prefer New to base"
    assert report["comparisons"] == []
    turned = with_columns(["teams"], impressions, events, control="New")
    assert turned["interleaving"]["preference"] == pytest.approx(1 - expected.share)
    assert turned["verdict"] == report["verdict"]


def test_one_keen_household_is_no_verdict():
    impressions, events = interleaved()
    report = with_columns(["teams", "household"], [(*row, "ours") for row in impressions], events)
    assert (report["interleaving"]["units"], report["verdict"]["state"]) == (1, "too_early")


@pytest.mark.parametrize(
    ("teams", "fallbacks", "cause"),
    [
        ("a", "", "line 3: teams needs a value for each of the 2 items"),
        ("a|c", "", "line 3: teams names a third ranker"),
        ("b|a", "0|maybe", "line 3: fallbacks may hold only 0 and 1"),
    ],
)
def test_a_bad_value_for_an_item_is_refused_by_line(teams, fallbacks, cause):
    rows = [(1, 1, "x", at(), [7, 8], "a|b", "0|1"), (2, 1, "x", at(), [7, 8], teams, fallbacks)]
    with pytest.raises(TableError, match=cause):
        with_columns(["teams", "fallbacks"], rows)


@pytest.mark.parametrize("column", ["propensity", "Propensity score", "probabilities"])
def test_a_column_of_probabilities_is_not_passed_over_in_silence(tmp_path, column):
    rows = [(1, 1, "a", at(), [7], 0.5, "blue")]
    (tmp_path / "a.csv").write_text(as_csv((*IMPRESSION_COLUMNS, column, "colour"), rows))
    (tmp_path / "b.csv").write_text(as_csv(EVENT_COLUMNS, []))
    files = (f"--impressions={tmp_path / 'a.csv'}", f"--events={tmp_path / 'b.csv'}")
    call_command("online_report", *files, stdout=(text := StringIO()))
    call_command("online_report", *files, "--json", stdout=(out := StringIO()), stderr=(err := StringIO()))
    pointer, other = json.loads(out.getvalue())["notes"]
    assert column in pointer
    assert "off_policy" in pointer
    assert "colour" in other
    assert pointer in text.getvalue()
    assert pointer in err.getvalue()
