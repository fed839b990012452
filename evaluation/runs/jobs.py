from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from evaluation.offline import EvaluationError
from evaluation.runs import data_sets, runner, tracking
from evaluation.runs.models import DataSet, Run
from mealplanner.jobs.kinds import JobContext, JobFailed, job_kind


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except EvaluationError as error:
        raise JobFailed(str(error)) from None
    except (DataSet.DoesNotExist, Run.DoesNotExist):
        raise JobFailed("It has been deleted.") from None
    except MemoryError:
        raise JobFailed("There is not enough memory for this.") from None


@job_kind("prepare_data_set")
def prepare_data_set(job: JobContext) -> dict[str, Any]:
    job.progress(0, None, "Reading the ratings")
    with _explained():
        data_set = DataSet.objects.get(pk=job.parameters["id"])
        data_sets.data_of(data_set)
    return {"url": data_set.get_absolute_url()}


@job_kind("offline_run")
def offline_run(job: JobContext) -> dict[str, Any]:
    with _explained():
        run = Run.objects.get(pk=job.parameters["id"])
        if not run.finished_at:
            runner.carry_out(run, job.progress)
    return {"url": run.get_absolute_url()}


@job_kind(tracking.JOB_KIND)
def track_live_models(job: JobContext) -> dict[str, Any]:
    """Having nothing to track is no failure."""
    job.progress(0, None, "Taking a snapshot")
    try:
        return {"url": tracking.track().get_absolute_url()}
    except EvaluationError as reason:
        return {"skipped": str(reason)}
