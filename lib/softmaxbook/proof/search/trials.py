"""Trying the claim at a point that is first made to meet the hypotheses."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from random import Random

from softmaxbook.proof.search.arithmetic import Exact, NoValueError, Value
from softmaxbook.proof.search.drawing import Drawer
from softmaxbook.proof.search.judging import Outcome, Status, judge
from softmaxbook.proof.search.mending import Mender
from softmaxbook.proof.search.problem import Point, Problem
from softmaxbook.proof.search.scope import Key
from softmaxbook.proof.search.sizes import Shapes

_OVERHEAD = 60


@dataclass(frozen=True)
class Trial:
    """A point that meets the hypotheses, the values that the claim read there, and how it fared."""

    point: Point
    seen: dict[Key, Value]
    outcome: Outcome


class Trials:
    """Runs the trials for one problem. None stands for a point that missed the hypotheses.

    Attributes
    ----------
    allowance
        The most work that one trial may take.
    complex_too
        Whether a side that is not real is still worth looking for.
    thorough
        Whether to try far larger sizes, and far more bits on a tie that may hide a tiny term.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.random = Random(0)
        self.shapes, self.drawer = Shapes(problem, self.random), Drawer(problem, self.random)
        self.allowance = 0
        self.complex_too = True
        self.thorough = False

    def begin(self) -> None:
        meter = self.problem.meter
        meter.work += _OVERHEAD
        meter.limit = meter.work + self.allowance

    def fresh(self, number: int) -> Trial | None:
        """A trial at a newly drawn point."""
        shape, before = self.shapes.next(), self.problem.meter.work
        try:
            return self.with_sizes(number, self.shapes.sizes(shape, far_too=self.thorough), True)
        except NoValueError:
            return None
        finally:
            self.shapes.spend(shape, self.problem.meter.work - before)

    def with_sizes(
        self, number: int, sizes: Mapping[Key, Exact], resize: bool = False
    ) -> Trial | None:
        """A trial with newly drawn indices and values. Every fifth is aimed at a boundary."""
        fill = self.drawer.filler(number, int(max(sizes.values(), default=3)))
        return self.with_new_indices(Point(fill, dict(sizes)), resize, aimed=number % 5 == 4)

    def with_new_indices(
        self, point: Point, resize: bool = False, aimed: bool = False
    ) -> Trial | None:
        self.begin()
        try:
            if not self.shapes.settle(point, resize=resize):
                return None
        except NoValueError:
            return None
        if aimed and self.problem.boundaries:
            Mender(self.drawer, point).aim_at(self.random.choice(self.problem.boundaries))
        return self.at(point)

    def at(self, point: Point, frozen: Collection[Key] = ()) -> Trial | None:
        """A trial at this point, whose values outside `frozen` may first be changed."""
        problem, arithmetic = self.problem, self.problem.arithmetic()
        self.begin()
        try:
            if not Mender(self.drawer, point, frozen).mend():
                return None
            if not self._has_indices_in_range(point):
                return None
        except NoValueError:
            return None
        seen: dict[Key, Value] = {}
        outcome = judge(problem, point, arithmetic, complex_too=self.complex_too, seen=seen)
        if self.thorough and outcome.status is Status.UNSURE and arithmetic.absorbed:
            outcome = judge(problem, point, arithmetic.sharper(8), complex_too=False, seen=seen)
        return Trial(point, seen, outcome)

    def confirms(self, trial: Trial) -> bool:
        """Whether the point, evaluated at more bits, meets the hypotheses and fails alike."""
        problem, point = self.problem, trial.point
        for sharper in (2, 10):
            self.begin()
            problem.meter.limit += self.allowance * sharper
            try:
                if not problem.meets(point, sharper=sharper):
                    return False
            except NoValueError:
                return False
            status = judge(problem, point, problem.arithmetic().sharper(sharper)).status
            if status is not Status.UNSURE:
                return status is trial.outcome.status
        return False

    def _has_indices_in_range(self, point: Point) -> bool:
        scope = point.scope(self.problem.arithmetic())
        range_of = self.problem.program.range_of
        return all(point.indices[slot] in range_of(slot, scope) for slot in self.problem.indices)
