from playwright.sync_api import expect
from support.experiments import person_in
from support.kitchen import energy, set_diet
from support.planner import drag, entry, meal, stock_kitchen, suggestion

from evaluation.experiments.models import Experiment


def values(page, table, row):
    heading = page.get_by_role("rowheader", name=row)
    return (
        page.get_by_role("region", name=table, exact=True)
        .get_by_role("row")
        .filter(has=heading)
        .get_by_role("cell")
    )


def is_shown_report(response):
    return response.url.endswith("/api/v1/events/")


def test_two_dieters_drag_suggestions_and_the_dashboard_counts_them(
    page, open_page, live_server, sign_in, researcher
):
    stock_kitchen(researcher)
    sign_in(page, researcher)
    page.goto("/research/online/")
    page.get_by_role("link", name="New experiment").click()
    page.get_by_label("Name", exact=True).fill("Breakfast test")
    page.get_by_role("group", name="Arm 2").get_by_label("Algorithm").select_option("popular")
    expect(page.get_by_role("complementary")).to_contain_text("from 10.0% to 12.0%")
    page.get_by_role("button", name="Save the draft").click()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("Too early to say")

    for arm, dishes in enumerate([["Porridge"], ["Porridge", "Omelette"]]):
        dieter, planner = person_in(Experiment.objects.get(), arm), open_page(live_server.url)
        set_diet(dieter, energy(1400, 1600))
        sign_in(planner, dieter)
        planner.goto("/studies/")
        planner.get_by_role("button", name="I agree to take part").click()
        expect(planner.get_by_role("button", name="Withdraw")).to_be_visible()
        for days_ahead, dish in enumerate([None, *dishes], 1):
            with planner.expect_response(is_shown_report):
                planner.goto(f"/days/2031-03-0{days_ahead}/?meal=breakfast")
            if dish:
                # The list that follows a drop counts too, if it stays on screen. Keep it off.
                planner.evaluate("() => { IntersectionObserver.prototype.observe = () => {}; }")
                drag(planner, suggestion(planner, dish), meal(planner, "breakfast"))
                expect(entry(planner, dish)).to_be_visible()

    page.reload()
    expect(values(page, "Counts", "People")).to_have_text(["1", "1"])
    expect(values(page, "Counts", "Lists shown")).to_have_text(["2", "3"])
    expect(values(page, "Suggestions", "CTR decides")).to_contain_text(["50.0%", "66.7%"])
    expect(values(page, "Funnel", "Shown")).to_have_text(["4", "6"])
    expect(values(page, "Funnel", "Added")).to_have_text(["1 25.0%", "2 33.3%"], use_inner_text=True)
    expect(page.locator(".plot svg").first).to_be_visible()
