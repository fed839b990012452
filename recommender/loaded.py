"""The models that this process holds, kept in step with the database."""

import hashlib
import logging
import threading
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from django.db import DatabaseError

from recommender.algorithms.data import Dataset, Indexes, Interactions, Items
from recommender.algorithms.live import LiveModel
from recommender.algorithms.specs import scorer_of
from recommender.alignment import Alignment, find
from recommender.model_files import Trained, read_model
from recommender.models import ModelVersion
from recommender.sql import rows

logger = logging.getLogger(__name__)

UNTRAINED = 0
_MODELS_HELD = 8
_OWN_NEWS_LEFT_WAITING = 20
_NEWS_AT_ONCE = 2000  # a large import is left to the retraining that follows it


@dataclass(eq=False)
class _Data:
    """What a model has been told. The arms of an experiment, trained on the same data, share it."""

    identity: Hashable | None  # None: it is not shared
    alignment: Alignment
    user_ids: Indexes
    last_feedback_id: int
    new_users: dict[int, int] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


class LoadedModel:
    model: LiveModel
    _data: _Data

    def __init__(
        self, spec: str, version: int, catalogue: Items, beside: Iterable["LoadedModel"] = ()
    ) -> None:
        """Version `UNTRAINED` knows only the catalogue, and whatever feedback it then observes.

        It shares all that it can with one of the models `beside` it.
        """
        self.version = version
        if version == UNTRAINED:
            nothing = np.empty(0, dtype=np.int64)
            self._data = _Data(None, Alignment.of(nothing, [], catalogue), nothing, 0)
            no_feedback = Interactions(nothing, nothing, np.empty(0), np.empty(0))
            self.model = LiveModel.train(spec, Dataset(nothing, self.alignment.items, no_feedback))
            return
        trained = read_model(ModelVersion.objects.get(pk=version))
        identity = _identity(spec, trained)
        if alike := next((other for other in beside if identity and other._data.identity == identity), None):
            self._data, self.model = alike._data, alike.model.variant(spec, trained.state)
        else:
            alignment = Alignment.of(trained.item_ids, trained.feature_names, catalogue)
            self._data = _Data(identity, alignment, trained.user_ids, trained.last_feedback_id)
            self.model = LiveModel.restore(spec, trained.state, alignment.items)

    @property
    def alignment(self) -> Alignment:
        return self._data.alignment

    @property
    def lock(self) -> threading.Lock:
        return self._data.lock

    @property
    def can_share(self) -> bool:
        return self._data.identity is not None

    def user_row(self, user_id: int) -> int | None:
        known = self._data.user_ids
        row = int(known.searchsorted(user_id))
        return row if row < len(known) and known[row] == user_id else self._data.new_users.get(user_id)

    def follow(self, catalogue: Items) -> None:
        if catalogue is not self.alignment.catalogue:
            items = self.alignment.items
            alignment = Alignment.of(items.ids, items.feature_names, catalogue)
            self.model.set_items(alignment.items)
            self._data.alignment = alignment

    def observe_news(self, asker: int | None = None) -> None:
        """Everyone's new feedback since the training, so that trends need not wait for the next."""
        news = rows(
            "SELECT id, user_id, item_id, value, time FROM recommender_feedback"
            " WHERE id > %s AND value IS NOT NULL ORDER BY id DESC LIMIT %s",
            self._data.last_feedback_id,
            _NEWS_AT_ONCE,
        )
        # The asker's own feedback is in their profile, so it can wait for someone else's request.
        if len(news) <= _OWN_NEWS_LEFT_WAITING and all(row[1] == asker for row in news):
            return
        self._data.last_feedback_id = news[0][0]
        _, user_ids, item_ids, values, times = np.array(news[::-1], dtype=np.float64).T
        positions = find(self.alignment.catalogue.ids, item_ids.astype(np.int64))
        known = positions >= 0
        users = np.array([self._row_for_news(int(user_id)) for user_id in user_ids[known]], dtype=np.int64)
        items = self.alignment.rows[positions[known]]
        self.model.observe(Interactions(users, items, values[known], np.nan_to_num(times[known])))

    def _row_for_news(self, user_id: int) -> int:
        row = self.user_row(user_id)
        if row is None:
            row = self._data.new_users[user_id] = len(self._data.user_ids) + len(self._data.new_users)
        return row


def _identity(spec: str, trained: Trained) -> Hashable | None:
    part = LiveModel.shareable_part(spec, trained.state)
    ids = hashlib.sha256(trained.user_ids.tobytes() + trained.item_ids.tobytes()).digest()
    return part and (part, ids, trained.last_feedback_id)


_held: dict[str, tuple[object, LoadedModel]] = {}
_loading = threading.Lock()


@contextmanager
def model_for(spec: str, catalogue: Items, asker: int | None = None) -> Iterator[LoadedModel]:
    """The newest model of `spec`'s scorer, over `catalogue`, for this thread alone until the block ends."""
    loaded = _newest(scorer_of(spec), catalogue)
    with loaded.lock:
        loaded.follow(catalogue)
        loaded.observe_news(asker)
        yield loaded


def forget_models() -> None:
    _held.clear()


def _newest(spec: str, catalogue: Items) -> LoadedModel:
    # File names are unique, so they also tell versions apart after a restore has reused an id.
    ready = rows(
        "SELECT id, file FROM recommender_modelversion WHERE status = 'ready' AND spec = %s ORDER BY id DESC",
        spec,
    )
    held = _held.get(spec)
    if held and held[0] == ready[:1]:
        return held[1]
    # While one thread loads the new model, the others serve with the old.
    if held and _loading.locked():
        return held[1]
    with _loading:
        held = _held.get(spec)
        if not held or held[0] != ready[:1]:
            if held:
                held[1].model.forget_opinions()
            elif len(_held) >= _MODELS_HELD:
                del _held[next(iter(_held))]
            current, replaced = _others_than(spec)
            held = _held[spec] = (
                ready[:1],
                _load(spec, [version for version, _ in ready], catalogue, current),
            )
            for other in replaced:
                _held.pop(other, None)
        return held[1]


def _others_than(spec: str) -> tuple[list[LoadedModel], list[str]]:
    """The held models that are up to date, and the specs of those that would only keep old data alive.

    An algorithm that shares nothing is slow to load, so it serves on until it is asked for.
    """
    ready = ModelVersion.objects.filter(status=ModelVersion.Status.READY).order_by("pk")
    newest = {name: [(pk, file)] for name, pk, file in ready.values_list("spec", "pk", "file")}
    current, replaced = [], []
    for other, (key, loaded) in _held.items():
        if other != spec and key == newest.get(other, []):
            current.append(loaded)
        elif other != spec and (loaded.can_share or other not in newest):
            replaced.append(other)
    return current, replaced


def _load(spec: str, versions: list[int], catalogue: Items, beside: list[LoadedModel]) -> LoadedModel:
    for version in versions:
        try:
            return LoadedModel(spec, version, catalogue, beside)
        except (DatabaseError, MemoryError):
            raise
        except Exception as error:  # a lost or damaged file must not stop people planning
            logger.exception("Version %s of %s cannot be loaded; trying an older one.", version, spec)
            ModelVersion.objects.filter(pk=version, status=ModelVersion.Status.READY).update(
                status=ModelVersion.Status.FAILED, error=f"Its file cannot be loaded: {error}"
            )
    return LoadedModel(spec, UNTRAINED, catalogue)
