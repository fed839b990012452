import datetime as dt

import pytest

from mealplanner.diary.trend import weekly_change, with_trend


def weighed(by_offset):
    return with_trend({dt.date(2026, 3, 1) + dt.timedelta(days=n): kg for n, kg in by_offset.items()})


def test_a_steady_change_is_followed_without_lag_across_gaps():
    weigh_ins = weighed({n: 80 - n / 14 for n in (0, 1, 2, 9, 10, 30, 31, 90)})
    assert [each.trend for each in weigh_ins] == pytest.approx([each.kilograms for each in weigh_ins])
    assert weekly_change(weigh_ins) == pytest.approx(-0.5)


def test_daily_swings_are_smoothed_away():
    assert all(abs(each.trend - 80) < 0.25 for each in weighed({n: 80 + (-1) ** n for n in range(28)}))


@pytest.mark.parametrize("weights", [{}, {0: 80}, {0: 80, 20: 79}, {0: 80, 1: 79, 2: 78}])
def test_too_few_weigh_ins_give_no_rate(weights):
    assert weekly_change(weighed(weights)) is None
