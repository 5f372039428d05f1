"""Rows of any scale, turned into the unit vectors that the hidden layer takes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from softmaxbook._threads import map_threads
from softmaxbook.hierarchical.blocks import row_blocks
from softmaxbook.linear.design import take_rows
from softmaxbook.linear.validation import Matrix

# A column is centred if more than this share of it is not zero.
FULL = 0.9
SAMPLE_ROWS = 1001
# A column with an entry this many times its mean size is measured again without its largest 1%.
WILD = 20
# A column that is non-zero in more than this share of the rows is scaled down.
COMMON = 0.25
# The constant feature, as a fraction of the length of a typical row.
BIAS = 0.5


@dataclass(frozen=True)
class Scaling:
    """What is done to each column. The last is an extra, constant column, which gives the bias.

    A column that is seldom zero is centred on its median; the others keep their zeros, so a sparse
    matrix stays sparse. Each is then divided by the mean size of its non-zero entries, which
    leaves word counts much as they are, and common columns by up to 2 more, so that they do not
    drown the others. Last, each row is brought to unit length, so that one learning rate suits all
    data. The constant column keeps the length from being lost.
    """

    centres: Matrix  # one sparse row
    spreads: NDArray[np.float64]  # infinite for a column that never varied, which is thus ignored
    ranks: NDArray[np.int32]  # each column's place in the output, the most used first
    width: int  # the number of columns in the output

    @classmethod
    def of(cls, X: Matrix, threads: int) -> Self:
        """Measure the columns of a dense or CSR matrix."""
        m, n = X.shape
        medians = _medians(X)
        centres = _centres(medians)

        def measure(rows: slice) -> NDArray[np.float64]:
            block = _centred(take_rows(X, rows), centres)
            columns, sizes = block.indices.astype(np.intp), abs(block.data)
            largest = np.zeros(n + 1)
            np.maximum.at(largest, columns, sizes)
            return np.array([np.bincount(columns), np.bincount(columns, sizes), largest])

        # A block's totals are as long as a row is wide, so wide matrices get large blocks.
        blocks = row_blocks(X, threads, least=16 * n)
        measures = np.array(map_threads(measure, blocks, threads))
        uses, sizes = measures[:, :2].sum(axis=0)
        spreads = np.divide(sizes, uses, out=np.full(n + 1, np.inf), where=uses > 0)
        if len(wild := np.flatnonzero(measures[:, 2].max(axis=0) / WILD > spreads)):
            spreads[wild] = _trimmed_sizes(X[:, wild], medians[wild])
        spreads *= np.sqrt(np.maximum(uses / m / COMMON, 1))
        typical_length = np.sqrt(np.minimum(uses[:-1] / m, COMMON).sum())
        spreads[-1] = 1 / (BIAS * max(typical_length, np.sqrt(COMMON)))
        used = np.flatnonzero(uses)
        used = used[np.argsort(-uses[used], kind="stable")]
        ranks = np.zeros(n + 1, np.int32)
        ranks[used] = np.arange(len(used))
        return cls(centres, spreads, ranks, len(used))

    def __call__(self, X: Matrix) -> Matrix:
        """Return the scaled rows, as a float32 CSR matrix."""
        block = _centred(X, self.centres)
        with np.errstate(over="ignore", under="ignore"):
            values = np.clip(block.data / self.spreads.take(block.indices), -1e100, 1e100)
            lengths = np.sqrt(np.add.reduceat(values * values, block.indptr[:-1]))
            values /= np.repeat(lengths, np.diff(block.indptr))
            parts = values.astype(np.float32), self.ranks.take(block.indices), block.indptr
        return sparse.csr_array(parts, (X.shape[0], self.width))


def _medians(X: Matrix) -> NDArray[np.float64]:
    """Return the median of a sample of each column that is seldom zero, and 0 for the others."""
    m, n = X.shape
    filled = np.bincount(X.indices, X.data != 0) if sparse.issparse(X) else np.count_nonzero(X, 0)
    full = np.flatnonzero(filled > FULL * m)
    sample = X[np.random.default_rng(0).choice(m, min(m, SAMPLE_ROWS), replace=False)][:, full]
    sample = np.sort(_bounded(sample.toarray() if sparse.issparse(X) else sample), axis=0)
    medians = np.zeros(n)
    medians[full] = sample[len(sample) // 2]
    return medians


def _trimmed_sizes(X: Matrix, medians: NDArray[np.float64]) -> list[float]:
    """Return the mean size of each column's non-zero entries, but for the largest 1%.

    Otherwise one wild value would set the column's unit and flatten all the others.
    """
    block = _centred(X, _centres(medians)).tocsc()
    columns = np.split(abs(block.data), block.indptr[1:-1])[:-1]
    return [np.sort(sizes)[: len(sizes) * 99 // 100].mean() for sizes in columns]


def _centres(medians: NDArray[np.float64]) -> Matrix:
    """Return the medians as a sparse row, followed by -1, which makes the column of ones."""
    return sparse.csr_array(np.append(medians, -1.0)[None])


def _centred(X: Matrix, centres: Matrix) -> Matrix:
    """Append a column of zeros, subtract the centres, and return CSR without stored zeros."""
    m, width = X.shape[0], centres.shape[1]
    if sparse.issparse(X):
        rows = sparse.csr_array((_bounded(X.data), X.indices, X.indptr), (m, width))
        return rows - _repeated(np.tile(centres.data, m), centres.indices, m, width)
    values = np.zeros((m, width))
    values[:, :-1] = _bounded(X)
    values -= centres.toarray()
    rows = _repeated(values.ravel(), np.arange(width, dtype=np.int32), m, width)
    rows.eliminate_zeros()
    return rows


def _repeated(values: NDArray[np.float64], columns: NDArray[np.int32], m: int, n: int) -> Matrix:
    """Return the m by n CSR matrix whose rows all have entries in the same columns."""
    starts = np.arange(m + 1, dtype=sparse.get_index_dtype(maxval=len(values))) * len(columns)
    return sparse.csr_array((values, np.tile(columns, m), starts), (m, n))


def _bounded(values: NDArray[np.floating]) -> NDArray[np.float64]:
    """Return a float64 copy in which no difference or sum can overflow."""
    return np.clip(values, -1e290, 1e290, dtype=np.float64)
