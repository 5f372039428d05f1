"""The formulas behind the functions of :mod:`softmaxbook.special`.

Each works along the last axis and checks nothing. A sum over that axis comes back as a column.
The public functions add the input checks, cut large arrays into blocks, silence harmless
underflow, and take over the few rows where a formula meets ``inf - inf`` or loses its digits.
On small arrays they leave the two sigmoids, the entropy and the divergence to SciPy.
"""

import numpy as np

from ._reductions import expectation, row_max, row_sum, smallest, sum_in_pieces
from ._shortcuts import flat_places, is_moderate, log1p, split_sum
from ._threads import exp, log
from ._types import Array, Labels


def sigmoid(z: Array) -> Array:
    """Turn log-odds into a probability."""
    # Past 80 the result rounds to 1, so the cap changes nothing and exp cannot overflow.
    odds = np.exp(np.minimum(z, 80))
    return odds / (1 + odds)


def log_sigmoid(z: Array) -> Array:
    """Compute -log(1 + exp(-z)), with no positive number in the exponent."""
    return np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))


def exponentials(z: Array) -> Array:
    """Compute exp(z), up to a factor in each row that the softmax cancels."""
    if is_moderate(z):
        return exp(z)
    # Subtract the row maximum so that exp cannot overflow.
    shifted = z - row_max(z)
    return exp(shifted, out=shifted)


def softmax(z: Array) -> Array:
    """Turn each row of scores into probabilities."""
    a = exponentials(z)
    a /= row_sum(a)
    return a


def logsumexp(z: Array) -> Array:
    """Compute log(sum(exp(z))) for each row."""
    top = row_max(z)
    return top + log_normaliser(z - top)


def log_softmax(z: Array) -> Array:
    """Turn each row of scores into log-probabilities."""
    # Subtract in two steps: within logsumexp(z), a large maximum would swallow the normaliser.
    log_a = z - row_max(z)
    log_a -= log_normaliser(log_a)
    return log_a


def log_normaliser(shifted: Array) -> Array:
    """Compute log(sum(exp(shifted))) for rows whose maximum is 0."""
    # The maximum's term is 1. Keep it apart, since 1 + 1e-20 rounds to 1 and its log to 0.
    ones, rest = sum_in_pieces(ones_and_rest, shifted)
    return log1p(ones - 1 + rest)


def ones_and_rest(shifted: Array) -> tuple[Array, Array]:
    """Sum the terms exp(shifted) in two parts: the maximum's 1, and the rest."""
    return split_sum(exp(shifted))


def softmax_and_log(z: Array) -> tuple[Array, Array]:
    """Compute `softmax` and `log_softmax` from the same exponentials."""
    log_a = z - row_max(z)
    a = exp(log_a)
    ones, rest = split_sum(a)
    a /= ones + rest
    log_a -= log1p(ones - 1 + rest)
    return a, log_a


def cross_entropy(z: Array, labels: Labels) -> Array:
    """Give each row the loss -log a[label]."""
    return _weigh(z, labels)[0]


def cross_entropy_with_gradient(z: Array, labels: Labels) -> tuple[Array, Array]:
    """Return the losses, and their gradient in z: a, less 1 at the label."""
    losses, weights, at_label, own, others = _weigh(z, labels)
    weights.ravel("K")[at_label] = -others  # a - 1 = -others / (own + others)
    weights /= own + others
    return losses, weights


def _weigh(z: Array, labels: Labels) -> tuple[Array, Array, Labels, Array, Array]:
    """Return the losses, the exponentials, the label's place and weight, and the others' sum."""
    weights = exponentials(z)
    entries, at_label = weights.ravel("K"), flat_places(weights, labels)
    # Sum the other classes on their own: added to the label's weight, a tiny sum would be lost.
    own, entries[at_label] = entries[at_label], 0
    others = row_sum(weights)
    losses = log1p(others / own)
    least = 1e-25 if z.itemsize == 4 else 1e-280  # Only a shifted score has a weight this small.
    if not smallest(own) > least:
        shortfall = row_max(z) - z[np.arange(len(z)), labels, None]
        losses = np.where(own > least, losses, np.log(others) + shortfall)
    return losses, weights, at_label, own, others


def soft_cross_entropy(z: Array, y: Array) -> Array:
    """Give each row minus the mean log-probability under its target distribution."""
    return -expectation(y, log_softmax(z))


def soft_cross_entropy_with_gradient(z: Array, y: Array) -> tuple[Array, Array]:
    """Return the losses and their gradient in z: the probabilities, less the target."""
    a, log_a = softmax_and_log(z)
    return -expectation(y, log_a), a - y


def entropy(p: Array) -> Array:
    """Compute -sum(p log p) for each row."""
    return -row_sum(x_log_y(p, p))


def kl_divergence(p: Array, q: Array) -> Array:
    """Compute sum(p log(p / q)) for each row."""
    # The differences p - q sum to 0, and taking them away leaves no term negative.
    return row_sum(x_log_y(p, p / q) - (p - q))


def x_log_y(x: Array, y: Array) -> Array:
    """Compute x log(y), which counts as 0 where x is 0."""
    if not smallest(x) > 0:
        y = np.fmax(y, x == 0)  # Put 1 in place of 0 or 0 / 0 there.
    return x * log(y)
