import pytest
from support.pages import undo_url

from recommender.live_algorithm import live_spec, set_live_spec

SAMPLED = "cb+varied:new=false+sampled:share=0.05,pool=40"


def test_sampling_is_off_until_an_admin_states_an_amount(admin, client_for):
    client = client_for(admin)
    assert not client.get("/recommender/").context["form"]["sampling"].value()
    fields = {
        "algorithm": "cb",
        "reranker": "varied",
        "reranker_parameters": "new=false",
        "share": 5,
        "pool": 40,
    }
    client.post("/recommender/", fields | {"sampling": "on"}, follow=True)
    assert live_spec() == SAMPLED
    response = client.post("/recommender/", fields, follow=True)
    assert live_spec() == "cb+varied:new=false"
    client.post(undo_url(response))
    assert live_spec() == SAMPLED


def test_saving_the_page_as_it_stands_changes_nothing(admin, client_for):
    set_live_spec(SAMPLED)
    client = client_for(admin)
    form = client.get("/recommender/").context["form"]
    assert client.post("/recommender/", {field.name: field.value() for field in form}).status_code == 302
    assert live_spec() == SAMPLED


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"sampling": "on", "share": 80}, "less than or equal to 50"),
        ({"sampling": "on", "pool": 1}, "greater than or equal to 2"),
        ({"reranker": "fancy"}, "fancy"),
        ({"reranker_parameters": "new=false"}, "Choose the reranker"),
    ],
)
def test_a_bad_stage_is_named_and_changes_nothing(admin, client_for, fields, message):
    before = live_spec()
    assert message in client_for(admin).post("/recommender/", {"algorithm": "cb"} | fields).text
    assert live_spec() == before
