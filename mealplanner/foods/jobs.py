from typing import Any

from django.core.files.storage import default_storage

from mealplanner.foods.sources.loading import load_download
from mealplanner.jobs.kinds import JobContext, JobFailed, job_kind
from mealplanner.tabular import Source, TableError

LOAD_FOODS = "load_foods"


@job_kind(LOAD_FOODS)
def load_foods(job: JobContext) -> dict[str, Any]:
    stored = job.parameters["stored"]
    if not default_storage.exists(stored):
        raise JobFailed("The uploaded file is no longer here. Upload it again.")
    source = Source(
        job.parameters["name"], lambda: default_storage.open(stored), default_storage.size(stored)
    )
    try:
        report = load_download(source, job.progress)
    except TableError as error:
        default_storage.delete(stored)
        raise JobFailed(str(error)) from None
    default_storage.delete(stored)
    return report
