"""What is printed reads as what is checked."""

import math
import re

import numpy as np
import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from softmaxbook.book.notation import K, half, m, sigma, softmax
from softmaxbook.book.notation.layer import L, a, i, j, k, y, z
from softmaxbook.book.notation.logistic import J, h, x
from softmaxbook.proof import (
    Array,
    Eq,
    Formula,
    Sum,
    define,
    diff,
    exp,
    indicator,
    log,
    one_of,
    scalar,
)
from softmaxbook.proof.search import evaluate
from softmaxbook.proof.tex import tex
from softmaxbook.proof.text import text
from softmaxbook.proof.written import unfold

u, v = scalar("u"), scalar("v")
POINT = {"u": 1.3, "v": 0.7}


def printed(formula):
    return re.sub(r"\\[bB]igg?[lr]|\\,| ", "", tex(getattr(formula, "tree", formula)))


class Reader:
    """Reads TeX as a person does: a sum or a bare log takes the whole product that follows it."""

    def __init__(self, source):
        source = re.sub(r"\\[bB]igg?[lr]|\\,|\\cdot", " ", source)
        source = source.replace(r"\sum_{k=1}^{3}", r"\thrice").replace("[", "(").replace("]", ")")
        self.tokens = [*re.findall(r"\\[a-z]+|\d+|\S", source), "end"]

    def take(self, *options):
        return self.tokens.pop(0) if self.tokens[0] in options else None

    def terms(self):
        total = -self.product() if self.take("-") else self.product()
        while sign := self.take("+", "-"):
            total += self.product() * (1 if sign == "+" else -1)
        return total

    def product(self):
        value = self.power()
        while self.tokens[0] not in ("+", "-", ")", "}", "end"):
            value *= self.power()
        return value

    def power(self):
        base = self.atom()
        return base ** self.atom() if self.take("^") else base

    def atom(self):
        token = self.tokens.pop(0)
        if token in "({":
            inside = self.terms()
            assert self.take(")", "}")
            return inside
        if token == r"\frac":
            return self.atom() / self.atom()
        if token == r"\thrice":
            return 3 * self.product()
        if token == r"\exp":
            return math.exp(self.atom())
        if token == r"\log":
            return math.log(self.power() if self.tokens[0] == "(" else self.product())
        return int(token) if token.isdigit() else {**POINT, "e": math.e}[token]


def combine(parts):
    pairs = st.tuples(parts, parts)
    return st.one_of(
        pairs.map(lambda p: p[0] + p[1]),
        pairs.map(lambda p: p[0] - p[1]),
        pairs.map(lambda p: p[0] * p[1]),
        pairs.map(lambda p: p[0] / p[1]),
        parts.map(lambda p: -p),
        parts.map(lambda p: p**2),
        parts.map(lambda p: exp(p)),
        parts.map(lambda p: log(p)),
        parts.map(lambda p: Sum(p, (k, 1, 3))),
    )


formulas = st.recursive(
    st.sampled_from([u, v, Formula(2), Formula(-3), half]), combine, max_leaves=7
)


def value_of(expression):
    try:
        value = evaluate(expression, {u: POINT["u"], v: POINT["v"]})
    except (ValueError, ArithmeticError):
        value = math.inf
    assume(abs(value) < 1e6)
    return value


@settings(max_examples=400)
@given(formulas)
def test_a_reader_of_the_tex_gets_the_value_that_the_checker_does(formula):
    expected = value_of(formula)
    for form in formula.tree, unfold(formula.tree):
        reader = Reader(tex(form))
        assert reader.terms() == pytest.approx(expected, rel=1e-6, abs=1e-9), tex(form)
        assert reader.tokens == ["end"]


@settings(max_examples=150)
@given(formulas)
def test_plain_text_is_python_with_the_same_value(formula):
    expected = value_of(formula)
    names = {**POINT, "exp": math.exp, "log": math.log, "Sum": lambda term, _: 3 * term, "k": 0}
    assert eval(text(formula.tree), names) == pytest.approx(expected, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (v + u - v, "v+u-v"),
        (u / u, r"\frac{u}{u}"),
        (-Formula(-3) / u, r"-(-\frac{3}{u})"),
        (log(exp(u)), r"\loge^{u}"),
        (sigma(u) * (1 - sigma(u)), r"\sigma(u)(1-\sigma(u))"),
        (sigma.prime(u + v), r"\sigma'(u+v)"),
        (1 / m * Sum(z[k], k), r"\frac{1}{m}\sum_{k=1}^{K}z_{k}"),
        (x[i, j] ** 2, "(x_{j}^{(i)})^{2}"),
        (h(i) ** 2, "(h^{(i)})^{2}"),
        (diff(L, a(i)), r"\frac{\partialL}{\partiala_{i}}"),
        (diff(J, u, v), r"\frac{\partial^2J}{\partialu\partialv}"),
        (indicator(Eq(y[i], k)), r"\mathbf{1}\{y_{i}=k\}"),
        (one_of(u, 1, 0), r"u\in\{0,1\}"),
        (Sum(z[k] - z[i], k).subs({i: k}), r"\sum_{k'=1}^{K}(z_{k'}-z_{k})"),
        (define("2 #1", lambda w: 2 * w)(u + v), "2(u+v)"),
        (define("u + v", u + v) * u, "(u+v)u"),
    ],
)
def test_textbook_forms(formula, expected):
    assert printed(formula) == expected


def test_an_argument_is_not_captured_by_a_sum_in_the_definition():
    W = Array("W", i, k)
    row_total = define("r_{#1}", lambda row: Sum(W[row, k], k))
    assert evaluate(row_total(k), {W.base: [[1, 2], [30, 40]], K: 2, k: 2}) == 70
    share = softmax(lambda column: W[k, column], i)
    assert evaluate(share, {W.base: [[0, 0], [9, 5]], K: 2, k: 1, i: 1}) == 0.5


def test_a_derivative_in_a_name_that_is_not_used_is_an_error():
    with pytest.raises(ValueError, match="not written in terms of"):
        unfold(diff(z[i], a(i)).tree)


def test_sympy_never_differentiates_a_name_to_zero():
    assert evaluate(sympy.diff(a(i).tree, z[j].tree), {z.base: [0, 0], K: 2, i: 1, j: 2}) == -0.25


@pytest.mark.parametrize("name", [r"\href{a}{b}", "a}b", "cost $", "50%", "<b>", "a^b^c", "x_y_z"])
def test_an_odd_name_stays_text(name):
    assert re.fullmatch(r"\\mathit\{(\w|\\unicode\{\d+\})+\}", tex(sympy.Symbol(name)))


def test_a_name_reads_as_plain_text():
    assert str(define(r"P(d \mid \theta^\top x)", u + v)) == "P(d | thetaᵀ x)"


def test_numpy_on_a_formula_points_to_the_right_function():
    with pytest.raises(TypeError, match=r"from softmaxbook\.proof"):
        np.exp(u + v)


def test_a_binomial_coefficient_is_stacked():
    assert tex(sympy.binomial(K.tree, m.tree)) == r"\binom{K}{m}"


def test_a_prime_on_a_name_is_a_prime():
    assert tex(scalar("u′").tree) == "{u'}"
