"""A claim compiled for the search, and the points at which it is tried."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain, islice

from sympy import Basic, Eq, Idx, Limit, Rational, Symbol
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from softmaxbook.proof.claim import Claim, Hypothesis, nodes
from softmaxbook.proof.search.allowed import Domain
from softmaxbook.proof.search.arithmetic import (
    Arithmetic,
    Meter,
    NoValueError,
    Value,
    subtract,
)
from softmaxbook.proof.search.boundaries import boundaries
from softmaxbook.proof.search.intervals import Intervals
from softmaxbook.proof.search.operations import CONNECTIVES, RELATIONS
from softmaxbook.proof.search.program import Program
from softmaxbook.proof.search.scope import Compiled, Key, Scope

_LEAST_PRECISION = 192
_GREATEST_PRECISION = 4096
_MOST_BOUNDARIES = 24


@dataclass
class Point:
    """Values for a claim's variables. One that is not there yet comes from `fill`, and stays."""

    fill: Callable[[Key], Value]
    values: dict[Key, Value] = field(default_factory=dict)
    indices: dict[int, int] = field(default_factory=dict)

    def __getitem__(self, key: Key) -> Value:
        if key not in self.values:
            self.values[key] = self.fill(key)
        return self.values[key]

    def changed(self, values: Mapping[Key, Value]) -> "Point":
        return Point(self.fill, {**self.values, **values}, dict(self.indices))

    def scope(self, arithmetic: Arithmetic, seen: dict[Key, Value] | None = None) -> Scope:
        """A scope for evaluating at this point, which notes in `seen` what is read."""
        if seen is None:
            return Scope(arithmetic, self.__getitem__, dict(self.indices))

        def read(key: Key) -> Value:
            value = seen[key] = self[key]
            return value

        return Scope(arithmetic, read, dict(self.indices))


@dataclass(frozen=True)
class Gap:
    """One relation within a hypothesis: `difference relation 0`."""

    relation: str
    difference: Compiled


@dataclass(frozen=True)
class Assumption:
    """A compiled hypothesis."""

    holds: Compiled
    gaps: list[Gap]
    every: list[int]
    reads: frozenset[int]
    is_equation: bool


@dataclass(frozen=True)
class Case:
    """A hypothesis at one value of each of its "for every" indices."""

    assumption: Assumption
    indices: dict[int, int]

    def scope(
        self, point: Point, arithmetic: Arithmetic, seen: dict[Key, Value] | None = None
    ) -> Scope:
        scope = point.scope(arithmetic, seen)
        scope.indices.update(self.indices)
        return scope

    def holds(
        self, point: Point, arithmetic: Intervals, seen: dict[Key, Value] | None = None
    ) -> bool:
        arithmetic.meter.charge(8)
        try:
            return bool(self.assumption.holds(self.scope(point, arithmetic, seen)))
        except NoValueError:
            return False


