from typing import Any

from django.urls import reverse

from evaluation.off_policy import site_estimates
from evaluation.off_policy.errors import OffPolicyError
from mealplanner.jobs.kinds import JobContext, JobFailed, job_kind


@job_kind(site_estimates.JOB_KIND)
def estimate_item_ctr(job: JobContext) -> dict[str, Any]:
    try:
        site_estimates.estimate(job.parameters["algorithm"], job.progress)
    except OffPolicyError as error:
        raise JobFailed(str(error)) from error
    return {"url": reverse("experiments:selection")}
