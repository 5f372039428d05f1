"""`evaluate` and `tabulate`, against NumPy, and on random formulas against SymPy written out."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.special import softmax
from sympy import (
    Abs,
    Derivative,
    Idx,
    IndexedBase,
    Limit,
    Max,
    Min,
    Piecewise,
    Product,
    Rational,
    S,
    Sum,
    Tuple,
    exp,
    log,
    oo,
    sqrt,
)
from sympy import KroneckerDelta as delta

from softmaxbook.proof.reading import read, statement_of
from softmaxbook.proof.search import evaluate, tabulate
from softmaxbook.proof.search.arithmetic import NoValueError
from softmaxbook.proof.search.hunt import Hunt
from softmaxbook.proof.verbatim import build
from tests.proof.claims.syllabus import (
    K,
    X,
    a,
    c,
    classes,
    i,
    j,
    k,
    logistic_cost,
    m,
    n,
    p,
    q,
    s,
    sigma,
    w,
    y,
    z,
)
from tests.proof.search.oracle import value_at


def test_a_jacobian():
    scores = np.array([0.5, -1.25, 3.0])
    probabilities = softmax(scores)
    jacobian = tabulate(Derivative(a(i), z[j]), (i, j), {K: 3, z: scores})
    expected = np.diag(probabilities) - np.outer(probabilities, probabilities)
    np.testing.assert_allclose(jacobian, expected, rtol=1e-13)


def test_a_hessian():
    rng = np.random.default_rng(0)
    data, weights, labels = rng.normal(size=(6, 3)), rng.normal(size=3), rng.random(6) < 0.5
    h = 1 / (1 + np.exp(-data @ weights))
    values = {m: 6, n: np.int64(3), X: data, w: weights, y: labels}
    hessian = tabulate(Derivative(logistic_cost, w[p], w[q]), (p, q), values)
    np.testing.assert_allclose(hessian, data.T * (h * (1 - h)) @ data / 6, rtol=1e-12)


def test_what_floats_would_lose():
    assert evaluate(log(1 - sigma(s)), {s: 800}) == -800
    assert evaluate(1 - sigma(s), {s: 100}) == pytest.approx(math.exp(-100), rel=1e-15, abs=0)
    assert evaluate(Sum(a(k), classes) - 1, {K: 2, z: [0.3, 1000]}) == 0
    assert evaluate(exp(s), {s: 1000}) == math.inf
    assert evaluate(Limit(-log(s), s, 0), {}) == math.inf
    assert evaluate(Limit(sigma(s), s, oo), {}) == 1


def test_a_condition_at_a_tie():
    assert evaluate(Piecewise((1, a(1) >= a(2)), (0, True)), {K: 2, z: [0.3, 0.3]}) == 1


@pytest.mark.parametrize(
    ("array", "origin"),
    [
        ([[0, 0, 0], [0, 0, 7]], None),
        (np.arange(12).reshape(3, 4) - 4, {X: 0}),
        ([[0, 0, 0, 0], [0, 0, 0, 7]], {X: (1, 0)}),
    ],
)
def test_where_an_array_starts(array, origin):
    assert evaluate(X[2, 3], {X: array}, origin=origin) == 7


def test_labels_as_subscripts():
    labels = IndexedBase("labels", integer=True)
    values = {K: 2, z: [10, 20], labels: np.array([2.0, 1.0])}
    assert tabulate(z[labels[i]], i, values).tolist() == [20, 10]


def test_an_index_that_is_not_tabulated_takes_its_value():
    assert tabulate(i * j, [j], {K: 3, i: 2}).tolist() == [2, 4, 6]
    assert tabulate(S.One, [Idx("none", (1, K - 1)), i], {K: 1}).shape == (0, 1)


@pytest.mark.parametrize(
    ("expression", "values", "message"),
    [
        (a(1), {K: 2}, "nothing for z"),
        (a(1), {z: [1, 2]}, "nothing for K"),
        (a(i), {K: 2, z: [1, 2]}, "nothing for i"),
        (a(i), {K: 2, z: [1, 2, 3], i: 3}, "i must be from 1 to 2"),
        (a(1), {K: 3, z: [1, 2]}, r"z\[3\] is out of bounds"),
        (z[0], {z: [1, 2]}, r"z\[0\] is out of bounds.*origin"),
        (z[1], {z: [[1, 2]]}, "shape"),
        (z[2], {z: [1, math.nan]}, r"z\[2\] must be finite"),
        (1 / s, {s: 0}, "denominator"),
        (log(s), {s: -1}, "negative"),
        (Derivative(Abs(s), s), {s: 0}, "branches meet"),
    ],
)
def test_errors_name_the_cause(expression, values, message):
    with pytest.raises(ValueError, match=message):
        evaluate(expression, values)


def test_a_triangle_is_not_a_table():
    with pytest.raises(ValueError, match="depends on another"):
        tabulate(S.One, (i, Idx("below", (1, i))), {K: 2})


def iterated(kind, index, low, term):
    return build(kind, term, Tuple(index, low, K))


def grow(parts):
    return st.one_of(
        st.builds(lambda u, v: u + v, parts, parts),
        st.builds(lambda u, v: u * v, parts, parts),
        st.builds(lambda u, v: u / (1 + v**2), parts, parts),
        st.builds(lambda u: log(1 + exp(u)), parts),
        st.builds(lambda u: sqrt(2 + u**2), parts),
        st.builds(
            lambda kind, u, v: kind(u, v, evaluate=False),
            st.sampled_from([Max, Min]),
            entries,
            entries,
        ),
        st.builds(
            iterated,
            st.sampled_from([Sum, Product]),
            st.sampled_from([k, c]),
            st.sampled_from([1, 2]),
            parts,
        ),
        st.builds(lambda u, by: build(Derivative, u, Tuple(by, 1)), parts, entries),
    )


entries = st.sampled_from([s, z[i], z[k], z[c], z[1], X[k, c], X[c, i]])
leaves = entries | st.sampled_from([delta(k, c), delta(i, k), k, Rational(-2, 3)])
formulas = st.recursive(leaves, grow, max_leaves=6).map(
    lambda term: iterated(Sum, k, 1, iterated(Sum, c, 2, term))
)


@given(formulas, st.integers(1, 3), st.randoms(use_true_random=True))
def test_a_random_formula_agrees_with_sympy(formula, size, random):
    integers = {K: size, i: random.randint(1, size)}
    numbers = (Rational(top, 11) for top in random.sample(range(-20, 20), 13))
    vector, matrix = ({at: next(numbers) for at in np.ndindex(shape)} for shape in ((3,), (3, 3)))
    values = {
        s: next(numbers),
        z: list(vector.values()),
        X: np.reshape(list(matrix.values()), (3, 3)),
    }
    try:
        found = evaluate(formula, integers | values)
    except NoValueError:
        assume(False)
    exact = {s: values[s]} | {z[u + 1]: x for (u,), x in vector.items()}
    exact |= {X[u + 1, v + 1]: x for (u, v), x in matrix.items()}
    assert found == pytest.approx(
        float(value_at(formula, integers, exact).n(30)), rel=1e-14, abs=1e-25
    )


@given(formulas)
def test_rounding_never_refutes_a_random_identity(formula):
    claim, _ = read(
        statement_of(log(exp(formula, evaluate=False) * 3, evaluate=False) - log(3), formula), ()
    )
    assert Hunt(claim).run(thorough=False) is None
