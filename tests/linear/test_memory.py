"""A fit needs little memory beyond X, and never makes a sparse X dense."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from threadpoolctl import threadpool_limits

from softmaxbook.linear import LogisticRegression, SeparationError
from tests.linear.nasty import classifier, table


@pytest.fixture
def peak():
    """Return a function that gives the most bytes held since it was last called."""

    def since_last():
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.clear_traces()
        return most

    tracemalloc.start()
    with threadpool_limits(2):  # Each thread has a few megabytes of its own.
        yield since_last
    tracemalloc.stop()


def bound(X, K):
    return 2.5 * np.asarray(X).nbytes + 6 * len(X) * K * 8


def in_two_blocks(X):
    """Return a frame whose values must be copied to make one array."""
    return pd.concat([pd.DataFrame(X[:, :5]), pd.DataFrame(X[:, 5:])], axis=1, ignore_index=True)


@pytest.mark.parametrize(
    ("m", "n", "K", "dtype", "faults", "decay"),
    [
        (40_000, 100, 2, np.float64, [], 1),
        (40_000, 100, 2, np.float64, [], 0),
        (40_000, 100, 3, np.float32, [], 1),
        (17_000, 200, 2, np.float32, [], 1),
        (100, 30_000, 3, np.float64, [], 1),
        (100, 30_000, 3, np.float32, ["units"], 1),
        (600, 6_000, 2, np.float32, ["powers", "offsets"], 1),
        (12_000, 200, 4, np.float32, ["twins", "offsets"], 1),
        (12_000, 200, 4, np.float32, ["units"], 1),
        (12_000, 200, 4, np.float32, [], 0),
        (5_000, 700, 2, np.float32, ["twins", "offsets"], 1),
        (5_000, 500, 2, np.float64, ["twins", "offsets"], 0),
        (1_500, 1_500, 2, np.float64, ["twins", "offsets"], 1),
    ],
)
def test_a_dense_fit_needs_under_two_and_a_half_copies(m, n, K, dtype, faults, decay, peak):
    X, y = table(np.random.default_rng(0), m, n, K, faults, 3 if decay else 1)
    X[:, 0] += 2000
    X, weight = X.astype(dtype), np.arange(m) % 50 > 0
    peak()
    classifier(y, decay).fit(X, y, weight)
    assert peak() < bound(X, K)


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.int64, np.float32, np.float64])
@pytest.mark.parametrize("layout", [np.asfortranarray, lambda X: X[:, 1:], in_two_blocks])
def test_whatever_the_type_and_layout(dtype, layout, peak):
    X, y = table(np.random.default_rng(0), 60_000, 100, 2)
    X = np.clip(20 * X + 100, 0, 255)
    X[:, 1] = 250 + (X[:, 1] > 100)
    X, weight = layout(X.astype(dtype)), np.arange(len(y)) % 50 > 0
    peak()
    LogisticRegression().fit(X, y, weight)
    assert peak() < bound(X, 2)


def test_finding_a_separation_needs_no_more(peak):
    X = np.random.default_rng(0).normal(size=(200_000, 10)).astype(np.float32)
    y = X[:, 0] + X[:, 1] > 0
    peak()
    with pytest.raises(SeparationError, match=r"^Columns 0 and 1 together"):
        LogisticRegression(0).fit(X, y)
    assert peak() < bound(X, 2)


@pytest.mark.parametrize("K", [2, 3])
def test_sparse_data_too_large_to_be_dense(K, peak):
    rng = np.random.default_rng(0)
    X = sparse.random_array((20_000, 50_000), density=1e-4, format="csr", rng=rng)
    X = sparse.hstack([2000 + rng.integers(20, size=(20_000, 1)), X])
    y = rng.integers(K, size=20_000)
    peak()
    model = classifier(y).fit(X, y)
    residual = model.predict_proba(X) - np.eye(K)[y]
    assert peak() < 50e6  # Dense, X would take 8 GB.
    gradient = (X.T @ residual)[:, -len(model.coef_) :] + model.coef_.T
    assert np.abs(gradient[1:]).max() < 1e-3


def test_a_rare_word_is_named_without_a_dense_matrix(peak):
    rng = np.random.default_rng(0)
    X = sparse.random_array((20_000, 5_000), density=3e-3, format="csr", rng=rng)
    X = sparse.hstack([X, sparse.eye_array(20_000, 1)])
    peak()
    with pytest.raises(SeparationError, match=r"^Column 5000 separates"):
        LogisticRegression(0).fit(X, rng.integers(2, size=20_000))
    assert peak() < 50e6


def test_firths_correction_keeps_sparse_data_sparse(peak):
    rng = np.random.default_rng(0)
    X = sparse.random_array((50_000, 80), density=0.02, format="csr", rng=rng)
    peak()
    LogisticRegression(0, firth=True).fit(X, rng.integers(2, size=50_000))
    assert peak() < 20e6  # Dense, X would take 32 MB.
