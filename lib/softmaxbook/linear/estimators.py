"""Logistic and softmax regression as scikit-learn classifiers."""

from abc import ABCMeta, abstractmethod
from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from softmaxbook.linear.columns import Names, column_names, record_columns, require_same_columns
from softmaxbook.linear.design import Design
from softmaxbook.linear.families import Bernoulli, Categorical
from softmaxbook.linear.fitting import minimise
from softmaxbook.linear.labels import encode_labels
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.prediction import map_scores
from softmaxbook.linear.validation import (
    Array,
    Matrix,
    as_numbers,
    check_decay,
    check_flag,
    check_weights,
)
from softmaxbook.special import log_sigmoid, log_softmax, softmax

__all__ = ["LogisticRegression", "SoftmaxRegression"]


def two_probabilities(log_odds: Array) -> Array:
    """Return a column for each class, from one exponential. Odds that overflow give 0 and 1."""
    odds = np.exp(log_odds)
    return (1 / (1 + np.array([odds, 1 / odds]))).T


def two_log_probabilities(log_odds: Array) -> Array:
    return log_sigmoid(np.array([-log_odds, log_odds]).T)


class LinearClassifier(ClassifierMixin, BaseEstimator, metaclass=ABCMeta):
    """What the two classifiers share: checking the input, and prediction."""

    weight_decay: float
    fit_intercept: bool
    verbose: bool

    def fit(self, X: Matrix, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Find the coefficients that minimise the weighted loss plus the penalty.

        Parameters
        ----------
        X : array-like, sparse matrix or data frame of shape (m, n)
            The features, in any units.
        y : array-like of shape (m,)
            The labels.
        sample_weight : array-like of shape (m,), optional
            How many times each row counts. A row of weight 0 is left out, with its label.

        Returns
        -------
        self

        Raises
        ------
        SeparationError
            If there is no penalty and the likelihood has no maximum.
        ValueError
            If there is no penalty and columns are collinear; or if `X` is not finite, there is
            one class, the lengths differ, or a weight or the decay is negative. A model that was
            fitted before keeps that fit.

        Notes
        -----
        A dense fit takes less than 2.5 times the memory of `X`, plus a few arrays of m by K and a
        few megabytes. Here `X` counts as an array of float64, unless it is float32.

        Reaching the minimum comes first, though. Ill-conditioned or unpenalised data can need the
        whole Hessian or a block of it for each class, and these outgrow an `X` that is nearly
        square or has many classes. Wide data is copied once in float64 if its values are large
        beside the decay, and its rows are nearly dependent or many columns dwarf the others.
        """
        design = Design.checked(X, check_flag(self.fit_intercept, "fit_intercept"))
        weight = check_weights(sample_weight, design.shape[0])
        classes, labels = encode_labels(y, weight)
        theta, steps = self._minimise(design, labels, weight, len(classes), column_names(X))
        record_columns(self, X)
        self.classes_, self.n_iter_ = classes, steps
        self.coef_ = theta[design.intercept :].T
        self.intercept_ = theta[0] if design.intercept else np.zeros(theta.shape[1])
        return self

    @abstractmethod
    def _minimise(
        self, X: Design, y: Array, weight: Array, n_classes: int, names: Names
    ) -> tuple[Array, int]:
        """Return the parameters, a column for each row of `coef_`, and the steps taken."""

    def decision_function(self, X: Matrix) -> Array:
        """Return the scores, of shape (m, K); for two classes, the log-odds of the second."""
        return self._map_scores(lambda scores: scores, X)

    def predict(self, X: Matrix) -> Array:
        """Return the most probable label of each row."""
        best = self._map_scores(lambda z: z > 0 if z.ndim == 1 else z.argmax(axis=1), X)
        return self.classes_.take(best)

    def predict_proba(self, X: Matrix) -> Array:
        """Return the probabilities, with a column for each of `classes_`."""
        return self._map_scores(lambda z: two_probabilities(z) if z.ndim == 1 else softmax(z), X)

    def predict_log_proba(self, X: Matrix) -> Array:
        """Return the logs of the probabilities, accurate even where those round to 0 or 1."""
        return self._map_scores(
            lambda z: two_log_probabilities(z) if z.ndim == 1 else log_softmax(z), X
        )

    def _map_scores(self, finish: Callable[[Array], Array], X: Matrix) -> Array:
        """Check `X` against the fit, and return a function of its scores."""
        if not hasattr(self, "coef_"):
            check_is_fitted(self)
        features = as_numbers(X)
        require_same_columns(self, X, features.shape[1])
        coef, intercept = self.coef_, self.intercept_
        if len(coef) == 2:
            coef, intercept = coef[1:] - coef[:1], intercept[1:] - intercept[:1]
        return map_scores(finish, features, coef, intercept, column_names(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class LogisticRegression(LinearClassifier):
    r"""Logistic regression for two classes.

    It minimises :math:`\sum_i w_i L_i + \frac{\lambda}{2} \lVert\text{coef}\rVert^2`, where
    :math:`L_i` is the log loss. The features need no scaling.

    Parameters
    ----------
    weight_decay : float, default 1
        :math:`\lambda`, which is scikit-learn's ``1 / C``. With 0, the fit is the
        maximum-likelihood estimate.
    fit_intercept : bool, default True
        Whether to fit an intercept. It is never penalised.
    firth : bool, default False
        Whether to use Firth's correction, which is finite even on separated data. It needs
        ``weight_decay=0``.
    verbose : bool, default False
        Whether to show the progress of `fit`.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted. The model gives the log-odds of the second.
    coef_ : ndarray of shape (1, n)
    intercept_ : ndarray of shape (1,)
    n_iter_ : int
        The number of steps that the solver took.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n,)
        The column names, if `X` had them.

    Examples
    --------
    >>> model = LogisticRegression().fit([[1], [2], [3], [4]], ["no", "no", "yes", "yes"])
    >>> model.coef_.round(4)
    array([[0.9583]])
    >>> model.predict([[0], [5]]).tolist()
    ['no', 'yes']
    """

    def __init__(
        self,
        weight_decay: float = 1.0,
        fit_intercept: bool = True,
        firth: bool = False,
        *,
        verbose: bool = False,
    ) -> None:
        self.weight_decay = weight_decay
        self.fit_intercept = fit_intercept
        self.firth = firth
        self.verbose = verbose

    def _minimise(
        self, X: Design, y: Array, weight: Array, n_classes: int, names: Names
    ) -> tuple[Array, int]:
        if n_classes > 2:
            raise ValueError(
                f"Only binary classification is supported, but y has {n_classes} classes."
                " Use SoftmaxRegression."
            )
        objective = Objective(Bernoulli(), X, y, self.weight_decay, sample_weight=weight)
        if check_flag(self.firth, "firth") and self.weight_decay:
            raise ValueError(f"firth=True needs weight_decay=0, not {self.weight_decay}.")
        theta, steps = minimise(objective, names, firth=self.firth, verbose=self.verbose)
        return theta[:, None], steps

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class SoftmaxRegression(LinearClassifier):
    r"""Softmax regression for two or more classes.

    It minimises :math:`\sum_i w_i L_i + \frac{\lambda}{2} \lVert\text{coef}\rVert^2`, where
    :math:`L_i` is the cross-entropy. The features need no scaling. With two classes both rows of
    `coef_` are penalised, so it equals `LogisticRegression` at half the decay.

    Parameters
    ----------
    weight_decay : float, default 1
        :math:`\lambda`, which is scikit-learn's ``1 / C``. With 0, the fit is the
        maximum-likelihood estimate.
    fit_intercept : bool, default True
        Whether to fit an intercept for each class. They are never penalised.
    verbose : bool, default False
        Whether to show the progress of `fit`.

    Attributes
    ----------
    classes_ : ndarray of shape (K,)
        The labels, sorted.
    coef_ : ndarray of shape (K, n)
        Each column sums to zero.
    intercept_ : ndarray of shape (K,)
        It sums to zero.
    n_iter_ : int
        The number of steps that the solver took.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n,)
        The column names, if `X` had them.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> SoftmaxRegression().fit(X, y).predict_proba(X[:1]).round(3)
    array([[0.982, 0.018, 0.   ]])
    """

    def __init__(
        self, weight_decay: float = 1.0, fit_intercept: bool = True, *, verbose: bool = False
    ) -> None:
        self.weight_decay = weight_decay
        self.fit_intercept = fit_intercept
        self.verbose = verbose

    def _minimise(
        self, X: Design, y: Array, weight: Array, n_classes: int, names: Names
    ) -> tuple[Array, int]:
        decay = check_decay(self.weight_decay)
        if n_classes > 2:
            objective = Objective(Categorical(n_classes), X, y, decay, sample_weight=weight)
            return minimise(objective, names, verbose=self.verbose)
        objective = Objective(Bernoulli(), X, y, decay / 2, sample_weight=weight)
        difference, steps = minimise(objective, names, verbose=self.verbose)
        return np.outer(difference, [-0.5, 0.5]), steps
