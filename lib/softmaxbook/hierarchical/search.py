"""Compiled walks down the tree: to every leaf, and to the likeliest few."""

import math

import numpy as np
from numpy.typing import NDArray

from softmaxbook.sgd.descent import Integers
from softmaxbook.sgd.jit import inlined, kernel
from softmaxbook.sgd.rows import address
from softmaxbook.sgd.simd import VECTOR_BYTES, fma, load, splat, total
from softmaxbook.sgd.tables import Table

Floats = NDArray[np.float64]
# A binary heap of nodes, the likeliest on top, as their probabilities and their numbers.
Heap = tuple[Floats, Integers]


@kernel
def top_k(
    hidden: Table,
    nodes: Table,
    children: Integers,
    heap: Heap,
    leaves: Integers,
    probabilities: Floats,
    visits: Integers,
) -> None:
    """Find each row's likeliest leaves by branch and bound, and count the nodes that it scores.

    No leaf is likelier than a node above it. So when the likeliest node that is still open is a
    leaf, it beats every leaf not found yet.
    """
    inner = len(children)
    for i in range(len(hidden)):
        p, node, size, found, visits[i] = 1.0, 0, 0, 0, 0
        while True:
            if node < inner:
                turn, likelier, other = _turns(hidden, i, nodes, node)
                _push(heap, size, p * other, children[node, 1 - turn])
                size += 1
                visits[i] += 1
                p, node = _push_pop(heap, size, p * likelier, children[node, turn])
            else:
                leaves[i, found], probabilities[i, found] = node - inner, p
                found += 1
                if found == leaves.shape[1]:
                    break
                size -= 1
                p, node = _push_pop(heap, size, heap[0][size], heap[1][size])


@kernel
def all_leaves(
    hidden: Table, nodes: Table, children: Integers, reached: Floats, probabilities: Floats
) -> None:
    """Write the probability of every leaf for each row. `reached` has room for every node."""
    inner = len(children)
    reached[0] = 1.0
    for i in range(len(hidden)):
        for node in range(inner):
            turn, likelier, other = _turns(hidden, i, nodes, node)
            reached[children[node, turn]] = reached[node] * likelier
            reached[children[node, 1 - turn]] = reached[node] * other
        for leaf in range(inner + 1):
            probabilities[i, leaf] = reached[inner + leaf]


@inlined
def _turns(hidden: Table, i: int, nodes: Table, node: int) -> tuple[int, float, float]:
    """Return the likelier turn, its probability and the other's, which is accurate however small."""
    sums = splat(0.0)
    for offset in range(0, hidden.strides[0], VECTOR_BYTES):
        sums = fma(load(address(hidden, i) + offset), load(address(nodes, node) + offset), sums)
    score = np.float64(total(sums))
    odds = math.exp(-abs(score))
    likelier = 1 / (1 + odds)
    return int(score > 0), likelier, odds * likelier


@inlined
def _before(p: float, node: int, q: float, other: int) -> bool:
    """Order by probability. On a tie inner nodes come first, then the leaves in their order."""
    return node < other if p == q else p > q


@inlined
def _push(heap: Heap, size: int, p: float, node: int) -> None:
    """Add a node to a heap that holds `size`."""
    keys, numbers = heap
    while size > 0:
        parent = (size - 1) >> 1
        if not _before(p, node, keys[parent], numbers[parent]):
            break
        keys[size], numbers[size], size = keys[parent], numbers[parent], parent
    keys[size], numbers[size] = p, node


@inlined
def _push_pop(heap: Heap, size: int, p: float, node: int) -> tuple[float, int]:
    """Add a node to a heap that holds `size`, then remove and return the top."""
    keys, numbers = heap
    if size == 0 or _before(p, node, keys[0], numbers[0]):
        return p, node
    top, hole = (keys[0], numbers[0]), 0
    # The hole sinks to the bottom without a branch to mispredict, and the node rises from there.
    while 2 * hole + 1 < size:
        child, other = 2 * hole + 1, min(2 * hole + 2, size - 1)
        child += _before(keys[other], numbers[other], keys[child], numbers[child])
        keys[hole], numbers[hole], hole = keys[child], numbers[child], child
    _push(heap, hole, p, node)
    return top
