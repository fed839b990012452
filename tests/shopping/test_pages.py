import pytest
from support.households import WEEK, listed, plan

from mealplanner.shopping.reading import list_of


@pytest.fixture
def site(client_for, owner):
    return client_for(owner)


@pytest.fixture
def change(site):
    return lambda **fields: site.post(f"/shopping/change/?{WEEK.query}", fields)


def test_an_empty_list_says_what_to_do(site):
    assert "Plan meals" in site.get("/shopping/").text


def test_the_text_holds_what_is_still_to_buy(site, change, owner):
    plan(owner, "2 onions", "100 g rice")
    change(action="tick", key="onion", on="true")
    text = site.get(f"/shopping/text/?{WEEK.query}").text
    assert text.splitlines()[1:] == ["", "Pasta, rice and grains", "- 100 g rice"]


def test_an_own_item_stays_text(change):
    html = change(action="add", text="</textarea><b>tea</b>").json()["html"]
    assert "<b>" not in html
    assert "&lt;b&gt;tea" in html


@pytest.mark.parametrize("action", ["untick_all", "remove", "staple"])
def test_each_change_that_takes_something_away_can_be_undone(change, owner, action):
    plan(owner, "2 onions", "100 g rice")
    change(action="add", text="candles")
    change(action="tick", key="onion", on="true")
    before = listed(owner)
    key = list_of(owner).own_items.get().key if action == "remove" else "rice"
    undo = change(action=action, key=key, on="true").json()["undo"]
    assert listed(owner) != before
    change(**undo)
    assert listed(owner) == before


@pytest.mark.parametrize(
    "fields",
    [
        {"action": "dance"},
        {"action": "tick", "key": "onion", "amount": "nan"},
        {"action": "remove", "key": "item:" + "9" * 30},
        {"action": "staple", "key": ""},
        {"action": "add", "text": "x" * 5000},
    ],
)
def test_a_bad_change_is_refused_in_words(change, fields):
    answer = change(**fields)
    assert answer.status_code in (400, 404)
    assert answer.json()["error"]


def test_bad_dates_lead_to_the_usual_list_with_the_cause(site):
    assert "cannot be before" in site.get("/shopping/?from=2030-01-02&to=2030-01-01", follow=True).text
    assert site.get("/shopping/?from=2200-12-31").status_code == 200


def test_the_pantry_page_changes_only_what_it_showed(site, owner):
    plan(owner, "100 g rice", "100 g flour", "50 g sugar", "1 tsp salt")
    site.post("/shopping/pantry/", {"name": "Rice"})
    assert 'value="rice" checked' in site.get("/shopping/pantry/").text
    site.post("/shopping/pantry/", {"shown": "flour sugar", "kept": ["sugar"]})
    assert list(listed(owner)) == ["100 g plain flour"]
