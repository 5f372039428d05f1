"""Fits too large to be cheap begin in float32, with quasi-Newton steps. The answer is the same."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from softmaxbook.linear import Gaussian, LogisticRegression, Poisson, SeparationError, fit_glm
from softmaxbook.linear.design import Design, take_rows
from softmaxbook.linear.expansion import BlockedObjective, Expansion
from softmaxbook.linear.sampling import important_rows
from softmaxbook.linear.solver import stepper
from softmaxbook.linear.solver.preconditioners import ClassBlocks, Diagonal
from tests.linear.nasty import classifier, containers, generators, table
from tests.linear.oracles import excess, parameters

# The faults that leave the columns even in size.
EVEN = ["twins", "outlier", "rare", "zeros"]


@pytest.fixture
def passes(monkeypatch):
    """Record each pass over the data: its number of rows, and its float type or "product"."""
    seen, expand, product = [], BlockedObjective.expand, Expansion.hessian_product

    def counted_expand(problem, theta, *caution):
        seen.append((len(problem.objective.y), theta.dtype.name))
        return expand(problem, theta, *caution)

    def counted_product(point, direction):
        seen.append((len(point.source.objective.y), "product"))
        return product(point, direction)

    monkeypatch.setattr(BlockedObjective, "expand", counted_expand)
    monkeypatch.setattr(Expansion, "hessian_product", counted_product)
    return seen


@pytest.mark.parametrize(
    ("m", "n", "K", "most"), [(4_000, 150, 2, 11), (5_000, 30, 6, 11), (150_000, 12, 2, 3)]
)
def test_easy_data_take_few_passes_and_end_in_float64(m, n, K, most, passes):
    X, y = table(np.random.default_rng(0), m, n, K)
    assert excess(classifier(y).fit(X, y), X, y) < 1e-7
    whole = [kind for rows, kind in passes if rows == m]
    assert (whole[0], whole[-1]) == ("float32", "float64")
    assert len(whole) <= most
    assert "product" not in whole


@settings(max_examples=100)
@given(generators, st.sampled_from([2, 3, 20]), st.sets(st.sampled_from(EVEN)), containers)
def test_on_small_nasty_tables_made_to_use_it(rng, K, faults, container):
    X, y = table(rng, 200, 6, K, faults, rng.choice([0, 1, 10]), rng.choice([0, 6]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stepper, "SHARPENING", 0)
        model = classifier(y, 1.0, bool(rng.random() < 0.8)).fit(container(X), y)
    assert excess(model, X, y) < 1e-6


@pytest.mark.parametrize("unit", [1e-45, 1e45])
def test_weights_beyond_float32(unit):
    X, y = table(np.random.default_rng(0), 20_000, 20, 2)
    model = LogisticRegression(unit).fit(X, y, np.full(len(y), unit))
    expected = parameters(LogisticRegression().fit(X, y))
    np.testing.assert_allclose(parameters(model), expected, atol=1e-4)


@pytest.mark.parametrize(("m", "n", "K"), [(30_000, 47, 2), (4_500, 25, 3), (1_500, 100, 6)])
def test_every_rung_is_tried_before_a_fit_gives_up(m, n, K, monkeypatch):
    X, y = table(np.random.default_rng(0), m, n, K)
    X[:, 0] *= 1e4  # Uneven columns skip the opening.
    for kind in Diagonal, ClassBlocks:
        monkeypatch.setattr(kind, "__call__", lambda _, residual: residual * np.nan)
    assert excess(classifier(y).fit(X, y), X, y) < 1e-6


def test_an_unpenalised_fit_is_right_in_every_coefficient():
    X, y = table(np.random.default_rng(0), 30_000, 25, 2)
    expected = sm.Logit(y, sm.add_constant(X)).fit(disp=False, tol=1e-13).params
    found = parameters(LogisticRegression(0).fit(X, y))
    np.testing.assert_allclose(found.ravel(), expected, rtol=1e-7)


def test_a_rare_flag_that_separates_is_still_found():
    X, y = table(np.random.default_rng(0), 30_000, 25, 2)
    X[:, 7] = (y == 1) & (np.arange(len(y)) < 10)
    with pytest.raises(SeparationError, match=r"^Column 7 separates"):
        LogisticRegression(0).fit(X, y)


def test_a_response_whose_detail_float32_would_lose():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30_000, 25))
    detail = X @ rng.normal(size=25) + rng.normal(size=len(X))
    expected = np.linalg.lstsq(sm.add_constant(X), detail)[0]
    np.testing.assert_allclose(fit_glm(Gaussian(), X, 1e8 + detail)[1:], expected[1:], rtol=1e-6)


def test_counts():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30_000, 25))
    y = rng.poisson(np.exp(5 + X @ rng.normal(size=25) / 5))
    expected = sm.GLM(y, sm.add_constant(X), sm.families.Poisson()).fit(tol=1e-12).params
    np.testing.assert_allclose(fit_glm(Poisson(), X, y), expected, rtol=1e-7)


@pytest.mark.parametrize("period", [1, 2, 20, 1000])
def test_a_sample_stands_for_periodic_rows(period):
    phase = np.arange(200_000) % period
    rows, counts = important_rows(1.0 + (phase == 0), 10_000)
    assert len(rows) == pytest.approx(10_000, rel=0.02)
    assert counts @ (phase[rows] < period / 2) == pytest.approx(
        (phase < period / 2).sum(), rel=0.03
    )


@settings(max_examples=30)
@given(generators, st.sampled_from([(5, 3), (40_001, 7), (301, 999)]), containers)
def test_no_row_is_longer_than_the_reach(rng, shape, container):
    X = rng.normal(size=shape)
    X[rng.choice([0, -1, shape[0] // 2])] *= 1e4
    longest = np.linalg.norm(X, axis=1).max()
    assert longest * (1 - 1e-12) <= Design.checked(container(X), True).reach < 1.1 * longest


@given(st.integers(0, 8), st.integers(1, 12), st.sampled_from([None, 1, 3]))
def test_rows_of_a_sparse_matrix(start, length, step):
    X = sparse.random_array((9, 4), density=0.4, format="csr", rng=np.random.default_rng(0))
    rows = slice(start, start + length, step)
    np.testing.assert_array_equal(take_rows(X, rows).toarray(), X.toarray()[rows])
