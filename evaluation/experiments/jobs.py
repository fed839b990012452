from typing import Any

from evaluation.experiments import daily_cleanup, results
from evaluation.experiments.models import Experiment
from evaluation.experiments.tasks import TIDY_JOB_KIND
from mealplanner.jobs.kinds import JobContext, JobFailed, job_kind


@job_kind(results.JOB_KIND)
def summarise_experiment(job: JobContext) -> dict[str, Any]:
    experiment = Experiment.objects.filter(pk=job.parameters["id"]).first()
    if experiment is None:
        raise JobFailed("The experiment has been deleted.")
    results.report_of(experiment, results.summarise(experiment, job.progress))
    return {"url": experiment.get_absolute_url()}


@job_kind(TIDY_JOB_KIND)
def tidy_research_logs(job: JobContext) -> dict[str, Any]:
    return {"rolled_up": daily_cleanup.tidy(job.progress)}
