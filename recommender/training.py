"""Training and publishing models.

Each training writes a file of its own and the newest ready version serves, so two at once cannot harm each
other, and one that fails leaves the last good model in place.
"""

import datetime as dt
import hashlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from django.db import transaction
from django.db.models import Count, Max
from django.utils import timezone

from recommender.algorithms.data import Dataset
from recommender.algorithms.live import LiveModel
from recommender.algorithms.specs import scorer_of
from recommender.algorithms.stage import name_in
from recommender.live_algorithm import specs_in_use
from recommender.loaded import model_for
from recommender.model_files import Trained, write_model
from recommender.models import Feedback, ModelVersion
from recommender.snapshot import last_feedback_id, live_dataset
from recommender.source import current_items

_VERSIONS_KEPT = 2  # another process may still be reading the one before
_ROWS_KEPT = 200
_ABANDONED_AFTER = dt.timedelta(hours=6)

Progress = Callable[[int, int, str], None]


def retrain(*, only_if_stale: bool = False, progress: Progress | None = None) -> list[ModelVersion]:
    """Train the live algorithm and every experiment's. A failure is recorded in its version, not raised."""
    stamp = _data_stamp()
    specs = [spec for spec in specs_in_use() if not only_if_stale or _is_stale(spec, stamp)]
    if not specs:
        return []
    last_id = last_feedback_id()
    dataset = _dated(live_dataset(up_to_id=last_id))
    versions: dict[str, ModelVersion] = {}
    # One algorithm's versions are published together, so that a web process holds their data only once.
    for name in dict.fromkeys(map(name_in, specs)):
        alike = [spec for spec in specs if name_in(spec) == name]
        try:
            for spec in alike:
                if progress:
                    progress(len(versions), len(specs), f"Training {spec}")
                versions[spec] = _train(spec, dataset, stamp, last_id)
        finally:
            _publish([versions[spec] for spec in alike if spec in versions])
    _tidy()
    return [versions[spec] for spec in specs]


def ensure_model() -> None:
    """Train unless the newest model of every algorithm in use loads."""
    if not all(_newest_loads(spec) for spec in specs_in_use()):
        retrain()


def _newest_loads(spec: str) -> bool:
    version = ready_version(spec)
    if version is None:
        return False
    with model_for(spec, current_items().items) as loaded:
        return bool(loaded.version == version.pk)


def needs_retraining() -> bool:
    stamp = _data_stamp()
    return any(_is_stale(spec, stamp) for spec in specs_in_use())


def ready_version(spec: str) -> ModelVersion | None:
    ready = ModelVersion.objects.filter(spec=scorer_of(spec), status=ModelVersion.Status.READY)
    return ready.order_by("-pk").first()


def _is_stale(spec: str, stamp: str) -> bool:
    version = ready_version(spec)
    return version is None or version.data_stamp != stamp


def _data_stamp() -> str:
    items = current_items().items
    digest = hashlib.sha256(str(Feedback.objects.aggregate(Count("pk"), Max("written_at"))).encode())
    # Each process numbers features its own way, so only their count per item is comparable.
    for array in (items.ids, items.features.indptr):
        digest.update(np.asarray(array, dtype=np.int64).tobytes())
    return digest.hexdigest()


def _dated(dataset: Dataset) -> Dataset:
    """Live events have times, so a live model must be ready for them even if no import had any."""
    interactions = dataset.interactions
    if interactions.times is not None:
        return dataset
    return replace(dataset, interactions=replace(interactions, times=np.zeros(len(interactions))))


def _train(spec: str, dataset: Dataset, stamp: str, last_id: int) -> ModelVersion:
    version = ModelVersion.objects.create(
        spec=spec,
        data_stamp=stamp,
        user_count=len(dataset.user_ids),
        item_count=len(dataset.items),
        feedback_count=len(dataset.interactions),
    )
    try:
        state = LiveModel.train(spec, dataset).state()
        write_model(
            version, Trained(dataset.user_ids, dataset.items.ids, dataset.items.feature_names, last_id, state)
        )
    except Exception as error:  # a researcher's own algorithm may raise anything
        version.status, version.error = ModelVersion.Status.FAILED, f"{type(error).__name__}: {error}"
    version.finished_at = timezone.now()
    version.save()
    return version


@transaction.atomic
def _publish(versions: list[ModelVersion]) -> None:
    for version in versions:
        if version.status == ModelVersion.Status.TRAINING:
            version.status = ModelVersion.Status.READY
            version.save()


def _tidy() -> None:
    status = ModelVersion.Status
    ModelVersion.objects.filter(
        status=status.TRAINING, started_at__lt=timezone.now() - _ABANDONED_AFTER
    ).update(status=status.FAILED, error="The process that was training it stopped.")
    keep = dict.fromkeys(specs_in_use(), _VERSIONS_KEPT)
    for version in ModelVersion.objects.filter(status=status.READY).order_by("-pk"):
        if keep.get(version.spec, 0) > 0:
            keep[version.spec] -= 1
        else:
            ModelVersion.objects.filter(pk=version.pk).update(status=status.RETIRED, file="")
            version.file.delete(save=False)
    for version in ModelVersion.objects.filter(status=status.FAILED).exclude(file=""):
        version.file.delete()
    ended = ModelVersion.objects.filter(status__in=[status.RETIRED, status.FAILED])
    ended.filter(pk__in=list(ended.order_by("-pk").values_list("pk", flat=True)[_ROWS_KEPT:])).delete()
