"""Tells the recommender which arm a person is in. It is asked for every list, so it reads one row."""

import json
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from evaluation.experiments.models import INTERLEAVED, Arm, Experiment, Participant
from evaluation.experiments.units import new_place
from evaluation.online.allocation import arm_in_period
from mealplanner.web.quick_select import quick_rows
from recommender.experiment_hook import Assignment

_RUNNING = """
    SELECT e.id, e.arms, e.kind, e.enrolment, e.period_days, e.started_at, p.first_arm, p.withdrawn_at
    FROM experiments_experiment e
    JOIN accounts_user u ON u.id = %s AND u.origin = CASE WHEN e.simulated THEN 'simulated' ELSE 'person' END
    LEFT JOIN experiments_participant p ON p.experiment_id = e.id AND p.user_id = u.id
    WHERE e.status = 'running'
"""


def arm_tag(experiment_id: int, arm_name: str = "") -> str:
    """How the logs name an arm."""
    return f"{experiment_id}:{arm_name}"


class RunningExperiment:
    def assignment(self, user_id: int) -> Assignment | None:
        for pk, stored_arms, kind, enrolment, period_days, started_at, first, withdrawn_at in quick_rows(
            _RUNNING, user_id
        ):
            if withdrawn_at or (first is None and enrolment != Experiment.Enrolment.EVERYONE):
                return None
            first = _enrol(pk, user_id) if first is None else first
            arms = [Arm(**arm) for arm in json.loads(stored_arms)]
            if kind == Experiment.Kind.INTERLEAVING:
                arm, group, rival = arms[0], INTERLEAVED, arms[1].algorithm
            else:
                arm = arms[arm_in_period(first, _period(started_at, period_days), len(arms))]
                group, rival = arm.name, None
            return Assignment(arm.algorithm, arm_tag(pk, group), rival, arm.length, arm.reasons, arm.stars)
        return None

    def specs(self) -> list[str]:
        return [
            spec
            for experiment in Experiment.objects.filter(holds_panel=True)
            for spec in experiment.algorithms
        ]


def _enrol(experiment_id: int, user_id: int) -> int:
    """Once for each person. An arm with no panel leaves no other trace of who was in it."""
    place = new_place(Experiment.objects.get(pk=experiment_id), user_id)
    place.enrolled_at = timezone.now()
    Participant.objects.bulk_create([place], ignore_conflicts=True)
    return place.first_arm


def _period(started_at: datetime, days: int | None) -> int:
    started_at = started_at if started_at.tzinfo else started_at.replace(tzinfo=UTC)  # as SQLite gives it
    return max((timezone.now() - started_at) // timedelta(days=days), 0) if days else 0


running_experiment = RunningExperiment()
