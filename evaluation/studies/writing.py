"""Making and changing questionnaires."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from evaluation.experiments.models import Experiment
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
    """Raises ValidationError."""
    experiment = questionnaire.experiment
    if questionnaire.pk:
        questionnaire.refresh_from_db(from_queryset=Questionnaire.objects.select_for_update())
        if questionnaire.replies.exists():
            raise ValidationError(
                "People have answered this questionnaire, so it is frozen. Add another instead."
            )
    elif experiment.questionnaires.filter(deleted_at=None).count() >= MOST_QUESTIONNAIRES:
        raise ValidationError(f"A study has at most {MOST_QUESTIONNAIRES} questionnaires.")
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
    return questionnaire
