import pytest
from django.core.exceptions import ValidationError
from lxml import html
from support.experiments import person_in, start_experiment

from evaluation.experiments import lifecycle, participation
from evaluation.studies import answering, findings, tasks, writing
from evaluation.studies.models import Questionnaire, Reply

pytestmark = pytest.mark.django_db

DAY = 86_400
QUESTIONS = [{"text": "I like it.", "kind": "likert"}, {"text": "Why?", "kind": "text"}]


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


REWORDED = [
    {"text": "It is quick.", "kind": "likert"},
    {"text": "I dislike it.", "kind": "likert"},
    {"text": "Why not?", "kind": "text"},
]
CHANGED = "The questions have just been changed"


def filled_in(page):
    """What a browser would send of the page's reply form, untouched."""
    (form,) = html.fromstring(page.text).find_class("reply")
    return dict(form.form_values())


def test_answers_to_reworded_questions_are_shown_again_and_not_filed(study, client_for):
    questionnaire, client = ask(study, "before"), client_for(joined(study))
    writing.save(questionnaire, questions=[QUESTIONS[0], REWORDED[0], QUESTIONS[1]])
    url = f"/studies/questionnaires/{questionnaire.pk}/"
    sent = filled_in(client.get(url)) | {"answer_1": "5", "answer_2": "2", "answer_3": "<b>Tasty</b>"}
    writing.save(questionnaire, questions=REWORDED)
    client.get(url)  # a second tab, which has the new wording
    page = client.post(url, sent)
    assert CHANGED in page.text
    assert not Reply.objects.exists()
    assert page.context["form"].set_aside == [("I like it.", "Strongly agree"), ("Why?", "<b>Tasty</b>")]
    assert "<b>Tasty" not in page.text
    assert client.post(url, filled_in(page)).status_code == 302
    assert Reply.objects.get().answers == [2, None, "<b>Tasty</b>"]


@pytest.mark.parametrize("questions", [REWORDED[:2], REWORDED[:1]])
@pytest.mark.parametrize("says_what_it_showed", [True, False])
def test_typed_words_outlive_their_question(study, client_for, questions, says_what_it_showed):
    questionnaire, client = ask(study, "before"), client_for(joined(study))
    url = f"/studies/questionnaires/{questionnaire.pk}/"
    sent = filled_in(client.get(url))
    writing.save(questionnaire, questions=questions)
    page = client.post(url, (sent if says_what_it_showed else {}) | {"answer_2": "A long story"}).text
    assert (CHANGED in page, "A long story" in page, "valid choice" in page) == (True, True, False)
    client.post(url, sent | {"skip": ""})
    assert Reply.objects.get().answers == [None] * len(questions)


def test_a_new_title_changes_no_question(study, client_for):
    questionnaire, client = ask(study, "before"), client_for(joined(study))
    url = f"/studies/questionnaires/{questionnaire.pk}/"
    sent = filled_in(client.get(url)) | {"answer_1": "4"}
    writing.save(questionnaire, title="Another")
    client.post(url, sent)
    assert Reply.objects.get().answers == [4, None]


@pytest.mark.parametrize("names_version", [True, False])
def test_the_api_refuses_answers_to_an_earlier_wording(study, api_for, names_version):
    questionnaire, api = ask(study, "before"), api_for(joined(study))

    def fetched():
        version = api.get("/api/v1/studies/").json()[0]["questionnaires"][0]["version"]
        return {"answers": [5, "Yes"]} | ({"version": version} if names_version else {})

    url, stale = f"/api/v1/questionnaires/{questionnaire.pk}/reply/", fetched()
    writing.save(questionnaire, questions=REWORDED[1:])
    for _ in range(2):
        refusal = api.post(url, stale)
        assert (refusal.status_code, CHANGED in refusal.json()["detail"]) == (409, True)
    assert not Reply.objects.exists()
    assert api.post(url, fetched()).status_code == 204


@pytest.mark.parametrize(("statement", "kept"), [("I like it.", 1), ("I dislike it.", 0)])
def test_a_withdrawn_reply_freezes_nothing_and_never_returns_under_other_words(
    study, researcher, client_for, statement, kept
):
    questionnaire, user = ask(study, "before"), joined(study)
    answer(user, 5, None)
    participation.withdraw(study, user)
    client, url = client_for(researcher), f"/studies/research/questionnaires/{questionnaire.pk}/edit/"
    assert "erases their answers" in client.get(url).text
    fields = {"phase": "before", "after_days": 7, "statements": statement, "open_questions": "Why?"}
    assert client.post(url, fields | {"title": "New"}).status_code == 302
    client_for(user).post(f"/studies/{study.pk}/stay/")
    found = findings.findings(Questionnaire.objects.get())
    assert (found["title"], found["replies"], due(user)) == ("New", kept, [] if kept else ["before"])


def test_a_copy_takes_the_questions_and_no_replies(study):
    ask(study, "before")
    ask(study, "during", after_days=7)
    writing.delete(ask(study, "after"))
    answer(joined(study), 3, None)
    lifecycle.end(study)
    copy = start_experiment(name="Copy", period_days=4)
    writing.copy_questionnaires(study, copy)
    copied = [(one.phase, one.after_days, one.questions) for one in copy.questionnaires.all()]
    assert copied == [("before", 7, QUESTIONS), ("during", 2, QUESTIONS)]
    assert (study.questionnaires.count(), Reply.objects.get().questionnaire.experiment) == (3, study)


def test_a_deleted_questionnaire_can_be_restored_for_a_week(study, clock, researcher, client_for):
    questionnaire, client = ask(study, "before"), client_for(researcher)
    answer(joined(study), 3, None)
    page, url = f"/studies/research/{study.pk}/", f"/studies/research/questionnaires/{questionnaire.pk}/"
    for days, is_offered in ((6, True), (8, False)):
        client.post(f"{url}delete/", follow=True)
        clock.wait(days * DAY)
        tasks.erase()
        assert (f"{url}restore/" in client.get(page).text) == is_offered
        client.post(f"{url}restore/")
        assert Reply.objects.filter(questionnaire__deleted_at=None).exists() == is_offered
