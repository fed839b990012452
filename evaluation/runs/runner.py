"""Starting, carrying out, repeating and deleting runs."""

import dataclasses
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.utils import timezone

from evaluation.offline import EvaluationError, evaluate, models, own_metrics
from evaluation.offline.engine import Progress, planned
from evaluation.offline.settings import DATED_PROTOCOLS, Settings
from evaluation.offline.summary import Summary
from evaluation.runs import data_sets, record, run_files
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
    given = dict(options or {})
    metrics = _own_metrics(given.pop("metrics", None))
    settings = Settings.of(protocol, **given)
    checked = {key: value for key, value in dataclasses.asdict(settings).items() if key != "protocol"}
    run = Run(
        name=name or f"{protocol} on {data_set.name}"[:120],
        data_set=data_set,
        protocol=protocol,
        algorithms=list(dict.fromkeys(algorithms)),
        options=checked | ({"metrics": metrics} if metrics else {}),
        sweep=dict(sweep or {}),
        owner=owner,
        repeat_of=repeat_of,
        tracking=data_set.tracking and owner is None,
    )
    specs = specs_of(run)
    if any(len(spec) > _LONGEST_SPEC for spec in specs):
        raise EvaluationError(f"An algorithm and its parameters may take at most {_LONGEST_SPEC} characters.")
    planned(run.algorithms, protocol, _sweep_of(run), **checked)
    if data_set.finished_at:
        _check_data(data_set, settings)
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
        record.options_of(run),
        sweep=run.sweep,
        name=name,
        owner=owner,
        repeat_of=run,
    )


def same_numbers(run: Run, other: Run) -> bool:
    """On the metrics that both have under one definition, since a later version may have more."""
    summaries = [Summary(run.report), Summary(other.report)]
    shared = sorted(set.intersection(*({*summary.metrics} - {*summary.outdated} for summary in summaries)))

    def numbers(summary: Summary) -> list[Any]:
        return [
            (result["algorithm"], result["metrics"].get(metric), result["intervals"].get(metric))
            for result in summary.results
            for metric in shared
        ]

    return numbers(summaries[0]) == numbers(summaries[1])


def specs_of(run: Run) -> list[str]:
    specs: list[str] = run.algorithms
    return models.sweep(specs, run.sweep["parameter"], run.sweep["values"]) if run.sweep else specs


def carry_out(run: Run, progress: Progress) -> None:
    progress(0, 1, "Reading the ratings")
    data = data_sets.data_of(run.data_set)
    options: dict[str, Any] = record.options_of(run) | {"sweep": _sweep_of(run), "skip_unrunnable": True}
    report = evaluate(data, run.algorithms, run.protocol, progress=progress, **options)
    document = report.to_dict(every_metric=True)
    summary = Summary(document)
    metric = summary.main_metrics[0]
    readings = {name: summary.reading(metric, name) for name in summary.algorithms}
    headline = {
        "metric": metric,
        "leader": summary.leader(metric),
        "label": summary.label(metric),
        "disagree": bool(summary.disagreements()),
        "readings": [[name, reading.value, reading.interval] for name, reading in readings.items()],
    }
    progress(1, 1, "Saving the lists")
    files = {} if run.tracking else run_files.save(report)
    unfinished = Run.objects.filter(pk=run.pk, finished_at=None)
    if not unfinished.update(report=document, headline=headline, files=files, finished_at=timezone.now()):
        run_files.remove(files)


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
    for run in Run.objects.filter(deleted_at__lt=before).only("files"):
        run_files.remove(run.files)
        run.delete()
    for data_set in DataSet.objects.filter(deleted_at__lt=before, runs=None):
        data_sets.remove_files(data_set)
        data_set.delete()


def _sweep_of(run: Run) -> dict[str, list[str]] | None:
    return {run.sweep["parameter"]: run.sweep["values"]} if run.sweep else None


def _own_metrics(names: object) -> list[str]:
    listed = [names] if isinstance(names, str) else names or []
    if not isinstance(listed, list | tuple) or not all(isinstance(name, str) for name in listed):
        raise EvaluationError("metrics must be a list of names.")
    return [metric.name for metric in own_metrics.chosen(listed)]


def _check_data(data_set: DataSet, settings: Settings) -> None:
    """What its description already shows is told at once, not by the job."""
    name, protocol, has_test = data_set.name, settings.protocol, bool(data_set.summary.get("test"))
    if not data_set.file:
        raise EvaluationError(f"The ratings of {name} are no longer kept.")
    if has_test and protocol != "split":
        raise EvaluationError(f"{name} has a test file of its own, so choose the protocol split.")
    if protocol == "split" and not has_test:
        raise EvaluationError(f"split needs a test file, and {name} has none. Upload the two together.")
    if protocol in DATED_PROTOCOLS and not data_set.summary["dates"]:
        raise EvaluationError(f"{protocol} needs dates, and {name} has none. Use loo instead.")
    if settings.predicts_ratings and not data_set.has_ratings:
        raise EvaluationError(f"{protocol} predicts stars, and {name} has none. Use loo instead.")
