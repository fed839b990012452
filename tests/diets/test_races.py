"""Changes of one diet at once, against a real server on PostgreSQL."""

import pytest
from support.races import at_once
from support.servers import Site

pytestmark = pytest.mark.processes

PEOPLE = 12
BRAND = {"product": "dark-chocolate", "allergen": "milk"}


@pytest.fixture(scope="module")
def site(postgresql, prepared, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("diets"), DATABASE_URL=postgresql.url) as site:
        yield prepared(site).serve()


@pytest.fixture
def newcomers(site, request):
    """Two connections each, for people who have no diet yet."""
    names = [f"{request.node.name[:60]}{number}" for number in range(PEOPLE)]
    tokens = site.python(
        f"print(json.dumps([ApiToken.issue(User.objects.create(username=n), 'race')[1] for n in {names}]))"
    )
    return [(site.api(token), site.api(token)) for token in tokens]


def test_changes_of_different_fields_both_hold_from_the_first_on(newcomers):
    for tabs in newcomers:
        expected = {"rules": []}
        for one, other in (
            ({"exclude": ["peanut"]}, {"max_minutes": 30}),
            ({"exclude": ["milk", "peanut"]}, {"max_steps": 5}),
            ({"dislikes": ["dill"]}, {"own_brands": [BRAND]}),
        ):
            assert at_once(tabs, ("PUT", "diet/", one), ("PUT", "diet/", other)) == [200, 200]
            expected |= one | other
            assert tabs[0]("GET", "diet/") == expected


def test_of_two_lists_for_one_version_one_is_refused(newcomers):
    for tabs in newcomers:
        puts = [("PUT", "diet/", {"exclude": [name]}, {"If-Match": '"0"'}) for name in ("egg", "soy")]
        statuses = at_once(tabs, *puts)
        assert sorted(statuses) == [200, 412]
        assert tabs[0]("GET", "diet/")["exclude"] == puts[statuses.index(200)][2]["exclude"]
