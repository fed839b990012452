"""What an experiment's people did in the weeks before it started, for CUPED. Nothing later is read."""

from collections.abc import Sequence

import numpy as np

from evaluation.experiments import planning
from evaluation.experiments.models import Experiment, Participant
from evaluation.experiments.raw_logs import EarlierLogs
from evaluation.online import breakdowns
from evaluation.online.contests import sums_by_metric
from evaluation.online.digest import BEFORE, Digest
from evaluation.online.logs import Floats, microseconds
from evaluation.online.windows import DEFAULT_WINDOW, parse_window


def outcomes(experiment: Experiment, participants: Sequence[Participant]) -> dict[str, Floats]:
    """As `Digest.outcomes` holds them. A crossover compares people with themselves, and needs none."""
    if not (experiment.started_at and experiment.history_days) or experiment.period_days:
        return {}
    since, start = experiment.history_from, experiment.started_at
    digest = Digest.of(EarlierLogs(experiment, participants, since).as_arrays())
    counts = breakdowns.list_counts(digest.matched, parse_window(DEFAULT_WINDOW), microseconds(start))
    found = {}
    for key, [sums] in sums_by_metric(digest, counts).items():
        people = np.flatnonzero(sums.n)
        found[key] = np.column_stack([people, 0 * people, sums.x[people], sums.n[people]])
    found |= planning.earlier_outcomes(participants, since, start)
    return {BEFORE + key: rows for key, rows in found.items()}
