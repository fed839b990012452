"""Making data sets: each is read or drawn once by a job, then frozen."""

import uuid
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from evaluation.offline import Data, EvaluationError, load, simulate
from evaluation.offline.loading import Zeta, zeta_values
from evaluation.runs.data_files import describe, read_data, save_data
from evaluation.runs.live import live_data
from evaluation.runs.models import DataSet, Work
from mealplanner.accounts.models import User
from mealplanner.jobs.queue import enqueue
from mealplanner.tabular import Source
from mealplanner.tabular.source import MB, size_text

MOST_UPLOAD_BYTES = 500 * MB


def snapshot(owner: User | None = None, name: str = "", zeta: Zeta = None) -> DataSet:
    """The live ratings and implicit events, as they are when the job starts."""
    return _start(DataSet.Kind.LIVE, name or snapshot_name(), owner, _checked_zeta(zeta))


def snapshot_name() -> str:
    return f"Live feedback, {timezone.localtime():%Y-%m-%d %H:%M}"


def simulated(owner: User | None = None, seed: int = 0, name: str = "") -> DataSet:
    """The simulation with this seed; it is drawn only once."""
    for known in DataSet.objects.filter(kind=DataSet.Kind.SIMULATED, source__seed=seed, deleted_at=None):
        if known.status not in ("failed", "cancelled") and name in ("", known.name):
            return known
    name = name or "Simulated study" + (f", seed {seed}" if seed else "")
    return _start(DataSet.Kind.SIMULATED, name, owner, {"seed": seed})


def upload(
    owner: User,
    ratings: "UploadedFile[Any]",
    recipes: "UploadedFile[Any] | None" = None,
    name: str = "",
    test: "UploadedFile[Any] | None" = None,
    zeta: Zeta = None,
    **reading: Any,
) -> DataSet:
    """`reading` holds the keyword arguments of `evaluation.offline.load`."""
    reading |= _checked_zeta(zeta)
    given = {
        role: file for role, file in (("ratings", ratings), ("recipes", recipes), ("test", test)) if file
    }
    for file in given.values():
        if (file.size or 0) > MOST_UPLOAD_BYTES:
            raise EvaluationError(
                f"{file.name} is over {size_text(MOST_UPLOAD_BYTES)}. Use the evaluate command for it."
            )
    files = {
        role: {"name": file.name, "stored": default_storage.save(f"tmp/offline/{uuid.uuid4().hex}", file)}
        for role, file in given.items()
    }
    name = name or str(ratings.name)[:120]
    return _start(DataSet.Kind.UPLOAD, name, owner, {"files": files, "reading": reading})


def data_of(data_set: DataSet) -> Data:
    """Its ratings, prepared first if no job has done so yet."""
    if not data_set.finished_at:
        try:
            freeze(data_set, _from_source(data_set))
        except (FileNotFoundError, EvaluationError):
            # Another job may have finished first and removed the uploads.
            data_set.refresh_from_db()
            if not data_set.finished_at:
                raise
    try:
        if data_set.file:
            return read_data(data_set.file)
    except FileNotFoundError:
        pass
    raise EvaluationError(f"The ratings of {data_set.name} are no longer kept.")


def freeze(data_set: DataSet, data: Data) -> None:
    """Of two jobs that prepare one data set, the first wins, so all its runs see the same ratings."""
    file = save_data(data)
    unprepared = DataSet.objects.filter(pk=data_set.pk, finished_at=None)
    if not unprepared.update(file=file, summary=describe(data), finished_at=timezone.now()):
        default_storage.delete(file)
    data_set.refresh_from_db()
    _remove_uploads(data_set)


def remove_files(data_set: DataSet) -> None:
    if data_set.file:
        DataSet.objects.filter(pk=data_set.pk).update(file="")
        default_storage.delete(data_set.file)
    _remove_uploads(data_set)


def start_job(work: Work, kind: str) -> None:
    job = enqueue(kind, {"id": work.pk}, owner=work.owner)
    work.refresh_from_db()
    work.job = job
    work.save(update_fields=["job"])


def _checked_zeta(zeta: Zeta) -> dict[str, Any]:
    """A mistake is told at once, not by the job."""
    return {"zeta": vars(zeta_values(zeta))} if zeta else {}


def _start(kind: str, name: str, owner: User | None, source: dict[str, Any]) -> DataSet:
    data_set = DataSet.objects.create(kind=kind, name=name, owner=owner, source=source)
    start_job(data_set, "prepare_data_set")
    return data_set


def _from_source(data_set: DataSet) -> Data:
    if data_set.kind == DataSet.Kind.SIMULATED:
        return simulate(data_set.source["seed"])
    if data_set.kind == DataSet.Kind.LIVE:
        return live_data(data_set.source.get("zeta"))
    files = {role: _stored(**file) for role, file in data_set.source["files"].items()}
    return load(files["ratings"], files.get("recipes"), test=files.get("test"), **data_set.source["reading"])


def _stored(name: str, stored: str) -> Source:
    if not default_storage.exists(stored):
        raise EvaluationError(f"{name} is no longer kept. Upload it again.")
    return Source(name, lambda: default_storage.open(stored), default_storage.size(stored))


def _remove_uploads(data_set: DataSet) -> None:
    for file in data_set.source.get("files", {}).values():
        default_storage.delete(file["stored"])
