"""Starting, carrying out, repeating and deleting runs."""

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from evaluation.offline import EvaluationError, evaluate, models
from evaluation.offline.engine import Progress
from evaluation.offline.settings import DATED_PROTOCOLS, Settings
from evaluation.offline.summary import Summary
from evaluation.runs import data_sets
from evaluation.runs.models import DataSet, Run, Work
from mealplanner.accounts.models import User
from mealplanner.jobs.queue import cancel

STUDY_ALGORITHMS = ("cb", "cf", "hybrid_recipe", "hybrid_ingr")
KEPT_AFTER_DELETION = timedelta(days=7)
_LONGEST_SPEC = 200


def start_run(
    data_set: DataSet,
    protocol: str,
    algorithms: Sequence[str],
    options: Mapping[str, Any] | None = None,
    *,
    sweep: Mapping[str, Any] | None = None,
    name: str = "",
    owner: User | None = None,
    repeat_of: Run | None = None,
) -> Run:
    """Queue a run, or raise EvaluationError. `options` are those of `evaluation.offline.evaluate`."""
    settings = Settings.of(protocol, **(options or {}))
    run = Run(
        name=name or f"{protocol} on {data_set.name}"[:120],
        data_set=data_set,
        protocol=protocol,
        algorithms=list(dict.fromkeys(algorithms)),
        options={key: value for key, value in dataclasses.asdict(settings).items() if key != "protocol"},
        sweep=dict(sweep or {}),
        owner=owner,
        repeat_of=repeat_of,
        tracking=data_set.tracking and owner is None,
    )
    specs = specs_of(run)
    if any(len(spec) > _LONGEST_SPEC for spec in specs):
        raise EvaluationError(f"An algorithm and its parameters may take at most {_LONGEST_SPEC} characters.")
    models.named(specs, settings.seed)
    if data_set.finished_at and not data_set.file:
        raise EvaluationError(f"The ratings of {data_set.name} are no longer kept.")
    if data_set.finished_at and protocol in DATED_PROTOCOLS and not data_set.summary["dates"]:
        raise EvaluationError(f"{protocol} needs dates, and {data_set.name} has none. Use loo instead.")
    run.save()
    data_sets.start_job(run, "offline_run")
    return run


def start_study(owner: User) -> Run:
    """The four classic algorithms on the simulation: rating prediction first, then recall."""
    data_set = data_sets.simulated(owner)
    names = {"loo-rating": "rating prediction", "loo": "recall under loo", "lloo": "recall under lloo"}
    runs = [
        start_run(data_set, protocol, STUDY_ALGORITHMS, name=f"Simulated study: {name}", owner=owner)
        for protocol, name in names.items()
    ]
    return runs[0]


def repeat(run: Run, owner: User) -> Run:
    name = f"{run.name.removesuffix(' (repeat)')[:111]} (repeat)"
    return start_run(
        run.data_set,
        run.protocol,
        run.algorithms,
        run.options,
        sweep=run.sweep,
        name=name,
        owner=owner,
        repeat_of=run,
    )


def same_numbers(run: Run, other: Run) -> bool:
    def numbers(report: dict[str, Any]) -> list[Any]:
        return [
            (result["algorithm"], result["metrics"], result["intervals"])
            for result in Summary(report).results
        ]

    return numbers(run.report) == numbers(other.report)


def specs_of(run: Run) -> list[str]:
    specs: list[str] = run.algorithms
    return models.sweep(specs, run.sweep["parameter"], run.sweep["values"]) if run.sweep else specs


def carry_out(run: Run, progress: Progress) -> None:
    progress(0, 1, "Reading the ratings")
    data = data_sets.data_of(run.data_set)
    report = evaluate(
        data, specs_of(run), run.protocol, skip_unrunnable=True, progress=progress, **run.options
    )
    document = report.to_dict(every_metric=True)
    summary = Summary(document)
    metric = summary.main_metrics[0]
    readings = {name: summary.reading(metric, name) for name in summary.algorithms}
    headline = {
        "metric": metric,
        "leader": summary.leader(metric),
        "readings": [[name, reading.value, reading.interval] for name, reading in readings.items()],
    }
    Run.objects.filter(pk=run.pk).update(report=document, headline=headline, finished_at=timezone.now())


def delete(work: Work) -> None:
    """Hide it and stop its job. `purge` removes it a week later."""
    if isinstance(work, DataSet) and work.runs.filter(deleted_at=None).exists():
        raise EvaluationError(
            "This data set has runs, which could not be repeated without it. Delete them first."
        )
    if work.job:
        cancel(work.job)
    work.deleted_at = timezone.now()
    work.save(update_fields=["deleted_at"])


def restore(work: Work) -> None:
    work.deleted_at = None
    work.save(update_fields=["deleted_at"])
    if isinstance(work, Run):
        restore(work.data_set)


def purge() -> None:
    before = timezone.now() - KEPT_AFTER_DELETION
    Run.objects.filter(deleted_at__lt=before).delete()
    for data_set in DataSet.objects.filter(deleted_at__lt=before, runs=None):
        data_sets.remove_files(data_set)
        data_set.delete()
