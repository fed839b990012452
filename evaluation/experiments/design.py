"""Checking and saving an experiment's design, and estimating how many people it needs."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

import numpy as np
from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Count, F
from django.utils import timezone

from evaluation.experiments.models import Arm, Experiment
from evaluation.online.errors import OnlineError
from evaluation.online.metrics import LIST_METRICS, METRICS
from evaluation.online.sample_size import Assumptions, SampleSize, sample_size
from mealplanner.accounts.models import User
from recommender.algorithms import registry
from recommender.clients import Client
from recommender.live_algorithm import MAX_SPEC_LENGTH
from recommender.models import Event, Impression

MOST_ARMS = 6  # with the default, their models all stay loaded
LONGEST_PERIOD_DAYS = 90
RECENT = timedelta(days=28)
_ARM_NAME = re.compile(r"[^\W_][\w .+-]{0,39}")
_WEIGHTS = (0.01, 1000)


def draft(owner: User | None) -> Experiment:
    return Experiment(owner=owner, simulated=settings.DEMO)


def apply_design(experiment: Experiment, **design: Any) -> Experiment:
    """Sets these fields and checks the whole, without saving. Raises ValidationError."""
    for name, value in design.items():
        setattr(experiment, name, value)
    arms = checked_arms(experiment.arms)
    experiment.arms = [asdict(arm) for arm in arms]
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


def checked_arms(given: Sequence[Mapping[str, Any]]) -> list[Arm]:
    if not 2 <= len(given) <= MOST_ARMS:
        raise ValidationError(f"An experiment has from 2 to {MOST_ARMS} arms, not {len(given)}.")
    arms = [
        Arm(arm["name"].strip(), (arm["algorithm"] or "").strip() or None, arm.get("weight", 1))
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
        if arm.algorithm:
            _check_algorithm(arm.name, arm.algorithm)
    if len({arm.name.casefold() for arm in arms}) < len(arms):
        raise ValidationError("Give each arm a name of its own.")
    return sorted(arms, key=lambda arm: arm.name)


def _check_algorithm(arm: str, spec: str) -> None:
    if len(spec) > MAX_SPEC_LENGTH:
        raise ValidationError(f"Arm {arm}: an algorithm may take at most {MAX_SPEC_LENGTH} characters.")
    try:
        registry.create(spec)
    except ValueError as error:
        raise ValidationError(f"Arm {arm}: {error}") from None


def needed(experiment: Experiment) -> SampleSize:
    weights = [arm.weight for arm in experiment.arm_list]
    return sample_size(Assumptions(**experiment.assumptions), weights, bool(experiment.period_days))


def measured_assumptions() -> Assumptions | None:
    """Of CTR on this site lately. None while it has had too little use."""
    key = "experiments:measured-assumptions"
    if not (known := cache.get(key)):
        cache.set(key, known := [_measure()], 3600)
    measured: Assumptions | None = known[0]
    return measured


def _measure() -> Assumptions | None:
    recent = {"time__gte": timezone.now() - RECENT, "client__lt": Client.ROBOT}
    shown = Impression.objects.filter(list_id=F("first_list_id"), **recent)
    taken = Event.objects.filter(kind__in=[Event.Kind.VIEW, Event.Kind.ADD], **recent).exclude(list_id="")
    lists = dict(shown.values_list("user_id").annotate(count=Count("pk")))
    accepted = dict(taken.values_list("user_id").annotate(count=Count("list_id", distinct=True)))
    trials = np.array(list(lists.values()), dtype=float)
    return Assumptions.measured(np.minimum([accepted.get(user, 0) for user in lists], trials), trials)
