"""A default fit reaches the minimum, by each of the solver's routes, or else says so."""

from unittest.mock import Mock, patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.linalg import solve_triangular
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_info, threadpool_limits

from softmaxbook.linear import (
    Bernoulli,
    Categorical,
    LogisticRegression,
    Objective,
    SoftmaxRegression,
    rowspace,
)
from softmaxbook.linear.expansion import BlockedObjective
from softmaxbook.linear.factor import (
    lower_hessian,
    orthogonal_factor,
    trusted_cholesky,
    whitened_factor,
)
from softmaxbook.linear.solver import iteration
from softmaxbook.linear.solver.conjugate_gradients import conjugate_gradients
from softmaxbook.linear.solver.preconditioners import ClassBlocks, Exact, WholeBlocks
from tests.linear.nasty import FAULTS, classifier, containers, generators, table
from tests.linear.oracles import excess, parameters, refined

faults = st.sets(st.sampled_from(FAULTS), max_size=3)
classes = st.sampled_from([2, 3, 5])


def test_the_oracles_notice_a_fit_that_is_off():
    X, y = table(np.random.default_rng(0), 30, 2, 3)
    model = SoftmaxRegression().fit(X, y)
    best = parameters(model)
    model.coef_ = model.coef_ * 1.01
    assert excess(model, X, y) > 1e-6
    np.testing.assert_allclose(refined(model, X, y), best, rtol=1e-6)


@settings(max_examples=150)
@given(generators, st.integers(6, 400), st.integers(1, 20), classes, faults, containers)
def test_on_nasty_tables(rng, m, n, K, faults, container):
    X, y = table(rng, m, n, K, faults, rng.choice([0, 1, 10]), rng.choice([0, 6]))
    weight = np.exp(2 * rng.normal(size=m)) if rng.random() < 0.3 else None
    model = classifier(y, 1.0, bool(rng.random() < 0.8)).fit(container(X), y, weight)
    assert excess(model, X, y, weight) < 1e-6


@settings(max_examples=25)
@given(generators, st.sampled_from([2, 3]), st.sets(st.sampled_from(FAULTS[:5]), max_size=2))
def test_every_coefficient_of_a_small_fit_is_right(rng, K, faults):
    X, y = table(rng, 20, 2, K, faults)
    model = classifier(y, 10 ** rng.uniform(-3, 3)).fit(X, y)
    np.testing.assert_allclose(parameters(model), refined(model, X, y), rtol=1e-5)


@pytest.mark.parametrize(
    ("m", "n", "K", "faults", "imbalance"),
    [
        (30_000, 8, 2, ["rare", "units"], 7),
        (30_000, 8, 2, ["outlier"], 0),
        (20_000, 5, 3, ["offsets", "tails"], 9),
        (3_000, 150, 2, ["twins"], 0),
        (1_500, 60, 5, ["units", "offsets"], 4),
        (1_000, 6, 40, ["powers"], 4),
        (40, 300, 2, [], 0),
        (40, 150, 3, ["units", "offsets"], 0),
        (600, 500, 2, ["zeros"], 3),
        (300, 200, 3, ["zeros", "units"], 0),
    ],
)
@pytest.mark.parametrize("container", [np.asarray, np.float32, sparse.csr_array])
def test_on_tall_wide_and_imbalanced_data(m, n, K, faults, imbalance, container):
    X, y = table(np.random.default_rng(1), m, n, K, faults, 2, imbalance)
    X = container(X)
    assert excess(classifier(y).fit(X, y), X, y) < 1e-6


@settings(max_examples=40)
@given(
    generators, st.sampled_from([2, 3]), st.booleans(), st.sampled_from([np.float32, np.float64])
)
def test_wide_data_with_offsets_and_a_few_huge_columns_needs_no_qr(rng, K, intercept, dtype):
    X, y = table(rng, 20, 150, K, ["offsets"] if intercept else [])
    X[:, :3] = rng.normal(size=(20, 3)) * 10 ** rng.uniform(5, 8, 3)
    X = X.astype(dtype)
    with patch.object(rowspace, "by_reflections", side_effect=AssertionError):
        model = classifier(y, 1.0, intercept).fit(X, y)
    assert excess(model, X, y) < 1e-6


@pytest.mark.parametrize(("size", "needs_qr"), [(1, False), (1e4, True)])
@pytest.mark.parametrize("K", [2, 3])
def test_wide_data_with_repeated_rows(size, needs_qr, K):
    X, y = table(np.random.default_rng(0), 20, 150, K)
    X = size * np.r_[X[:10], X[:10]]
    with patch.object(rowspace, "by_reflections", wraps=rowspace.by_reflections) as reflected:
        model = classifier(y).fit(X, y)
    assert reflected.called == needs_qr
    assert excess(model, X, y) < 1e-6


@pytest.mark.parametrize("load", [load_breast_cancer, load_wine, load_digits])
def test_on_raw_published_data(load):
    X, y = load(return_X_y=True)
    assert excess(classifier(y).fit(X, y), X, y) < 1e-8


