"""A data set's ratings as one stored file of arrays, and its description."""

import io
import json
import uuid
from typing import Any

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from scipy import sparse

from evaluation.offline import Data
from evaluation.offline.settings import iso
from recommender.algorithms.data import Items
from recommender.algorithms.history import pack, unpack

_TAIL_POINTS = 200
_HEAD_SHARE = 0.2


def save_data(data: Data) -> str:
    items = data.items
    texts = {
        "user_ids": data.user_ids.tolist(),
        "item_ids": items.ids.tolist(),
        "feature_names": list(items.feature_names),
        "titles": items.titles and list(items.titles),
        "simulated": data.simulated,
        "notes": data.notes,
        "tags": items.tags,
        "has_ratings": data.has_ratings,
        "lines": data.lines,
        "allergens": data.allergens and [None if held is None else sorted(held) for held in data.allergens],
    }
    arrays: dict[str, Any] = pack(data.log) | {
        "texts": np.frombuffer(json.dumps(texts).encode(), dtype=np.uint8),
        "feature_columns": items.features.indices,
        "feature_starts": items.features.indptr,
    }
    arrays |= {f"measures.{key}": amounts for key, amounts in items.measures.items()}
    if data.test is not None:
        arrays |= {f"test.{key}": column for key, column in pack(data.test).items()}
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    return default_storage.save(f"offline/{uuid.uuid4().hex}.npz", ContentFile(content.getvalue()))


def read_data(name: str) -> Data:
    """Files of earlier releases lack measures, tags, a test part and what exclusions need."""
    with default_storage.open(name) as stream, np.load(stream) as arrays:
        texts = json.loads(arrays["texts"].tobytes())
        columns, starts, log = arrays["feature_columns"], arrays["feature_starts"], unpack(arrays)
        measures, test = (
            {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}
            for prefix in ("measures.", "test.")
        )
    names = texts["feature_names"]
    features = sparse.csr_array((np.ones(len(columns)), columns, starts), shape=(len(starts) - 1, len(names)))
    items = Items(np.array(texts["item_ids"]), features, names, texts["titles"], measures, texts.get("tags"))
    return Data(
        np.array(texts["user_ids"]),
        items,
        log,
        texts["simulated"],
        tuple(texts["notes"]),
        unpack(test) if test else None,
        texts.get("has_ratings", True),
        texts.get("lines"),
        texts.get("allergens"),
    )


def describe(data: Data) -> dict[str, Any]:
    """Sizes, the distribution of ratings to the nearest half star, and the long tail."""
    ratings, times = data.ratings, data.log.times
    per_user = np.bincount(ratings.users)
    per_item = np.sort(np.bincount(ratings.items))[::-1]
    stars, counts = np.unique(np.round(ratings.values * 2) / 2, return_counts=True)
    spaced = (space(1, len(per_item), _TAIL_POINTS // 2) for space in (np.geomspace, np.linspace))
    ranks = np.unique(np.concatenate(list(spaced)).round().astype(np.int64))
    return {
        "hash": data.hash,
        "simulated": data.simulated,
        "users": len(data.user_ids),
        "recipes": len(data.items),
        "ratings": len(ratings),
        "repeats": len(data.log) - len(ratings),
        "ingredients": len(data.items.feature_names),
        "density": len(ratings) / len(data.user_ids) / len(data.items),
        "mean_rating": float(ratings.values.mean()),
        "per_user": {
            "least": int(per_user.min()),
            "median": float(np.median(per_user)),
            "most": int(per_user.max()),
        },
        "dates": None if times is None else [iso(times.min())[:10], iso(times.max())[:10]],
        "distribution": list(zip(stars.tolist(), counts.tolist(), strict=True)),
        "long_tail": list(zip(ranks.tolist(), per_item[ranks - 1].tolist(), strict=True)),
        "head_share": float(per_item[: max(1, round(len(per_item) * _HEAD_SHARE))].sum() / len(ratings)),
        "notes": list(data.notes),
        "has_ratings": data.has_ratings,
        "test": None if data.test is None else len(data.test),
        "measures": [key for key, amounts in data.items.measures.items() if not np.isnan(amounts).all()],
    }
