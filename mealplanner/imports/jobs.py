from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError

from mealplanner.imports import bulk, recomputing, runs, undoing, upgrading
from mealplanner.imports.models import BulkEdit, ImportRun
from mealplanner.jobs.kinds import JobContext, JobFailed, job_kind
from mealplanner.recipes.models import Recipe
from mealplanner.recipes.retraining import request_retrain

Stage = ImportRun.Stage


def _run_of(job: JobContext, *stages: str) -> ImportRun:
    run = ImportRun.objects.filter(pk=job.parameters["run"], stage__in=stages).first()
    if run is None:
        raise JobFailed("This import has moved on, or was discarded.")
    return run


def _progress(job: JobContext, verb: str) -> Callable[[int, int], None]:
    return lambda done, total: job.progress(done, total, f"{verb} {done:,} of {total:,} recipes")


@job_kind("import_preview")
def preview(job: JobContext) -> None:
    run = _run_of(job, Stage.PREVIEW, Stage.IMPORTING)
    (runs.preview if run.stage == Stage.PREVIEW else runs.carry_out)(run, job)


@job_kind("import")
def carry_out(job: JobContext) -> None:
    try:
        runs.carry_out(_run_of(job, Stage.IMPORTING), job)
    except ValidationError as error:
        raise JobFailed(error.messages[0]) from None


@job_kind("undo_import")
def undo(job: JobContext) -> None:
    _set_undone(_run_of(job, Stage.UNDONE), True, job)


@job_kind("redo_import")
def redo(job: JobContext) -> None:
    _set_undone(_run_of(job, Stage.IMPORTED), False, job)


def _set_undone(run: ImportRun, undone: bool, job: JobContext) -> None:
    undoing.set_undone(run, undone, _progress(job, "Undid" if undone else "Restored"))
    if not run.owner_id:
        request_retrain()


@job_kind("edit_recipes")
def edit_recipes(job: JobContext) -> None:
    bulk.apply_edit(BulkEdit.objects.get(pk=job.parameters["edit"]), _progress(job, "Changed"))


@job_kind("recompute_collection")
def recompute_collection(job: JobContext) -> None:
    recipes = Recipe.objects.filter(collection_id=job.parameters["collection"])
    recomputing.rewrite(list(recipes.values_list("pk", flat=True)), progress=_progress(job, "Recomputed"))
    request_retrain()


@job_kind(upgrading.JOB_KIND)
def reread_recipes(job: JobContext) -> dict[str, Any]:
    return {"recipes": upgrading.reread(_progress(job, "Read"))}


@job_kind("recompute_recipes")
def recompute_recipes(job: JobContext) -> dict[str, Any]:
    touched = recomputing.touched_by(job.parameters["names"], set(job.parameters["food_keys"]))
    recomputing.rewrite(touched, progress=_progress(job, "Recomputed"))
    return {"recipes": len(touched)}
