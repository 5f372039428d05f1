"""Training: the initial weights, dropout, and shuffled batches for the shared descent loop."""

import math

import numpy as np
from numpy.typing import NDArray

from softmaxbook.hierarchical.kernels import Rows, Weights, Worker, train_batch
from softmaxbook.linear.validation import Matrix
from softmaxbook.sgd.sharing import node_uses, views
from softmaxbook.sgd.tables import Table, random_table, room, workspace, zero_table
from softmaxbook.sgd.training import Tally, train
from softmaxbook.trees import Tree

Batch = tuple[NDArray[np.intp], Table]

# A very narrow layer cannot afford units that are silent half the time.
LINEAR_UNITS = 4
# With fewer steps an epoch, the weights would stop well short of a good fit.
LEAST_STEPS = 1024
BATCH_ROWS = 2048
# Threads that merge less often than this learn long rows measurably worse.
BATCH_ENTRIES = 2**16
LEAST_BATCHES = 4
# With fewer entries and turns than this for each, another thread costs more than it saves.
THREAD_WORK = 20_000
MASK_PERIOD = 4096


def arrays(X: Matrix) -> Rows:
    """Return the arrays of a scaled matrix, in the types that the kernels are compiled for."""
    return Rows(X.indptr.astype(np.int64), X.indices.astype(np.int32, copy=False), X.data)


def initial_weights(features: int, classes: int, dim: int, rng: np.random.Generator) -> Weights:
    """Return features of about unit length in random directions, and nodes at zero."""
    leaks = zero_table(1, dim)
    leaks[0, :LINEAR_UNITS] = 1
    return Weights(
        random_table(features, dim, np.sqrt(3 / dim), rng), zero_table(classes - 1, dim), leaks
    )


def fit_weights(
    X: Matrix,
    labels: NDArray[np.intp],
    tree: Tree,
    *,
    dim: int,
    dropout: float,
    weight_decay: float,
    epochs: int,
    learning_rate: float,
    threads: int,
    progress: bool | None,
    rng: np.random.Generator,
) -> tuple[Weights, list[float]]:
    """Train on scaled rows, and return the weights and the mean loss of each epoch."""
    m, n = X.shape
    rows, paths = arrays(X), tree.paths()
    weights = initial_weights(n, len(tree.labels), dim, rng)
    counts = np.bincount(labels)
    threads = min(threads, max(1, (X.nnz + counts @ tree.depths) // THREAD_WORK))
    visits = np.tile(np.arange(m), math.ceil(LEAST_STEPS / m))
    size = min(BATCH_ROWS, BATCH_ENTRIES * m / X.nnz, len(visits) / (LEAST_BATCHES * threads))
    size = math.ceil(size)
    feature_shares = np.bincount(rows.columns) / m
    node_shares = node_uses(paths, counts) / m
    decays = weight_decay * (1 - feature_shares) / (len(visits) * feature_shares)
    workers = [
        Worker(
            features,
            nodes,
            weights.leaks,
            decays.astype(np.float32),
            work=workspace(dim, tree.depths.max()),
            slopes=zero_table(1, dim),
            used=room(np.diff(rows.starts).max(), np.intp),
        )
        for features, nodes in zip(
            views(weights.features, size * feature_shares, threads),
            views(weights.nodes, size * node_shares, threads),
            strict=True,
        )
    ]
    # Each step's mask is a window on one random strip, which saves drawing a number for each unit.
    kept = rng.random(MASK_PERIOD + size + weights.leaks.size) >= dropout
    strip = (kept / (1 - dropout)).astype(np.float32)

    def batches() -> list[Batch]:
        order, starts = rng.permutation(visits), range(0, len(visits), size)
        shifts = rng.integers(MASK_PERIOD, size=len(starts))
        return [(order[i : i + size], strip[j:]) for i, j in zip(starts, shifts, strict=True)]

    def step(thread: int, batch: Batch, rate: float) -> Tally:
        examples, masks = batch
        return train_batch(rows, labels, examples, paths, workers[thread], masks, rate)

    losses = train(
        step,
        batches,
        weights,
        epochs=epochs,
        learning_rate=learning_rate,
        threads=threads,
        progress=progress,
    )
    return weights, losses
