"""How much dropout and weight decay a fit gets by default.

Both guard against overfitting, and both cost accuracy where every feature has rows to spare, as
pixels do in a large set of images. Nearly all words are short of rows, in any corpus.
"""

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.integer]


def default_dropout(dim: int, uses: Counts) -> float:
    """A wide layer can spare more units. `uses` has the rows in which each feature is not zero."""
    return min(max(dim / 300 * _scarcity(uses, enough=5000), 0.1), 0.5)


def default_weight_decay(rows_per_class: float, uses: Counts) -> float:
    """Classes with few rows need their rare features, and so get less."""
    return min(rows_per_class / 10, 5) * _scarcity(uses, enough=200)


def _scarcity(uses: Counts, enough: int) -> float:
    """Return 1 if no feature has more than `enough` uses, and towards 0 as all have many more."""
    return float(np.minimum(enough / uses, 1).mean())
