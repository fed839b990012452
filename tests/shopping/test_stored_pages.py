"""The server's part in working without a connection."""

import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from support.households import MONDAY, WEEK, listed, plan

from mealplanner.offline import pages
from mealplanner.offline.files import static_files
from mealplanner.plans import entries
from mealplanner.shopping import changes
from recommender import feedback

AHEAD = {"Purpose": "prefetch"}


@pytest.fixture
def site(client_for, owner, go_to):
    go_to(0)
    return client_for(owner)


@pytest.fixture
def change(site):
    return lambda **fields: site.post(f"/shopping/change/?{WEEK.query}", fields).json()


def index(site, *opened):
    return site.get("/offline/pages/", {"opened": opened}).json()


def stamps(site):
    return {page["addresses"][0]: page["stamp"] for page in index(site)["pages"]}


def test_every_page_in_the_index_opens_with_stored_files_and_counts_as_no_visit(site, owner, monkeypatch):
    plan(owner, "2 onions", serves=4)
    recorded = []
    monkeypatch.setattr(feedback, "record", lambda *arguments, **options: recorded.append(arguments))
    found = index(site)["pages"]
    assert {page["kind"] for page in found} == {"list", "week", "cook", "recipe"}
    for address in ["/offline/", *(address for page in found for address in page["addresses"])]:
        answer = site.get(address, headers=AHEAD)
        assert answer.status_code == 200
        assert (f'<body data-person="{owner.mark}"' in answer.text) == (address != "/offline/")
        assert set(re.findall(r'"/static/([^"]+)"', answer.text)) - set(static_files()) == {
            "img/apple-touch-icon.png"
        }
    assert recorded == []
    assert all(Path(finders.find(name)).is_file() for name in static_files())


def test_pages_that_are_fetched_ahead_are_compressed(site):
    assert site.get("/week/", headers=AHEAD | {"Accept-Encoding": "gzip"})["Content-Encoding"] == "gzip"


def test_a_stored_page_leaves_the_messages_for_the_next_that_is_read(site):
    site.get("/shopping/?from=never")
    assert 'class="toast error"' not in site.get("/shopping/", headers=AHEAD).text
    assert 'class="toast error"' in site.get("/shopping/").text


def test_a_change_renews_only_the_pages_that_show_it(site, change, owner):
    stew, _ = plan(owner, "2 onions"), plan(owner, "100 g rice", on=1)

    def renewed_by(act):
        before = stamps(site)
        act()
        changed = [address for address, stamp in stamps(site).items() if stamp != before.get(address)]
        return {re.match(r"/cook/\d+|/\w+", address)[0] for address in changed}

    assert renewed_by(lambda: None) == set()
    assert renewed_by(lambda: change(action="tick", key="onion", on="true")) == {"/shopping"}
    assert renewed_by(lambda: change(action="add", text="candles")) == {"/shopping"}
    assert renewed_by(lambda: entries.set_status(stew, "eaten")) == {"/shopping", "/week", f"/cook/{stew.pk}"}


def test_a_new_exclusion_at_the_table_renews_every_page(site, owner, api_for):
    plan(owner, "2 eggs")
    before = stamps(site)
    eater = {"name": "Child", "portion": 0.5, "exclude": ["egg"], "meals": ["lunch"]}
    assert api_for(owner).post("/api/v1/household/eaters/", eater).status_code == 201
    assert not set(before.items()) & set(stamps(site).items())


def test_a_week_that_was_opened_is_stored_with_its_dishes(site, owner):
    far = plan(owner, "2 onions", on=30)
    nonsense = [
        "http://[",
        "/nowhere/",
        "/shopping/?from=never",
        "/week/2030-13-45/",
        "/diary/",
        "/shopping/",
    ]
    assert index(site, *nonsense)["opened"] == []
    assert f"/cook/{far.pk}/" not in str(index(site))
    assert f"/cook/{far.pk}/" in str(index(site, f"/week/{far.day}/"))
    many = [f"/shopping/?from={MONDAY.year + 1}-03-{day:02}" for day in range(1, 20)]
    assert len(index(site, *many)["opened"]) == pages.MAX_OPENED


def test_a_change_is_never_made_for_someone_else(change, owner, housemate):
    plan(owner, "2 onions")
    assert change(action="tick", key="onion", on="true", person=housemate.mark)["person"] == owner.mark
    assert listed(owner) == {"2 onions": False}


def test_a_late_change_says_what_a_housemate_did_meanwhile(change, owner, housemate):
    plan(owner, "100 g rice", "2 onions", "3 eggs", "1 leek", on=1)
    changes.set_ticked(housemate, WEEK, ["rice", "onion", "egg"], True)
    changes.set_ticked(housemate, WEEK, ["egg"], False)
    late = {"action": "tick", "age": 600}
    assert "bought twice" in change(key="rice", on="true", amount=100, **late)["caution"]
    assert "stays ticked" in change(key="onion", **late)["caution"]
    assert "someone unticked it" in change(key="egg", on="true", amount=3, **late)["caution"]
    assert change(key="leek", on="true", amount=1, **late)["caution"] == ""
