from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError
from support.experiments import person_in, start_experiment

from evaluation.experiments import lifecycle, participation
from evaluation.experiments.demo.clock import simulated_time
from evaluation.studies import answering, findings, tasks, writing
from evaluation.studies.models import Questionnaire, Reply

DAY = 86_400
QUESTIONS = [{"text": "I like it.", "kind": "likert"}, {"text": "Why?", "kind": "text"}]


@pytest.fixture
def clock(db):
    with simulated_time(datetime(2025, 3, 3, 9, tzinfo=UTC)) as running:
        yield running


@pytest.fixture
def study(researcher, clock):
    return start_experiment(researcher, enrolment="consent")


def ask(study, phase, **fields):
    return writing.save(
        Questionnaire(experiment=study), title=phase, phase=phase, questions=QUESTIONS, **fields
    )


def joined(study, arm=0):
    return participation.take_part(study, person_in(study, arm), consent=True).user


def due(user):
    return [one.questionnaire.phase for one in answering.due_for(user)]


def answer(user, *answers):
    answering.reply(answering.due_for(user)[0], answers)


def test_a_person_is_invited_told_what_is_logged_and_asked_on_agreeing(study, owner, client_for):
    client, before = client_for(owner), ask(study, "before")
    assert "You are invited to a study" in client.get("/").text
    page = client.get("/studies/").text
    assert "What is logged" in page
    assert "popular" not in page
    assert client.post(f"/studies/{study.pk}/agree/").url == f"/studies/questionnaires/{before.pk}/"
    for score in (4, 1):
        client.post(f"/studies/questionnaires/{before.pk}/", {"answer_1": score, "answer_2": " Quick. "})
    assert Reply.objects.get().answers == [4, "Quick."]
    assert "/studies/questionnaires/" not in client.get("/").text


def test_someone_who_declines_is_not_asked_again(study, owner, client_for):
    client = client_for(owner)
    client.post(f"/studies/{study.pk}/stay/")
    assert not study.participants.exists()
    client.post(f"/studies/{study.pk}/withdraw/")
    assert "You are invited" not in client.get("/").text
    assert not study.participants.counted().exists()


def test_people_enrolled_unasked_are_told_and_get_no_questionnaire(clock, owner, client_for):
    client, study = client_for(owner), start_experiment()
    ask(study, "before")
    assert "This site is testing its suggestions" in client.get("/").text
    client.post(f"/studies/{study.pk}/stay/")
    assert "This site is testing" not in client.get("/").text
    assert (study.participants.counted().count(), due(owner)) == (1, [])


def test_each_phase_is_asked_in_its_time(study, clock):
    for phase in ("before", "during", "after"):
        ask(study, phase, after_days=5)
    user, asked = joined(study), []
    for days in (0, 3, 2):
        clock.wait(days * DAY)
        asked.append(due(user))
    lifecycle.end(study)
    asked.append(due(user))
    clock.wait(31 * DAY)
    assert [*asked, due(user)] == [["before"], [], ["during"], ["after"], []]


def test_a_crossover_asks_in_every_period_and_files_answers_under_that_arm(clock):
    study = start_experiment(period_days=4)
    questionnaire, user = ask(study, "during", after_days=2), joined(study, 1)
    for score in (5, 2):
        assert due(user) == []
        clock.wait(2 * DAY)
        answer(user, score, None)
        clock.wait(2 * DAY)
    assert [arm["mean"] for arm in findings.findings(questionnaire)["questions"][0]["arms"]] == [2, 5]


def test_results_are_by_arm_and_words_stay_words(study, researcher, client_for):
    questionnaire = ask(study, "before")
    for arm, score, words in [(0, 1, "=cmd()"), (0, 2, None), (1, 5, "<i>Good</i>"), (1, None, None)]:
        answer(joined(study, arm), score, words)
    likert, text = (question["arms"] for question in findings.findings(questionnaire)["questions"])
    assert [(arm["mean"], arm["counts"]) for arm in likert] == [(1.5, [1, 1, 0, 0, 0]), (5, [0, 0, 0, 0, 1])]
    assert (likert[1]["effect"]["difference"], text[0]["texts"]) == (3.5, ["=cmd()"])
    client = client_for(researcher)
    assert "&lt;i&gt;Good" in client.get(f"/studies/research/{study.pk}/").text
    export = client.get(f"/studies/research/{study.pk}/answers.csv").getvalue().decode()
    assert "'=cmd()" in export
    assert "person-" not in export


def test_withdrawn_answers_vanish_at_once_and_are_erased_after_a_week(study, clock):
    questionnaire, user = ask(study, "before"), joined(study)
    answer(user, 3, "Secret")
    participation.withdraw(study, user)
    assert findings.findings(questionnaire)["replies"] == 0
    assert b"Secret" not in findings.export(study).getvalue()
    kept = []
    for days in (6, 2):
        clock.wait(days * DAY)
        tasks.erase()
        kept.append(Reply.objects.count())
    assert kept == [1, 0]


def test_an_answered_questionnaire_is_frozen(study):
    questionnaire = ask(study, "before")
    answer(joined(study), 3, None)
    with pytest.raises(ValidationError, match="frozen"):
        writing.save(questionnaire, questions=QUESTIONS[:1])


def test_a_researcher_writes_a_question_a_line(study, researcher, client_for):
    fields = {
        "title": "T",
        "phase": "after",
        "after_days": 0,
        "statements": "I like it.\r\n\r\n",
        "open_questions": "Why?",
    }
    client_for(researcher).post(f"/studies/research/{study.pk}/new/", fields)
    assert Questionnaire.objects.get().questions == QUESTIONS


def test_a_study_runs_over_the_api(study, owner, researcher, api_for):
    api, url = api_for(owner), f"/api/v1/online/experiments/{study.pk}/questionnaires/"
    made = api_for(researcher).post(url, {"title": "T", "phase": "before", "questions": QUESTIONS}).json()
    assert [one["state"] for one in api.get("/api/v1/studies/").json()] == ["invited"]
    assert api.put(f"/api/v1/studies/{study.pk}/consent/").json()["questionnaires"] == [made]
    replies = ([6, None], [True, None], [3], [3, 4], [3, "Fine"], [3, "Again"])
    statuses = [
        api.post(f"/api/v1/questionnaires/{made['id']}/reply/", {"answers": one}).status_code
        for one in replies
    ]
    assert statuses == [400, 400, 400, 400, 204, 404]
    assert api_for(researcher).get(url).json()["questionnaires"][0]["replies"] == 1
    api.delete(f"/api/v1/studies/{study.pk}/consent/")
    assert api.get("/api/v1/studies/").json()[0]["state"] == "withdrawn"
