import pickle
import tracemalloc

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import parametrize_with_checks

from softmaxbook.hierarchical import HierarchicalSoftmaxClassifier

strict = pytest.mark.filterwarnings("error")


def fit(X, y, **settings):
    return HierarchicalSoftmaxClassifier(n_jobs=1, random_state=0, **settings).fit(X, y)


def with_duplicates(X):
    """Return CSR with every entry, zeros too, stored as two halves in falling column order."""
    m, n = X.shape
    columns = np.tile(np.arange(n)[::-1].repeat(2), m)
    return sparse.csr_array((X[:, ::-1].repeat(2) / 2, columns, 2 * n * np.arange(m + 1)))


def with_wide_indices(X):
    X = sparse.csr_array(X)
    X.indices, X.indptr = X.indices.astype(np.int64), X.indptr.astype(np.int64)
    return X


@parametrize_with_checks(
    [HierarchicalSoftmaxClassifier(tree) for tree in ["huffman", "balanced", "clustered"]]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@strict
@pytest.mark.parametrize(
    "container",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        np.float32,
        np.uint8,
        pd.DataFrame,
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.coo_array,
        with_duplicates,
        with_wide_indices,
    ],
)
def test_the_container_changes_nothing_and_is_not_changed(counts, labels, container):
    X = np.c_[counts, 100 + labels % 3, np.ones(len(labels))]
    given = container(X)
    expected = fit(X, labels, epochs=2).predict_proba(X)
    np.testing.assert_array_equal(fit(given, labels, epochs=2).predict_proba(given), expected)
    if sparse.issparse(given):
        np.testing.assert_array_equal(given.data, container(X).data)
    else:
        np.testing.assert_array_equal(given, X)


@strict
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("offset", "unit"),
    [(1.7e12, 6e4), (1e9, 1), (0, 1e-200), (0, 1e200), (0, np.logspace(-9, 9, 13))],
)
def test_offsets_and_units_change_nothing(container, offset, unit):
    X, y = load_wine(return_X_y=True)
    moved = container(offset + unit * X)
    expected = fit(X, y).predict_proba(X)
    np.testing.assert_allclose(fit(moved, y).predict_proba(moved), expected, atol=0.01)


@strict
def test_columns_that_never_varied_are_ignored(counts, labels):
    X = np.c_[counts, np.zeros(len(labels)), np.full(len(labels), 0.1)]
    model = fit(X, labels, epochs=2)
    changed = np.c_[counts, np.full((len(labels), 2), 1e9)]
    np.testing.assert_array_equal(model.predict_proba(changed), model.predict_proba(X))


@strict
def test_a_wild_value_does_not_hide_its_column():
    y = np.arange(600) % 3
    X = np.random.default_rng(0).normal(size=(600, 4)) + np.outer(y, [8, 0, 0, 0])
    X[[0, 1], 0] = -999_999, 1e12
    assert fit(X, y).score(X, y) > 0.95


@strict
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_nor_does_it_hide_a_column_that_is_mostly_zero(container):
    y, rng = np.arange(2000) % 10, np.random.default_rng(0)
    X = np.c_[np.eye(10)[y] * rng.uniform(1, 2, (2000, 1)), rng.normal(size=(2000, 3))]
    X[:10, :10] *= 1e6
    assert fit(container(X), y).score(X, y) > 0.99


@strict
def test_wide_sparse_input_stays_sparse(tree, counts, labels):
    narrow = sparse.csr_array(np.c_[counts, 1e9 + labels])
    X = sparse.csr_array(
        (narrow.data, 50_000 * narrow.indices, narrow.indptr), (len(labels), 2**20)
    )
    fit(narrow, labels, epochs=1).predict(narrow)
    tracemalloc.start()
    score = fit(X, labels, tree=tree).score(X, labels)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert score > 0.9
    assert peak < 100 * X.shape[1], "Dense rows, or weights for unused columns, take far more."


@strict
@pytest.mark.parametrize("container", [np.array, list, pd.Series, pd.Categorical])
def test_labels_come_back_as_given(tree, counts, labels, container):
    names = np.array([f"é{label}" for label in labels])
    frame = pd.DataFrame(counts).add_prefix("word")
    model = fit(frame, container(names.tolist()), tree=tree)
    assert model.tree_.labels == tuple(model.classes_) == tuple(sorted(set(names)))
    assert np.mean(model.predict(frame) == names) > 0.9
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame.iloc[:, ::-1])


def test_pickles_and_maps_from_disk(model, counts, tmp_path):
    joblib.dump(model, tmp_path / "model")
    for copy in pickle.loads(pickle.dumps(model)), joblib.load(tmp_path / "model", mmap_mode="r"):
        np.testing.assert_equal(copy.predict_top_k(counts, 3), model.predict_top_k(counts, 3))


def test_a_failed_fit_leaves_the_model_as_it_was(counts, labels):
    model = fit(counts, labels)
    before = model.predict_proba(counts)
    with pytest.raises(ValueError, match="learning_rate"):
        model.set_params(learning_rate=1e4).fit(counts[:, :5], labels % 3)
    np.testing.assert_array_equal(model.predict_proba(counts), before)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("tree", "oak", ValueError),
        ("dim", 0, ValueError),
        ("dim", 2.5, TypeError),
        ("epochs", 0, ValueError),
        ("learning_rate", 0, ValueError),
        ("learning_rate", np.nan, ValueError),
        ("dropout", 1, ValueError),
        ("dropout", -0.1, ValueError),
        ("weight_decay", -1, ValueError),
        ("progress", "no", TypeError),
        ("n_jobs", 0, ValueError),
        ("random_state", "seed", TypeError),
    ],
)
def test_a_bad_setting_is_named(counts, labels, name, value, error):
    with pytest.raises(error, match=name):
        HierarchicalSoftmaxClassifier(**{name: value}).fit(counts, labels)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (pd.DataFrame({"age": [1, np.nan]}), [0, 1], "NaN in row 1, column 'age'"),
        (sparse.csr_array([[0, np.inf], [1, 0]]), [0, 1], "infinity in row 0, column 1"),
        ([[1], [2]], ["a", None], "row 1"),
        ([[1], [2]], [0.5, 1.5], "continuous"),
        ([[1], [2]], [0, 0], "one class"),
        ([[1], [2]], [0, 1, 2], "lengths"),
    ],
)
def test_bad_data_is_named(X, y, message):
    with pytest.raises(ValueError, match=message):
        fit(X, y)


@pytest.mark.parametrize("method", ["predict_greedy", "node_scores", "nodes_visited"])
def test_every_prediction_checks_its_input(model, counts, method):
    with pytest.raises(NotFittedError):
        getattr(HierarchicalSoftmaxClassifier(), method)(counts)
    with pytest.raises(ValueError, match="expecting 20 features"):
        getattr(model, method)(counts[:, 1:])
