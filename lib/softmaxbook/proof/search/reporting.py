"""Writing a failing point as a `Counterexample`, in SymPy's exact numbers."""

from contextlib import suppress
from itertools import islice

from mpmath import libmp
from sympy import Expr, Float, Rational, S, preorder_traversal, sqrt

from softmaxbook.proof.claim import is_size
from softmaxbook.proof.result import Counterexample
from softmaxbook.proof.search.arithmetic import (
    InfiniteError,
    Meter,
    NotRealError,
    NoValueError,
    Value,
    subtract,
)
from softmaxbook.proof.search.closed_forms import ClosedForms, is_not_real
from softmaxbook.proof.search.intervals import Intervals, holds_zero, magnitude
from softmaxbook.proof.search.judging import sides
from softmaxbook.proof.search.problem import Point, Problem
from softmaxbook.proof.search.scope import Compiled, Key
from softmaxbook.proof.search.shrinking import relevant_values
from softmaxbook.proof.search.trials import Trial, Trials

_CLOSED_FORM_WORK = 25_000
_LONGEST_CLOSED_FORM = 150
_LONGEST_FRACTION = 10**300
_BITS = 64


def report(trials: Trials, trial: Trial) -> Counterexample:
    """A number with no short closed form becomes a float, with digits enough to tell it apart."""
    problem, point = trials.problem, trial.point
    variables = problem.program.variables
    values = problem.sizes_at(point) | relevant_values(trials, trial)
    problem.meter.limit = float("inf")
    arithmetic = problem.arithmetic().sharper(10)
    both = sides(problem, point.scope(arithmetic))
    bits = _bits_to_tell_apart(arithmetic, both)

    problem.meter.limit = problem.meter.work + _CLOSED_FORM_WORK
    exact = _with_closed_forms(problem, point, values)
    lhs, rhs = (
        _side(problem, exact, run, value, arithmetic, bits)
        for run, value in zip((problem.lhs, problem.rhs), both, strict=True)
    )
    sizes = [key for key in values if key[0] in problem.sizes or is_size(variables[key[0]])]
    return Counterexample(
        sizes={variables[key[0]]: int(values[key]) for key in sizes},
        indices={variables[slot]: point.indices[slot] for slot in problem.indices},
        values={
            problem.program.entry(key): _number(exact[key], arithmetic, 2 * _BITS)
            for key in values
            if key not in sizes
        },
        lhs=lhs,
        rhs=rhs,
    )


def _bits_to_tell_apart(arithmetic: Intervals, both: list[Value]) -> int:
    if any(isinstance(side, NoValueError) for side in both):
        return _BITS
    difference = arithmetic.enclose(subtract(arithmetic, *both))
    if holds_zero(difference):
        return _BITS
    shared = max(magnitude(arithmetic.enclose(side)) for side in both) - magnitude(difference)
    return _BITS + int(max(shared, 0))


def _number(value: Value, arithmetic: Intervals, bits: int) -> Expr:
    if isinstance(value, Expr):
        return value
    if type(value) is not tuple and _is_short_fraction(value):
        return Rational(value)
    return Float(libmp.mpf_pos(arithmetic.middle(value), bits, libmp.round_nearest), precision=bits)


def _side(
    problem: Problem, exact: Point, run: Compiled, value: Value, arithmetic: Intervals, bits: int
) -> Expr:
    if isinstance(value, NotRealError):
        closed = run(exact.scope(ClosedForms(Meter())))
        return S.NaN if is_not_real(closed) else closed
    if isinstance(value, InfiniteError):
        return value.sign * S.Infinity
    value = arithmetic.simplest(value)
    if type(value) is tuple:
        with suppress(NoValueError):
            closed = run(exact.scope(ClosedForms(problem.meter)))
            if isinstance(closed, Expr) and _is_short(closed):
                return closed
    return _number(value, arithmetic, bits)


def _is_short(number: Expr) -> bool:
    parts = list(islice(preorder_traversal(number), _LONGEST_CLOSED_FORM))
    fractions = (part for part in parts if part.is_Rational)
    return len(parts) < _LONGEST_CLOSED_FORM and all(map(_is_short_fraction, fractions))


def _is_short_fraction(x: Value) -> bool:
    return max(abs(x.numerator), x.denominator) < _LONGEST_FRACTION


def _with_closed_forms(problem: Problem, point: Point, values: dict[Key, Value]) -> Point:
    """The point, with closed forms for square roots and for values linear in some equation."""
    exact, closed = point.changed({}), ClosedForms(problem.meter)
    arithmetic = problem.arithmetic()
    for key, value in values.items():
        square = arithmetic.simplest(arithmetic.multiply(value, value))
        if type(value) is tuple and type(square) is not tuple and square:
            exact.values[key] = arithmetic.sign(value) * sqrt(_number(square, arithmetic, _BITS))
    with suppress(NoValueError):
        equations = [x for x in problem.assumptions if x.is_equation]
        for case in [case for each in equations * 2 for case in problem.cases(each, point)]:
            difference = case.assumption.gaps[0].difference
            seen: dict[Key, Value] = {}
            difference(case.scope(point, arithmetic, seen))
            unknown = [key for key in seen if type(exact[key]) is tuple]
            if len(unknown) != 1:
                continue
            with suppress(NoValueError):
                (key,) = unknown
                at_one, at_two = (
                    closed.number(difference(case.scope(exact.changed({key: t}), closed)))
                    for t in (1, 2)
                )
                root = 1 - at_one / (at_two - at_one)
                error = abs(root - _number(values[key], arithmetic, 2 * _BITS)).evalf()
                if error.is_comparable and error < Rational(1, 2**_BITS):
                    exact.values[key] = root
    return exact
