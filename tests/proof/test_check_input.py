"""What `check` accepts, what it refuses, and the form in which it hands a claim on."""

import numpy as np
import pytest
import sympy
from sympy import (
    Abs,
    Contains,
    Derivative,
    Dummy,
    Eq,
    FiniteSet,
    Function,
    Heaviside,
    I,
    Idx,
    IndexedBase,
    Integral,
    Interval,
    Limit,
    MatrixSymbol,
    Ne,
    Piecewise,
    Product,
    Rational,
    Subs,
    Sum,
    Symbol,
    binomial,
    exp,
    log,
    oo,
    sin,
    symbols,
)

from softmaxbook.proof.checking import check
from softmaxbook.proof.reading import read, statement_of
from softmaxbook.proof.search import evaluate
from softmaxbook.proof.verbatim import build
from tests.proof.claims.syllabus import K, classes, i, j, k

x, y = symbols("x y")
z, A = IndexedBase("z"), MatrixSymbol("A", 2, 2)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: check(0.5 * x, x / 2), ValueError, "Rational"),
        (lambda: check(x, 0.25), ValueError, r"Rational\('0.25'\)"),
        (lambda: check(sin(0.5 * x), x), ValueError, "Rational"),
        (lambda: check(x, x, given=[x > 0.5]), ValueError, "Rational"),
        (lambda: check("x", x), TypeError, "lhs .* not a str"),
        (lambda: check(x, np.ones(2)), TypeError, "rhs .* ndarray"),
        (lambda: check(x == y), TypeError, "Eq"),
        (lambda: check(K > 0), TypeError, "evaluate=False"),
        (lambda: check(x), TypeError, "two expressions, or one relation"),
        (lambda: check(Ne(x, 1)), ValueError, "Ne"),
        (lambda: check(x <= 1, [x < 0]), TypeError, "given="),
        (lambda: check(x, y, given=[x > 0, x != y]), TypeError, r"given\[1\] .*Ne"),
        (lambda: check(x, y, given=[x]), TypeError, "must be a relation"),
        (lambda: check(x, y, given="x > 0"), TypeError, "not a str"),
        (lambda: check(A, A.T), TypeError, "IndexedBase"),
        (lambda: check(A[0, 1], 0), TypeError, "IndexedBase"),
        (lambda: check(z, 0), ValueError, "no subscript"),
        (lambda: check(z[k], 0), ValueError, "index k has no range"),
        (lambda: check(z[Idx("i")], 0), ValueError, "index i has no range"),
        (lambda: check(z[x], 0), ValueError, "subscript x .* integer"),
        (lambda: check(Sum(z[k], (k, 1, x)), 0), ValueError, "range x .* integer"),
        (lambda: check(x, Symbol("x", positive=True)), ValueError, "both named x"),
        (lambda: check(z[i], IndexedBase("z", positive=True)[i]), ValueError, "both named z"),
        (lambda: check(z[i], z[Idx("i", (0, K))]), ValueError, "both named i"),
        (lambda: check(Sum(z[i], (Symbol("i"), 1, K)), 0), ValueError, "also named i"),
        (lambda: check(Symbol("u", imaginary=True), 0), ValueError, "not to be real"),
        (lambda: check(x, x, time_limit=0), ValueError, "time_limit"),
        (lambda: check(x, x, time_limit="1"), TypeError, "time_limit"),
        (lambda: check(x, x, fixed=[k]), TypeError, "fixed"),
    ],
)
def test_bad_input_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    ("side", "reason"),
    [
        (sin(x), "sin"),
        (Derivative(Function("f")(x), x), "f has no definition"),
        (I * x, "I"),
        (binomial(x, K), "for integers only"),
        (Integral(x, (x, 0, 1)), "Integral"),
        (Sum(z[k], (k, 1, oo)), "infinite range"),
        (Derivative(K**2, K), "derivative by K"),
        (Limit(1 / K, K, oo), "integers"),
        (Subs(z[i], z[i], 0), "in a symbol"),
    ],
    ids=str,
)
def test_what_is_not_supported_is_undecided(side, reason):
    result = check(side, side)
    assert result.verdict == "undecided"
    assert reason in result.reason


@pytest.mark.parametrize(
    ("lhs", "rhs", "given"),
    [
        (Sum(z[i], i), Sum(z[k], classes), ()),
        (Derivative(Sum(z[i] ** 2, (i, 1, K)), z[i]), 2 * z[i], ()),
        (Derivative(x * IndexedBase("x")[i], x), IndexedBase("x")[i], ()),
        (x, Symbol("x", real=True), ()),
        (Abs(exp(x)), exp(x), ()),
        (Abs(x), x, [K > 0, x > 0]),
        (Abs(x), x, Contains(x, Interval(0, oo))),
        (x**2, x, Contains(x, FiniteSet(0, 1))),
        (x, y, iter([Eq(x, y)])),
    ],
)
def test_what_has_one_clear_meaning_works(lhs, rhs, given):
    assert check(lhs, rhs, given).verdict == "proved"


@pytest.mark.parametrize("name", ["sinh", "cosh", "tanh", "atanh", "sign", "Heaviside", "gamma"])
@pytest.mark.parametrize("value", [Rational(1, 3), Rational(3, 4)])
def test_shorthand_keeps_its_value(name, value):
    function = getattr(sympy, name)
    shift = 0 if name == "gamma" else Rational(1, 2)
    assert evaluate(function(x - shift), {x: value}) == pytest.approx(
        float(function(value - shift))
    )


def test_a_step_and_a_base():
    assert [evaluate(Heaviside(x, *at_zero), {x: 0}) for at_zero in ((), (1,))] == [0.5, 1]
    assert evaluate(log(x, 2, evaluate=False), {x: 8}) == 3


def test_each_sum_gets_an_index_of_its_own_under_the_old_name():
    claim, _ = read(statement_of(Sum(z[k] / Sum(z[k], classes), classes), Sum(z[i], i)), ())
    indices = [each.variables[0] for side in (claim.lhs, claim.rhs) for each in side.atoms(Sum)]
    assert sorted(index.name for index in set(indices)) == ["i", "k", "k"]
    assert all(isinstance(index, Dummy) and index.is_integer for index in indices)
    assert claim.lhs.free_symbols & set(indices) == set()


def test_a_range_is_read_outside_its_own_sum():
    assert evaluate(Sum(k, (k, 1, k), (k, 1, K)), {K: 3}) == 1 + 3 + 6


def test_a_reversed_range_is_empty():
    assert evaluate(Sum(k, (k, 5, 1)) + Product(k, (k, 5, 2)), {}) == 1


def test_a_branch_stays_inside_the_sum_that_binds_its_index():
    inner = build(Sum, Piecewise((1, k < j), (0, True)), sympy.Tuple(*classes))
    pairs = build(Sum, 2 * inner, sympy.Tuple(j, 1, K))
    assert evaluate(pairs, {K: 4}) == 12


def test_which_indices_mean_every_value():
    other = Idx("other", (1, K))
    given = [Eq(z[i] + z[j], 0), Ne(other, i)]
    claim, _ = read(statement_of(z[i], Sum(z[j], j)), given)
    assert [hypothesis.every for hypothesis in claim.given] == [(j,), ()]
    claim, _ = read(statement_of(z[i], 0), given, fixed=[j])
    assert [hypothesis.every for hypothesis in claim.given] == [(), ()]
