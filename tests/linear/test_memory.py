"""A fit needs little memory beyond X, and never makes a sparse X dense."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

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
    yield since_last
    tracemalloc.stop()


@pytest.mark.parametrize(
    ("m", "n", "K", "dtype", "decay"),
    [
        (40_000, 100, 2, np.float64, 1),
        (40_000, 100, 2, np.float64, 0),
        (40_000, 100, 3, np.float32, 1),
        (17_000, 200, 2, np.float32, 1),
        (100, 30_000, 3, np.float64, 1),
    ],
)
def test_a_dense_fit_needs_under_two_and_a_half_copies(m, n, K, dtype, decay, peak):
    X, y = table(np.random.default_rng(0), m, n, K)
    X[:, 0] += 2000
    X, weight = X.astype(dtype), np.arange(m) % 50 > 0
    peak()
    classifier(y, decay).fit(X, y, weight)
    assert peak() < 2.5 * X.nbytes + 6 * m * K * 8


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
