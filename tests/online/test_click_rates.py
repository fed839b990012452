import random
from datetime import timedelta

import pytest
from support.online_logs import START, at, reference, report_on_rows

from evaluation.online import matching
from evaluation.online.logs import KINDS

LIST = ("i1", "ann", "a", START, [1, 2, 3])


def only_arm(events, impressions=(LIST,), **options):
    return report_on_rows(impressions, events, **options)["arms"][0]


@pytest.mark.parametrize("seed", range(25))
def test_rates_equal_the_plain_reference_on_random_logs(seed, monkeypatch):
    monkeypatch.setattr(matching, "_LISTS_AT_ONCE", 17)
    chance = random.Random(seed)
    recipes = [*range(8), "pie", "a-much-longer-recipe-name", "é" * 30 * (seed % 2) or 9]

    def moment():  # on a coarse grid, so that many events fall on a window's edge
        return at(minutes=5 * chance.randrange(14), microseconds=chance.choice([0, 0, 0, 1, -1]))

    impressions = [
        (
            f"i{n}",
            f"u{chance.randrange(6)}",
            chance.choice("cab"),
            moment(),
            chance.sample(recipes, chance.randrange(5)),
        )
        for n in range(80)
    ]
    events = []
    for _ in range(150):
        list_id, user, _, _, items = chance.choice(impressions)
        user = user if chance.random() < 0.8 else f"u{chance.randrange(8)}"
        item = chance.choice(items if items and chance.random() < 0.8 else recipes)
        through = chance.choice([list_id, list_id, "", "never-shown"])
        events.append((user, item, moment(), chance.choice(KINDS), through, chance.choice([1, 3.5, 4, 5])))
    minutes, now = chance.choice([0, 5, 10, 30]), at(minutes=chance.choice([20, 60, 500]))
    report = report_on_rows(impressions, events, window=f"{minutes}m", now=now)
    assert [arm["arm"] for arm in report["arms"]] == ["a", "b", "c"]
    for arm in report["arms"]:
        expected = reference(impressions, events, arm["arm"], timedelta(minutes=minutes), now)
        assert {key: arm[key] for key in expected} == expected
        curve = {point["window"]: point["ictr"] for point in arm["ictr_curve"]}
        assert curve["20m"] == reference(impressions, events, arm["arm"], timedelta(minutes=20), now)["ictr"]


@pytest.mark.parametrize(("microseconds", "ictr"), [(-1, 0), (0, 1), (600_000_000, 1), (600_000_001, 0)])
def test_both_ends_of_the_window_are_closed(microseconds, ictr):
    assert only_arm([("ann", 2, at(microseconds=microseconds), "view", "", "")])["ictr"] == ictr


def test_a_list_whose_window_is_open_is_left_out_of_ictr_alone():
    click = [("ann", 2, at(minutes=1), "add", "i1", "")]
    early, on_time = (only_arm(click, now=at(seconds=seconds)) for seconds in (599, 600))
    assert (early["ctr"], early["ictr"], early["open_windows"]) == (1, None, 1)
    assert (on_time["ictr"], on_time["open_windows"]) == (1, 0)


def test_repeated_rows_count_once():
    click = ("ann", 2, at(minutes=1), "view", "i1", "")
    arm = only_arm([click, click], [(*LIST[:3], at(minutes=2), LIST[4]), LIST, LIST])
    assert (arm["impressions"], arm["item_ctr"], arm["ictr"]) == (1, 1 / 3, 1)


def test_an_event_on_anothers_list_is_counted_as_unmatched():
    report = report_on_rows([LIST], [("bob", 2, START, "add", "i1", ""), ("ann", 9, START, "add", "i1", "")])
    assert (report["arms"][0]["ctr"], report["unmatched_events"]) == (0, 2)


def test_the_funnel_positions_and_days_follow_each_suggestion():
    events = [("ann", 2, START, kind, "i1", "") for kind in ("view", "print", "add", "eat")]
    arm = only_arm(
        [*events, ("ann", 3, START, "dismiss", "i1", "")], [LIST, ("i2", "ann", "a", at(days=2), [4, 5])]
    )
    steps = {"shown": 5, "ignored": 3, "opened": 1, "printed": 1, "added": 1, "eaten": 1, "dismissed": 1}
    assert arm["funnel"] == steps
    assert [(place["shown"], place["ctr"]) for place in arm["by_position"]] == [(2, 0), (2, 0.5), (1, 0)]
    assert [(day["date"], day["ctr"]) for day in arm["daily"]] == [("2025-03-01", 1), ("2025-03-03", 0)]
    assert (arm["conversion"], arm["uptake"]) == (0.5, 1)


def test_robots_in_files_are_counted_and_left_out_only_on_request():
    burst = [(f"r{n}", "robot", "a", at(seconds=n / 2), [1]) for n in range(61)]
    steady = [(f"s{n}", "keen", "a", at(seconds=n), [1]) for n in range(200)]
    given, filtered = (report_on_rows(burst + steady, [], leave_out=who) for who in ("nobody", "robots"))
    assert given["robots"]["by_rate"] == filtered["robots"]["left_out"] == {"users": 1, "impressions": 61}
    assert [report["arms"][0]["impressions"] for report in (given, filtered)] == [261, 200]
