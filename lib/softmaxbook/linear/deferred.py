"""A dense matrix that is copied only a few rows at a time, so that a fit never holds it twice."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

SINGLE, DOUBLE = np.dtype(np.float32), np.dtype(np.float64)
FEW_ENTRIES = 250_000  # A copy of so many takes no memory to speak of.
NARROW = 16  # NumPy is slow along rows shorter than this.


@dataclass(frozen=True)
class Deferred:
    """Acts as ``(source[rows] - shift) / scale`` in floats, which `numpy.asarray` computes.

    The source may hold any real numbers, with any strides. As with an array, taking a slice of
    the rows copies nothing, and taking a list of them does.
    """

    source: NDArray[Any]
    rows: NDArray[np.intp] | None = None
    shift: NDArray[Any] | None = None
    scale: NDArray[Any] | None = None

    @classmethod
    def of(cls, X: "NDArray[Any] | Deferred", **changes: Any) -> "NDArray[Any] | Deferred":
        """Return X with some of these fields set: as an array, if it is small."""
        changed = replace(X, **changes) if isinstance(X, Deferred) else cls(X, **changes)
        return changed if changed.size > FEW_ENTRIES else np.asarray(changed, changed.precision)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.source if self.rows is None else self.rows), self.source.shape[1]

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def dtype(self) -> np.dtype:
        """The narrowest float type that holds the values."""
        return SINGLE if np.can_cast(self.source.dtype, SINGLE) else DOUBLE

    @property
    def precision(self) -> np.dtype:
        """The float type to whose last digit the values are known."""
        return SINGLE if self.source.dtype.type is np.float32 else DOUBLE

    @property
    def T(self) -> NDArray[Any]:
        return np.asarray(self).T

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "NDArray[Any] | Deferred":
        if self.rows is not None:
            part = replace(self, rows=self.rows[rows])
        elif isinstance(rows, slice):
            part = replace(self, source=self.source[rows])
        else:
            part = replace(self, rows=rows)
        return part if isinstance(rows, slice) else np.asarray(part)

    def columns(self, chosen: slice | NDArray[np.intp]) -> "Deferred":
        shift, scale = (None if each is None else each[chosen] for each in (self.shift, self.scale))
        return Deferred(self.source[:, chosen], self.rows, shift, scale)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        values = self.source if self.rows is None else gather(self.source, self.rows)
        if self.shift is not None:
            # Values near their shift lose nothing by it, so float32 need not be widened.
            order: Literal["F", "K"] = "F" if len(self.shift) < NARROW else "K"
            values = np.subtract(values, self.shift, dtype=self.dtype, order=order)
            if self.scale is not None:
                values /= self.scale
        return values.astype(dtype or self.dtype, copy=values is self.source)


def stored(X: Any) -> Any:
    """Return the array behind a matrix that may be deferred."""
    return X.source if isinstance(X, Deferred) else X


def gather(X: NDArray[Any], rows: NDArray[np.intp]) -> NDArray[Any]:
    """Return ``X[rows]``, by the quickest way for X's layout."""
    if X.flags.c_contiguous:
        return X.take(rows, 0)
    return X.T.take(rows, 1).T if X.flags.f_contiguous else X[rows]
