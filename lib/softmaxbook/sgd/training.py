"""The loop around the compiled updates: epochs, threads, the falling rate and divergence."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from softmaxbook._threads import map_threads

Batch = TypeVar("Batch")
# A batch's summed loss, its number of examples, and the number of sigmoids in that loss.
Tally = tuple[float, float, float]

# On data with nothing to learn, the noise of the steps holds the loss a little above its start.
_NOISE = 1.05


def train(
    step: Callable[[int, Batch, float], Tally],
    batches: Callable[[], Sequence[Batch]],
    weights: Iterable[NDArray[np.floating]],
    *,
    epochs: int,
    learning_rate: float,
    threads: int,
    progress: bool | None = None,
) -> list[float]:
    """Run stochastic gradient descent, and return each epoch's mean loss per example.

    Parameters
    ----------
    step : callable
        ``step(thread, batch, rate)`` trains on one batch, and returns its `Tally`. Threads, which
        are numbered from 0, call it at once and without locks. Ctrl-C waits for it, so it should
        take some milliseconds.
    batches : callable
        Returns an epoch's batches, all of about one size. It is called before each epoch.
    weights : iterable of ndarray
        The arrays being trained. The output rows must start at zero, where every sigmoid costs
        log 2: that is the loss that training has to beat.
    epochs, learning_rate, threads
        The rate falls in a straight line from `learning_rate` to zero.
    progress : bool, optional
        Whether to show a bar. By default it is shown if standard error is a terminal.

    Raises
    ------
    ValueError
        If training diverges.
    """
    losses: list[float] = []
    bar = tqdm(
        total=epochs,
        disable=None if progress is None else not progress,
        bar_format="Training {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}",
    )

    def run_epoch(todo: Sequence[Batch]) -> NDArray[np.float64]:
        # Each batch's rate is that of its middle, which lies this many epochs into training.
        middles = len(losses) + (np.arange(len(todo)) + 0.5) / len(todo)
        tasks = list(zip(todo, middles.tolist(), strict=True))
        queue = iter(tasks)

        def work(thread: int) -> NDArray[np.float64]:
            tally = np.zeros(3)
            try:
                while math.isfinite(tally[0]) and (task := next(queue, None)):
                    batch, middle = task
                    tally += step(thread, batch, learning_rate * (1 - middle / epochs))
                    if thread == 0:
                        bar.update(middle - bar.n)
            finally:
                # Whatever stops one thread, Ctrl-C included, stops the others after their batch.
                tasks.clear()
            return tally

        return np.sum(map_threads(work, range(threads), threads), axis=0)

    with bar:
        for _ in range(epochs):
            loss, examples, sigmoids = run_epoch(batches())
            if not math.isfinite(loss):
                raise _diverged(learning_rate, "the loss is not finite")
            losses.append(float(loss / max(examples, 1)))
            bar.set_postfix_str(f"loss {losses[-1]:.4g}", refresh=False)
            bar.update(len(losses) - bar.n)
    if loss > _NOISE * math.log(2) * sigmoids:
        start = math.log(2) * sigmoids / examples
        raise _diverged(learning_rate, f"the loss rose from {start:.3g} to {losses[-1]:.3g}")
    if not all(np.isfinite([w.min(initial=0), w.max(initial=0)]).all() for w in weights):
        raise _diverged(learning_rate, "the weights are not finite")
    return losses


def _diverged(learning_rate: float, sign: str) -> ValueError:
    return ValueError(f"Training diverged: {sign}. Set learning_rate below {learning_rate:g}.")
