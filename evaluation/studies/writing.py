"""Making and changing questionnaires."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from evaluation.experiments.models import UNDO_PERIOD, Experiment
from evaluation.studies.models import Questionnaire

MOST_QUESTIONS = 20
MOST_QUESTIONNAIRES = 12
LONGEST_QUESTION = 300

Phase = Questionnaire.Phase

# Starting points, not a validated scale. None mentions suggestions, so an arm with no panel can answer too.
_EXPERIENCE = (
    "Planning a day takes me little time.",
    "I find recipes that I want to cook.",
    "It is easy to keep to my diet.",
    "I am satisfied with the planner.",
)
_EXAMPLES = {
    Phase.BEFORE: ("Before you begin", (*_EXPERIENCE[:3],), "What do you find hardest about planning meals?"),
    Phase.DURING: ("How is it going?", _EXPERIENCE, "What has got in your way lately?"),
    Phase.AFTER: (
        "Looking back",
        (*_EXPERIENCE, "I will go on using the planner."),
        "What would you change?",
    ),
}


def example(experiment: Experiment, phase: str) -> Questionnaire:
    """An unsaved one, to edit."""
    title, statements, question = _EXAMPLES[Phase(phase)]
    questions = [
        *({"text": text, "kind": "likert"} for text in statements),
        {"text": question, "kind": "text"},
    ]
    after_days = experiment.period_days // 2 if experiment.period_days else 7
    return Questionnaire(
        experiment=experiment, title=title, phase=phase, after_days=after_days, questions=questions
    )


@transaction.atomic
def save(questionnaire: Questionnaire, **fields: Any) -> Questionnaire:
    """Raises ValidationError.

    Replies of people who withdrew do not freeze it. They are erased if they no longer answer it, so that
    someone who undoes their withdrawal is asked afresh.
    """
    experiment = questionnaire.experiment
    if questionnaire.pk:
        questionnaire.refresh_from_db(from_queryset=Questionnaire.objects.select_for_update())
        # Locked, so that no withdrawal is undone between this look and the erasure.
        respondents = experiment.participants.filter(pk__in=questionnaire.replies.values("participant_id"))
        if None in respondents.select_for_update().values_list("withdrawn_at", flat=True):
            raise ValidationError(
                "People have answered this questionnaire, so it is frozen. Add another instead."
            )
    else:
        _check_room(experiment)
    answered = (questionnaire.phase, questionnaire.questions)
    for name, value in fields.items():
        setattr(questionnaire, name, value)
    if not 1 <= len(questionnaire.questions) <= MOST_QUESTIONS:
        raise ValidationError(f"A questionnaire has from 1 to {MOST_QUESTIONS} questions.")
    if any(len(question["text"]) > LONGEST_QUESTION for question in questionnaire.questions):
        raise ValidationError(f"A question takes at most {LONGEST_QUESTION} characters.")
    period = experiment.period_days
    if questionnaire.phase == Phase.DURING and period and questionnaire.after_days >= period:
        raise ValidationError(
            {"after_days": f"People change arm every {period} days, so ask sooner than that."}
        )
    questionnaire.save()
    if (questionnaire.phase, questionnaire.questions) != answered:
        questionnaire.replies.all().delete()
    return questionnaire


def _check_room(experiment: Experiment) -> None:
    if experiment.questionnaires.filter(deleted_at=None).count() >= MOST_QUESTIONNAIRES:
        raise ValidationError(f"A study has at most {MOST_QUESTIONNAIRES} questionnaires. Delete one first.")


def copy_questionnaires(source: Experiment, target: Experiment) -> list[Questionnaire]:
    """Without their replies. One that the target's crossover would never reach is asked mid-period."""
    copies, period = list(source.questionnaires.filter(deleted_at=None)), target.period_days
    for copy in copies:
        copy.pk, copy.experiment = None, target
        if copy.phase == Phase.DURING and period and copy.after_days >= period:
            copy.after_days = period // 2
    return Questionnaire.objects.bulk_create(copies)


def delete(questionnaire: Questionnaire) -> None:
    """Hides it, with its replies. `tasks.erase` removes it a week later."""
    questionnaire.deleted_at = questionnaire.deleted_at or timezone.now()
    questionnaire.save(update_fields=["deleted_at"])


def restorable(experiment: Experiment) -> QuerySet[Questionnaire]:
    return experiment.questionnaires.filter(deleted_at__gte=timezone.now() - UNDO_PERIOD)


def restore(questionnaire: Questionnaire) -> None:
    """Raises ValidationError."""
    if questionnaire.deleted_at:
        _check_room(questionnaire.experiment)
        questionnaire.deleted_at = None
        questionnaire.save(update_fields=["deleted_at"])
