"""Two requests at once, against a real server on PostgreSQL."""

import pytest
from support.races import at_once
from support.servers import Site

pytestmark = pytest.mark.processes

ROUNDS = range(12)


@pytest.fixture(scope="module")
def site(postgresql, prepared, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), DATABASE_URL=postgresql.url) as site:
        yield prepared(site).serve()


@pytest.fixture(scope="module")
def tabs(site):
    token = site.create_user("ada")
    return site.api(token), site.api(token)


@pytest.fixture(scope="module")
def people(site, tabs):
    return tabs[0], site.api(site.create_user("bo"))


def write(api, title, *lines):
    made = api("POST", "recipes/", {"title": title, "servings": 1, "ingredients": lines, "private": False})
    return f"recipes/{made['id']}/"


def test_two_changes_of_different_fields_both_stay(tabs):
    for _ in ROUNDS:
        url = write(tabs[0], "Bowl", "100 g rice")
        whole = {"title": "Bowl", "servings": 1, "ingredients": ["50 g peanuts"]}
        assert at_once(tabs, ("PUT", url, whole), ("PATCH", url, {"minutes": 30})) == [200, 200]
        saved = tabs[0]("GET", url)
        assert (saved["allergens"], saved["minutes"]) == (["peanut"], 30)


def test_corrections_of_two_lines_both_stay(tabs):
    for _ in ROUNDS:
        url = write(tabs[0], "Bowl", "9 g zorblax", "9 g blorp")
        fixes = [{"9 g zorblax": {"food": "egg"}}, {"9 g blorp": {"ignored": True}}]
        assert at_once(tabs, *(("PATCH", url, {"corrections": fix}) for fix in fixes)) == [200, 200]
        assert tabs[0]("GET", url)["allergens"] == ["egg"]


def test_of_two_writers_of_one_version_one_is_refused(tabs):
    for _ in ROUNDS:
        url = write(tabs[0], "Bowl", "100 g rice")
        seen = {"if_version": tabs[0]("GET", url)["version"]}
        edits = [("PATCH", url, seen | {"ingredients": [line]}) for line in ("1 egg", "50 g peanuts")]
        assert sorted(at_once(tabs, *edits)) == [200, 409]


def test_an_edit_does_not_bring_back_what_was_just_deleted(tabs):
    for _ in ROUNDS:
        url = write(tabs[0], "Bowl", "100 g rice")
        assert at_once(tabs, ("DELETE", url), ("PATCH", url, {"minutes": 5})) in ([204, 200], [204, 404])
        assert tabs[0].send("GET", url)[0] == 404


def test_a_sauce_changes_while_someone_else_links_to_it_or_edits_their_dish(people):
    ada, bo = people
    for number in ROUNDS:
        sauce, dish = write(ada, f"Sauce {number}", "100 g water"), write(bo, "Dish", "100 g rice")
        link = f"1 [recipe:Sauce {number}]"
        for in_sauce, in_dish, allergens in (
            (["50 g peanuts"], [link], ["peanut"]),
            (["50 g tahini"], [link, "1 egg"], ["egg", "sesame"]),
        ):
            edits = ("PATCH", sauce, {"ingredients": in_sauce}), ("PATCH", dish, {"ingredients": in_dish})
            assert at_once(people, *edits) == [200, 200]
            assert bo("GET", dish)["allergens"] == allergens


def test_a_circle_that_is_closed_from_both_ends_is_found(people):
    for number in ROUNDS:
        titles = [f"Left {number}", f"Right {number}"]
        urls = [write(api, title, "1 egg") for api, title in zip(people, titles, strict=True)]
        edits = [
            ("PATCH", url, {"ingredients": ["1 egg", f"1 [recipe:{other}]"]})
            for url, other in zip(urls, titles[::-1], strict=True)
        ]
        assert at_once(people, *edits) == [200, 200]
        assert [people[0]("GET", url)["parts"][0]["problem"] for url in urls] == ["circular"] * 2
