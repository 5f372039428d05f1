"""Sharing a large array among threads changes no result and no error."""

import threading

import numpy as np
import pytest

from softmaxbook import special
from softmaxbook.special import core


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(90_000, 10), (900, 1000), (101, 1499)], ids=str)
def test_any_number_of_threads_gives_the_same_bytes(monkeypatch, shape, order):
    # Scores this far apart underflow, which would raise in a thread with the caller's settings.
    z = np.asarray(300 * np.random.default_rng(0).normal(size=shape), order=order)

    def results(threads):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        found = [special.sigmoid(z), special.softmax(z), special.logsumexp(z)]
        found += [special.softmax(z / 8), special.entropy(found[1])]
        return [*found, *special.cross_entropy_with_gradient(z, z.argmin(1))]

    for alone, shared in zip(results("1"), results("3"), strict=True):
        assert np.array_equal(alone, shared)


@pytest.mark.parametrize(
    ("limit", "shape", "threads"),
    [
        (1, (900, 1000), 1),
        (2, (900, 1000), 2),
        (2, (9, 1000), 1),
        (2, 10**6, 2),
        (2, (2, 10**6), 2),
    ],
)
def test_threads_are_for_large_arrays_and_within_the_limit(monkeypatch, limit, shape, threads):
    seen, formula = set(), core.ones_and_rest
    # Each thread waits for the others, so that a quick one cannot take all the work.
    everyone = threading.Barrier(threads, timeout=300)

    def watched(z):
        if threading.current_thread() not in seen:
            seen.add(threading.current_thread())
            everyone.wait()
        return formula(z)

    monkeypatch.setenv("OMP_NUM_THREADS", str(limit))
    monkeypatch.setattr(core, "ones_and_rest", watched)
    special.logsumexp(np.zeros(shape))
    assert len(seen) == threads


@pytest.mark.parametrize("bad", [[899], [400, 899], [250, 400, 601]])
def test_the_first_bad_row_is_the_one_named(monkeypatch, bad):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    z = np.zeros((900, 1000))
    z[bad] = -np.inf
    with pytest.raises(ValueError, match=f"row {bad[0]} is all -inf"):
        special.softmax(z)
