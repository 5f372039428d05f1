"""Standard errors, tests and intervals for an unpenalised fit."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.linalg import lapack
from scipy.special import ndtr, ndtri
from sklearn.utils.validation import check_is_fitted

from softmaxbook.linear.columns import require_same_columns
from softmaxbook.linear.coordinates import Coordinates
from softmaxbook.linear.design import Design
from softmaxbook.linear.estimators import LinearClassifier, SoftmaxRegression
from softmaxbook.linear.expansion import BlockedObjective
from softmaxbook.linear.factor import hessian_factor
from softmaxbook.linear.families import Bernoulli, Categorical
from softmaxbook.linear.labels import check_labels
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.validation import (
    Array,
    Matrix,
    check_weights,
    require_rows,
)

__all__ = ["summary"]


def summary(
    model: LinearClassifier, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None
) -> pd.DataFrame:
    """Return the table of coefficients, with Wald tests and 95% intervals.

    The standard errors come from the inverse of the Fisher information at the fit.

    Parameters
    ----------
    model : LogisticRegression or SoftmaxRegression
        Fitted with ``weight_decay=0``, with or without Firth's correction.
    X, y, sample_weight
        The data that it was fitted to. Weights count as frequencies.

    Returns
    -------
    pandas.DataFrame
        The columns are ``coef``, ``std_err``, ``z``, ``p_value``, ``ci_low`` and ``ci_high``. The
        rows are ``intercept``, if there is one, then the features. For `SoftmaxRegression` they
        repeat for each class after the first, against the first, indexed by (class, term).

    Raises
    ------
    ValueError
        If the model is penalised or not fitted, or the data do not match it.

    Examples
    --------
    >>> from softmaxbook.linear import LogisticRegression
    >>> X, y, counts = pd.DataFrame({"dose": [0, 0, 1, 1]}), [0, 1, 0, 1], [30, 10, 12, 28]
    >>> model = LogisticRegression(weight_decay=0).fit(X, y, counts)
    >>> summary(model, X, y, counts).round(3)
                coef  std_err      z  p_value  ci_low  ci_high
    intercept -1.099    0.365 -3.009    0.003  -1.814   -0.383
    dose       1.946    0.502  3.873    0.000   0.961    2.931
    """
    if not isinstance(model, LinearClassifier):
        raise TypeError(
            "model must be softmaxbook's LogisticRegression or SoftmaxRegression, not a"
            f" {type(model).__name__}. For a pipeline, call"
            " summary(pipeline[-1], pipeline[:-1].transform(X), y)."
        )
    check_is_fitted(model)
    if model.weight_decay != 0:
        raise ValueError(
            f"summary needs a fit with weight_decay=0, not {model.weight_decay}: a penalty biases"
            " the coefficients, and these intervals would not hold."
        )
    objective = objective_of(model, X, y, sample_weight)
    theta = np.c_[model.intercept_, model.coef_].T[1 - objective.X.intercept :]
    terms = ["intercept"] * objective.X.intercept + list(
        getattr(model, "feature_names_in_", [f"x{j}" for j in range(model.n_features_in_)])
    )
    index = pd.Index(terms)
    if isinstance(model, SoftmaxRegression):
        coef = (theta[:, 1:] - theta[:, :1]).T.ravel()
        index = pd.MultiIndex.from_product([model.classes_[1:], terms], names=["class", "term"])
    else:
        coef = theta = theta.ravel()
    std_err = standard_errors(objective, theta)
    z, margin = coef / std_err, ndtri(0.975) * std_err
    columns = {"coef": coef, "std_err": std_err, "z": z, "p_value": 2 * ndtr(-np.abs(z))}
    return pd.DataFrame(columns | {"ci_low": coef - margin, "ci_high": coef + margin}, index=index)


def objective_of(
    model: LinearClassifier, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None
) -> Objective:
    """Return the negative log-likelihood of these data under the model's family."""
    design = Design.checked(X, model.fit_intercept)
    require_same_columns(model, X, design.features.shape[1])
    weight = check_weights(sample_weight, design.shape[0])
    labels = check_labels(y, len(weight))
    numbers = pd.Index(model.classes_).get_indexer(pd.Index(labels))
    require_rows((numbers >= 0) | (weight == 0), labels, "y must hold the model's classes")
    softmax = isinstance(model, SoftmaxRegression)
    family = Categorical(len(model.classes_)) if softmax else Bernoulli()
    return Objective(family, design, np.maximum(numbers, 0), sample_weight=weight).counted()


def standard_errors(objective: Objective, theta: Array) -> Array:
    """Return the square roots of the inverse Hessian's diagonal, class by class."""
    coordinates = Coordinates.suited_to(objective)
    point = BlockedObjective(coordinates.apply(objective)).expand(coordinates.express(theta))
    root, singular = lapack.dtrtri(hessian_factor(point))  # The covariance is root @ root.T.
    if singular:
        raise ValueError("The information is singular. Pass the data that the model was fitted to.")
    by_class = root.reshape(-1, len(theta), len(root))
    return np.concatenate([np.hypot.reduce(coordinates.restore(rows), axis=1) for rows in by_class])
