"""Turning a classifier's labels into class numbers."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import column_or_1d

from softmaxbook.linear.validation import Array, check_length, require_rows


def check_labels(y: ArrayLike, rows: int) -> Array:
    """Return one label for each row."""
    if y is None:
        raise ValueError("This call requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.ndim != 1:
        labels = column_or_1d(labels, warn=True)
    check_length(labels, "y", rows)
    return labels


def encode_labels(y: ArrayLike, weight: Array) -> tuple[Array, Array]:
    """Return the sorted classes of the rows that have weight, and each row's class number."""
    labels = check_labels(y, len(weight))
    candidates, codes = factorise(labels)
    counted = codes if weight.all() else codes[weight > 0]
    # A first look at some rows usually finds every class.
    for rows in counted[:1000], counted:
        if (present := np.bincount(rows, minlength=len(candidates)) > 0).all():
            break
    classes = candidates[present]
    if len(classes) < 2:
        among = "" if weight.all() else " among the rows of positive sample_weight"
        raise ValueError(f"y has only one class{among}, {classes.tolist()[0]!r}. It needs two.")
    return classes, codes if present.all() else ((np.cumsum(present) - 1) * present)[codes]


def factorise(labels: Array) -> tuple[Array, Array]:
    """Return sorted values that include every label, and each label's position among them."""
    if labels.dtype.kind in "biuf" and labels.min() >= 0 and (top := labels.max()) < len(labels):
        codes = labels.astype(np.intp, copy=False)
        if labels.dtype.kind != "f" or (codes == labels).all():
            return np.arange(int(top) + 1).astype(labels.dtype), codes
    codes, values = pd.factorize(labels, sort=True)
    require_rows(codes >= 0, labels, "y must have no NaN or missing label")
    values = values.astype(labels.dtype)
    if labels.dtype.kind == "f":
        whole = np.isfinite(values) & (values == np.floor(values))
        require_rows(whole[codes], labels, "y must be classes, not infinity or continuous values")
    elif labels.dtype.kind not in "biuUMm" and not all(isinstance(value, str) for value in values):
        raise ValueError(f"Unknown label type: y must be all numbers or all text, not {values!r}.")
    return values, codes
