"""Whether the claim holds at one point."""

from dataclasses import dataclass
from enum import Enum, auto

from mpmath import libmp
from sympy import Limit

from softmaxbook.proof.claim import INFINITIES
from softmaxbook.proof.search.arithmetic import (
    InfiniteError,
    NotRealError,
    UndefinedError,
    UnsureError,
    Value,
    subtract,
)
from softmaxbook.proof.search.closed_forms import ClosedForms, is_not_real
from softmaxbook.proof.search.intervals import Intervals
from softmaxbook.proof.search.operations import RELATIONS
from softmaxbook.proof.search.problem import Point, Problem
from softmaxbook.proof.search.scope import Key, Scope

# Closed forms are tried only at a point that took less work than this in intervals.
CLOSED_FORM_WORK = 1500


class Status(Enum):
    FAILS = auto()
    FAILS_AMONG_COMPLEX_NUMBERS = auto()
    HOLDS = auto()
    UNSURE = auto()
    LEFT_OUT = auto()


@dataclass(frozen=True)
class Outcome:
    """`slack` says by how much an inequality holds, relative to the size of its sides."""

    status: Status
    slack: float | None = None


def sides(problem: Problem, scope: Scope) -> list[Value]:
    """Both sides: each a value, a `NotRealError`, or the `InfiniteError` of a limit or of oo."""
    found = []
    for tree, run in ((problem.claim.lhs, problem.lhs), (problem.claim.rhs, problem.rhs)):
        try:
            found.append(run(scope))
        except NotRealError as error:
            found.append(error)
        except InfiniteError as error:
            if not isinstance(tree, Limit) and tree not in INFINITIES:
                raise
            found.append(error)
    return found


def judge(
    problem: Problem,
    point: Point,
    arithmetic: Intervals,
    *,
    complex_too: bool = True,
    seen: dict[Key, Value] | None = None,
) -> Outcome:
    """Evaluate both sides. With `complex_too`, follow one that leaves the real numbers."""
    before = problem.meter.work
    try:
        both = sides(problem, point.scope(arithmetic, seen))
        is_small = problem.meter.work - before < CLOSED_FORM_WORK
        not_real = [isinstance(side, NotRealError) for side in both]
        if not any(not_real):
            return _compare(problem, point, arithmetic, both, is_small)
        if not_real.count(True) == 1 and complex_too and is_small:
            return _through_complex_numbers(problem, point, seen)
        return Outcome(Status.LEFT_OUT)
    except UndefinedError:
        return Outcome(Status.LEFT_OUT)
    except UnsureError:
        return Outcome(Status.UNSURE)


def _through_complex_numbers(
    problem: Problem, point: Point, seen: dict[Key, Value] | None
) -> Outcome:
    """A side can pass through complex numbers and still be real, as exp(log(-1)) is."""
    closed = ClosedForms(problem.meter)
    scope = point.scope(closed, seen)
    both = [closed.number(run(scope)) for run in (problem.lhs, problem.rhs)]
    holds = RELATIONS[problem.claim.relation]
    if not any(map(is_not_real, both)) and holds(closed.sign(subtract(closed, *both)), 0):
        return Outcome(Status.LEFT_OUT)
    return Outcome(Status.FAILS_AMONG_COMPLEX_NUMBERS)


def _compare(
    problem: Problem, point: Point, arithmetic: Intervals, both: list[Value], is_small: bool
) -> Outcome:
    relation = problem.claim.relation
    slack = None
    if any(isinstance(side, InfiniteError) for side in both):
        left, right = (side.sign if isinstance(side, InfiniteError) else 0 for side in both)
        sign = left - right
    else:
        difference = subtract(arithmetic, *both)
        try:
            sign = arithmetic.sign(difference)
        except UnsureError:
            if relation not in ("<", ">") or not is_small or not arithmetic.is_tie(difference):
                raise
            closed = ClosedForms(problem.meter)
            scope = point.scope(closed)
            sign = closed.sign(subtract(closed, problem.lhs(scope), problem.rhs(scope)))
        if relation != "==" and sign:
            slack = _relative(arithmetic, difference, both)
    return Outcome(Status.HOLDS if RELATIONS[relation](sign, 0) else Status.FAILS, slack)


def _relative(arithmetic: Intervals, difference: Value, both: list[Value]) -> float:
    gap, left, right = (libmp.mpf_abs(arithmetic.middle(x)) for x in (difference, *both))
    # Against 0 every value is relatively as far as any other, so the distance itself must do.
    scale = libmp.mpf_add(left, right, 53) if all(both) else libmp.fone
    return float(libmp.to_float(libmp.mpf_div(gap, scale, 53)))
