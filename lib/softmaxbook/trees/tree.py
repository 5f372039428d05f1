"""A binary tree whose leaves are labels, held as arrays."""

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indices = NDArray[np.intp]


class Paths(NamedTuple):
    """Every label's path from the root, end to end.

    The path of label ``i`` is the slice ``offsets[i]:offsets[i + 1]`` of the other two arrays.

    Attributes
    ----------
    offsets : int64 array of shape (V + 1,)
        Where each path starts.
    nodes : int32 array
        The inner nodes passed, root first.
    turns : uint8 array
        The turn taken at each of them: 0 for left, 1 for right.
    """

    offsets: NDArray[np.int64]
    nodes: NDArray[np.int32]
    turns: NDArray[np.uint8]


class Tree:
    """A binary tree with one leaf for each of V labels.

    The inner nodes are numbered 0 to V - 2, the root being 0 and every parent coming before its
    children. The leaf of ``labels[i]`` is node ``V - 1 + i``. Huffman's tree numbers the inner
    nodes by falling weight, and the other two builders level by level.

    Parameters
    ----------
    labels : iterable of hashable
        V different labels.
    children : integer array of shape (V - 1, 2)
        The left and the right child of each inner node.

    Attributes
    ----------
    labels : tuple
    children : integer array of shape (V - 1, 2)

    Raises
    ------
    ValueError
        If there is no label, a label is repeated, or `children` is not a tree numbered as above.

    Examples
    --------
    >>> tree = Tree("abc", [[2, 1], [3, 4]])
    >>> tree.code("b"), tree.path("b")
    ((1, 0), (0, 1))
    >>> print(tree)
    ┬─0─ a
    └─1─┬─0─ b
        └─1─ c
    """

    def __init__(self, labels: Iterable[Hashable], children: ArrayLike) -> None:
        self.labels: tuple[Any, ...] = tuple(labels)
        self._positions = {label: position for position, label in enumerate(self.labels)}
        if not self.labels:
            raise ValueError("A tree needs at least one label.")
        if len(self._positions) < len(self.labels):
            raise ValueError(
                f"The label {Counter(self.labels).most_common(1)[0][0]!r} is repeated."
            )
        self.children = _checked_children(children, len(self.labels) - 1)

    @cached_property
    def parents(self) -> Indices:
        """The parent of each of the 2V - 1 nodes. The root is its own parent."""
        parents = np.zeros(2 * len(self.children) + 1, np.intp)
        parents[self.children] = np.arange(len(self.children))[:, None]
        return parents

    @cached_property
    def node_depths(self) -> Indices:
        """The number of turns from the root to each of the 2V - 1 nodes."""
        # Each pass doubles the distance to the known ancestor, so a tall tree needs few passes.
        ancestors = self.parents
        depths = np.minimum(np.arange(len(ancestors)), 1)
        while ancestors.any():
            depths, ancestors = depths + depths[ancestors], ancestors[ancestors]
        return depths

    @property
    def depths(self) -> Indices:
        """The length of each label's code, in the order of `labels`."""
        return self.node_depths[len(self.children) :]

    @cached_property
    def levels(self) -> list[Indices]:
        """The inner nodes at depth 0, 1, 2 and so on."""
        depths = self.node_depths[: len(self.children)]
        return np.split(np.argsort(depths, kind="stable"), np.cumsum(np.bincount(depths)))[:-1]

    def path(self, label: Hashable) -> tuple[int, ...]:
        """Return the inner nodes on the way to `label`, root first; `KeyError` if it is unknown."""
        return tuple(self._descent(label)[:-1])

    def code(self, label: Hashable) -> tuple[int, ...]:
        """Return the turns to `label`, 0 for left and 1 for right; `KeyError` if it is unknown."""
        nodes = self._descent(label)
        return tuple((self.children[nodes[:-1], 1] == nodes[1:]).astype(int).tolist())

    def paths(self) -> Paths:
        """Return the paths and codes of all labels as flat arrays, for training."""
        offsets = np.concatenate([[0], np.cumsum(self.depths)]).astype(np.int64)
        nodes, turns = np.empty(offsets[-1], np.int32), np.empty(offsets[-1], np.uint8)
        is_right = np.zeros(len(self.parents), np.uint8)
        is_right[self.children[:, 1]] = 1
        # All leaves climb together, filling their paths from the end.
        climbers, ends = np.arange(len(self.children), len(self.parents)), offsets[1:]
        while (below_root := climbers > 0).any():
            climbers, ends = climbers[below_root], ends[below_root] - 1
            turns[ends] = is_right[climbers]
            nodes[ends] = climbers = self.parents[climbers]
        return Paths(offsets, nodes, turns)

    def _descent(self, label: Hashable) -> list[int]:
        if label not in self._positions:
            raise KeyError(f"{label!r} is not a label of this tree.")
        nodes = [len(self.children) + self._positions[label]]
        while nodes[-1]:
            nodes.append(int(self.parents[nodes[-1]]))
        return nodes[::-1]

    def __reduce__(self) -> tuple[type["Tree"], tuple[tuple[Any, ...], Indices]]:
        return type(self), (self.labels, self.children)

    def __repr__(self) -> str:
        return f"<Tree of {len(self.labels):,} labels, height {self.depths.max()}>"

    def __str__(self) -> str:
        """Draw the tree with one label a line, and each turn written on its branch."""
        lines = []
        pending = [(0, "", "")]
        while pending:
            node, line, margin = pending.pop()
            if node < len(self.children):
                left, right = self.children[node]
                pending.append((right, margin + "└─1─", margin + "    "))
                pending.append((left, line + "┬─0─", margin + "│   "))
            else:
                name = str(self.labels[node - len(self.children)])
                lines.append(f"{line} {name if name.isprintable() else repr(name)}")
        return "\n".join(lines)


def _checked_children(children: ArrayLike, inner: int) -> Indices:
    table = np.array(children)
    if inner == table.size == 0:
        table = np.empty((0, 2), np.intp)
    if table.shape != (inner, 2) or table.dtype.kind not in "iu":
        raise ValueError(f"children must be integers of shape ({inner}, 2) for {inner + 1} labels.")
    if not np.array_equal(np.sort(table, axis=None), np.arange(1, 2 * inner + 1)):
        raise ValueError(f"children must name each of the nodes 1 to {2 * inner} once.")
    if (early := table.min(axis=1) <= np.arange(inner)).any():
        raise ValueError(f"Node {early.argmax()} must be numbered before its children.")
    table = table.astype(np.intp, copy=False)
    table.flags.writeable = False
    return table
