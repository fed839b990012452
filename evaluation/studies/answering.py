"""Which questionnaires a person is asked, and taking their answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from evaluation.experiments.models import Experiment, Participant
from evaluation.online.allocation import arm_in_period
from evaluation.studies.models import LIKERT, LastShown, Questionnaire, Reply
from mealplanner.accounts.models import User

BEFORE_STAYS_OPEN = timedelta(days=2)
AFTER_STAYS_OPEN = timedelta(days=30)
LONGEST_ANSWER = 2000


class QuestionsChanged(ValidationError):
    def __init__(self, questionnaire: Questionnaire) -> None:
        super().__init__(
            "The questions have just been changed. Please check your answers, and send them again."
        )
        self.questionnaire = questionnaire  # as it is now


@dataclass(frozen=True)
class Due:
    questionnaire: Questionnaire
    place: Participant
    period: int


def due_for(user: User) -> list[Due]:
    """One query for a person who is in no study."""
    lately = Q(experiment__ended_at=None) | Q(experiment__ended_at__gt=timezone.now() - AFTER_STAYS_OPEN)
    places = Participant.objects.counted().filter(lately, user=user, experiment__deleted_at=None)
    due = []
    for place in places.exclude(consented_at=None).select_related("experiment"):
        asked = [
            Due(questionnaire, place, period)
            for questionnaire in place.experiment.questionnaires.filter(deleted_at=None)
            if (period := _period_asked_about(questionnaire, place)) is not None
        ]
        answered = set(place.replies.values_list("questionnaire_id", "period")) if asked else set()
        due += [one for one in asked if (one.questionnaire.pk, one.period) not in answered]
    return due


def _period_asked_about(questionnaire: Questionnaire, place: Participant) -> int | None:
    experiment, now = place.experiment, timezone.now()
    if questionnaire.phase == Questionnaire.Phase.AFTER:
        return 0 if experiment.ended_at else None
    if experiment.status != Experiment.Status.RUNNING or place.enrolled_at is None:
        return None
    if questionnaire.phase == Questionnaire.Phase.BEFORE:
        return 0 if now - place.enrolled_at <= BEFORE_STAYS_OPEN else None
    schedule = experiment.schedule()
    period = schedule.period_at(now)
    in_arm_since = max(place.enrolled_at, schedule.start + (schedule.period or timedelta()) * period)
    return period if now - in_arm_since >= timedelta(days=questionnaire.after_days) else None


def due_one(user: User, questionnaire_id: int) -> Due | None:
    return next((due for due in due_for(user) if due.questionnaire.pk == questionnaire_id), None)


def note_shown(shown: Iterable[Due]) -> None:
    LastShown.objects.bulk_create(
        [
            LastShown(
                questionnaire=due.questionnaire, participant=due.place, version=due.questionnaire.version
            )
            for due in shown
        ],
        update_conflicts=True,
        update_fields=["version"],
        unique_fields=["questionnaire", "participant"],
    )


def check_unchanged(due: Due, version: str | None, current: Questionnaire | None = None) -> None:
    """Raises QuestionsChanged. Without a `version`, the person is answering what they last fetched."""
    current = current or due.questionnaire
    last = LastShown.objects.filter(questionnaire=current, participant=due.place)
    version = version or last.values_list("version", flat=True).first() or due.questionnaire.version
    if version != current.version:
        raise QuestionsChanged(current)


@transaction.atomic
def skip(due: Due) -> None:
    """Whatever the questions are by now."""
    current = _locked(due)
    reply(due, [None] * len(current.questions), current.version)


def _locked(due: Due) -> Questionnaire:
    return Questionnaire.objects.select_for_update().get(pk=due.questionnaire.pk)


@transaction.atomic
def reply(due: Due, answers: Sequence[object], version: str | None = None) -> None:
    """Any question may be skipped, with None. A second reply changes nothing. Raises ValidationError."""
    current = _locked(due)
    check_unchanged(due, version, current)
    questions = current.questions
    if len(answers) != len(questions):
        raise ValidationError(f"Give {len(questions)} answers, one for each question, with null to skip one.")
    kept = [
        _checked(*numbered) for numbered in zip(range(1, len(answers) + 1), questions, answers, strict=True)
    ]
    arm = arm_in_period(due.place.first_arm, due.period, len(due.place.experiment.arms))
    given = Reply(
        questionnaire=due.questionnaire, participant=due.place, period=due.period, arm=arm, answers=kept
    )
    Reply.objects.bulk_create([given], ignore_conflicts=True)


def _checked(number: int, question: dict[str, str], answer: object) -> int | str | None:
    if answer is None or answer == "":
        return None
    if question["kind"] == "likert":
        if type(answer) is not int or not 1 <= answer <= len(LIKERT):
            raise ValidationError(f"Answer {number} is a whole number from 1 to {len(LIKERT)}.")
        return answer
    if not isinstance(answer, str) or len(answer) > LONGEST_ANSWER:
        raise ValidationError(f"Answer {number} is a text of at most {LONGEST_ANSWER:,} characters.")
    return answer.strip() or None
