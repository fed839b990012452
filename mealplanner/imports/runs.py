"""An import in the browser: keep the upload, preview it, then import it, each as a job."""

import tempfile
import uuid
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import IO, Any, cast

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from mealplanner.accounts.models import User
from mealplanner.imports import fetching
from mealplanner.imports.columns import layouts_of, table_sources
from mealplanner.imports.held_back import Audience
from mealplanner.imports.importing import import_recipes
from mealplanner.imports.models import ImportRun
from mealplanner.imports.report import Report
from mealplanner.imports.sources import read_fetched
from mealplanner.jobs.kinds import JobContext, JobFailed
from mealplanner.jobs.queue import cancel, enqueue
from mealplanner.recipes.formats import Failure, ImportLimits, Result, read_source
from mealplanner.recipes.formats.containers import unpacked
from mealplanner.recipes.retraining import request_retrain
from mealplanner.tabular import Source
from mealplanner.tabular.source import MB

Stage = ImportRun.Stage

PERSONAL_LIMITS = ImportLimits(file_bytes=100 * MB, unpacked_bytes=500 * MB)
PERSONAL_RECIPES = 2000
UPLOAD_LIFETIME = timedelta(days=7)


def begin(run: ImportRun, files: Sequence["File[Any]"], user: User) -> ImportRun:
    """Uploads go to storage, since the worker may be on another machine."""
    for file in files:
        _keep(run, file.name or "Upload", file)
    others = f" and {len(files) - 1} more" if len(files) > 1 else ""
    run.name = (run.url or run.uploads[0]["name"])[:250] + others
    if any(layout.holds_up for layout in layouts_of(run)):
        run.stage = Stage.COLUMNS
    run.save()
    if run.stage == Stage.PREVIEW:
        start_job(run, "import_preview", user)
    return run


def advance(
    run: ImportRun, allowed: Sequence[str], stage: str, kind: str, user: User, **changes: Any
) -> bool:
    """Move on and start the job, once: a doubled click finds the run busy."""
    with transaction.atomic():
        current = ImportRun.objects.select_for_update().get(pk=run.pk)
        if current.stage not in allowed or current.is_busy:
            return False
        ImportRun.objects.filter(pk=run.pk).update(stage=stage, **changes)
        start_job(run, kind, user)
    return True


def start_job(run: ImportRun, kind: str, user: User) -> None:
    ImportRun.objects.filter(pk=run.pk).update(job=enqueue(kind, {"run": run.pk}, owner=user))


def table_source(run: ImportRun) -> Source | None:
    """The first of the tables whose columns can be chosen."""
    return next(table_sources(run), None)


def preview(run: ImportRun, job: JobContext) -> None:
    if run.url and not run.uploads:
        try:
            page = fetching.fetch(run.url)
        except fetching.FetchError as error:
            raise JobFailed(str(error)) from None
        _keep(run, page.url, ContentFile(page.content))
        run.save(update_fields=["uploads"])
    report = _process(run, job, dry_run=True)
    if run.owner_id and report.total == report.counts["created"] == 1:  # one new recipe needs no second look
        run.stage = Stage.IMPORTING
        run.save(update_fields=["stage"])
        carry_out(run, job)


def carry_out(run: ImportRun, job: JobContext) -> None:
    _process(run, job, dry_run=False)
    uploads, run.uploads, run.stage = run.uploads, [], Stage.IMPORTED
    run.save(update_fields=["uploads", "stage"])
    for upload in uploads:
        default_storage.delete(upload["key"])
    if not run.owner_id and run.changes.exists():
        request_retrain()


def discard(run: ImportRun) -> None:
    """For a run that has stored no recipe."""
    if run.job:
        cancel(run.job)
    for name in stored_files(run):
        default_storage.delete(name)
    run.delete()


def discard_abandoned() -> None:
    old = ImportRun.objects.filter(created_at__lt=timezone.now() - UPLOAD_LIFETIME, changes=None)
    for run in old.filter(stage__in=[Stage.COLUMNS, Stage.PREVIEW, Stage.IMPORTING]):
        if not run.is_busy:
            discard(run)


def stored_files(run: ImportRun) -> list[str]:
    return [upload["key"] for upload in run.uploads] + ([run.report] if run.report else [])


def _keep(run: ImportRun, name: str, content: "File[Any]") -> None:
    key = default_storage.save(f"tmp/imports/{uuid.uuid4().hex}", content)
    run.uploads.append({"name": name, "key": key, "size": content.size})


def _process(run: ImportRun, job: JobContext, dry_run: bool) -> Report:
    total = None if dry_run else run.summary.get("total")

    def progress(count: int) -> None:
        job.progress(
            count, total, f"{'Checked' if dry_run else 'Imported'} {count:,} recipe{pluralize(count)}"
        )

    with tempfile.TemporaryFile("w+", encoding="utf-8-sig", newline="") as stream:
        report = Report(stream, Audience.of(job.owner))
        results = _results(run, report, photos=not dry_run)
        import_recipes(
            run, _capped(run, results) if run.owner_id else results, report, progress, dry_run=dry_run
        )
        stream.seek(0)
        replaced = run.report
        run.report = default_storage.save(
            f"imports/{uuid.uuid4().hex}.csv", File(cast(IO[bytes], stream.buffer))
        )
    run.summary = report.summary()
    run.save(update_fields=["report", "summary"])
    if replaced:
        default_storage.delete(replaced)
    return report


def _results(run: ImportRun, report: Report, photos: bool) -> Iterator[Result]:
    limits = PERSONAL_LIMITS if run.owner_id else ImportLimits()
    for upload in run.uploads:
        if not default_storage.exists(upload["key"]):
            raise JobFailed(f"The upload {upload['name']} is no longer kept. Upload it again.")
        with (
            default_storage.open(upload["key"]) as stored,
            unpacked(upload["name"], cast(IO[bytes], stored), lambda size: None) as source,
        ):
            if run.url:
                yield from read_fetched(
                    source, run.mapping, limits, photos=photos, on_unread=report.pass_over
                )
            else:
                yield from read_source(source, run.mapping, limits, report.pass_over)


def _capped(run: ImportRun, results: Iterator[Result]) -> Iterator[Result]:
    yield from islice(results, PERSONAL_RECIPES)
    if next(results, None):
        yield Failure(
            run.name, "", f"only the first {PERSONAL_RECIPES:,} recipes of a personal import are read."
        )
