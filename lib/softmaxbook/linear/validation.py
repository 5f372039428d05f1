"""The checks at the door: each turns what a caller passed into arrays, or names what is wrong."""

from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils import check_array

from softmaxbook._threads import equal_runs, map_threads
from softmaxbook.linear.blas import serial_blas
from softmaxbook.linear.columns import Names, column_names
from softmaxbook.linear.deferred import FEW_ENTRIES, Deferred, stored

Array: TypeAlias = NDArray[Any]
# SciPy's sparse arrays and pandas' frames have no common type with NumPy's arrays.
Matrix: TypeAlias = Any

FLOATS = (np.float64, np.float32)
CSR = (sparse.csr_array, sparse.csr_matrix)
MANY_VALUES = 100_000
RUN = 150  # So many values repay the start of a dot product.


def require_rows(holds: Array, values: Array, rule: str) -> None:
    """Raise `ValueError` with the first row that breaks a rule."""
    if not holds.all():
        row = int(np.argmin(holds))
        raise ValueError(f"{rule}, but row {row} is {values[row]}.")


def as_numbers(X: Matrix) -> Matrix:
    """Return an array of real numbers or a CSR matrix of floats, without a copy if `X` is one."""
    # scikit-learn's conversion takes longer than a small fit, so plain numbers go round it.
    if type(X) is pd.DataFrame and X.size and all(map(is_number, kinds := set(X.dtypes.values))):
        X = X.to_numpy(np.result_type(*kinds))
    if type(X) in (np.ndarray, np.memmap) and X.ndim == 2 and X.size and is_number(X.dtype):
        # A long double is narrowed first, so that one too large is found to be infinite.
        return np.asarray(X, float if X.itemsize > 8 else None)
    if type(X) in CSR and X.ndim == 2 and all(X.shape) and X.dtype in FLOATS:
        return X if type(X) is sparse.csr_array else sparse.csr_array(X)
    if isinstance(X, pd.DataFrame):
        require_numeric(X)
    X = check_array(X, accept_sparse="csr", dtype=FLOATS, ensure_all_finite=False, input_name="X")
    return sparse.csr_array(X) if sparse.issparse(X) else X


def is_number(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def require_numeric(frame: pd.DataFrame) -> None:
    """Raise `ValueError` with the name of the first column that holds text or dates."""
    for name, column in frame.select_dtypes(exclude=["number", "bool"]).items():
        try:
            column.astype(float)
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"Column {name!r} is not numeric: {error}. Encode it first, with OneHotEncoder say."
            ) from None


def check_features(X: Matrix) -> Matrix:
    """Return a finite float matrix: contiguous, or CSR with each entry stored once."""
    features = measured_features(X)[0]
    return np.asarray(features, features.precision) if isinstance(features, Deferred) else features


def measured_features(X: Matrix) -> tuple[Matrix, float]:
    """Return the checked features, and a length that no row of them exceeds.

    They are as from `check_features`, but `Deferred` where that would make a large copy.
    """
    features = as_numbers(X)
    if isinstance(features, np.ndarray):
        if not (features.flags.forc and features.dtype in FLOATS):
            features = Deferred.of(features)
    elif not features.has_canonical_format:
        features = features.copy()
        features.sum_duplicates()
    if not (length := longest_row(features)) < np.inf:
        require_finite(stored(features), column_names(X))
    return features, length


def require_finite(features: Matrix, names: Names) -> None:
    """Raise `ValueError` with the place of the first NaN or infinity."""
    dense = isinstance(features, np.ndarray)
    values = features if dense else features.data
    if not (finite := np.isfinite(values)).all():
        first = np.unravel_index(np.argmin(finite), values.shape)
        row, column = first if dense else (axis[first] for axis in features.tocoo().coords)
        raise ValueError(
            f"X contains {'NaN' if np.isnan(values[first]) else 'infinity'} in row {row},"
            f" column {names[int(column)]!r}. Drop the row or impute a value."
        )


@np.errstate(all="ignore")
def longest_row(features: Matrix) -> float:
    """Return a bound on the rows' lengths, in one reading. It is finite only if every entry is."""
    if isinstance(features, Deferred):
        with serial_blas() as threads:
            cuts = equal_runs(features.shape[0], features.size / FEW_ENTRIES, threads)
            return np.max(
                map_threads(lambda cut: longest_row(np.asarray(features[cut])), cuts, threads)
            )
    dense = isinstance(features, np.ndarray)
    values = features.ravel("K") if dense else features.data
    if len(values) < MANY_VALUES:
        return float(np.einsum("i,i", values, values)) ** 0.5
    by_row, n = dense and features.flags.c_contiguous, features.shape[1]
    run = n * -(-RUN // n) if by_row else 100 * RUN
    runs, rest = np.split(values, [len(values) // run * run])
    with serial_blas() as threads:
        threads = threads if len(values) > 20 * MANY_VALUES else 1
        parts = [*np.array_split(runs.reshape(-1, run), threads), rest[None]]
        squares = np.concatenate(map_threads(lambda part: np.vecdot(part, part), parts, threads))
    return float(squares.max() if by_row else squares.sum()) ** 0.5


def check_length(values: Array, name: str, rows: int) -> None:
    """Require one value for each row of X."""
    if values.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, but its shape is {values.shape}.")
    if len(values) != rows:
        raise ValueError(
            f"X and {name} have inconsistent lengths: {rows} rows and {len(values)} values."
        )


def check_weights(sample_weight: ArrayLike | None, rows: int) -> Array:
    """Return one finite, non-negative weight for each row."""
    if sample_weight is None:
        return np.ones(rows)
    weight = np.asarray(sample_weight, dtype=float)
    if weight.ndim == 0:
        weight = np.full(rows, weight)
    check_length(weight, "sample_weight", rows)
    require_rows(np.isfinite(weight), weight, "sample_weight must be finite")
    require_rows(weight >= 0, weight, "sample_weight must not be negative")
    if not weight.any():
        raise ValueError("Every sample_weight is zero, so there is nothing to fit.")
    return weight


def check_decay(weight_decay: float) -> float:
    """Return the weight decay as a finite float, 0 or more."""
    if not isinstance(weight_decay, Real):
        raise TypeError(f"weight_decay must be a number, not {weight_decay!r}.")
    if not 0 <= weight_decay < np.inf:
        raise ValueError(f"weight_decay must be finite and not negative, but is {weight_decay}.")
    return float(weight_decay)


def check_flag(flag: bool, name: str) -> bool:
    """Return a setting that must be True or False."""
    if flag not in (True, False):
        raise TypeError(f"{name} must be True or False, not {flag!r}.")
    return bool(flag)