class Problem:
    """What the parts of the search share: the compiled claim, its constants, and the work done.

    Attributes
    ----------
    sizes
        The slots of the symbols that ranges depend on.
    indices
        The slots of the free indices that take one value at a point.
    boundaries
        Equations that hold at a kink, or where an inequality may be tight.
    constants
        The absolute values of the rational numbers in the claim, in order.
    """

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.meter = Meter()
        self.program = program = Program()
        self.lhs, self.rhs = program.compile(claim.lhs).run, program.compile(claim.rhs).run
        self.assumptions = [self._assumption(hypothesis) for hypothesis in claim.given]

        general = {slot for assumption in self.assumptions for slot in assumption.every}
        self.indices = [slot for slot in program.ranges if slot not in general]
        self.sizes = [
            slot
            for slot, variable in enumerate(program.variables)
            if slot in program.extents and isinstance(variable, Symbol)
        ]
        self.domains = {
            slot: Domain.of(variable)
            for slot, variable in enumerate(program.variables)
            if not isinstance(variable, Idx)
        }
        pairs = chain(boundaries(claim.lhs, {}), boundaries(claim.rhs, {}))
        self.boundaries = [
            Case(self._assumption(Hypothesis(Eq(*pair, evaluate=False))), {})
            for pair in dict.fromkeys(islice(pairs, _MOST_BOUNDARIES))
        ]
        trees = [claim.lhs, claim.rhs, *(hypothesis.relation for hypothesis in claim.given)]
        trees += [program.variables[slot].args[1] for slot in program.ranges]
        everything = [node for tree in trees for node in nodes(tree)]
        self.has_limit = any(isinstance(node, Limit) for node in everything)
        self.constants = sorted(
            {Fraction(abs(node.p), node.q) for node in everything if isinstance(node, Rational)}
        )
        longest = max((max(each.as_integer_ratio()) for each in self.constants), default=1)
        self.precision = min(_LEAST_PRECISION + 2 * longest.bit_length(), _GREATEST_PRECISION)

    def arithmetic(self) -> Intervals:
        return Intervals(self.precision, self.meter)

    def sizes_at(self, point: Point) -> dict[Key, Value]:
        return {(slot,): point[slot,] for slot in self.sizes}

    def adjustable(self, values: Mapping[Key, Value]) -> list[Key]:
        """The keys other than sizes and irrational values, which were solved for from the rest."""
        return [k for k, x in values.items() if k[0] not in self.sizes and type(x) is not tuple]

    def allows(self, values: Mapping[Key, Value]) -> bool:
        """Whether these values fit their variables' assumptions."""
        return all(value in self.domains[key[0]] for key, value in values.items())

    def cases(self, assumption: Assumption, point: Point) -> Iterator[Case]:
        """The hypothesis for each value of its indices."""
        scope = point.scope(self.arithmetic())

        def extend(chosen: dict[int, int]) -> Iterator[Case]:
            if len(chosen) == len(assumption.every):
                self.meter.charge(5)
                yield Case(assumption, chosen)
                return
            slot = assumption.every[len(chosen)]
            for value in self.program.range_of(slot, scope):
                scope.indices[slot] = value
                yield from extend({**chosen, slot: value})

        return extend({})

    def meets(
        self,
        point: Point,
        assumptions: Iterable[Assumption] | None = None,
        *,
        sharper: int = 1,
        seen: dict[Key, Value] | None = None,
    ) -> bool:
        """Whether the point, as it stands, meets these hypotheses, or else all of them."""
        return all(
            case.holds(point, self.arithmetic().sharper(sharper), seen)
            for assumption in (self.assumptions if assumptions is None else assumptions)
            for case in self.cases(assumption, point)
        )

    def _assumption(self, hypothesis: Hypothesis) -> Assumption:
        gaps: list[Gap] = []
        return Assumption(
            self._condition(hypothesis.relation, gaps),
            gaps,
            [self.program.slot(index) for index in hypothesis.every],
            self.program.compile(hypothesis.relation).reads,
            bool(hypothesis.relation.is_Equality),
        )

    def _condition(self, relation: Boolean, gaps: list[Gap]) -> Compiled:
        """A test in which a tie counts as equality, as it must where a value is irrational."""
        if not isinstance(relation, Relational):
            return CONNECTIVES[type(relation)](*(self._condition(x, gaps) for x in relation.args))
        difference = self._difference(*relation.args)
        gaps.append(Gap(relation.rel_op, difference))
        compare = RELATIONS[relation.rel_op]

        def holds(scope: Scope) -> bool:
            value, arithmetic = difference(scope), scope.arithmetic
            assert isinstance(arithmetic, Intervals)
            return compare(0 if arithmetic.is_tie(value) else arithmetic.sign(value), 0)

        return holds

    def _difference(self, lhs: Basic, rhs: Basic) -> Compiled:
        left, right = self.program.compile(lhs).run, self.program.compile(rhs).run
        return lambda scope: subtract(scope.arithmetic, left(scope), right(scope))
