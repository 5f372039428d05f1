"""The linear programme that looks for a direction in which no margin falls."""

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.optimize import linprog

from softmaxbook.linear.collinearity import MANY_COLUMNS, column_factor
from softmaxbook.linear.design import Design
from softmaxbook.linear.validation import Array, Matrix

TIE = 1e-13  # A margin this small, beside the terms that make it up, is zero.
NEAR_TIE = 1e-11  # The programme's answer may be out by this much.
LONG = 100  # Times the size of the scores that a direction gives.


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


def generous_margins(X: Design, labels: Array, direction: Array) -> Array:
    """Return the margins, each raised by as much as rounding may have lowered it."""
    result, terms = margins(X, labels, direction), np.abs(direction).sum(axis=1)
    for rows, part in X.parts():
        result[rows] += TIE * (sizes(part) @ terms)[:, None]
    return result


def typical_sizes(X: Design) -> Array:
    """Return the geometric mean of each column's sizes other than 0. A wild one hardly moves it."""
    logs, counts = np.zeros((2, X.shape[1]))
    for _, part in X.parts():
        ones, values = np.ones(part.shape[0]), np.abs(part.values)
        logs += part.with_values(np.log(values + (values == 0))).T @ ones
        counts += part.with_values(np.sign(values)).T @ ones
    logs[: X.intercept] = 0
    return np.exp(logs / counts)


def separating_direction(X: Design, labels: Array, theta: Array) -> Array | None:
    """Return a separating direction that moves few columns, or `None` if there is none."""
    (m, n), unit = X.shape, typical_sizes(X)
    found = search(X, labels, theta, unit, sparse.diags_array(1 / unit), 0.0)
    if found is not None or (X.is_sparse and n > MANY_COLUMNS):
        return found
    # Along nearly collinear columns a direction is so long that the programme loses it in
    # rounding. Among orthogonal combinations of the columns it is short.
    basis = np.sqrt(m) * lapack.dtrtri(column_factor(X))[0]
    length = (unit @ np.abs(basis)).max()
    leeway = 1e-14 * length * np.sqrt(m)  # Beside a mean margin of 1.
    return search(X, labels, theta, unit, basis, leeway) if length > LONG and leeway < 0.1 else None


def search(
    X: Design, labels: Array, theta: Array, unit: Array, basis: Matrix, leeway: float
) -> Array | None:
    """Return the separating direction whose coordinates in a basis have the least absolute sum.

    The linear programme starts from the margins that are smallest at `theta`, and takes in only
    those that its answer violates, so its size does not grow with the number of examples.
    `unit` is the typical size of each column, and `leeway` the rounding in a margin.
    """
    (m, n), K = X.shape, theta.shape[1]
    chosen = np.equal.outer(labels, np.arange(K))
    # Only a margin's sign matters, so each row is brought to a typical size.
    size = np.concatenate([sizes(part) @ (1 / unit) / n for _, part in X.parts()])[:, None]
    size[size == 0] = 1
    totals = sum(part.T @ ((chosen[run] - 1 / K) / size[run]) for run, part in X.parts())
    mean_margin = basis.T @ totals / m
    priority = np.where(chosen, np.inf, np.abs(margins(X, labels, theta)))
    every_class = sparse.block_diag([sparse.csr_array(basis)] * (K - 1), format="csr")
    constraints = sparse.csr_array((0, n * (K - 1)))
    while (count := min(int(np.isfinite(priority).sum()), 2 * n * (K - 1) + 50)) > 0:
        rows, rivals = np.divmod(np.argpartition(priority, count - 1, axis=None)[:count], K)
        chosen[rows, rivals] = True
        more = margin_rows(X[rows], labels[rows], rivals, K)
        constraints = sparse.vstack([constraints, sparse.diags_array(1 / size[rows, 0]) @ more])
        answer = shortest_direction(constraints @ every_class, mean_margin, X.intercept, leeway)
        if answer is None:
            return None
        rough = every_class @ answer
        for flat in polished(rough, constraints, np.tile(unit, K - 1)), rough:
            direction = np.c_[np.zeros(n), flat.reshape(K - 1, n).T]
            priority = generous_margins(X, labels, direction)
            if flat.any() and priority.min() >= 0:
                return direction
        priority[chosen | ~(priority < 0)] = np.inf
    # Only the programme's own tolerance let it through: the classes overlap, if barely.
    return None


def margin_rows(X: Design, labels: Array, rivals: Array, K: int) -> Matrix:
    """Return the sparse matrix that takes a direction, class by class, to these margins."""
    rows = X.sparse()
    signs = [(labels == k) * 1.0 - (rivals == k) for k in range(1, K)]
    return sparse.hstack([sparse.diags_array(sign) @ rows for sign in signs], format="csr")


def shortest_direction(
    rows: Matrix, mean_margin: Array, intercept: int, leeway: float
) -> Array | None:
    """Minimise the slopes' absolute sum, with these margins not negative and a mean margin of 1."""
    n, K = mean_margin.shape
    mean = mean_margin[:, 1:].T.ravel()
    cost = np.tile(np.arange(n) >= intercept, 2 * (K - 1)).astype(float)
    result = linprog(
        cost,
        A_ub=sparse.hstack([-rows, rows]),
        b_ub=np.full(rows.shape[0], leeway),
        A_eq=np.r_[mean, -mean][None],
        b_eq=[1],
        # Rounding can make the simplex method go round in circles.
        options={"primal_feasibility_tolerance": 1e-10, "maxiter": 20 * sum(rows.shape)},
    )
    return None if result.x is None else np.subtract(*result.x.reshape(2, -1))


def polished(direction: Array, rows: Matrix, unit: Array) -> Array:
    """Drop the entries of a direction that are only rounding, and make its near ties exact."""
    for _ in range(2):  # The first round may leave an entry that is all but 0.
        noise = NEAR_TIE * np.abs(direction) @ unit
        direction = np.where(np.abs(direction) * unit > noise, direction, 0.0)
        if len(kept := np.flatnonzero(direction)) > MANY_COLUMNS:
            break
        terms = rows[np.abs(rows @ direction) < noise][:, kept].toarray() * direction[kept]
        terms /= np.abs(terms).sum(axis=1, keepdims=True) + np.finfo(float).tiny
        direction[kept] *= 1 - np.linalg.lstsq(terms, terms.sum(axis=1), NEAR_TIE)[0]
    return direction
