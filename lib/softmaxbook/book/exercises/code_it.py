"""An exercise whose answer is a function."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sympy import Idx

from softmaxbook.book.agreement import numbers
from softmaxbook.book.exercises.marking import UNANSWERED, Exercise, Mark, is_blank
from softmaxbook.proof import Array, Formula
from softmaxbook.proof.formula import tree


class CodeIt(Exercise):
    """Ask for a function that computes the last line of a derivation.

    Parameters
    ----------
    formula
        The proved formula.
    arguments
        The arrays, scalars and indices that the function takes. An index is passed as a position,
        counted from 0.
    cases
        One tuple of arguments for each trial, ordinary ones first and hard ones after.
    over
        The indices along the axes of the function's result.
    absolute
        An error that is forgiven whatever the value, beside a relative error of 1e-9.
    """

    def __init__(
        self,
        formula: Formula,
        arguments: Sequence[Array | Formula],
        cases: Sequence[Sequence[Any]],
        over: Sequence[Formula] = (),
        absolute: float = 1e-300,
    ) -> None:
        if len(cases) == 0:
            raise ValueError("With no cases, every function would be marked correct.")
        self.formula, self.arguments, self.cases = formula, arguments, cases
        self.over, self.absolute = over, absolute

    def mark(self, answer: Callable[..., Any]) -> Mark:
        if is_blank(answer):
            return UNANSWERED
        for number, case in enumerate(self.cases):
            if mark := self._try(answer, case, first=number == 0):
                return mark
        return Mark("correct", f"It matches the proved formula on all {len(self.cases)} inputs.")

    def _try(self, function: Callable[..., Any], case: Sequence[Any], first: bool) -> Mark | None:
        pairs = list(zip(self.arguments, case, strict=True))
        shown = "With " + ", ".join(f"{name} = {_show(value)}" for name, value in pairs)
        inputs = [_argument(name, value) for name, value in pairs]
        try:
            with warnings.catch_warnings(action="ignore"):
                returned = function(*inputs)
        except Exception as error:
            return Mark("wrong", f"{shown}, it raises {type(error).__name__}: {error}")
        if is_blank(returned):
            return UNANSWERED if first else Mark("wrong", f"{shown}, it returns nothing.")
        if (reals := _reals(returned)) is None:
            return Mark("wrong", f"{shown}, it returns {returned!r}, and not real numbers.")
        expected = numbers(self.formula, {n: _subscript(n, v) for n, v in pairs}, self.over)
        if reals.shape == expected.shape and np.allclose(reals, expected, 1e-9, self.absolute):
            return None
        return Mark("wrong", f"{shown}, it returns {_show(reals)} and not {_show(expected)}.")


def _reals(returned: object) -> NDArray[np.float64] | None:
    try:
        array = np.asarray(returned)
        # NumPy would read digits from a string, and drop an imaginary part.
        return None if array.dtype.kind in "cSU" else array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None


def _argument(name: Array | Formula, value: Any) -> Any:
    if not isinstance(name, Array):
        return value
    return np.array(value, int if name.base.is_integer else float)


def _subscript(name: Array | Formula, value: Any) -> Any:
    counted = isinstance(name, Formula) and isinstance(name.tree, Idx)
    return value + int(tree(name).lower) if counted else value


def _show(value: Any) -> str:
    formats: Any = {"all": "{:.11g}".format}
    return np.array2string(np.asarray(value), separator=", ", formatter=formats)
