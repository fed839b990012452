"""Small array operations that the algorithms share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from recommender.algorithms.data import Floats, Indexes, Interactions


def round_predictions(predictions: Floats) -> Floats:
    """To 1e-9, before any cut-off or ranking: a weighted mean of 3s often comes out just under 3."""
    return np.round(predictions, 9)


def ratio(top: NDArray[Any], bottom: NDArray[Any], otherwise: float = np.nan) -> Floats:
    """top / bottom where bottom is positive."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(bottom > 0, top / bottom, otherwise)


def resized(values: NDArray[Any], size: int, fill: float = 0) -> NDArray[Any]:
    """`values`, cut or padded to `size` along the last axis."""
    if values.shape[-1] >= size:
        return values[..., :size]
    padding = np.full((*values.shape[:-1], size - values.shape[-1]), fill, values.dtype)
    return np.concatenate([values, padding], axis=-1)


def totals(bins: NDArray[Any], weights: NDArray[Any] | None, size: int) -> Floats:
    """The sum of the weights in each of `size` bins. Higher bins are left out."""
    return np.bincount(bins, weights, size)[:size].astype(np.float64, copy=False)


def entries(matrix: sparse.csr_array, rows: NDArray[Any]) -> tuple[Indexes, Indexes]:
    """Where these rows' entries lie in `data` and `indices`, and which of `rows` each belongs to.

    For a few rows this is several times faster than slicing the matrix.
    """
    starts = matrix.indptr[rows]
    lengths = matrix.indptr[rows + 1] - starts
    owners = np.repeat(np.arange(len(rows)), lengths)
    return np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners], owners


def weighted_rows(matrix: sparse.csr_array, weights: NDArray[Any]) -> NDArray[Any]:
    """weights @ matrix, reading only the rows whose weight is not zero."""
    rows, weights = np.flatnonzero(weights), weights.astype(matrix.dtype)
    if len(rows) > 12:
        return np.asarray(matrix[rows].T @ weights[rows])
    sums = np.zeros(matrix.shape[1], matrix.dtype)
    for row in rows.tolist():
        span = slice(matrix.indptr[row], matrix.indptr[row + 1])
        np.add.at(sums, matrix.indices[span], matrix.data[span] * weights[row])
    return sums


def sum_of_rows(
    weights: NDArray[Any], rows: NDArray[np.float32], out: NDArray[np.float32] | None = None
) -> NDArray[np.float32]:
    """weights @ rows, without BLAS: its kernels round the last few items differently, which splits ties."""
    total: NDArray[np.float32] = np.einsum("s,si->i", weights.astype(np.float32), rows, out=out)
    return total


def compact(matrix: Any, dtype: Any = np.float64) -> sparse.csr_array:
    """CSR with 32-bit indices, which make products faster and models smaller."""
    matrix = sparse.csr_array(matrix)
    index = np.int32 if matrix.nnz < 2**31 else np.int64
    parts = (
        matrix.data.astype(dtype, copy=False),
        matrix.indices.astype(index, copy=False),
        matrix.indptr.astype(index, copy=False),
    )
    return sparse.csr_array(parts, shape=matrix.shape)


def with_data(matrix: sparse.csr_array, data: NDArray[Any]) -> sparse.csr_array:
    """The same pattern of entries, holding other values."""
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def rating_matrix(interactions: Interactions, item_count: int) -> sparse.csr_array:
    """Users × items. Where a pair repeats, its last row counts."""
    pairs = interactions.users.astype(np.int64) * item_count + interactions.items
    rows = interactions.take(len(pairs) - 1 - np.unique(pairs[::-1], return_index=True)[1])
    shape = (int(rows.users.max(initial=-1)) + 1, item_count)
    return compact(sparse.csr_array((rows.values, (rows.users, rows.items)), shape=shape))


def liked_matrix(interactions: Interactions, item_count: int, min_rating: float) -> sparse.csr_array:
    """Users × items, with a 1 for each rating of `min_rating` or more."""
    ratings = rating_matrix(interactions, item_count)
    liked = with_data(ratings, (ratings.data >= min_rating).astype(np.float32))
    liked.eliminate_zeros()
    return liked


def largest(values: NDArray[Any], count: int) -> Indexes:
    """The positions of the `count` largest values, in no order. Which of several ties is arbitrary."""
    if count >= len(values):
        return np.arange(len(values))
    return np.argpartition(-values, count)[:count]
