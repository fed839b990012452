"""What people answered, by arm."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
from django.db.models import BigIntegerField, QuerySet
from django.db.models.functions import Coalesce
from django.http import StreamingHttpResponse

from evaluation.experiments.exports import csv_download
from evaluation.experiments.models import Experiment
from evaluation.online.sequential import compare, sums_by_arm
from evaluation.studies.models import LIKERT, Questionnaire, Reply

_COLUMNS = (
    "user_id",
    "arm",
    "questionnaire",
    "phase",
    "period",
    "date",
    "number",
    "question",
    "kind",
    "answer",
)


def in_order(experiment: Experiment) -> list[Questionnaire]:
    questionnaires = experiment.questionnaires.filter(deleted_at=None)
    return sorted(questionnaires, key=lambda one: Questionnaire.Phase.values.index(one.phase))


def _counted(questionnaire: Questionnaire) -> QuerySet[Reply]:
    return questionnaire.replies.filter(participant__withdrawn_at=None).order_by(
        "participant__pseudonym", "period"
    )


def findings(questionnaire: Questionnaire) -> dict[str, Any]:
    """Means are compared as any amount is: by household, paired in a crossover, and always valid."""
    names = questionnaire.experiment.groups
    unit_of = Coalesce("participant__assigned_as", "participant__user_id", output_field=BigIntegerField())
    replies = list(_counted(questionnaire).values_list(unit_of, "participant", "arm", "answers"))
    questions = []
    for at, question in enumerate(questionnaire.questions):
        given = [(unit, arm, answers[at]) for unit, _, arm, answers in replies if answers[at] is not None]
        if question["kind"] == "likert":
            people = Counter(
                arm for _, arm in {(who, arm) for _, who, arm, answers in replies if answers[at]}
            )
            by_arm = [{"people": people[arm]} | one for arm, one in enumerate(_agreement(given, len(names)))]
        else:
            by_arm = [{"texts": [text for _, own, text in given if own == arm]} for arm in range(len(names))]
        questions.append(
            question | {"arms": [{"arm": name} | one for name, one in zip(names, by_arm, strict=True)]}
        )
    about = {name: getattr(questionnaire, name) for name in ("id", "title", "phase", "after_days")}
    return about | {"replies": len(replies), "questions": questions}


def _agreement(given: list[tuple[int, int, int]], arm_count: int) -> list[dict[str, Any]]:
    ids, arms, scores = np.array(given, dtype=np.int64).reshape(-1, 3).T
    known, units = np.unique(ids, return_inverse=True)
    sums = sums_by_arm(arms, units, scores, np.ones(len(scores)), (arm_count, len(known)))
    return [
        {
            "mean": side.value,
            "counts": np.bincount(scores[arms == arm], minlength=len(LIKERT) + 1)[1:].tolist(),
            "effect": asdict(compare(sums[0], side, lift=None, comparisons=arm_count - 1)) if arm else None,
        }
        for arm, side in enumerate(sums)
    ]


def export(experiment: Experiment) -> StreamingHttpResponse:
    """A row for each answer, under the pseudonyms of the experiment's other files."""

    def rows() -> Iterator[list[object]]:
        for questionnaire in in_order(experiment):
            for one in _counted(questionnaire).select_related("participant").iterator():
                who = [one.participant.pseudonym, experiment.groups[one.arm]]
                when = [questionnaire.title, questionnaire.phase, one.period + 1, one.time.date()]
                for number, (question, answer) in enumerate(
                    zip(questionnaire.questions, one.answers, strict=True), 1
                ):
                    yield [*who, *when, number, question["text"], question["kind"], answer]

    return csv_download(experiment, "answers", _COLUMNS, rows())
