"""Trained models as `.npz` files of plain arrays, never pickle."""

import json
import tempfile
import uuid
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.core.files import File

from recommender.algorithms.base import State
from recommender.algorithms.data import Indexes
from recommender.models import ModelVersion
from recommender.shared_arrays import remove_old_copies, shared

FORMAT_VERSION = 1
_STATE_PREFIX = "state."


@dataclass(frozen=True, eq=False)
class Trained:
    """A model's state, and the ids and names that its rows and columns stand for."""

    user_ids: Indexes
    item_ids: Indexes
    feature_names: Sequence[str]
    last_feedback_id: int
    state: State


def write_model(version: ModelVersion, trained: Trained) -> None:
    """The file is whole before the version is saved with its name, so nobody reads half of one."""
    header = {
        "format": FORMAT_VERSION,
        "feature_names": list(trained.feature_names),
        "last_feedback_id": trained.last_feedback_id,
    }
    arrays = {_STATE_PREFIX + name: array for name, array in trained.state.items()}
    with tempfile.TemporaryFile() as buffer:
        np.savez(
            buffer,
            allow_pickle=False,
            header=np.frombuffer(json.dumps(header).encode(), dtype=np.uint8),
            user_ids=trained.user_ids,
            item_ids=trained.item_ids,
            **arrays,
        )
        version.file.save(f"{version.pk}-{uuid.uuid4().hex[:8]}.npz", File(buffer), save=False)


def read_model(version: ModelVersion) -> Trained:
    with version.file.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        header = json.loads(arrays["header"].tobytes())
        if header["format"] != FORMAT_VERSION:
            raise ValueError(
                f"{version.file.name} has model format {header['format']}, not {FORMAT_VERSION}."
            )
        state = {
            name.removeprefix(_STATE_PREFIX): shared(arrays[name])
            for name in arrays
            if name.startswith(_STATE_PREFIX)
        }
        user_ids, item_ids = arrays["user_ids"], arrays["item_ids"]
    remove_old_copies()
    return Trained(user_ids, item_ids, header["feature_names"], header["last_feedback_id"], state)
