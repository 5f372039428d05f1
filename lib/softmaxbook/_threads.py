"""Sharing work among the cores. NumPy's loops, SciPy's products and Numba's kernels let threads run."""

import os
from collections.abc import Callable, Sequence
from contextvars import ContextVar, copy_context
from functools import cache
from itertools import pairwise
from math import ceil
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

Task = TypeVar("Task")
Result = TypeVar("Result")

_sharing = ContextVar("sharing", default=False)


def map_threads(
    work: Callable[[Task], Result], tasks: Sequence[Task], threads: int
) -> list[Result]:
    """Do the tasks on this thread and up to ``threads - 1`` others, and return their results.

    The results are in order, and an error is that of the first task to fail, as with one thread.
    A task that has tasks of its own does them itself.
    """
    if (threads := min(threads, len(tasks))) < 2 or _sharing.get():
        return list(map(work, tasks))
    results: list[Any] = [None] * len(tasks)
    errors: dict[int, BaseException] = {}
    positions = iter(range(len(tasks)))

    def take_turns() -> None:
        _sharing.set(True)
        while not errors and (position := next(positions, None)) is not None:
            try:
                results[position] = work(tasks[position])
            except BaseException as error:  # Ctrl-C too must stop the other threads.
                errors[position] = error

    # The context holds NumPy's error handling and buffer size.
    others = [_pool(os.getpid()).submit(copy_context().run, take_turns) for _ in range(1, threads)]
    copy_context().run(take_turns)
    for other in others:
        if not other.cancel():
            other.result()
    if errors:
        raise errors[min(errors)]
    return results


def equal_runs(length: int, count: float, threads: int) -> list[slice]:
    """Cut a range into at least `count` runs if it can be, and as many for each thread."""
    count = max(1, min(threads * max(1, ceil(count / threads)), length))
    return [slice(*ends) for ends in pairwise(length * i // count for i in range(count + 1))]


@cache
def _pool(process: int) -> "Executor":
    """Return threads that wait between calls. A forked process needs its own."""
    from concurrent.futures import ThreadPoolExecutor  # Small inputs are spared its import time.

    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="softmaxbook")
