"""How many threads an array is worth, and the two functions that are worth them on their own."""

import os
from functools import partial

import numpy as np

from softmaxbook._threads import equal_runs, map_threads

from ._types import Array

# A thread repays its waking, and the move to its cache, on this much of an array.
SHARE_BYTES = 500_000
# The threads take turns to run the Python between NumPy's loops, so many would only queue.
MOST_THREADS = 4
CORES = os.cpu_count() or 1


def threads_for(nbytes: int) -> int:
    """Use the cores, unless a user or a process pool has set the usual limit on threads."""
    if (count := min(nbytes // SHARE_BYTES, MOST_THREADS)) < 2:
        return 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(count, (int(limit) if limit.isdecimal() else CORES) or 1)


def _shared(function: np.ufunc, x: Array, out: Array | None = None) -> Array:
    """Apply a function to each entry, giving each thread an equal stretch of memory."""
    if x.nbytes < 2 * SHARE_BYTES or not x.flags.forc or (threads := threads_for(x.nbytes)) < 2:
        return function(x, out)
    result = np.empty_like(x, x.dtype.type) if out is None else out
    source, target, spans = x.ravel("K"), result.ravel("K"), equal_runs(x.size, 1, threads)
    map_threads(lambda span: function(source[span], out=target[span]), spans, threads)
    return result


exp, log = partial(_shared, np.exp), partial(_shared, np.log)
