"""The sigmoid, the softmax and their losses.

Every function takes any array-like and leaves it unchanged. A float input keeps its type (float16
is computed in float32), and integers and booleans give float64. A result is accurate relative to
its own size, to 1e-12 in float64 and 1e-5 in float32, until it nears underflow. Valid input raises
no floating-point warning, whatever `numpy.seterr` says.

A score of ``-inf`` masks its class, and a single ``inf`` takes all of its row's probability. A NaN
makes its own row NaN and no other. A distribution may miss a sum of 1 by the square root of its
type's precision: 1.5e-8 in float64 and 3.5e-4 in float32.

An array of 1 MB or more may be shared among up to four threads, or as many as ``OMP_NUM_THREADS``
allows if that is fewer. Their number does not change the result.

The formulas themselves, without the input checks, are in :mod:`softmaxbook.special.core`.
"""

from ._losses import cross_entropy, cross_entropy_with_gradient, entropy, kl_divergence
from ._scores import log_sigmoid, log_softmax, logsumexp, sigmoid, softmax

__all__ = [
    "cross_entropy",
    "cross_entropy_with_gradient",
    "entropy",
    "kl_divergence",
    "log_sigmoid",
    "log_softmax",
    "logsumexp",
    "sigmoid",
    "softmax",
]
