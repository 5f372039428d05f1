"""Moving a point until it meets the hypotheses.

The cases are taken one at a time. One that fails is mended by a move that keeps the earlier ones
true: a simple value for one entry, or the solution along a line on which the relation is linear.
Equations that resist this are solved together. Whatever is found is tested, never trusted.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from softmaxbook.proof.search import newton
from softmaxbook.proof.search.arithmetic import NoValueError, Value, divide, subtract
from softmaxbook.proof.search.drawing import SIMPLE, Drawer
from softmaxbook.proof.search.problem import Case, Gap, Point
from softmaxbook.proof.search.scope import Key

Move = dict[Key, Value]
Line = Callable[[Value], Move]

_KEYS_TRIED = 6
_LEAST_MOVES = 4
_WORK_PER_CASE = 4000
# How far inside a relation a move aims.
_MARGINS = (1, Fraction(1, 2), Fraction(1, 4), Fraction(1, 100), Fraction(1, 10**6))
_AIMS = {"==": [0], "!=": [1, -1], "<": [-1], "<=": [-1, 0], ">": [1], ">=": [1, 0]}


class Mender:
    """Mends the values of one point in place. Sizes, and the entries in `frozen`, stay."""

    def __init__(self, drawer: Drawer, point: Point, frozen: Collection[Key] = ()) -> None:
        self.problem, self.drawer, self.random = drawer.problem, drawer, drawer.random
        self.point = point
        self.frozen = set(frozen)
        # For each entry, the cases already met that read it.
        self.readers: dict[Key, list[Case]] = {}
        self.pinned: set[Key] = set()

    def aim_at(self, boundary: Case) -> None:
        """Move one value onto the boundary, if that can be done along a line."""
        if keys := self._reads(boundary):
            key = self.random.choice(keys)
            with suppress(NoValueError):
                move = self._solved(boundary, boundary.assumption.gaps[0], lambda t: {key: t})
                if type(move[key]) is not tuple and self.problem.allows(move):
                    self.point.values.update(move)

    def mend(self) -> bool:
        """Whether the point could be made to meet every hypothesis."""
        problem, point = self.problem, self.point
        assumptions = self.random.sample(problem.assumptions, len(problem.assumptions))
        cases = [(case, self._reads(case)) for x in assumptions for case in problem.cases(x, point)]
        # Conditions on one entry come first, such as y being 0 or 1, and then the inequalities.
        cases.sort(key=lambda each: (len(each[1]) > 1, each[0].assumption.is_equation))
        for case, keys in cases:
            if not case.holds(point, problem.arithmetic()) and not self._mend_case(case):
                equations = [each for each in cases if each[0].assumption.is_equation]
                return case.assumption.is_equation and self._solve_together(equations)
            keys = self._reads(case)
            if len(keys) == 1 and any(gap.relation == "==" for gap in case.assumption.gaps):
                self.pinned.update(keys)
            for key in keys:
                self.readers.setdefault(key, []).append(case)
        return True

    def _reads(self, case: Case) -> list[Key]:
        """The entries, other than sizes, that the case depends on at this point."""
        seen: Move = {}
        scope = case.scope(self.point, self.problem.arithmetic(), seen)
        for gap in case.assumption.gaps:
            with suppress(NoValueError):
                gap.difference(scope)
        return [key for key in seen if key[0] not in self.problem.sizes]

    def _mend_case(self, case: Case) -> bool:
        meter = self.problem.meter
        stop = meter.work + _WORK_PER_CASE
        for number, move in enumerate(self._moves(case)):
            if number >= _LEAST_MOVES and meter.work > stop:
                break
            if not self.problem.allows(move):
                continue
            moved = self.point.changed(move)
            affected = {id(each): each for key in move for each in self.readers.get(key, ())}
            if all(x.holds(moved, self.problem.arithmetic()) for x in (case, *affected.values())):
                self.point.values = moved.values
                return True
        return False

    def _moves(self, case: Case) -> Iterator[Move]:
        keys = [key for key in self._reads(case) if key not in self.frozen]
        if not keys:
            return
        self.random.shuffle(keys)
        groups = _by_variable(keys)
        # An entry that nothing else depends on, and that stands alone, is probably being defined.
        keys.sort(key=lambda key: (self._is_tied(key), len(groups[key[0]])))
        firsts = [group[0] for group in _by_variable(keys).values()]
        keys = list(dict.fromkeys([*firsts, *keys]))[:_KEYS_TRIED]
        gap = self.random.choice(case.assumption.gaps)
        values_first = len(keys) == 1 or not case.assumption.is_equation
        if values_first:
            yield from self._simple_values(keys)
        for line in self._lines(keys, list(groups.values())):
            with suppress(NoValueError):
                yield self._solved(case, gap, line)
        if not values_first:
            yield from self._simple_values(keys)

    def _is_tied(self, key: Key) -> bool:
        return any(case.assumption.is_equation for case in self.readers.get(key, ()))

    def _simple_values(self, keys: Sequence[Key]) -> Iterator[Move]:
        sizes = self.problem.sizes_at(self.point).values()
        labels = range(2, min(max(sizes, default=0), 9) + 1)
        likely = [0, 1, -1, *labels, *self.random.sample(SIMPLE[3:], 3)]
        others = [*self.drawer.landmarks, *SIMPLE, *sizes]
        for key in keys:
            candidates = self.random.sample(likely, len(likely))
            if len(keys) == 1:
                candidates += self.random.sample(others, len(others))
            allowed = (x for x in dict.fromkeys(candidates) if x in self.problem.domains[key[0]])
            yield from ({key: x} for x in islice(allowed, 48 // len(keys) ** 2 + 3))

    def _lines(self, keys: Sequence[Key], groups: Sequence[list[Key]]) -> list[Line]:
        """One entry moving; and a whole array being scaled, made level, or 0 but for one entry."""
        point, arithmetic = self.point, self.problem.arithmetic()

        def single(key: Key, others: Sequence[Key] = ()) -> Line:
            return lambda t: {**dict.fromkeys(others, 0), key: t}

        def scaled(group: Sequence[Key]) -> Line:
            return lambda t: {key: arithmetic.multiply(point[key], t) for key in group}

        def level(group: Sequence[Key]) -> Line:
            return lambda t: dict.fromkeys(group, t)

        arrays = [group for group in groups if len(group) > 1]
        singles, scalings = [single(key) for key in keys], [scaled(group) for group in arrays]
        rest = [line for group in arrays for line in (single(group[0], group), level(group))]
        if len(groups) == 1 and self.random.random() < 0.7:
            return scalings + singles + rest
        return singles + scalings + rest

    def _solved(self, case: Case, gap: Gap, line: Line) -> Move:
        """The move along the line that would meet the relation, were it linear there."""
        arithmetic = self.problem.arithmetic()
        start, end = Fraction(1, 2), Fraction(1, 4)
        first, second = (
            gap.difference(case.scope(self.point.changed(line(t)), arithmetic))
            for t in (start, end)
        )
        aim = self.random.choice(_AIMS[gap.relation]) * self.random.choice(_MARGINS)
        rise = subtract(arithmetic, second, first)
        share = divide(arithmetic, subtract(arithmetic, aim, first), rise)
        solution = arithmetic.add(start, arithmetic.multiply(share, end - start))
        return line(arithmetic.simplest(solution))

    def _solve_together(self, equations: Sequence[tuple[Case, list[Key]]]) -> bool:
        problem = self.problem
        movable = [
            key
            for key in dict.fromkeys(key for _, keys in equations for key in keys)
            if key not in self.frozen
            and key not in self.pinned
            and not problem.domains[key[0]].facts
        ]
        choices = [*_by_variable(movable).values(), movable]
        enough = [keys for keys in choices if len(keys) >= len(_reading(equations, keys))]
        unknowns = self.random.choice(enough if enough and self.random.random() < 0.9 else choices)
        cases = _reading(equations, unknowns)
        solution = newton.solve(problem, self.point, cases, unknowns[: 2 * len(cases)])
        if solution is None or not problem.allows(solution):
            return False
        self.point.values.update(solution)
        return problem.meets(self.point)


def _reading(cases: Sequence[tuple[Case, list[Key]]], keys: Sequence[Key]) -> list[Case]:
    return [case for case, reads in cases if not set(reads).isdisjoint(keys)]


def _by_variable(keys: Sequence[Key]) -> dict[int, list[Key]]:
    groups: dict[int, list[Key]] = {}
    for key in keys:
        groups.setdefault(key[0], []).append(key)
    return groups
