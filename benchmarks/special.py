"""The softmax and its losses beside `scipy.special`.

The inputs are normal scores with a standard deviation of 3, or their softmax, in rows that are
narrow (1,000,000 x 10), wide (4,096 x 1,000), very wide (4 x 1,000,000), tiny (8 x 10), mid narrow
(10,000 x 10) or mid wide (1,000 x 100), stored in C or Fortran (F) order. Each time is the least
of many calls, taken in turns. SciPy uses one thread, and we share most arrays of over 1 MB among
the cores; `OMP_NUM_THREADS=1` turns that off. The target is 2x in the geometric mean, and no row
under 0.9x. A row is accurate if the start of our result is within a relative 1e-12 (1e-5 in
float32) of the definition, evaluated in extended precision.
"""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from timeit import Timer
from typing import Literal

import numpy as np
import scipy.special
from numpy.typing import NDArray

from benchmarks.harness import Measurement, Workload, side_by_side
from softmaxbook import special

TOLERANCE = {"float32": 1e-5, "float64": 1e-12}
NARROW, WIDE, VERY_WIDE, TINY = (1_000_000, 10), (4_096, 1_000), (4, 1_000_000), (8, 10)
MID_NARROW, MID_WIDE = (10_000, 10), (1_000, 100)


@dataclass(frozen=True)
class Layout:
    """An input of `shape[0]` rows and `shape[1]` classes, transposed if `axis` is 0."""

    label: str
    shape: tuple[int, int]
    dtype: str
    axis: int = -1
    order: Literal["C", "F"] = "C"

    def __str__(self) -> str:
        return f"{self.label}, {self.dtype}, {self.order}" + (", axis 0" if self.axis == 0 else "")

    def store(self, rows: NDArray) -> NDArray:
        """Give rows of float64 this type and memory order. Labels stay as they are."""
        if rows.ndim == 1:
            return rows
        return np.asarray(rows.T if self.axis == 0 else rows, self.dtype, self.order)


def draw(kinds: str, shape: tuple[int, int]) -> list[NDArray]:
    """Draw one argument for each of the kinds named."""
    rng = np.random.default_rng(0)
    arguments: list[NDArray] = []
    for kind in kinds.split():
        if kind == "labels":
            arguments.append(rng.integers(shape[1], size=shape[0]))
            continue
        rows = 3 * rng.standard_normal(shape)
        if kind == "masked":
            rows[:, 1:][rng.random((shape[0], shape[1] - 1)) < 0.5] = -np.inf
        elif kind == "nearby":
            rows = scipy.special.softmax(np.log(arguments[-1]) + rows / 100, axis=-1)
        elif kind == "probabilities":
            rows = scipy.special.softmax(rows, axis=-1)
        elif kind == "log-probabilities":
            rows = scipy.special.log_softmax(rows, axis=-1)
        arguments.append(rows)
    return arguments


def peer_loss(z: NDArray, labels: NDArray) -> NDArray:
    return -scipy.special.log_softmax(z, axis=-1)[np.arange(len(z)), labels]


def peer_loss_with_gradient(z: NDArray, target: NDArray) -> tuple[NDArray, NDArray]:
    log_a = scipy.special.log_softmax(z, axis=-1)
    gradient = np.exp(log_a)
    if target.ndim == 2:
        gradient -= target
        return -np.sum(target * log_a, axis=-1), gradient
    at_label = np.arange(len(z)), target
    gradient[at_label] -= 1
    return -log_a[at_label], gradient


def peer_entropy(p: NDArray, axis: int) -> NDArray:
    return scipy.special.entr(p).sum(axis)


def peer_divergence(p: NDArray, q: NDArray, axis: int) -> NDArray:
    return scipy.special.rel_entr(p, q).sum(axis)


PEERS: dict[str, tuple[str, Callable]] = {
    "sigmoid": ("expit", scipy.special.expit),
    "log_sigmoid": ("log_expit", scipy.special.log_expit),
    "logsumexp": ("logsumexp", scipy.special.logsumexp),
    "softmax": ("softmax", scipy.special.softmax),
    "log_softmax": ("log_softmax", scipy.special.log_softmax),
    "cross_entropy": ("log_softmax, indexed", peer_loss),
    "cross_entropy_with_gradient": ("log_softmax, then exp", peer_loss_with_gradient),
    "entropy": ("entr, summed", peer_entropy),
    "kl_divergence": ("rel_entr, summed", peer_divergence),
}


