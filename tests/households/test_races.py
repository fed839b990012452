"""Changes of one table at once, against a real server on PostgreSQL."""

import pytest
from support.races import at_once
from support.servers import Site

pytestmark = pytest.mark.processes

PAIRS = 6
EATERS = "household/eaters/"


@pytest.fixture(scope="module")
def site(postgresql, prepared, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("eaters"), DATABASE_URL=postgresql.url) as site:
        yield prepared(site).serve()


@pytest.fixture
def parents(site, request):
    """Pairs, of whom each has a household for one child."""
    names = [f"{request.node.name[:60]}{number}" for number in range(2 * PAIRS)]
    tokens = site.python(
        f"print(json.dumps([ApiToken.issue(User.objects.create(username=n), 'race')[1] for n in {names}]))"
    )
    apis = [site.api(token) for token in tokens]
    for number, api in enumerate(apis):
        api("POST", EATERS, {"name": f"Child {number}"})
    return list(zip(apis[::2], apis[1::2], strict=True))


def joining(inviter):
    return "POST", "household/join/", {"secret": inviter("POST", "household/invitations/", {})["secret"]}


def test_housemates_changes_of_one_eater_both_hold(parents):
    for pair in parents:
        pair[1](*joining(pair[0]))
        url = f"{EATERS}{pair[0]('GET', EATERS)[0]['id']}/"
        for one, other in (({"exclude": ["egg"]}, {"portion": 0.5}), ({"name": "Jo"}, {"meals": ["dinner"]})):
            assert at_once(pair, ("PATCH", url, one), ("PATCH", url, other)) == [200, 200]
            assert pair[0]("GET", url).items() >= (one | other).items()
        assert sorted(at_once(pair, *[("POST", EATERS, {"name": "Sam"})] * 2)) == [201, 400]


def test_an_exclusion_that_is_added_as_the_parent_leaves_is_on_both_sides_or_refused(parents):
    for leaver, other in parents:
        other(*joining(leaver))
        change = ("PATCH", f"{EATERS}{leaver('GET', EATERS)[0]['id']}/", {"exclude": ["egg"]})
        left, changed = at_once((leaver, other), ("DELETE", "household/"), change)
        assert (left, changed in (200, 400, 404)) == (204, True)
        for side in (leaver, other):
            assert any(eater["exclude"] for eater in side("GET", EATERS)) == (changed == 200)


def test_parents_who_accept_each_other_at_once_end_in_one_household(parents):
    for pair in parents:
        assert sorted(at_once(pair, joining(pair[1]), joining(pair[0]))) == [201, 400]
        assert [len(api("GET", EATERS)) for api in pair] == [2, 2]
