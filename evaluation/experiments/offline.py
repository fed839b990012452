"""Offline against online: whether recall on the site's own feedback picks the arm that people prefer."""

from dataclasses import dataclass
from typing import Any

from evaluation.experiments import pipelines, results
from evaluation.experiments.models import Experiment
from evaluation.offline import EvaluationError
from evaluation.online.selection import Cell, Pick, picks
from evaluation.runs import data_sets
from evaluation.runs.models import Run
from evaluation.runs.runner import start_run
from evaluation.runs.tracking import FEWEST_INTERACTIONS
from mealplanner.accounts.models import User
from recommender.algorithms.specs import scorer_of
from recommender.models import Feedback

PROTOCOLS = ("loo", "lloo")


def evaluate_arms(experiment: Experiment, owner: User | None) -> None:
    """Queue the runs on a snapshot. Taken at the start, it holds nothing that the arms themselves caused."""
    if len(experiment.algorithms) < 2:
        raise EvaluationError("A comparison needs arms with two different algorithms.")
    if not Feedback.objects.all()[FEWEST_INTERACTIONS - 1 :].exists():
        raise EvaluationError(
            f"Offline evaluation needs at least {FEWEST_INTERACTIONS} ratings or planned recipes."
        )
    name = experiment.name[:90]
    data_set = data_sets.snapshot(owner, f"Live feedback for {name}")
    experiment.offline_runs.set(
        start_run(data_set, protocol, _offline_specs(experiment), name=f"{name}: {protocol}", owner=owner)
        for protocol in PROTOCOLS
    )


def _offline_specs(experiment: Experiment) -> list[str]:
    """The scorers, if they are all that differs. A spec that names a later stage is evaluated as served."""
    scorers = list(dict.fromkeys(map(scorer_of, experiment.algorithms)))
    suffice = len(scorers) == len(experiment.algorithms) and not pipelines.rerankers_differ(
        experiment.arm_list
    )
    return scorers if suffice else experiment.algorithms


@dataclass(frozen=True)
class Agreement:
    experiment: Experiment
    runs: list[Run]
    leader: str | None  # the algorithm that is ahead online
    clear: bool  # the verdict names it, so its lead is more than noise
    picks: dict[Cell, Pick]


def agreement(experiment: Experiment, user_normalised: bool = False) -> Agreement:
    summary = results.current_summary(experiment) if experiment.started_at else None
    leader, clear = _online_leader(results.report_of(experiment, summary)) if summary else (None, False)
    runs = list(
        experiment.offline_runs.filter(deleted_at=None).select_related("job", "data_set").order_by("pk")
    )
    chosen: dict[Cell, Pick] = {}
    in_arm = dict(zip(_offline_specs(experiment), experiment.algorithms, strict=True))
    for run in runs:
        ran = [
            result | {"algorithm": in_arm.get(result["algorithm"], result["algorithm"])}
            for result in run.report.get("results", [])
        ]
        if len(ran) == len(experiment.algorithms):
            chosen |= picks(run.protocol, ran, leader, user_normalised)
    return Agreement(experiment, runs, leader, clear, chosen)


def finished_agreements(user_normalised: bool = False) -> list[Agreement]:
    finished = Experiment.objects.filter(status=Experiment.Status.ENDED, deleted_at=None)
    return [agreement(one, user_normalised) for one in finished if len(one.algorithms) > 1]


def decided(agreements: list[Agreement], clear_only: bool = False) -> list[Agreement]:
    """Those that model selection recall is over."""
    return [one for one in agreements if one.leader and one.picks and (one.clear or not clear_only)]


def _online_leader(report: dict[str, Any]) -> tuple[str | None, bool]:
    if report["verdict"]["state"] == "fallback":
        return None, False
    if match := report["interleaving"]:
        if match["preference"] in (None, 0.5):
            return None, False
        return match["rankers"][match["preference"] > 0.5]["algorithm"], bool(report["verdict"]["winner"])
    metric = report["metric"]
    arms = [arm for arm in report["arms"] if arm["algorithm"]]
    if not arms or report["sample_ratio_mismatch"] or any(arm[metric] is None for arm in arms):
        return None, False
    best = max(arms, key=lambda arm: arm[metric])
    if any(arm[metric] == best[metric] and arm["algorithm"] != best["algorithm"] for arm in arms):
        return None, False
    return best["algorithm"], report["verdict"]["winner"] == best["arm"]
