import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from support.experiments import person_in, shown, start_experiment
from support.kitchen import make_recipe
from support.people import make_user

from evaluation.experiments import lifecycle
from evaluation.experiments.forms import DesignForm
from evaluation.experiments.models import Experiment
from recommender import feedback
from recommender.algorithms.registry import DEFAULT
from recommender.live_algorithm import live_spec

pytestmark = pytest.mark.usefixtures("dishes")
API = "/api/v1/online/experiments/"
ARMS = [
    {"name": "b", "algorithm": "cf:neighbours=5", "weight": 3},
    {"name": "a", "algorithm": "cb", "weight": 1},
]


@pytest.fixture
def client(researcher, client_for):
    return client_for(researcher)


def form_values(**changes):
    return DesignForm.values_of(Experiment(name="<b>Trial</b>", arms=ARMS)) | {"period_days": ""} | changes


def test_the_form_saves_a_draft_whose_estimate_comes_before_the_start(client):
    page = client.post("/research/online/new/", form_values(), follow=True)
    assert Experiment.objects.get().arms == ARMS[::-1]
    assert f"{page.context['size'].people:,}" in page.text
    assert "<b>Trial" not in page.text
    assert "Another experiment has this name" in client.post("/research/online/new/", form_values()).text


@pytest.mark.parametrize(
    ("changes", "said"),
    [({}, "from 10.0% to 12.0%"), ({"lift": "nan"}, "Enter a number"), ({"baseline": 90}, "cannot rise")],
)
def test_the_estimate_follows_the_form_as_it_is_typed(client, changes, said):
    assert said in client.post("/research/online/estimate/", form_values(name="", **changes)).text


def test_a_bad_window_is_explained_beside_the_usual_results(client):
    page = client.get(start_experiment().get_absolute_url(), {"window": "soon"})
    assert "needs a unit" in page.text
    assert "Too early to say" in page.text


def test_an_arm_becomes_the_default_in_one_click_that_can_be_undone(client):
    experiment = start_experiment()
    page = client.post(f"/research/online/{experiment.pk}/promote/", {"arm": "b"}, follow=True)
    assert (live_spec(), Experiment.objects.get().status) == ("cb", "ended")
    client.post(next(iter(page.context["messages"])).extra_tags.removeprefix("undo:"))
    assert (live_spec(), Experiment.objects.get().status) == (DEFAULT, "running")


def test_a_deleted_experiment_comes_back_even_if_its_name_was_taken(client):
    lifecycle.end(experiment := start_experiment())
    client.post(f"/research/online/{experiment.pk}/delete/")
    assert client.get(experiment.get_absolute_url()).status_code == 404
    start_experiment()
    assert (
        f"Test ({experiment.pk})"
        in client.post(f"/research/online/{experiment.pk}/restore/", follow=True).text
    )


def test_another_researcher_may_read_but_not_change(researcher, client_for, api_for):
    experiment, other = start_experiment(researcher), make_user("other", role="researcher")
    assert client_for(other).get(experiment.get_absolute_url()).status_code == 200
    assert client_for(other).post(f"/research/online/{experiment.pk}/end/").status_code == 403
    assert api_for(other).post(f"{API}{experiment.pk}/end/").status_code == 403


def test_an_experiment_runs_over_the_api(researcher, api_for):
    api = api_for(researcher)
    made = api.post(API, {"name": "Scripted", "arms": ARMS, "enrolment": "everyone"}).json()
    url = f"{API}{made['id']}/"
    assert made["sample_size"]["people"] > 0
    assert api.get(f"{url}report/").status_code == 400
    assert api.post(f"{url}start/").json()["status"] == "running"
    assert "frozen" in api.put(url, {"name": "Changed", "arms": ARMS}).json()["detail"]
    shown(person_in(Experiment.objects.get(), 1))
    report = api.get(f"{url}report/", {"window": "0s"}).json()
    assert [(arm["algorithm"], arm["ictr"]) for arm in report["arms"]] == [
        ("cb", None),
        ("cf:neighbours=5", 0),
    ]
    files = {
        name: SimpleUploadedFile(name, api.get(f"{url}export/{name}/").getvalue())
        for name in ("impressions", "events")
    }
    assert api.post("/api/v1/online/report/", files, format="multipart").json()["arms"][0]["impressions"] == 1
    assert api.get(f"{url}report/", {"now": "9999-01-01"}).status_code == 400


def test_offline_runs_from_the_start_are_set_against_the_online_leader(client, researcher, api_for, clock):
    recipes = [make_recipe(f"Stew {number}") for number in range(12)]
    for number in range(20):
        rater = make_user(f"rater{number}")
        for recipe in (*recipes[:3], recipes[3 + number % 9]):
            clock.wait(60)
            feedback.rate(rater.pk, recipe.pk, 5)
    experiment = start_experiment(researcher, [("a", "random"), ("b", "popular")])
    shown(person_in(experiment, 0))
    item = shown(user := person_in(experiment, 1))[0]
    feedback.record(user.pk, item.recipe.pk, "view", item.token)
    lifecycle.end(experiment)
    assert "✓&nbsp;popular" in client.get(f"/research/online/{experiment.pk}/offline/").text
    assert "popular led within noise" in client.get("/research/online/model-selection/").text
    every, clear = (
        api_for(researcher).get(f"/api/v1/online/model-selection/{query}").json()
        for query in ("", "?clear=1")
    )
    assert {"protocol": "lloo", "k": 3, "beta": 0, "recall": 1, "experiments": 1} in every["recall"]
    assert clear["recall"] == []
