"""Large inputs are converted a few rows at a time. Here small ones are too, with the same answers."""

from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from softmaxbook.linear import (
    Categorical,
    LogisticRegression,
    Objective,
    curvature,
    deferred,
    design,
    expansion,
    gram,
    summary,
)
from softmaxbook.linear.factor import hessian_factor, orthogonal_factor
from tests.linear.nasty import FAULTS, classifier, disguised, generators, table, whole_numbers
from tests.linear.oracles import excess, parameters

LAYOUTS = [
    np.ascontiguousarray,
    np.asfortranarray,
    pd.DataFrame,
    lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    lambda X: X[::-1].copy()[::-1],
]
layouts = st.sampled_from(LAYOUTS)


@contextmanager
def in_pieces():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(deferred, "FEW_ENTRIES", 0)
        patch.setattr(gram, "TILE", 3)
        for module in design, expansion:
            patch.setattr(module, "FEW_ENTRIES", 60)
        yield patch


def outcome(model, X, y, weight=None):
    """Return the fitted probabilities, or the error's type and the columns that it names."""
    try:
        return model.fit(X, y, weight).predict_proba(X)
    except ValueError as error:
        return repr(error)


@settings(max_examples=60)
@given(generators, st.sampled_from([2, 4]), st.sets(st.sampled_from(FAULTS), max_size=3), layouts)
def test_nasty_tables_with_some_rows_left_out(rng, K, faults, layout):
    X, y = table(rng, 80, 5, K, faults)
    weight = rng.integers(3, size=80) * 1.0
    weight[np.unique(y, return_index=True)[1]] = 1
    X[weight == 0] = 1e300
    with in_pieces():
        model = classifier(y).fit(layout(X), y, weight)
    kept = weight > 0
    assert excess(model, X[kept], y[kept], weight[kept]) < 1e-6


@pytest.mark.parametrize("kind", ["?", "u1", "i1", "i2", "f2", "i4", ">f4", "u8", "i8", "g"])
@pytest.mark.parametrize(("m", "n", "K"), [(200, 4, 2), (200, 4, 3), (30, 120, 2)])
def test_every_type_of_number(kind, m, n, K):
    X, y = table(np.random.default_rng(0), m, n, K)
    X = np.round(10 * X + 50).clip(0, 100)
    X[:, 0] = 120 + (X[:, 0] > 50)  # Far from 0, so it is shifted.
    X = X > np.median(X, axis=0) if kind == "?" else X.astype(kind)
    expected = outcome(classifier(y), X.astype(float), y)
    with in_pieces():
        np.testing.assert_allclose(outcome(classifier(y), X, y), expected, atol=1e-4)


@settings(max_examples=80)
@given(generators, layouts, st.booleans())
def test_separation_and_collinearity_get_the_same_verdict(rng, layout, integers):
    X, y = whole_numbers(rng)
    X = X.astype(np.int8) if integers else disguised(rng, X)
    expected = outcome(classifier(y, 0), X.astype(float), y)
    with in_pieces():
        found = outcome(classifier(y, 0), layout(X), y)
    if isinstance(expected, str):
        assert found == expected
    else:
        np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("firth", [False, True])
def test_the_summary_is_the_same(firth):
    X, y = table(np.random.default_rng(0), 150, 6, 2)
    X, weight = (10 * X + [2000, 0, 0, 0, 0, 0]).astype(np.int16), np.arange(150) % 3

    def fitted():
        return summary(LogisticRegression(0, firth=firth).fit(X, y, weight), X, y, weight)

    expected = fitted()
    with in_pieces():
        pd.testing.assert_frame_equal(fitted(), expected, rtol=1e-6)


@pytest.mark.parametrize("few_columns", [0, 32])
@pytest.mark.parametrize("room", [0, np.inf])
def test_a_hessian_summed_in_tiles_is_the_whole_one(few_columns, room):
    rng = np.random.default_rng(0)
    X, y = table(rng, 40, 7, 4)
    objective, theta = Objective(Categorical(4), X, y, 0.5), rng.normal(size=(8, 4))
    hessian, free = objective.hessian(theta), np.kron((np.eye(4) - 1 / 4)[:, 1:], np.eye(8))
    objective.room = room
    with in_pieces() as patch:
        patch.setattr(curvature, "FEW_COLUMNS", few_columns)
        np.testing.assert_allclose(objective.hessian(theta), hessian, atol=1e-12)
        point = expansion.BlockedObjective(objective, threads=2).expand(theta)
        for factor in hessian_factor(point), orthogonal_factor(point):
            assert not np.tril(factor, -1).any()
            np.testing.assert_allclose(factor.T @ factor, free.T @ hessian @ free, atol=1e-12)


def test_an_objective_without_its_uncounted_rows_has_the_same_derivatives():
    X, y = table(np.random.default_rng(0), 40, 3, 3)
    objective = Objective(Categorical(3), X, y, 1, sample_weight=np.arange(40) % 2)
    theta = parameters(classifier(y).fit(X, y))
    with in_pieces():
        counted = objective.counted()
        for name in "value", "gradient", "hessian":
            np.testing.assert_allclose(
                getattr(counted, name)(theta), getattr(objective, name)(theta)
            )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", ["f2", "f8"])
def test_a_missing_value_is_placed(layout, kind):
    X, y = table(np.random.default_rng(0), 40, 3, 2)
    model = LogisticRegression().fit(X, y)
    X[31, 2] = np.nan
    for call in model.predict, lambda X: model.fit(X, y):
        with in_pieces(), pytest.raises(ValueError, match="NaN in row 31, column 2"):
            call(layout(X.astype(kind)))


@pytest.mark.skipif(np.finfo(np.longdouble).max == np.finfo(float).max, reason="no long double")
def test_a_long_double_beyond_float64_is_refused():
    X, y = table(np.random.default_rng(0), 40, 3, 2)
    X = X.astype(np.longdouble)
    X[5, 1] = np.longdouble("1e400")
    with (
        in_pieces(),
        np.errstate(over="ignore"),
        pytest.raises(ValueError, match="infinity in row 5, column 1"),
    ):
        LogisticRegression().fit(X, y)
