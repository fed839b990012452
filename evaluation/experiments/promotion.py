"""What a researcher should know before an arm becomes the default."""

from dataclasses import dataclass
from typing import Any

from evaluation.experiments import lifecycle, pipelines, results
from evaluation.experiments.models import Arm, Experiment


@dataclass(frozen=True)
class Offer:
    arm: Arm
    is_default: bool
    warnings: list[str]  # none for a clear winner that can be served just as it was tested


def promote(experiment: Experiment, arm_name: str) -> list[str]:
    """As `lifecycle.promote`. Gives the warnings, which never stand in the way."""
    lifecycle.promote(experiment, arm_name)
    summary = results.current_summary(experiment)
    arm = next(arm for arm in experiment.arm_list if arm.name == arm_name)
    return _warnings(arm, results.report_of(experiment, summary) if summary else None)


def offers(experiment: Experiment, report: dict[str, Any]) -> list[Offer]:
    """One for each arm with a panel."""
    return [
        Offer(arm, pipelines.is_default(arm.algorithm), _warnings(arm, report))
        for arm in experiment.arm_list
        if arm.algorithm
    ]


def _warnings(arm: Arm, report: dict[str, Any] | None) -> list[str]:
    verdict = report["verdict"] if report else {"winner": None, "warnings": []}
    found = []
    if verdict["winner"] is None:
        found.append(f"The results do not show that {arm.name} is better.")
    elif verdict["winner"] != arm.name:
        found.append(f"The results favour {verdict['winner']}, not {arm.name}.")
    elif verdict["warnings"]:
        found.append(f"{arm.name} won, but with a warning: {' '.join(verdict['warnings'])}")
    if arm.interface:
        found.append(f"Only its algorithm becomes the default, not its interface ({arm.interface}).")
    return found
