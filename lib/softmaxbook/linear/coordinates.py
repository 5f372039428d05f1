"""Shifting and scaling the few columns whose offset or size would cost the solver its digits."""

import copy
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from softmaxbook.linear.deferred import Deferred
from softmaxbook.linear.design import Design, scale_rows
from softmaxbook.linear.objective import Objective
from softmaxbook.linear.validation import Array, Matrix

SAMPLE_ROWS = 500
LARGEST_OFFSET = 16  # In units of the column's range.
UNEVEN = 1e3
LARGEST_SIZE = 2.0**24
ROOM = 1e150  # Its square is still a float.


@dataclass(frozen=True)
class Coordinates:
    """The change ``(x - shift) / scale`` of each feature. It leaves the model as it was."""

    shift: Array
    scale: Array
    uneven: bool  # Whether the original columns had large offsets or very different sizes.
    wild: bool  # Whether some row is known to be far longer than any in the sample.

    @classmethod
    def suited_to(cls, objective: Objective) -> "Coordinates":
        """Choose from a sample of rows, leaving every ordinary column alone."""
        X = objective.X
        sample = X.features[:: max(1, X.shape[0] // SAMPLE_ROWS)]
        low, high = column_range(sample)
        far = np.abs(low) / LARGEST_OFFSET > high - low
        shift = np.where(far & bool(X.intercept), low, 0.0)
        # A small column that the penalty outweighs gains nothing from being scaled up.
        root = np.sqrt(objective.decay.max())
        size = np.maximum(np.maximum(high - shift, shift - low), root)
        if root:  # Scaling a column all the way down could make its decay underflow.
            size = np.maximum(np.minimum(size, root * ROOM), size / ROOM)
        extreme = (size > LARGEST_SIZE) | (size < 1 / LARGEST_SIZE)
        uneven = (far.any() and (high > low)[far].any()) or size.max() > UNEVEN * size.min()
        # The reach may be the length of all the rows together.
        wild = np.inf > X.reach > 3 * np.sqrt(X.shape[0]) * np.linalg.norm(np.maximum(high, -low))
        scale = np.ldexp(1.0, np.frexp(size)[1] * extreme - extreme)
        return cls(shift, scale, bool(uneven), bool(wild))

    def apply(self, objective: Objective) -> Objective:
        """Return the same objective in these coordinates."""
        scaled = (self.scale != 1).any()
        if not (scaled or self.shift.any()):
            return objective
        X = objective.X
        if X.is_sparse:
            # A shifted column was stored in every sampled row, so hardly any zeros are filled in.
            ones = sparse.csr_array(np.ones((X.shape[0], 1)))
            features = X.features - ones @ sparse.csr_array(self.shift[None])
            features.data /= self.scale[features.indices]
        else:
            shift = self.shift.astype(X.dtype)
            features = Deferred.of(X.features, shift=shift, scale=self.scale if scaled else None)
        changed = copy.copy(objective)
        changed.X = Design(features, bool(X.intercept))
        inverse = np.r_[np.ones(X.intercept), 1 / self.scale]
        changed.decay = scale_rows(inverse, scale_rows(inverse, objective.decay))
        return changed

    def express(self, theta: Array) -> Array:
        """Return the parameters for the changed features."""
        first = len(theta) - len(self.scale)
        slopes = theta[first:]
        return np.concatenate([theta[:first] + self.shift @ slopes, scale_rows(self.scale, slopes)])

    def restore(self, theta: Array) -> Array:
        """Return the parameters for the original features."""
        first = len(theta) - len(self.scale)
        slopes = scale_rows(1 / self.scale, theta[first:])
        return np.concatenate([theta[:first] - self.shift @ slopes, slopes])


def column_range(features: Matrix) -> tuple[Array, Array]:
    """Return the least and the greatest value of each column, dense or sparse."""
    features = np.asarray(features) if isinstance(features, Deferred) else features
    low, high = features.min(axis=0), features.max(axis=0)
    if sparse.issparse(features):
        low, high = low.toarray().ravel(), high.toarray().ravel()
    return low.astype(float), high.astype(float)
