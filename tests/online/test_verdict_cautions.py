from dataclasses import replace

import numpy as np
import pytest
from support.online_logs import as_csv, two_arms

from evaluation.online.digest import BEFORE, Digest
from evaluation.online.files import EVENT_COLUMNS, IMPRESSION_COLUMNS, read_logs
from evaluation.online.report import Options, report
from evaluation.online.text import as_text
from mealplanner.tabular import Source

B_WINS = {"a": lambda person: person % 2, "b": lambda person: 5 + person % 3}


def digest(fallbacks=lambda row: "0|0"):
    impressions, events = two_arms({"a": 40, "b": 40}, B_WINS)
    shown = as_csv((*IMPRESSION_COLUMNS, "fallbacks"), [(*row, fallbacks(row)) for row in impressions])
    files = (Source.of_bytes("log.csv", text.encode()) for text in (shown, as_csv(EVENT_COLUMNS, events)))
    return Digest.of(read_logs(*files))


def compliance(in_a, in_b, people=40):
    """Rows of (person, arm, compliant days, days)."""
    rows = [
        (40 * arm + at, arm, days + at % 2, 10)
        for arm, days in enumerate((in_a, in_b))
        for at in range(people)
    ]
    return {"compliance": np.array(rows, float)}


@pytest.mark.parametrize("arm", ["a", "b"])
def test_no_algorithm_wins_or_loses_with_lists_that_were_another_s(arm):
    filled = digest(lambda row: "1|1" if row[2] == arm else "0|0")
    verdict = report(filled, Options())["verdict"]
    assert (verdict["state"], verdict["winner"]) == ("fallback", None)
    assert f"400 of {arm}'s 400 lists (100% of its suggestions)" in verdict["text"]
    assert report(filled, Options(same_algorithm=True))["verdict"]["winner"] == "b"


def test_a_few_fallbacks_warn_and_leave_the_winner():
    document = report(digest(lambda row: "0|1" if row[0][-1] in "012" else "0|0"), Options())
    assert document["verdict"]["winner"] == "b"
    assert "Warning: Fallbacks filled 120 of b's 400 lists (15% of" in as_text(document)
    assert report(digest(), Options())["verdict"]["warnings"] == []


def test_a_digest_that_knows_only_which_lists_were_filled_warns_too():
    new = digest()
    lists = replace(new.matched.lists, fallbacks=new.matched.lists.arms == 1)
    old = Digest.from_bytes(replace(new, matched=replace(new.matched, lists=lists, marks=None)).to_bytes())
    assert "b's 400 lists (wholly or partly)" in report(old, Options())["verdict"]["text"]


@pytest.mark.parametrize(
    ("outcomes", "options", "said"),
    [
        (compliance(8, 4), {}, "Diet compliance is lower: 45.0% in b against 85.0% in a"),
        (compliance(8, 4, people=6), {}, "may be lower"),
        (compliance(8, 4), {"control": "b"}, "is lower: 45.0% in b against 85.0% in a"),
        (compliance(4, 8), {}, ""),
        (compliance(8, 4, people=2), {}, ""),
    ],
)
def test_compliance_warns_and_never_decides(outcomes, options, said):
    verdict = report(replace(digest(), outcomes=outcomes), Options(**options))["verdict"]
    assert verdict["winner"] == "b"
    assert [said in warning for warning in verdict["warnings"]] == [True] * bool(said)


def test_the_last_look_is_the_adjusted_difference_of_the_table():
    before = [
        (person, 0, B_WINS["ab"[person // 40]](person % 40) - 5 * (person // 40), 10) for person in range(80)
    ]
    document = report(replace(digest(), outcomes={BEFORE + "ctr": np.array(before, float)}), Options())
    effect = document["comparisons"][0]
    assert effect["variance_removed"] > 0.5
    assert effect["unadjusted"] == pytest.approx(document["arms"][1]["ctr"] - document["arms"][0]["ctr"])
    assert document["looks"][0]["days"][-1]["interval"] == pytest.approx(effect["interval"])
    assert f"CUPED removed {effect['variance_removed']:.0%} of the variance in CTR" in as_text(document)
