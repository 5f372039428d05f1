"""The compiled loops of the hidden layer: forward for prediction, and a batch of training."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from softmaxbook.sgd.descent import Integers, update_path
from softmaxbook.sgd.jit import inlined, kernel
from softmaxbook.sgd.rows import add_row, address, combine, prefetch_row
from softmaxbook.sgd.sharing import View, locate, merge
from softmaxbook.sgd.simd import VECTOR_BYTES, fma, load, prefetch, splat, store, where_negative
from softmaxbook.sgd.tables import Addresses, Table, Workspace
from softmaxbook.trees import Paths

# Features and nodes are numbered busiest first, and about this many of each stay in the cache.
CACHED_ROWS = 1024


class Rows(NamedTuple):
    """The arrays of a CSR matrix."""

    starts: NDArray[np.int64]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]


class Weights(NamedTuple):
    """The model's padded tables."""

    features: Table  # a row for each feature
    nodes: Table  # a row for each inner node
    leaks: Table  # one row: each hidden unit's slope below zero, 1 if linear and 0 if rectified


class Worker(NamedTuple):
    """One thread's views of the weights, and its own memory."""

    features: View
    nodes: View
    leaks: Table
    decays: NDArray[np.float32]  # each feature's weight decay, shared out among its uses
    work: Workspace
    slopes: Table  # one row: the derivative of each hidden unit, after dropout
    used: Addresses  # room for the features of the longest row


@kernel
def hidden_layer(rows: Rows, weights: Weights, hidden: Table) -> None:
    """Write the hidden layer of each row to `hidden`, which must hold zeros."""
    size = hidden.strides[0]
    for i in range(len(hidden)):
        _prefetch_features(rows, min(i + 1, len(hidden) - 1), weights.features)
        x = address(hidden, i)
        for entry in range(rows.starts[i], rows.starts[i + 1]):
            add_row(x, address(weights.features, rows.columns[entry]), rows.values[entry], size)
        for offset in range(0, size, VECTOR_BYTES):
            z = load(x + offset)
            store(x + offset, z * _slope(z, weights.leaks, offset))


@kernel
def train_batch(
    rows: Rows,
    labels: Integers,
    batch: Integers,
    paths: Paths,
    worker: Worker,
    masks: Table,
    rate: float,
) -> tuple[float, float, float]:
    """Take one step for each row in `batch`, and return the loss, the rows and the turns.

    The dropout mask of step t is ``masks[t : t + width]``.
    """
    work, features, size = worker.work, worker.features, worker.slopes.strides[0]
    x, step, slopes = address(work.hidden, 0), address(work.steps, 0), address(worker.slopes, 0)
    loss, turns, one = 0.0, 0, np.float32(1)
    for t in range(len(batch)):
        _prefetch_examples(rows, labels, batch, t, paths, worker)
        i = batch[t]
        entries = slice(rows.starts[i], rows.starts[i + 1])
        columns, values = rows.columns[entries], rows.values[entries]
        used = worker.used[: len(columns)]
        for k in range(len(columns)):
            used[k] = locate(features, columns[k])
        combine(x, address(work.zeros, 0), used, address(values, 0), values.itemsize, size)
        for offset in range(0, size, VECTOR_BYTES):
            z = load(x + offset)
            slope = _slope(z, worker.leaks, offset) * load(address(masks, t) + offset)
            store(x + offset, z * slope)
            store(slopes + offset, slope)

        path = _path(paths, labels[i])
        loss += update_path(
            work, work.just_hidden, worker.nodes, paths.nodes[path], paths.turns[path], rate, size
        )
        turns += path.stop - path.start

        for offset in range(0, size, VECTOR_BYTES):
            store(step + offset, load(step + offset) * load(slopes + offset))
        for k in range(len(columns)):
            row, value = used[k], splat(values[k])
            # Dividing, unlike subtracting the penalty's gradient, cannot overshoot zero.
            kept = splat(one / (one + np.float32(rate) * worker.decays[np.uintp(columns[k])]))
            for offset in range(0, size, VECTOR_BYTES):
                store(row + offset, kept * fma(value, load(step + offset), load(row + offset)))
    merge(features)
    merge(worker.nodes)
    return loss, len(batch), turns


@inlined
def _path(paths: Paths, label: int) -> slice:
    return slice(paths.offsets[label], paths.offsets[label + 1])


@inlined
def _slope(z: float, leaks: Table, offset: int) -> float:
    return where_negative(z, load(address(leaks, 0) + offset), splat(1.0))


@inlined
def _prefetch_examples(
    rows: Rows, labels: Integers, batch: Integers, t: int, paths: Paths, worker: Worker
) -> None:
    """Fetch what the next steps need. Each fetch needs the one before, so they are staggered."""
    last = len(batch) - 1
    i = batch[min(t + 7, last)]
    prefetch(address(rows.starts, i))
    prefetch(address(labels, i))
    prefetch(address(paths.offsets, labels[batch[min(t + 5, last)]]))
    i = batch[min(t + 3, last)]
    for end in (0, 1):
        entry, turn = rows.starts[i + end] - end, paths.offsets[labels[i] + end] - end
        prefetch(address(rows.columns, entry))
        prefetch(address(rows.values, entry))
        prefetch(address(paths.nodes, turn))
        prefetch(address(paths.turns, turn))
    i = batch[min(t + 1, last)]
    _prefetch_features(rows, i, worker.features.table)
    _prefetch_rows(worker.nodes.table, paths.nodes[_path(paths, labels[i])])


@inlined
def _prefetch_features(rows: Rows, i: int, features: Table) -> None:
    _prefetch_rows(features, rows.columns[rows.starts[i] : rows.starts[i + 1]])


@inlined
def _prefetch_rows(table: Table, numbers: Integers) -> None:
    for j in range(len(numbers)):
        if numbers[j] >= CACHED_ROWS:
            prefetch_row(address(table, numbers[j]), table.strides[0])