@pytest.mark.parametrize("far", [1e6, 1e14, 3.4e38])
@pytest.mark.parametrize("label", [0, 1])
def test_one_wild_row_does_not_hide_the_rest(far, label):
    X, y = np.c_[[*range(12), far]], np.array([0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, label])
    model = LogisticRegression().fit(X, y)
    intercept, slope = refined(model, X, y)
    assert model.intercept_ == pytest.approx(intercept, rel=1e-5, abs=1e-12)  # It may be 0.
    np.testing.assert_allclose(model.coef_[0], slope, rtol=1e-5)


@given(generators, st.sampled_from([1e-6, 1e-2, 1.0]))
def test_a_class_whose_one_example_is_wild(rng, decay):
    X, y = table(rng, 18, 1, 4)
    X, y = np.r_[X, [[10 ** rng.uniform(3, 8)]]], np.r_[y, 4]
    assert excess(SoftmaxRegression(decay).fit(X, y), X, y) < 1e-6


@settings(max_examples=100)
@given(generators, st.sampled_from([2, 4, 10]), faults)
def test_a_wild_row_when_the_whole_hessian_is_too_dear(rng, K, faults):
    X, y = table(rng, 150, 5, K, {"outlier", *faults}, rng.choice([1, 5]))
    cost = Exact.cost
    with patch.object(Exact, "cost", lambda objective: 1000 * cost(objective)):
        model = classifier(y).fit(X, y)
    assert excess(model, X, y) < 1e-6


def test_features_that_explain_nothing_leave_the_class_shares():
    model = SoftmaxRegression().fit(np.full((6, 2), 1234.5), [0, 1, 1, 2, 2, 2])
    np.testing.assert_allclose(model.predict_proba([[0, 1]]), [[1 / 6, 2 / 6, 3 / 6]])


def test_two_class_softmax_is_logistic_regression_at_half_the_decay():
    X, y = table(np.random.default_rng(0), 50, 3, 2)
    model = SoftmaxRegression(3).fit(X, y)
    assert excess(model, X, y) < 1e-12
    expected = LogisticRegression(1.5).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X), expected)


def test_a_fit_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(iteration, "MOST_STEPS", 3)
    with pytest.warns(ConvergenceWarning, match="stopped after 3 steps"):
        LogisticRegression().fit(*load_breast_cancer(return_X_y=True))


@pytest.mark.parametrize("K", [2, 3])
def test_threads_reach_the_minimum_and_leave_blas_as_it_was(K):
    X, y = table(np.random.default_rng(0), 60_000, 40, K)
    with threadpool_limits(2):
        before = threadpool_info()
        model = classifier(y).fit(X, y)
        assert threadpool_info() == before
    assert excess(model, X, y) < 1e-6


def test_under_weak_decay_the_blocks_come_from_every_row():
    X, y = load_digits(return_X_y=True)
    with patch.object(
        WholeBlocks, "__init__", autospec=True, side_effect=ClassBlocks.__init__
    ) as built:
        model = SoftmaxRegression(1e-4).fit(X, y)
    assert built.called
    assert excess(model, X, y) < 1e-6


@pytest.mark.parametrize("far", [1e100, 1e200, 1e280])
def test_an_astronomical_value_on_the_right_side_changes_nothing(far):
    X, y = np.c_[[*range(12), far]], np.array([0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 1])
    expected = parameters(LogisticRegression().fit(X[:-1], y[:-1]))
    np.testing.assert_allclose(parameters(LogisticRegression().fit(X, y)), expected, rtol=1e-5)


def test_a_preconditioner_swamped_by_rounding_leaves_the_step_unsolved():
    X, y = table(np.random.default_rng(0), 50, 4, 2)
    point = BlockedObjective(Objective(Bernoulli(), X, y, 1)).expand(np.zeros(5))
    # The second answer is at right angles to the residual, and the third would divide by that.
    answers = [-point.gradient, np.array([1.0, 0, 0, 0, 0]), np.ones(5)]

    def swamped(residual):
        residual[0] *= len(answers) == 3
        return answers.pop(0)

    inverse = Mock(side_effect=swamped, dtype=np.dtype(float), worst_case=lambda *_: np.inf)
    step = conjugate_gradients(point, inverse, 1e9, limit=10, forcing=0.1, useful=0.1)
    assert not step.solved
    assert step.decrement > 0


@settings(max_examples=25)
@given(generators, st.sampled_from([3, 6]), st.sampled_from([0.0, 1.0]), st.booleans(), containers)
def test_whitening_mends_a_hessian_that_raw_powers_spoil(rng, K, decay, intercept, container):
    X = np.vander(rng.uniform(1000, 1100, 200), 5)[:, :-1]
    objective = Objective(Categorical(K), container(X), np.arange(200) % K, decay, intercept)
    theta = rng.normal(size=objective.shape) / X.max()
    point = BlockedObjective(objective).expand(theta)
    found, expected = whitened_factor(point, 1e-3), orthogonal_factor(point)
    # Their ratio is orthogonal only if they agree in the flattest directions too.
    ratio = solve_triangular(expected, found.T, trans="T")
    np.testing.assert_allclose(ratio @ ratio.T, np.eye(len(found)), atol=1e-5)
    assert trusted_cholesky(lower_hessian(point), 1e-5) is None
