"""Compiling a normal tree, once, into closures that evaluate it at any concrete point."""

import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import sympy
from sympy import Basic, Derivative, Idx, Indexed, Limit, Product, Rational, S, Subs, Sum, Symbol
from sympy.core.relational import Relational

from softmaxbook.proof.claim import INFINITIES
from softmaxbook.proof.search import operations
from softmaxbook.proof.search.scope import Compiled, Key, Scope

# The slots of the bound variables that are in reach.
Bound = Mapping[Basic, int]


@dataclass(frozen=True, eq=False)
class Node:
    """A compiled tree, with the slots of the indices and of the values that it depends on."""

    run: Compiled
    indices: frozenset[int] = frozenset()
    reads: frozenset[int] = frozenset()


class Program:
    """Compiles trees that share their variables. Equal parts are compiled and evaluated once.

    A free variable's slot is its position in `variables`. A bound variable's slot is negative, and
    given by its depth, so that two sums are equal whatever their indices are called.

    Attributes
    ----------
    variables
        The free symbols, indices and arrays, in the order in which they were met.
    ranges
        The compiled ends of each free index, by slot, each after the indices that it depends on.
    extents
        The slots of the values that the end of some range depends on.
    subscripts
        The slots of the values that some subscript depends on.
    """

    def __init__(self) -> None:
        self.variables: list[Basic] = []
        self.ranges: dict[int, tuple[Node, Node]] = {}
        self.extents: set[int] = set()
        self.subscripts: set[int] = set()
        self._slots: dict[Basic, int] = {}
        self._nodes: dict[Hashable, Node] = {}

    def slot(self, variable: Basic) -> int:
        if variable not in self._slots:
            slot = self._slots[variable] = len(self.variables)
            self.variables.append(variable)
            if isinstance(variable, Idx):
                self.ranges[slot] = self._ends(variable.lower, variable.upper, {})
        return self._slots[variable]

    def range_of(self, slot: int, scope: Scope) -> range:
        """The values of a free index."""
        low, high = self.ranges[slot]
        return operations.span(low.run, high.run, scope)

    def entry(self, key: Key) -> Basic:
        """The symbol or the array entry that a key stands for."""
        variable = self.variables[key[0]]
        return variable[key[1:]] if key[1:] else variable

    def compile(self, tree: Basic, bound: Bound | None = None) -> Node:
        bound = bound or {}
        if isinstance(tree, Rational):
            value = tree.p if tree.q == 1 else Fraction(tree.p, tree.q)
            return self._node(value, [], lambda: lambda scope: value)
        if isinstance(tree, Idx) or (tree in bound and tree.is_integer):
            slot = bound[tree] if tree in bound else self.slot(tree)
            node = Node(lambda scope: scope.indices[slot], indices=frozenset([slot]))
            return self._nodes.setdefault(("index", slot), node)
        if isinstance(tree, (Symbol, Indexed)):
            locate = self._locate(tree, bound)
            key = locate.run
            return self._node("read", [locate], lambda _: lambda scope: scope.read(key(scope)))
        if isinstance(tree, (Sum, Product)):
            return self._iterated(tree, tree.limits, bound)
        if isinstance(tree, Derivative):
            node = self.compile(tree.expr, bound)
            for variable in tree.variables:
                parts = [node, self._locate(variable, bound)]
                node = self._node(Derivative, parts, operations.derivative, remember=True)
            return node
        if isinstance(tree, Subs):
            return self._substitution(tree, bound)
        if isinstance(tree, Limit):
            return self._limit(tree, bound)
        kind = type(tree)
        parts = [self.compile(arg, bound) for arg in _operands(tree)]
        if isinstance(tree, Relational):
            return self._node(kind, parts, partial(operations.comparison, tree.rel_op))
        costly = kind in (sympy.exp, sympy.log, sympy.Pow, sympy.factorial)
        return self._node(kind, parts, operations.OPERATIONS[kind], remember=costly)

    def _node(
        self,
        label: object,
        parts: Sequence[Node],
        make: Callable[..., Compiled],
        *,
        binds: Sequence[int] = (),
        remember: bool = False,
    ) -> Node:
        signature = (label, *binds, *parts)
        if signature not in self._nodes:
            indices = frozenset().union(*(part.indices for part in parts)).difference(binds)
            reads = frozenset().union(*(part.reads for part in parts)).difference(binds)
            run = make(*(part.run for part in parts))
            self._nodes[signature] = Node(
                _remembering(run, indices, reads) if remember else run, indices, reads
            )
        return self._nodes[signature]

    def _locate(self, tree: Symbol | Indexed, bound: Bound) -> Node:
        """A node whose value is the key of a symbol or an entry."""
        if isinstance(tree, Indexed):
            slot, parts = self.slot(tree.base), [self.compile(each, bound) for each in tree.indices]
        else:
            slot, parts = bound[tree] if tree in bound else self.slot(tree), []
        self.subscripts.update(*(part.reads for part in parts))
        name = Node(lambda scope: slot, reads=frozenset([slot]))
        parts.insert(0, self._nodes.setdefault(("slot", slot), name))
        return self._node("key", parts, lambda _, *subscripts: operations.key(slot, subscripts))

    def _ends(self, low: Basic, high: Basic, bound: Bound) -> tuple[Node, Node]:
        ends = self.compile(low, bound), self.compile(high, bound)
        self.extents.update(*(end.reads for end in ends))
        return ends

    def _iterated(self, tree: Sum | Product, limits: Sequence[Basic], bound: Bound) -> Node:
        if not limits:
            return self.compile(tree.function, bound)
        index, low, high = limits[-1]
        inner = _binding(bound, [index])
        parts = [*self._ends(low, high, bound), self._iterated(tree, limits[:-1], inner)]
        make = partial(operations.iterated, isinstance(tree, Sum), inner[index])
        return self._node(type(tree), parts, make, binds=[inner[index]], remember=True)

    def _substitution(self, tree: Subs, bound: Bound) -> Node:
        inner = _binding(bound, tree.variables)
        slots = [inner[variable] for variable in tree.variables]
        parts = [self.compile(tree.expr, inner), *(self.compile(p, bound) for p in tree.point)]
        make = partial(operations.substitution, slots)
        return self._node(Subs, parts, make, binds=slots, remember=True)

    def _limit(self, tree: Limit, bound: Bound) -> Node:
        body, variable, point, direction = tree.args
        inner = _binding(bound, [variable])
        parts = [self.compile(body, inner)]
        if point in INFINITIES:
            side = 1 if point is S.Infinity else -1
        else:
            side = {"+": 1, "-": -1, "+-": 0}[direction.name]
            parts.append(self.compile(point, bound))
        make = partial(operations.limit, inner[variable], side)
        return self._node((Limit, side), parts, make, binds=[inner[variable]], remember=True)


def _binding(bound: Bound, variables: Sequence[Basic]) -> Bound:
    return {**bound, **{each: -depth for depth, each in enumerate(variables, len(bound) + 1)}}


def _operands(tree: Basic) -> Sequence[Basic]:
    if isinstance(tree, sympy.Piecewise):
        return [part for branch in tree.args for part in branch.args]
    return tree.args


def _remembering(run: Compiled, indices: frozenset[int], reads: frozenset[int]) -> Compiled:
    """`run`, evaluated once for each value of its indices, in the outermost scope that will do."""
    select = operator.itemgetter(*indices) if indices else lambda _: ()

    def remembered(scope: Scope) -> object:
        while scope.parent is not None and scope.changed not in reads:
            scope = scope.parent
        key = (run, select(scope.indices))
        value = scope.memo.get(key)
        if value is None:
            value = scope.memo[key] = run(scope)
        return value

    return remembered
