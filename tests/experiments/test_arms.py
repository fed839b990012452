"""What an arm can be: its place as the control, its pipeline and its interface."""

import pytest
from django.core.exceptions import ValidationError
from support.experiments import by_arm, person_in, report_of, start_experiment
from support.kitchen import energy, make_recipe, set_diet

from evaluation.experiments import design, lifecycle, offline
from evaluation.experiments.models import Experiment
from evaluation.studies import writing
from mealplanner.plans import entries
from recommender import feedback
from recommender.live_algorithm import live_spec, set_live_spec
from recommender.models import Impression

pytestmark = pytest.mark.usefixtures("dishes")
API = "/api/v1/online/experiments/"


def arms_of(*specs):
    return [{"name": name, "algorithm": spec, "weight": 1} for name, spec in zip("abc", specs, strict=False)]


def submit(client, url, **changes):
    """Send a design form as it was offered, but for the changes."""
    form = client.get(url).context["form"]
    values = {field.name: field.value() for field in form if field.value() is not None}
    return client.post(url, values | changes, follow=True)


@pytest.mark.parametrize(
    ("given", "served"),
    [
        (["blend", "cb"], ["blend", "cb+varied"]),
        (["cb", "popular"], ["cb", "popular"]),
        (["blend", "cb+plain"], ["blend+plain", "cb+plain"]),
        (["cf", "cb+varied:new=false"], ["cf+varied:new=false", "cb+varied:new=false"]),
        (["blend", "cb+sampled"], ["blend", "cb+varied+sampled"]),
        (["blend", "blend+plain"], ["blend", "blend+plain"]),
        (["blend+varied", "cb+plain"], ["blend+varied", "cb+plain"]),
    ],
)
def test_arms_share_a_reranker_unless_that_is_what_they_test(researcher, api_for, given, served):
    made = api_for(researcher).post(API, {"name": "New", "arms": arms_of(*given)}).json()
    assert made["arms"] == arms_of(*served)


def test_an_earlier_design_keeps_its_meaning_when_it_is_saved_again_or_copied(
    researcher, client_for, api_for
):
    arms = [
        {"name": "Treatment", "algorithm": "cb", "weight": 1},
        {"name": "control", "algorithm": "blend", "weight": 1},
    ]
    old = Experiment.objects.create(name="Old", arms=arms)
    api, client = api_for(researcher), client_for(researcher)
    assert api.put(f"{API}{old.pk}/", api.get(f"{API}{old.pk}/").json()).json()["arms"] == arms
    page = submit(client, f"/research/online/{old.pk}/copy/")
    copy = page.context["experiment"]
    assert (copy.control, copy.algorithms) == ("Treatment", ["cb+plain", "blend+varied"])
    assert "The arms differ in the scorer and the reranker" in page.text


def test_a_copy_has_the_whole_design_and_the_questionnaires(researcher, client_for):
    arms = arms_of("cf:neighbours=5+varied+sampled:share=0.2", "cb")
    arms[1] |= {"length": 3, "reasons": False, "stars": True}
    original = design.save_design(
        design.draft(researcher), name="First", arms=arms, control="b", history_days=7
    )
    asked = writing.save(writing.example(original, "after"))
    page = submit(client_for(researcher), f"/research/online/{original.pk}/copy/")
    copy = page.context["experiment"]
    assert (copy.name, copy.arms, copy.history_days) == ("First (copy)", original.arms, 7)
    assert copy.questionnaires.get().questions == original.questionnaires.get().questions == asked.questions
    assert "with 1 questionnaire" in page.text


@pytest.mark.parametrize(("choice", "control"), [("", "control"), (0, "Treatment")])
def test_the_control_is_first_by_name_in_any_case_or_is_chosen(researcher, client_for, choice, control):
    names = {"name": "Cased", "name_0": "Treatment", "name_1": "control", "control": choice}
    experiment = submit(client_for(researcher), "/research/online/new/", **names).context["experiment"]
    lifecycle.start(experiment)
    assert report_of(experiment)["control"] == control
    assert {arm.name: arm.algorithm for arm in experiment.arm_list}["Treatment"] == "blend"


def test_a_control_that_is_no_arm_is_refused():
    with pytest.raises(ValidationError, match=r"one of the arms \(a, b\)"):
        start_experiment(control="c")


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ({"algorithm": "trending", "stars": True}, "predicts no ratings"),
        ({"algorithm": None, "reasons": False}, "has no panel"),
        ({"length": 21}, "from 1 to 20"),
    ],
)
def test_an_interface_that_could_not_be_shown_is_refused(second, cause):
    first, other = arms_of("cb", "cb")
    with pytest.raises(ValidationError, match=cause):
        design.checked_arms([first, other | second])


