"""Large arrays as memory maps, so that a machine holds each once, however many processes use it.

What is mapped is a copy named after its content, which is never written again. So a model's own file can be
in any storage, and can be pruned, overwritten or restored while the model serves.
"""

import hashlib
import logging
import os
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

logger = logging.getLogger(__name__)

SMALLEST_BYTES = 2**20
KEPT_SECONDS = 300  # for the other processes to find. A mapping outlives its file.


def shared(array: NDArray[Any]) -> NDArray[Any]:
    """An equal array. Writing to it changes nobody else's."""
    if array.nbytes < SMALLEST_BYTES or not array.flags.c_contiguous:
        return array
    content = array.reshape(-1).view(np.uint8)
    path = _folder() / hashlib.sha256(content.data).hexdigest()
    try:
        if not _is_whole(path):
            _write(path, content)
        os.utime(path)
        return np.asarray(np.memmap(path, array.dtype, "c", shape=array.shape))
    except OSError as error:
        logger.warning("A model's array is not shared with other processes: %s", error)
        return array


def remove_old_copies() -> None:
    for path in _folder().glob("*"):
        with suppress(OSError):  # Another process was first, or Windows keeps what is mapped.
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()


def _folder() -> Path:
    return Path(settings.DATA_DIR, "run", "arrays")


def _is_whole(path: Path) -> bool:
    """A power cut can leave a file with a part missing."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == path.name
    except FileNotFoundError:
        return False


def _write(path: Path, content: NDArray[np.uint8]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    try:
        draft.write_bytes(content.data)
        if not _is_whole(path):  # Processes that start together should end up with the same file.
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
