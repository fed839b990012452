import csv
import datetime as dt
import json

import pytest
from django.core.exceptions import ValidationError
from support.experiments import exported, person_in, report_of, shown, start_experiment
from support.online_logs import report_on_text

from evaluation.experiments import design, lifecycle, offline, participation
from evaluation.online.text import as_text
from evaluation.studies import answering, findings, writing
from recommender import feedback
from recommender.live_algorithm import live_spec, set_live_spec
from recommender.models import Impression

pytestmark = pytest.mark.usefixtures("dishes", "clock")


def played(researcher, rival, people=12):
    """Everyone opens all that the second ranker placed in their two lists."""
    experiment = start_experiment(researcher, [("a", "random"), ("b", rival)], kind="interleaving")
    for number in range(people):
        person = person_in(experiment, number % 2)
        for ahead in (0, 1):
            items = shown(person, person.today() + dt.timedelta(days=ahead))
            for item, team in zip(items, Impression.objects.latest("pk").teams, strict=True):
                if team:
                    feedback.record(person.pk, item.recipe.pk, "view", item.token)
    return experiment


def test_an_interleaving_test_runs_from_its_lists_to_the_default(researcher, client_for):
    experiment, client = played(researcher, "popular"), client_for(researcher)
    report = report_of(experiment)
    assert [(one["shown"], one["accepted"] > 0) for one in report["interleaving"]["rankers"]] == [
        (48, False),
        (48, True),
    ]
    assert "not what its CTR would be" in as_text(report)
    page = client.get(experiment.get_absolute_url()).text
    assert "People prefer b to a" in page
    assert "End, and make b the default" in page
    assert (offline.agreement(experiment).leader, offline.agreement(experiment).clear) == ("popular", True)

    outside = report_on_text(*(exported(client, experiment, file) for file in ("impressions", "events")))
    for ranker in report["interleaving"]["rankers"]:
        del ranker["algorithm"]
    assert json.dumps(outside["interleaving"], sort_keys=True) == json.dumps(
        report["interleaving"], sort_keys=True
    )
    items = list(csv.DictReader(exported(client, experiment, "items").splitlines()))
    assert {(row["source"], row["team"]) for row in items} == {("random", "a"), ("popular", "b")}
    assert {row["team"] for row in items if row["click"] == "1"} == {"b"}

    participation.withdraw(experiment, experiment.participants.first().user)
    assert report_of(experiment)["interleaving"]["units"] == 11
    client.post(f"/research/online/{experiment.pk}/promote/", {"arm": "b"})
    assert live_spec() == "popular"


def test_fallbacks_are_told_by_team(researcher):
    report = report_of(played(researcher, "cf"))
    assert [one["fallback_share"] for one in report["interleaving"]["rankers"]] == [0, 1]
    assert (report["verdict"]["state"], report["verdict"]["winner"]) == ("fallback", None)


def test_people_are_told_of_the_mixing_and_answer_as_one_group(client_for):
    experiment = start_experiment(kind="interleaving", enrolment="consent")
    asked, person = writing.save(writing.example(experiment, "before")), person_in(experiment, 1)
    assert "mixed from two methods" in client_for(person).get("/studies/").text
    participation.take_part(experiment, person, consent=True)
    answering.reply(answering.due_for(person)[0], [4, 4, 4, None])
    [group] = findings.findings(asked)["questions"][0]["arms"]
    assert (group["arm"], group["people"], group["mean"]) == ("interleaved", 1, 4)


@pytest.mark.parametrize(
    ("second", "fields", "cause"),
    [
        ({"algorithm": None}, {}, "exactly two arms"),
        ({"algorithm": "cf+varied"}, {}, "the reranker must be the same"),
        ({"algorithm": "cf+sampled"}, {}, "never sampled"),
        ({"length": 4}, {}, "the length of the list must be the same"),
        ({"stars": True}, {}, "would favour"),
        ({"weight": 2}, {}, "no periods or weights"),
        ({}, {"period_days": 7}, "no periods or weights"),
        ({}, {"metric": "compliance"}, "decided on preference"),
    ],
)
def test_what_interleaving_cannot_test_is_refused(second, fields, cause):
    arms = [{"name": "a", "algorithm": "cb+plain"}, {"name": "b", "algorithm": "cf"} | second]
    with pytest.raises(ValidationError, match=cause):
        design.save_design(design.draft(None), name="Bad", kind="interleaving", arms=arms, **fields)


def test_a_sampled_arm_exports_each_items_probability(researcher, client_for):
    set_live_spec("popular")
    experiment = start_experiment(researcher, [("a", "popular"), ("b", "popular+sampled:share=0.5")])
    for arm in (0, 1):
        shown(person_in(experiment, arm))
    lifecycle.end(experiment)
    rows = list(csv.DictReader(exported(client_for(researcher), experiment, "items").splitlines()))
    assert [row["propensity"] for row in rows[:4]] == [""] * 4
    assert [float(row["propensity"]) for row in rows[4:]] == Impression.objects.latest("pk").probabilities
