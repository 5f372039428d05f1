"""The value of a symbolic formula at given numbers, for comparing it with numerical code."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from numbers import Integral, Rational, Real
from typing import Any

import numpy as np
from mpmath.libmp import libmpi
from numpy.typing import NDArray
from sympy import Basic, Expr, Idx, IndexedBase

from softmaxbook.proof.normalising import Normaliser
from softmaxbook.proof.reading import expression_of, indices_of
from softmaxbook.proof.search.arithmetic import Exact, InfiniteError, Meter, UnsureError, Value
from softmaxbook.proof.search.intervals import Intervals, magnitude
from softmaxbook.proof.search.program import Program
from softmaxbook.proof.search.scope import Key, Scope

Origin = Mapping[IndexedBase, int | Sequence[int]]

# The bits that are tried in turn, until the result is right to the last bit of a float.
_PRECISIONS = (128, 1280, 6400)
_SMALLEST_FLOAT_BITS = -1080


def evaluate(
    expression: object, values: Mapping[Any, Any], *, origin: Origin | None = None
) -> float:
    """Evaluate a formula, with its sums and derivatives, at the given numbers.

    The work is done in interval arithmetic, at a precision that rises until the result is as
    accurate as a float can be. A formula that would overflow or cancel in floats is still right.

    Parameters
    ----------
    expression
        A SymPy expression, which may hold named quantities and unevaluated derivatives.
    values
        A number for each size, free index and symbol. For each ``IndexedBase``, an array.
    origin
        The subscript of an array's first entry, for all its axes or for each. The default is 1.

    Returns
    -------
    float

    Raises
    ------
    ValueError
        If a value is missing or not finite, a subscript is out of bounds, or the formula has no
        real value there: a denominator is 0, or a derivative is taken at a kink.

    Examples
    --------
    >>> from sympy import Derivative, IndexedBase, Sum, symbols
    >>> w, (j, n) = IndexedBase("w"), symbols("j n", integer=True)
    >>> evaluate(Derivative(Sum(w[j] ** 2, (j, 1, n)), w[2]), {n: 3, w: [5.0, 7.0, 9.0]})
    14.0
    """
    return float(tabulate(expression, (), values, origin=origin))


def tabulate(
    expression: object,
    over: Sequence[Idx] | Idx,
    values: Mapping[Any, Any],
    *,
    origin: Origin | None = None,
) -> NDArray[np.float64]:
    """Evaluate a formula for every value of some of its free indices.

    Parameters
    ----------
    expression, values, origin
        As for :func:`evaluate`.
    over
        The indices, each an ``Idx`` with a range.

    Returns
    -------
    numpy.ndarray
        One axis for each index of `over`, in that order.

    Raises
    ------
    ValueError
        As :func:`evaluate` does, and if the range of one index depends on another of `over`.

    Examples
    --------
    >>> from sympy import Derivative, Idx, IndexedBase
    >>> z, i, j = IndexedBase("z"), Idx("i", (1, 2)), Idx("j", (1, 2))
    >>> tabulate(Derivative(z[i] ** 2, z[j]), (i, j), {z: [3, 4]})
    array([[6., 0.],
           [0., 8.]])
    """
    tree = expression_of(expression, "expression")
    if not isinstance(tree, Expr):
        raise TypeError(f"expression must have a numerical value, and {tree} has none")
    normalise, program = Normaliser(), Program()
    run = program.compile(normalise(tree)).run
    axes = [program.slot(normalise(index)) for index in indices_of(over, "over")]
    if any(end.indices.intersection(axes) for ends in program.ranges.values() for end in ends):
        raise ValueError("the range of one index depends on another in over, so there is no table")

    originals = {new: old for old, new in normalise.variables.items()}
    source = _Source([originals[each] for each in program.variables], values, origin or {})
    indices: dict[int, int] = {}
    read = cache(source.read)
    scopes = [Scope(Intervals(bits, Meter()), read, indices) for bits in _PRECISIONS]
    # What is still too close to call at the last precision is taken to be a tie.
    scopes[-1].arithmetic = _Settling(_PRECISIONS[-1], Meter())
    for slot in program.ranges:
        if slot not in axes:
            indices[slot] = source.index(slot, program.range_of(slot, scopes[0]))
    ranges = [program.range_of(slot, scopes[0]) for slot in axes]
    table = []
    for cell in product(*ranges):
        indices.update(zip(axes, cell, strict=True))
        table.append(_to_last_bit(run, scopes))
    return np.array(table, dtype=np.float64).reshape([len(each) for each in ranges])


def _to_last_bit(run: Callable[[Scope], Value], scopes: Sequence[Scope]) -> float:
    for scope in scopes:
        arithmetic = scope.arithmetic
        assert isinstance(arithmetic, Intervals)
        try:
            interval = arithmetic.enclose(run(scope))
        except InfiniteError as infinite:
            return infinite.sign * math.inf
        except UnsureError:
            if scope is scopes[-1]:
                raise
            continue
        width = libmpi.mpi_delta(interval, 53)
        if magnitude((width, width)) <= max(magnitude(interval) - 60, _SMALLEST_FLOAT_BITS):
            return arithmetic.to_float(interval) + 0.0
    raise UnsureError(f"the value is still uncertain at {_PRECISIONS[-1]} bits")


class _Settling(Intervals):
    def sign(self, x: Value) -> int:
        return 0 if self.is_tie(x) else super().sign(x)


class _Source:
    """The user's numbers, looked up by key and made exact."""

    def __init__(self, variables: list[Basic], values: Mapping[Any, Any], origin: Origin) -> None:
        self._variables = variables
        self._origin = {expression_of(key, "a key of origin"): at for key, at in origin.items()}
        self._values = {}
        for key, value in values.items():
            variable = expression_of(key, "a key of values")
            self._values[variable] = (
                np.asarray(value) if isinstance(variable, IndexedBase) else value
            )

    def index(self, slot: int, allowed: range) -> int:
        value = self.read((slot,))
        if value.denominator != 1 or value.numerator not in allowed:
            raise ValueError(
                f"the index {self._variables[slot]} must be from {allowed.start} to "
                f"{allowed.stop - 1}, not {value}"
            )
        return value.numerator

    def read(self, key: Key) -> Exact:
        variable, subscripts = self._variables[key[0]], key[1:]
        name = f"{variable}{list(subscripts) if subscripts else ''}"
        if variable not in self._values:
            raise ValueError(f"values has nothing for {variable}")
        value = self._values[variable]
        if not subscripts:
            return _exact(value, name)
        if value.ndim != len(subscripts):
            raise ValueError(f"{name} does not fit an array of shape {value.shape}")
        first = np.broadcast_to(self._origin.get(variable, 1), value.ndim).tolist()
        position = tuple(at - start for at, start in zip(subscripts, first, strict=True))
        if not all(0 <= at < length for at, length in zip(position, value.shape, strict=True)):
            raise ValueError(
                f"{name} is out of bounds: the array has shape {value.shape}, and its first entry "
                f"is {variable}{first}. Pass origin if it starts elsewhere"
            )
        return _exact(value[position], name)


def _exact(value: object, name: str) -> Exact:
    if isinstance(value, (Integral, np.bool_)):
        return int(value)
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, Real) and not (isinstance(value, Expr) and value.is_comparable):
        raise TypeError(f"{name} must be a real number, not {value!r}")
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    return Fraction(float(value))
