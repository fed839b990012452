from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest

from evaluation.chart_svg import on_page, svg
from evaluation.charts import Chart, Series

NAME = '<b>"cf"</b> & \x00co'
DAYS = [datetime(2025, 12, 30, tzinfo=UTC) + timedelta(days=day) for day in range(60)]


def drawings(chart):
    return [ElementTree.fromstring(markup) for markup in (on_page(chart), svg([chart]))]


def texts(drawing):
    return [text.text for text in drawing.findall(".//{*}text")]


def length(text):
    return float(text.removesuffix("%"))


def test_a_bar_runs_from_zero_to_its_value_and_a_name_stays_text():
    series = [Series(NAME, [0.4], [(0.3, 0.5)]), Series("below", [-0.2]), Series("unknown", [None])]
    for drawing in drawings(Chart("key", "Title", "rows", [""], series)):
        ticks = {text.text: length(text.get("x")) for text in drawing.findall(".//{*}text[@dy='16']")}
        above, below = drawing.findall(".//{*}rect[@class='chart-bar']")
        for bar, (start, end) in ((above, ("0", "0.4")), (below, ("-0.2", "0"))):
            assert length(bar.get("x")) == pytest.approx(ticks[start], abs=0.02)
            assert length(bar.get("width")) == pytest.approx(ticks[end] - ticks[start], abs=0.02)
        assert above.findtext("{*}title") == '<b>"cf"</b> &  co: 0.4 (0.3 to 0.5)'


def test_a_line_stops_at_an_unknown_value_and_a_lone_point_is_marked():
    values = [1.0, None, *[2.0] * 58]
    for drawing in drawings(Chart("key", "Title", "lines", DAYS, [Series("one", values)])):
        assert len(drawing.findall(".//{*}g[@stroke-width='2']/{*}line")) == 57
        assert [path.findtext("{*}title") for path in drawing.findall(".//{*}path")] == ["one: 1"]
        dates = [text for text in texts(drawing) if text and text.endswith(("2025", "2026"))]
        assert dates[0] == "30 Dec 2025"
        assert 2 <= len(dates) <= 8


@pytest.mark.parametrize("kind", ["bars", "lines"])
@pytest.mark.parametrize("x", [[], ["a"], [0.37], DAYS[:1]])
def test_a_chart_with_little_in_it_is_still_drawn(kind, x):
    for drawing in drawings(Chart("key", "Title", kind, x, [Series("one", [None] * len(x))], "Across")):
        assert {"0", "Across"} <= set(texts(drawing))


def test_a_program_can_still_draw_with_plotly():
    [trace] = Chart("key", "Title", "lines", [1, 2], [Series("<i>", [3, None])]).figure()["data"]
    assert (trace["name"], trace["x"], trace["y"]) == ("&lt;i&gt;", [1, 2], [3, None])
