"""The linear programme that looks for a direction in which no margin falls."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from softmaxbook.linear.design import Design
from softmaxbook.linear.validation import Array, Matrix

TIE = 1e-13  # A margin this small, beside the terms that make it up, is zero.


def scores(X: Design, theta: Array) -> Array:
    """Return ``X @ theta``, widening a few rows at a time."""
    result = np.empty((X.shape[0], theta.shape[1]))
    for rows, part in X.parts():
        result[rows] = part @ theta
    return result


def margins(X: Design, labels: Array, theta: Array) -> Array:
    """Return each example's own score less its score for every class, its own included."""
    every = scores(X, theta)
    return np.subtract(every[np.arange(len(labels)), labels][:, None], every, out=every)


def sizes(X: Design) -> Design:
    return X.with_values(np.abs(X.values))


def separating_direction(X: Design, labels: Array, theta: Array) -> Array | None:
    """Return the separating direction of least absolute sum, or `None` if there is none.

    The linear programme starts from the margins that are smallest at `theta`, and takes in only
    those that its answer violates, so its size does not grow with the number of examples.
    """
    (m, n), K = X.shape, theta.shape[1]
    unit = sum(sizes(part).T @ np.ones(part.shape[0]) for _, part in X.parts()) / m
    chosen = np.equal.outer(labels, np.arange(K))
    mean_margin = sum(part.T @ (chosen[run] - 1 / K) for run, part in X.parts()) / m / unit[:, None]
    priority = np.where(chosen, np.inf, np.abs(margins(X, labels, theta)))
    constraints = []
    while (count := min(int(np.isfinite(priority).sum()), 2 * n * (K - 1) + 50)) > 0:
        rows, rivals = np.divmod(np.argpartition(priority, count - 1, axis=None)[:count], K)
        chosen[rows, rivals] = True
        constraints.append(margin_rows(X[rows], labels[rows], rivals, K, unit))
        answer = shortest_direction(sparse.vstack(constraints), mean_margin, X.intercept)
        if answer is None:
            return None
        direction = answer / unit[:, None]
        violated, terms = False, np.abs(direction).sum(axis=1)
        for run, part in X.parts():
            slack = margins(part, labels[run], direction) + TIE * (sizes(part) @ terms)[:, None]
            violated |= not slack.min() >= 0
            priority[run] = np.where((slack < 0) & ~chosen[run], slack, np.inf)
        if not violated:
            return direction
    # Only the programme's own tolerance let it through: the classes overlap, if barely.
    return None


def margin_rows(X: Design, labels: Array, rivals: Array, K: int, unit: Array) -> Matrix:
    """Return the sparse matrix that takes a direction, class by class, to these margins."""
    rows = X.sparse() @ sparse.diags_array(1 / unit)
    signs = [(labels == k) * 1.0 - (rivals == k) for k in range(1, K)]
    return sparse.hstack([sparse.diags_array(sign) @ rows for sign in signs])


def shortest_direction(rows: Matrix, mean_margin: Array, intercept: int) -> Array | None:
    """Minimise the slopes' absolute sum, with these margins not negative and a mean margin of 1."""
    n, K = mean_margin.shape
    mean = mean_margin[:, 1:].T.ravel()
    cost = np.tile(np.arange(n) >= intercept, 2 * (K - 1)).astype(float)
    result = linprog(
        cost,
        A_ub=sparse.hstack([-rows, rows]),
        b_ub=np.zeros(rows.shape[0]),
        A_eq=np.r_[mean, -mean][None],
        b_eq=[1],
        options={"primal_feasibility_tolerance": 1e-10},
    )
    if result.x is None:
        return None
    plus, minus = result.x.reshape(2, K - 1, n)
    return np.c_[np.zeros(n), (plus - minus).T]
