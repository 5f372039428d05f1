"""Rough times, by which the solver chooses among its ways. Only their ratios matter."""

from softmaxbook.linear.objective import Objective

THREAD_MICROSECONDS = 600  # On less work, threads lose more in taking turns than they gain.


def product_cost(objective: Objective) -> float:
    """Estimate the microseconds that one conjugate-gradient iteration takes."""
    X, K = objective.X, objective.width
    per_entry = 1.5e-3 + 3e-4 * K if X.is_sparse else 3e-4 + 2e-5 * K
    return 40 + X.entries * per_entry + sum(X.shape) * K * 3e-3


def gram_cost(objective: Objective, rows: int) -> float:
    """Estimate the microseconds that ``X.T @ D @ X`` takes for this many rows."""
    X = objective.X
    n, width = X.shape[1], X.entries / X.shape[0]
    if X.is_thin:
        return 500 + rows * width * (0.02 + 4e-3 * width) + n**2 * 2e-3
    return 10 + 30 * X.is_sparse + rows * n * (1e-3 + 5e-6 * n)


def threads_for(objective: Objective, allowed: int) -> int:
    """Return how many of the threads allowed are worth using on a pass over the data."""
    return allowed if product_cost(objective) > THREAD_MICROSECONDS else 1
