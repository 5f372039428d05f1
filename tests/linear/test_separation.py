"""With no penalty, a fit is refused exactly when the likelihood has no single maximum."""

from itertools import islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import sparse

from softmaxbook.linear import (
    Bernoulli,
    Categorical,
    LogisticRegression,
    Objective,
    SeparationError,
    SoftmaxRegression,
    margins,
)
from softmaxbook.linear.expansion import BlockedObjective
from softmaxbook.linear.separation import near_a_maximum
from softmaxbook.linear.solver.iteration import iterates
from tests.linear.nasty import classifier, containers, disguised, generators, table, whole_numbers
from tests.linear.oracles import excess, parameters, refined, separated, with_ones


@settings(max_examples=150)
@given(generators, st.booleans(), containers)
def test_the_verdict_is_that_of_a_linear_programme(rng, intercept, container):
    X, y = whole_numbers(rng)
    assume(np.linalg.matrix_rank(with_ones(X, intercept)) == X.shape[1] + intercept)
    model, weight = classifier(y, 0, intercept), np.exp(rng.normal(size=len(y)) * rng.integers(3))
    shown = disguised(rng, X) if intercept else X
    if separated(X, y, intercept):
        with pytest.raises(SeparationError):
            model.fit(container(shown), y, weight)
    else:
        assert excess(model.fit(container(shown), y, weight), shown, y, weight) < 1e-9


def test_only_the_columns_that_separate_are_named():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 4)), columns=list("abcd"))
    with pytest.raises(SeparationError, match=r"^Columns 'b' and 'd' together separate"):
        LogisticRegression(0).fit(X, X.b > X.d)


def test_groups_of_classes_can_be_separated_though_no_one_class_is():
    X, y = np.c_[[0, 1, 0, 1, 2, 3, 2, 3]], [0, 0, 1, 1, 2, 2, 3, 3]
    with pytest.raises(SeparationError, match=r"^Column 0 separates"):
        SoftmaxRegression(0).fit(X, y)


def test_a_level_that_one_class_never_takes():
    X, y = table(np.random.default_rng(0), 500, 3, 4)
    X = pd.DataFrame(X, columns=list("abc")).assign(level=(np.arange(500) % 5 == 0) & (y != 2))
    with pytest.raises(SeparationError, match=r"^Column 'level' separates"):
        SoftmaxRegression(0).fit(X, y)


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_two_rows_in_thirty_thousand(container):
    X, y = table(np.random.default_rng(0), 30_000, 4, 2)
    X[:, 3] = 0
    X[np.flatnonzero(y)[[7, 900]], 3] = 1
    with pytest.raises(SeparationError, match=r"^Column 3 separates"):
        LogisticRegression(0).fit(container(X), y)
    X[np.flatnonzero(y == 0)[5], 3] = 1
    assert excess(LogisticRegression(0).fit(container(X), y), X, y) < 1e-12


@pytest.mark.parametrize(("m", "n"), [(6_000, 300), (60_000, 9_000)])
def test_a_difference_of_two_among_many_sparse_columns(m, n):
    rng = np.random.default_rng(0)
    X = sparse.random_array((m, n), density=9 / n, format="csc", rng=rng)
    y, rare = rng.integers(2, size=m), np.arange(m) % 500 == 0

    def with_extra(column):
        return sparse.hstack([X, X[:, [5]] + sparse.csc_array(np.c_[column * 1.0])])

    with pytest.raises(SeparationError, match=f"^Columns 5 and {n} together separate"):
        LogisticRegression(0).fit(with_extra(rare & (y == 1)), y)
    model = LogisticRegression(0).fit(with_extra(rare), y)
    assert (
        np.abs(with_extra(rare).T @ (model.predict_proba(with_extra(rare))[:, 1] - y)).max() < 1e-6
    )


@given(generators)
def test_ties_on_the_boundary_under_uneven_weights(rng):
    x = rng.integers(-3, 4, 200)
    y = np.where(x > 0, 0, np.where(x < 0, rng.integers(1, 3, 200), rng.integers(3, size=200)))
    with pytest.raises(SeparationError):
        SoftmaxRegression(0).fit(np.c_[x], y, np.exp(3 * rng.normal(size=200)))


@pytest.mark.parametrize("overlap", [1e-2, 1e-5, 1e-8, 1e-11])
def test_the_least_overlap_is_enough(overlap):
    X, y = np.c_[[-9, -4, -1, overlap, 0, 1, 5, 9]], np.repeat([0, 1], 4)
    model = LogisticRegression(0).fit(X, y)
    np.testing.assert_allclose(model.coef_[0], refined(model, X, y)[1], rtol=1e-5)


def test_a_row_of_tiny_weight_is_enough():
    X, y, weight = np.c_[[1, 2, 3, 4]], np.array([0, 1, 0, 1]), [1, 1e-9, 1, 1]
    model = LogisticRegression(0).fit(X, y, weight)
    np.testing.assert_allclose(parameters(model), refined(model, X, y, weight), rtol=1e-5)


@settings(max_examples=60)
@given(generators, st.sampled_from([2, 3, 4]), st.sampled_from([10**2, 10**3, 10**7]), containers)
def test_a_total_with_a_few_slips(rng, K, top, container):
    X, y = rng.integers(top, size=(300, 5)), np.arange(300) % K
    X[:, 2] = X[:, 0] + X[:, 1] + rng.choice([0, 9000])
    X[: K - 1, 2] += 1  # One row of each class but the last.
    with pytest.raises(SeparationError, match=r"^Columns 0, 1 and 2 together"):
        classifier(y, 0).fit(container(X), y)
    X[K - 1, 2] += 1
    model = classifier(y, 0).fit(container(X), y)
    # The slips alone fix that combination, so their rows are fitted in equal shares.
    np.testing.assert_allclose(model.predict_proba(X[:K]).sum(axis=0), 1, atol=1e-4)


@pytest.mark.parametrize("far", [1e6, 1e8, 1e10])
@pytest.mark.parametrize("seed", range(3))
def test_one_wild_value_needs_no_linear_programme(far, seed, monkeypatch):
    X, y = table(np.random.default_rng(seed), 1000, 40, 4, signal=3)
    X[7, 3] = far
    monkeypatch.delattr(margins, "linprog")
    assert excess(SoftmaxRegression(0).fit(X, y), X, y) < 1e-9


@settings(max_examples=150)
@given(generators)
def test_no_point_passes_for_near_a_maximum_where_there_is_none(rng):
    X, y = whole_numbers(rng)
    assume(separated(X, y) and np.linalg.matrix_rank(with_ones(X, True)) > X.shape[1])
    family = Categorical(y.max() + 1) if y.max() > 1 else Bernoulli()
    objective = Objective(family, X, y, sample_weight=np.exp(rng.normal(size=len(y))))
    with np.errstate(all="ignore"):
        for iterate in islice(iterates(BlockedObjective(objective), thorough=True), 60):
            assert not near_a_maximum(iterate.point)


@given(generators, st.integers(5, 20), containers)
def test_one_wild_value_does_not_hide_a_separation(rng, exponent, container):
    X = np.r_[rng.integers(-3, 4, (60, 3)), [[10.0**exponent, 1, 1]]]
    side = X @ [1, 2, -1]
    y = np.where(side == 0, rng.integers(2, size=len(X)), side > 0)
    with pytest.raises(SeparationError):
        LogisticRegression(0).fit(container(X), y)