def test_promotion_serves_the_tested_pipeline_with_the_sites_sampling():
    set_live_spec("blend+sampled:share=0.2")
    experiment = start_experiment(arms=[("a", "blend"), ("b", "cb")])
    assert lifecycle.promote(experiment, "b") == "cb+varied+sampled:share=0.2"
    lifecycle.undo_promotion(experiment)
    assert live_spec() == "blend+sampled:share=0.2"


@pytest.mark.parametrize(
    ("specs", "evaluated"),
    [(["random+varied", "popular"], ["random", "popular"]), (["popular+varied", "popular"],) * 2],
)
def test_offline_runs_are_told_back_by_arm(researcher, monkeypatch, dishes, specs, evaluated):
    monkeypatch.setattr(offline, "FEWEST_INTERACTIONS", 1)
    monkeypatch.setattr(offline, "PROTOCOLS", ("loo",))
    draft = design.save_design(design.draft(researcher), name="Offline", arms=arms_of(*specs))
    for _ in range(6):
        rater = person_in(draft, 0)
        for dish in dishes[:3]:
            feedback.rate(rater.pk, dish.pk, 5)
    lifecycle.start(draft)
    found = offline.agreement(draft)
    assert [run.algorithms for run in found.runs] == [evaluated]
    leaders = {name for pick in found.picks.values() for name in pick.leaders}
    assert leaders
    assert leaders <= set(draft.algorithms)


@pytest.fixture
def interface(researcher, dishes):
    """A person in the usual arm, and one in an arm with lists of two, stars and no reasons."""
    arms = arms_of("cb", "cb")
    arms[1] |= {"length": 2, "reasons": False, "stars": True}
    experiment = design.save_design(design.draft(researcher), name="Look", arms=arms, enrolment="everyone")
    people, liked = [person_in(experiment, arm) for arm in (0, 1)], make_recipe("Liked")
    for person in people:
        feedback.rate(person.pk, liked.pk, 4)
    lifecycle.start(experiment)
    return experiment, *people


def test_an_arm_sets_the_length_reasons_and_stars_of_what_is_shown_and_logged(interface, api_for, client_for):
    experiment, usual, varied = interface
    url = f"/api/v1/days/{usual.today()}/suggestions/"
    theirs, ours = (api_for(person).get(url, {"k": 50}).json()["items"] for person in (usual, varied))
    assert [(bool(item["reason"]), item["stars"]) for item in theirs] == [(True, None)] * 5
    assert [(item["reason"], item["stars"]) for item in ours] == [("", 4)] * 2
    api_for(varied).post("/api/v1/events/", {"kind": "shown", "token": ours[0]["token"]})
    assert Impression.objects.get().items == [item["recipe"]["id"] for item in ours]
    page = client_for(varied).get(f"/days/{varied.today()}/", {"meal": "dinner", "k": 20}).text
    assert page.count("You may rate it 4.0 of 5") == page.count('class="card suggestion"') == 2
    assert 'class="reason"' not in page
    assert by_arm(report_of(experiment), "interface") == ["", "lists of 2, no reasons, predicted stars"]


def test_hiding_reasons_hides_no_caution(interface, api_for, dishes):
    *_, person = interface
    url = f"/api/v1/days/{person.today()}/suggestions/"
    set_diet(person, energy(max=9000))
    for dish in dishes:
        entries.add_recipe(person, person.today(), "lunch", dish)
    assert "Already in this day" in [item["caution"] for item in api_for(person).get(url).json()["items"]]
    set_diet(person, energy(max=2001))
    assert "over on energy" in api_for(person).get(url).json()["least_over"][0]["reason"]


@pytest.mark.parametrize("length", [10, 12])
def test_a_set_length_holds_on_the_page_and_offers_no_more(researcher, client_for, length):
    for number in range(10):
        make_recipe(f"More {number}")
    arms = [arm | {"length": length} for arm in arms_of("cb", "popular")]
    experiment = design.save_design(design.draft(researcher), name="Long", arms=arms, enrolment="everyone")
    lifecycle.start(experiment)
    person = person_in(experiment, 0)
    page = client_for(person).get(f"/days/{person.today()}/", {"meal": "dinner"}).text
    assert page.count('class="card suggestion"') == length
    assert "Show more" not in page
