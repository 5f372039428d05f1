"""How threads train one table together without locks.

Threads that keep writing to the same rows spend their time passing cache lines around. So each one
trains a private copy of the busy rows, and merges its changes into the table after every batch.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from softmaxbook.sgd.jit import inlined
from softmaxbook.sgd.rows import add_row, address, prefetch_row, set_row
from softmaxbook.sgd.tables import Table, zero_table
from softmaxbook.trees import Paths

# A row that a batch uses less often than this costs more to merge than to share.
_BUSY = 4
# About this many steps take a row a good part of the way to its best value.
_SETTLED = 200


class View(NamedTuple):
    """One thread's view of a table."""

    table: Table
    copies: Table  # its own version of the first rows
    merged: Table  # those rows as they were after the last merge
    shares: NDArray[np.float32]  # how much of its change to each of them counts


def node_uses(paths: Paths, uses: NDArray[np.number]) -> NDArray[Any]:
    """Return how often each inner node is used, given how often each label is."""
    return np.bincount(paths.nodes, np.repeat(uses, np.diff(paths.offsets)))


def views(table: Table, uses: NDArray[np.floating], threads: int, steps: int = 1) -> list[View]:
    """Return each thread's view of a table whose rows come in order of falling `uses` per batch.

    The threads' changes to a row are added up, as one thread's would be. But where each thread
    alone nearly settles a row, their sum would overshoot, and so the row follows their mean.
    One use moves a row by `steps` steps of gradient descent.
    """
    busy = int(np.sum(uses >= _BUSY)) if threads > 1 else 0
    shares = np.clip(_SETTLED / (threads * steps * uses[:busy]), 1 / threads, 1).astype(np.float32)

    def copy() -> Table:
        rows = zero_table(busy, table.shape[1])
        rows[:] = table[:busy]
        return rows

    return [View(table, copy(), copy(), shares) for _ in range(threads)]


@inlined
def locate(view: View, row: int) -> int:
    """Return the address at which this thread reads and writes a row."""
    # Arithmetic and not a branch, which the processor could not predict.
    shift = address(view.copies, 0) - address(view.table, 0)
    return address(view.table, row) + shift * (row < len(view.copies))


@inlined
def merge(view: View) -> None:
    """Hand over this thread's changes and take up the others'. Call it at the end of a batch."""
    size = view.table.strides[0]
    for row in range(len(view.copies)):
        prefetch_row(address(view.table, row + 4), size)
        common, own = address(view.table, row), address(view.copies, row)
        before = address(view.merged, row)
        add_row(own, before, -1.0, size)
        add_row(common, own, view.shares[row], size)
        set_row(before, common, 1.0, size)
        set_row(own, before, 1.0, size)
