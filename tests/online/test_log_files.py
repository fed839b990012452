import json
import random
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from support.online_logs import report_on_text

from evaluation.online import codes
from evaluation.online.errors import OnlineError
from evaluation.online.windows import parse_window, window_text
from mealplanner.tabular import TableError

SHOWN = (
    "impression_id,user_id,arm,time,items\n1,7,b,2025-03-13T10:00:00Z,1|2\n2,8,a,2025-03-13T10:00:00Z,3|4\n"
)
DONE = """user_id,recipe_id,time,kind,impression_id
7,2,2025-03-13T10:05:00Z,add,1
8,3,2025-03-13T10:05:00Z,view,
"""


def rates(report):
    return [(arm["arm"], arm["users"], arm["ctr"], arm["item_ctr"], arm["ictr"]) for arm in report["arms"]]


def run(tmp_path, *arguments):
    (tmp_path / "a.csv").write_text(SHOWN)
    (tmp_path / "b.csv").write_text(DONE)
    files = [f"--impressions={tmp_path / 'a.csv'}", f"--events={tmp_path / 'b.csv'}"]
    call_command("online_report", *files, *arguments, stdout=(out := StringIO()))
    return out.getvalue()


def test_the_command_prints_the_promised_document_without_a_database(tmp_path):
    report = json.loads(run(tmp_path, "--json"))
    assert rates(report) == [("a", 1, 0, 0, 1), ("b", 1, 1, 0.5, 1)]
    promised = {"arm": "b", "metric": "ctr", "difference": 1, "interval": None, "p": None}
    assert promised.items() <= report["comparisons"][0].items()
    assert report["sample_ratio_p"] == 1


def test_the_command_words_its_report(tmp_path):
    text = run(tmp_path, "--window=2m")
    assert text.startswith("Too early to say.")
    assert "iCTR(2m)" in text


@pytest.mark.parametrize(
    ("argument", "cause"),
    [
        ("--window=soon", "needs a unit"),
        ("--window=9999d", "at most 366 days"),
        ("--now=never", "not a date"),
        ("--weights=a=nan,b=1", "each above 0"),
        ("--weights=a=1", "leave out b"),
        ("--metric=compliance", "Decide on one of"),
        ("--experiment=x", "either --experiment"),
    ],
)
def test_a_bad_option_is_named(tmp_path, argument, cause):
    with pytest.raises(CommandError, match=cause):
        run(tmp_path, argument)


@pytest.mark.parametrize(
    "respelt",
    [
        lambda text: "Export of March\n\n" + text.replace(",", ";").replace("user_id", "User ID") + "\n\n",
        lambda text: text.replace("2025-03-13T10:05:00Z", "2025-03-13 12:05+02:00").replace("add", "ADD"),
        lambda text: text.replace("2025-03-13T", "13/03/2025 ").replace("Z", ""),
        lambda text: (
            text.replace("add,1", "add,1.0").replace("7,2,", "7.0,2.0,").replace("view,", "view,NaN")
        ),
        lambda text: text.replace("1|2", " 1 | 2 |"),
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(respelt):
    report = report_on_text(respelt(SHOWN), respelt(DONE))
    assert (rates(report), report["unmatched_events"]) == (rates(report_on_text(SHOWN, DONE)), 0)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("view", "sniff", "b.csv, line 3: kind 'sniff'"),
        ("2,8,a", "2,,a", "a.csv, line 3: user_id is empty"),
        ("2,8,a", "1,8,a", "used again on line 3"),
        ("2025-03-13T10:05", "9999-03-13T10:05", "line 2: time"),
        ("3|4", '"3,4"', "must be separated by |"),
        ("arm", "side", "no column is named arm"),
    ],
)
def test_a_bad_row_is_named_with_its_line(old, new, cause):
    with pytest.raises(TableError) as refusal:
        report_on_text(SHOWN.replace(old, new), DONE.replace(old, new))
    assert cause in str(refusal.value)


def test_files_with_no_rows_give_an_empty_report():
    shown, done = (text.partition("\n")[0] for text in (SHOWN, DONE))
    assert report_on_text(shown, done)["arms"] == report_on_text(shown, DONE)["arms"] == []
    assert rates(report_on_text(SHOWN, done))[1] == ("b", 1, 0, 0, 0)


def test_a_column_of_agents_flags_robots():
    shown = (
        SHOWN.replace("items", "items,user_agent")
        .replace("1|2", "1|2,Googlebot/2.1")
        .replace("3|4", "3|4,curl/8")
    )
    robots = report_on_text(shown, DONE, leave_out="robots")["robots"]
    assert [robots[kind]["users"] for kind in ("by_agent", "scripts", "left_out")] == [1, 1, 1]


def test_ids_that_share_a_slot_keep_their_own_codes(monkeypatch):
    monkeypatch.setattr(codes, "_SLOT_BITS", 3)
    chance, numbering = random.Random(0), codes.Codes()
    for longest in (3, 8, 9, 20, 3, 50):
        ids = ["".join(chance.choices("aé1", k=chance.randrange(longest + 1))) for _ in range(300)]
        assert numbering.of(ids).tolist() == [numbering.names.get(one, codes.EMPTY) for one in ids]


@pytest.mark.parametrize(
    ("text", "written"), [("90s", "90s"), ("1h30m", "90m"), ("0,5 Hours", "30m"), ("0", "0s")]
)
def test_windows_are_read_as_people_write_them(text, written):
    assert window_text(parse_window(text)) == written


def test_a_window_without_a_unit_is_not_guessed():
    with pytest.raises(OnlineError):
        parse_window("10")
