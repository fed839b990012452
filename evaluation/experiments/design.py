"""Checking and saving an experiment's design, and estimating how many people it needs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from evaluation.experiments import pipelines
from evaluation.experiments.models import Arm, Experiment
from evaluation.experiments.traffic import RECENT as RECENT
from evaluation.experiments.traffic import measured_assumptions as measured_assumptions
from evaluation.online.errors import OnlineError
from evaluation.online.interleaving import people_needed
from evaluation.online.logs import by_name
from evaluation.online.metrics import LIST_METRICS, METRICS
from evaluation.online.sample_size import Assumptions, SampleSize, sample_size
from mealplanner.accounts.models import User
from recommender.algorithms import registry
from recommender.algorithms.pipeline import Pipeline
from recommender.live_algorithm import MAX_SPEC_LENGTH

MOST_ARMS = 6  # with the default, their models all stay loaded
LONGEST_PERIOD_DAYS = 90
LONGEST_HISTORY_DAYS = 90
LONGEST_LIST = 20
_ARM_NAME = re.compile(r"[^\W_][\w .+-]{0,39}")
_WEIGHTS = (0.01, 1000)


def draft(owner: User | None) -> Experiment:
    return Experiment(owner=owner, simulated=settings.DEMO)


def apply_design(experiment: Experiment, **design: Any) -> Experiment:
    """Sets these fields and checks the whole, without saving. Raises ValidationError.

    With `arms`, `control` may name one of them. Otherwise it is the first by name.
    """
    control = design.pop("control", None) or ("" if "arms" in design else experiment.control)
    saved = set(experiment.algorithms) if experiment.pk else None
    for name, value in design.items():
        setattr(experiment, name, value)
    arms = checked_arms(experiment.arms, control)
    if {
        arm.algorithm for arm in arms if arm.algorithm
    } != saved:  # a draft that is saved again keeps its meaning
        arms = checked_arms([arm.stored() for arm in pipelines.with_one_reranker(arms)], arms[0].name)
    experiment.arms = [arm.stored() for arm in arms]
    if experiment.is_interleaved:
        _check_interleaving(experiment, arms)
    if experiment.period_days and len({arm.weight for arm in arms}) > 1:
        raise ValidationError("In a crossover everyone goes through every arm, so the weights must be equal.")
    if METRICS[experiment.metric] in LIST_METRICS and not all(arm.algorithm for arm in arms):
        raise ValidationError(
            f"An arm with no panel has no {experiment.deciding_metric.label}. "
            "Decide on days planned or on diet compliance instead."
        )
    try:
        experiment.assumptions = asdict(Assumptions(**experiment.assumptions))
    except OnlineError as error:
        raise ValidationError(str(error)) from None
    return experiment


def save_design(experiment: Experiment, **design: Any) -> Experiment:
    try:
        with transaction.atomic():
            if experiment.pk:
                experiment.refresh_from_db(from_queryset=Experiment.objects.select_for_update())
            if experiment.status != Experiment.Status.DRAFT:
                raise ValidationError(
                    "An experiment is frozen once it has started. Copy it to try another design."
                )
            apply_design(experiment, **design).save()
    except IntegrityError:
        raise ValidationError({"name": "Another experiment has this name."}) from None
    return experiment


def checked_arms(given: Sequence[Mapping[str, Any]], control: str = "") -> list[Arm]:
    """The control first."""
    if not 2 <= len(given) <= MOST_ARMS:
        raise ValidationError(f"An experiment has from 2 to {MOST_ARMS} arms, not {len(given)}.")
    arms = [
        Arm(
            arm["name"].strip(),
            (arm["algorithm"] or "").strip() or None,
            arm.get("weight", 1),
            **{key: arm[key] for key in ("length", "reasons", "stars") if key in arm},
        )
        for arm in given
    ]
    for arm in arms:
        if not _ARM_NAME.fullmatch(arm.name):
            raise ValidationError(
                f"{arm.name[:50]!r} cannot name an arm. Start with a letter or digit, and use at most 40 "
                "letters, digits, spaces and . _ + -"
            )
        if not _WEIGHTS[0] <= arm.weight <= _WEIGHTS[1]:
            raise ValidationError(f"Arm {arm.name}: a weight is from {_WEIGHTS[0]} to {_WEIGHTS[1]:,}.")
        if arm.length is not None and not 1 <= arm.length <= LONGEST_LIST:
            raise ValidationError(f"Arm {arm.name}: a list has from 1 to {LONGEST_LIST} suggestions.")
        if arm.algorithm:
            _check_algorithm(arm.name, arm.algorithm)
            if arm.stars and not registry.create(arm.algorithm).predicts_ratings:
                raise ValidationError(
                    f"Arm {arm.name}: {arm.algorithm} predicts no ratings to show as stars."
                )
        elif arm.interface:
            raise ValidationError(f"Arm {arm.name} has no panel, so it cannot have {arm.interface}.")
    if len({arm.name.casefold() for arm in arms}) < len(arms):
        raise ValidationError("Give each arm a name of its own.")
    chosen = control.strip().casefold()
    arms.sort(key=lambda arm: (arm.name.casefold() != chosen, by_name(arm.name)))
    if chosen and arms[0].name.casefold() != chosen:
        names = ", ".join(arm.name for arm in arms)
        raise ValidationError(f"The control must be one of the arms ({names}), not {control[:50]!r}.")
    return arms


def _check_interleaving(experiment: Experiment, arms: Sequence[Arm]) -> None:
    if len(arms) != 2 or not all(arm.algorithm for arm in arms):
        raise ValidationError("Interleaving takes exactly two arms, each with an algorithm.")
    if experiment.period_days or arms[0].weight != arms[1].weight:
        raise ValidationError(
            "In interleaving every list has both rankers, so there are no periods or weights."
        )
    if experiment.metric not in ("ctr", "item_ctr"):
        raise ValidationError(
            f"Interleaving is decided on preference, not on {experiment.deciding_metric.label}."
        )
    if any(arm.algorithm and Pipeline.parse(arm.algorithm).samples for arm in arms):
        raise ValidationError("An interleaved list is never sampled. Leave the sampler out.")
    if any(arm.stars for arm in arms):
        raise ValidationError(
            "One ranker's predicted stars would favour its own suggestions. Leave them off."
        )
    if other := [aspect for aspect in pipelines.differences(arms) if aspect != "the scorer"]:
        raise ValidationError(
            f"Interleaving compares two scorers in one list, so {other[0]} must be the same in both arms. "
            "To test that, use an A/B test or a crossover."
        )
    if arms[0].length == 1:
        raise ValidationError("An interleaved list needs room for both rankers: a length of 2 or more.")


def _check_algorithm(arm: str, spec: str) -> None:
    if len(spec) > MAX_SPEC_LENGTH:
        raise ValidationError(f"Arm {arm}: an algorithm may take at most {MAX_SPEC_LENGTH} characters.")
    try:
        Pipeline.parse(spec)
    except ValueError as error:
        raise ValidationError(f"Arm {arm}: {error}") from None


def needed(experiment: Experiment) -> SampleSize:
    """In people, of whom housemates count as one."""
    assumed, weights = Assumptions(**experiment.assumptions), [arm.weight for arm in experiment.arm_list]
    if experiment.is_interleaved:
        people = people_needed(assumed)
        return SampleSize(people, [people, people], None)
    return sample_size(assumed, weights, bool(experiment.period_days))
