from typing import Any

from mealplanner.jobs.kinds import JobContext, JobFailed, job_kind


@job_kind("retrain")
def retrain_models(job: JobContext) -> dict[str, Any]:
    from recommender.training import retrain

    versions = retrain(only_if_stale=job.parameters.get("only_if_stale", False), progress=job.progress)
    if failures := [f"{version.spec}: {version.error}" for version in versions if version.error]:
        raise JobFailed("Training failed, so the last good model still serves. " + " ".join(failures))
    return {"versions": [version.pk for version in versions]}
