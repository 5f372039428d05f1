"""How many threads an array is worth."""

import os

# A thread repays its start on this much of an array.
SHARE_BYTES = 2**21
# The threads take turns to run the Python between NumPy's loops, so many would only queue.
MOST_THREADS = 4


def threads_for(nbytes: int) -> int:
    """Use the cores, unless a user or a process pool has set the usual limit on threads."""
    if (count := min(nbytes // SHARE_BYTES, MOST_THREADS)) < 2:
        return 1
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(count, (int(limit) if limit.isdecimal() else os.cpu_count()) or 1)
