"""Holding code to a formula that was proved, by evaluating that very formula."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sympy import Basic

from softmaxbook.proof import Array, Definition, Derivation, Formula, display
from softmaxbook.proof.search import tabulate
from softmaxbook.proof.written import unfold

Values = Mapping[Array | Formula, ArrayLike]
TOLERANCE = 1e-10


def numbers(formula: Formula, values: Values, over: Sequence[Formula] = ()) -> NDArray[np.float64]:
    """Evaluate `formula` in high precision, with one axis for each index in `over`.

    `values` gives a NumPy array for each `Array`, whose shape sets the sizes, and a number for each
    scalar and each other free index. Scalars may instead have a list of numbers each, and the result
    then has a first axis with one entry for each place in those lists.
    """
    lists = {
        key: np.asarray(v) for key, v in values.items() if isinstance(key, Formula) and np.ndim(v)
    }
    if lists:
        places = zip(*lists.values(), strict=True)
        points = ({**values, **dict(zip(lists, place, strict=True))} for place in places)
        return np.array([numbers(formula, point, over) for point in points])
    known: dict[Basic, ArrayLike] = {}
    origin = {}
    for key, value in values.items():
        if isinstance(key, Formula):
            known[unfold(key.tree)] = value
            continue
        entries = known[key.base] = np.asarray(value)
        if entries.ndim != len(key.axes):
            raise ValueError(f"{key} has {len(key.axes)} axes, but its value has {entries.ndim}.")
        origin[key.base] = tuple(int(axis.lower) for axis in key.axes)
        for axis, length in zip(key.axes, entries.shape, strict=True):
            for size in axis.upper.free_symbols:
                implied = int(length + axis.lower - 1 - (axis.upper - size))
                if known.setdefault(size, implied) != implied:
                    raise ValueError(f"The shape of {key} needs {size} = {implied}.")
    return tabulate(formula.tree, tuple(index.tree for index in over), known, origin=origin)


@dataclass(frozen=True)
class Agreement:
    """The record that a library function gave the values of a numbered formula."""

    name: str
    id: str
    count: int

    def _sentence(self, name: str, equation: str) -> str:
        entries = "" if self.count == 1 else f" in all {self.count} values"
        return f"{name} matches {equation}{entries}, with error below {TOLERANCE:g}."

    def __repr__(self) -> str:
        return self._sentence(self.name, f"({self.id})")

    def _repr_html_(self) -> str:
        name = f"<code>{display.prose(self.name)}</code>"
        sentence = self._sentence(name, display.reference(self.id))
        mark = display.badge("proved", "Agrees.")
        return display.styled(f'<div class="sb-verdict sb-agreement">{mark} {sentence}</div>')


def agreement(
    name: str,
    computed: ArrayLike,
    proved: Derivation | Definition,
    values: Values,
    over: Sequence[Formula] = (),
    part: int = -1,
) -> Agreement:
    """Compare what the function called `name` computed with the last line of a derivation.

    `values` and `over` are as in `numbers`. `part` picks one chain or one defined quantity.

    Raises
    ------
    AssertionError
        If they differ by more than 1e-10 (relative to the value, where that is above 1).
    ValueError
        If the formula is so small or so large at these values that wrong code would pass.
    """
    expected, computed = numbers(proved.results[part], values, over), np.asarray(computed)
    problem = f"{name} disagrees with '{proved.id}'"
    if computed.shape != expected.shape:
        raise AssertionError(f"{problem}: its shape is {computed.shape}, not {expected.shape}.")
    if np.isinf(expected).any():
        raise ValueError(f"'{proved.id}' overflows at these values, where any number would pass.")
    slack = TOLERANCE * np.maximum(1, np.abs(expected))
    if np.all(np.abs(expected) <= slack):
        raise ValueError(
            f"'{proved.id}' is within {TOLERANCE:g} of 0 at these values, where a wrong sign would pass."
        )
    close = np.abs(computed - expected) <= slack
    if not close.all():
        entry = tuple(np.argwhere(~close)[0].tolist())
        raise AssertionError(
            f"{problem}: entry {entry} is {computed[entry]}, and should be {expected[entry]}."
        )
    return Agreement(name, proved.id, expected.size)
