"""Turning what a caller passes into arrays of the right type and shape."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._reductions import within
from ._types import Array, Labels


def as_floats(values: ArrayLike, name: str) -> Array:
    """Return `values` as a float array: floats keep their type, and other numbers get float64."""
    if type(values) is np.ndarray and values.dtype.kind == "f":
        return values
    array = _as_numbers(values, name)
    return array if array.dtype.kind == "f" else array.astype(np.float64)


def as_scores(values: ArrayLike, name: str, axis: int) -> Array:
    """Return floats that have the same softmax along `axis` as `values`."""
    array = values if type(values) is np.ndarray else _as_numbers(values, name)
    if array.dtype.kind == "f":
        return array
    z = as_floats(array, name)
    if array.dtype.kind not in "iu" or within(z, -(2.0**53), 2.0**53):
        return z
    # Integers this large round to float64 and lose their gaps, which an unsigned type holds exactly.
    return -(array.max(axis, keepdims=True) - array).astype(np.uint64).astype(np.float64)


def as_target(target: ArrayLike, logits: Array) -> Array | Labels:
    """Return one label for each row of `logits`, or a float array of the same shape as it."""
    if logits.ndim != 2:
        raise ValueError(f"logits must have shape (m, K), but has shape {logits.shape}.")
    array = _as_numbers(target, "target")
    if array.shape == logits.shape:
        return (
            array if array.dtype.kind == "f" else array.astype(np.result_type(logits, np.float32))
        )
    rows, classes = logits.shape
    if array.shape != (rows,):
        raise ValueError(
            f"target must be labels of shape {(rows,)} or distributions of shape {logits.shape},"
            f" to match logits, but has shape {array.shape}."
        )
    whole = array.dtype.kind != "f" or np.array_equal(array, np.floor(array))
    if not (whole and within(array, -1, classes)):
        row = np.isin(array, np.arange(classes)).argmin()
        raise ValueError(
            f"The label {array[row]} in row {row} of target is out of range: logits has"
            f" {classes} classes, so a label is an integer from 0 to {classes - 1}."
        )
    return array.astype(np.intp, copy=False)


def _as_numbers(values: ArrayLike, name: str) -> NDArray:
    subclass = isinstance(values, np.ndarray) and type(values) is not np.ndarray
    if subclass and isinstance(values, np.ma.MaskedArray):  # Naming np.ma imports it.
        raise TypeError(
            f"{name} is a masked array, whose mask would be lost. Pass {name}.filled(-np.inf) for"
            f" scores, or {name}.filled(0) for probabilities."
        )
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array: {error}") from None
    if array.dtype.kind in "fbiu":
        return array
    if values is None:
        raise TypeError(f"{name} must hold real numbers, but is None.")
    if array.dtype.kind != "O":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}.")
    if any(issubclass(kind, (str, bytes)) for kind in set(map(type, array.flat))):
        text = next(entry for entry in array.flat if isinstance(entry, (str, bytes)))
        raise TypeError(f"{name} must hold real numbers, not text such as {text!r}.")
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise TypeError(f"{name} must be a dense array of real numbers: {error}") from None