def reference(function: str, arguments: list[NDArray]) -> tuple[NDArray, ...]:
    """Evaluate a function's definition on a few rows, in extended precision."""
    x, *rest = (a.astype(np.longdouble) if a.ndim == 2 else a for a in arguments)
    if function == "entropy":
        return (-np.sum(x * np.log(x), axis=-1),)
    if function == "kl_divergence":
        return (np.sum(x * np.log(x / rest[0]) - x + rest[0], axis=-1),)
    peer = PEERS[function][1]
    return as_tuple(peer(x, *rest, **keywords(function, -1)))


def as_tuple(result: NDArray | tuple[NDArray, ...]) -> tuple[NDArray, ...]:
    return result if isinstance(result, tuple) else (result,)


def keywords(function: str, axis: int) -> dict[str, int]:
    return (
        {"axis": axis} if "axis" in inspect.signature(getattr(special, function)).parameters else {}
    )


def measure(function: str, kinds: str, layout: Layout) -> Measurement:
    """Time one function beside its peer, and compare both with the reference on the first rows."""
    arguments = [layout.store(rows) for rows in draw(kinds, layout.shape)]
    peer_name, peer = PEERS[function]
    calls = [
        partial(f, *arguments, **keywords(function, layout.axis))
        for f in (getattr(special, function), peer)
    ]

    def sample(array: NDArray) -> NDArray:
        return (array.T if layout.axis == 0 else array)[: max(200 // layout.shape[1], 1)]

    rows = [np.ascontiguousarray(sample(argument)) for argument in arguments]
    exact = reference(function, rows)
    sizes = [abs(part) for part in exact]
    if kinds == "scores probabilities":
        sizes[1] += rows[1]  # Where a - y cancels, its error is promised relative to y.
    elif kinds == "log-probabilities":
        sizes[0] += 1e-5  # Below 1e-17, the reference has no digits left to judge by.
    ours, theirs = (
        max(map(relative_error, map(sample, as_tuple(call())), exact, sizes)) for call in calls
    )
    repeats = 100 if layout.shape == TINY else 1
    times = side_by_side(*(partial(Timer(call).timeit, repeats) for call in calls), budget=0.4)
    return Measurement(
        seconds=times[0] / repeats,
        peer_seconds=times[1] / repeats,
        peer=f"SciPy's {peer_name}",
        accurate=ours <= TOLERANCE[layout.dtype],
        accuracy=f"relative error {ours:.0e}, peer {theirs:.0e}",
    )


def relative_error(found: NDArray, exact: NDArray, size: NDArray) -> float:
    differs = found != exact
    errors = abs(found[differs] - exact[differs]) / size[differs]
    return float(np.nan_to_num(errors, nan=np.inf).max(initial=0))


def workloads() -> Iterable[Workload]:
    narrow, wide = Layout("narrow", NARROW, "float64"), Layout("wide", WIDE, "float32")
    tiny = Layout("tiny", TINY, "float64")
    mid = [
        Layout("mid narrow", MID_NARROW, "float32", order="F"),
        Layout("mid wide", MID_WIDE, "float64", order="F"),
    ]
    by_rows = [
        narrow,
        Layout("narrow", NARROW, "float32", order="F"),
        wide,
        Layout("wide", WIDE, "float64", order="F"),
        Layout("very wide", VERY_WIDE, "float32"),
        tiny,
        *mid,
    ]
    by_both = [
        narrow,
        Layout("narrow", NARROW, "float32", axis=0),
        wide,
        Layout("wide", WIDE, "float64", axis=0),
        Layout("very wide", VERY_WIDE, "float64", order="F"),
        Layout("very wide", VERY_WIDE, "float32"),
        tiny,
        *mid,
    ]
    contests = [
        ("sigmoid", "", "scores", [narrow, wide, tiny]),
        ("log_sigmoid", "", "scores", [narrow, wide, tiny]),
        ("logsumexp", "", "scores", by_both),
        ("logsumexp", " near 0", "log-probabilities", [Layout("wide", WIDE, "float64")]),
        ("softmax", "", "scores", by_both),
        ("softmax", ", masked", "masked", [narrow]),
        ("log_softmax", "", "scores", by_both),
        ("cross_entropy", "", "scores labels", by_rows),
        ("cross_entropy_with_gradient", "", "scores labels", by_rows),
        (
            "cross_entropy_with_gradient",
            ", soft",
            "scores probabilities",
            [narrow, wide, tiny, *mid],
        ),
        ("entropy", "", "probabilities", by_both),
        ("kl_divergence", "", "probabilities probabilities", by_both),
        ("kl_divergence", " near 0", "probabilities nearby", [wide]),
    ]
    for function, note, kinds, layouts in contests:
        for layout in layouts:
            row = partial(measure, function, kinds, layout)
            yield Workload(f"{function}{note}: {layout}", row, target=0.9)
