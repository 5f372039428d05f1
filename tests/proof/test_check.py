"""The verdicts of `check`, and how it weighs the prover against the search."""

import pytest
from sympy import (
    Abs,
    Derivative,
    Eq,
    Ge,
    Idx,
    IndexedBase,
    Max,
    Ne,
    Piecewise,
    S,
    Sum,
    Symbol,
    exp,
    log,
    nan,
    symbols,
)

from softmaxbook.proof import checking
from softmaxbook.proof.checking import UnsoundError, check
from softmaxbook.proof.prover import Attempt
from tests.proof.claims.syllabus import CLAIMS, K, classes, i, j, k, m
from tests.proof.search.oracle import arguments, value_at

x, y = symbols("x y")
z, Y = IndexedBase("z"), IndexedBase("Y")


def prover_says(monkeypatch, proved, conditions=(), remainder=None):
    monkeypatch.setattr(checking, "prove", lambda *_: Attempt(proved, conditions, remainder))


@pytest.mark.parametrize("case", CLAIMS, ids=lambda case: case.name)
def test_listed_claims(case):
    result = check(*arguments(case), given=case.given, time_limit=120)
    assert result.verdict == ("proved" if case.truth else "refuted")
    assert (result.counterexample is None) == case.truth
    if not case.truth:
        found = result.counterexample
        point = {**found.sizes, **found.indices}, found.values
        assert all(value_at(hypothesis, *point) is S.true for hypothesis in case.given)
        left, right = (value_at(side, *point) for side in result.statement.args)
        for reported, value in ((found.lhs, left), (found.rhs, right)):
            assert not value.is_real if reported is nan else (reported - value).equals(0)
        assert nan in (found.lhs, found.rhs) or result.statement.func(left, right) is S.false


def test_the_result_speaks_of_the_users_own_objects():
    hypothesis = y > 0
    result = check(z[i] * x, z[i], given=hypothesis)
    assert result.statement.args == (z[i] * x, z[i])
    assert result.given == (hypothesis,)
    assert result.counterexample.sizes == {K: 1}
    assert result.counterexample.indices == {i: 1}
    assert result.counterexample.values == {x: 0, y: 1, z[1]: 1}
    assert check((x**2 + x) / x, x + 1).conditions == (Ne(x, 0),)


def test_a_counterexample_near_the_edge_of_a_hypothesis_is_in_small_numbers():
    given = [2 * x > 1, x < 1, 2 * y > 1, y < 1]
    values = check(x * y >= 1 - x, given=given).counterexample.values.values()
    assert max(value.q for value in values) < 10


def test_a_side_that_is_not_real_refutes():
    found = check(log(x * y), log(x) + log(y)).counterexample
    assert (found.values, found.lhs, found.rhs) == ({x: -1, y: -1}, 0, nan)


def test_two_real_sides_are_preferred():
    found = check(log(x**2), 3 * log(x)).counterexample
    assert found.values == {x: 2}


def test_a_missing_hypothesis_is_named():
    result = check(log(2 * x), log(2) + log(x))
    assert result.verdict == "undecided"
    assert "x > 0" in result.reason


@pytest.mark.parametrize(
    "given",
    [[x > 0, x < 0], [S.false], [Eq(1 / (1 + exp(-x)), 1)], [Eq(exp(x), 0)], [Ne(i, j), K < 2]],
    ids=str,
)
def test_hypotheses_that_nothing_meets_prove_nothing(monkeypatch, given):
    prover_says(monkeypatch, True)
    result = check(x, y, given=given, time_limit=120)
    assert result.verdict == "undecided"
    assert "contradict" in result.reason


def test_a_claim_that_is_nowhere_defined_is_not_proved(monkeypatch):
    prover_says(monkeypatch, True)
    result = check(1 / (Abs(x) - Max(x, -x)), 1, time_limit=120)
    assert result.verdict == "undecided"
    assert "defined" in result.reason


def test_a_hypothesis_about_every_row():
    row = Idx("row", (1, m))
    total, given = Sum(Y[row, k], classes, (row, 1, m)), Eq(Sum(Y[row, k], classes), 1)
    assert check(total, m, given).verdict == "proved"
    assert check(total, m, given, fixed=[row]).counterexample.sizes[m] == 2


def test_a_hypothesis_about_the_claims_own_index_is_about_that_value_alone():
    assert check(Sum(z[k], classes) * i, z[i], given=Eq(z[i], 0)).verdict == "refuted"


def test_every_hypothesis_that_is_about_every_row_says_so():
    row = Idx("row", (1, m))
    assert "row <= 3 for every row" in str(check(m + x, m + x, given=[z[row] > 0, row <= 3]))


def test_a_condition_about_every_term_says_so():
    result = check(
        Sum((z[k] ** 2 + z[k]) / z[k], classes) + x / z[i], Sum(z[k] + 1, classes) + x / z[i]
    )
    assert "z[k] != 0 for every k" in str(result)
    assert "every i" not in str(result)


def test_an_integer_that_ends_a_range_may_be_negative():
    last = Symbol("last", integer=True)
    assert check(Sum(k, (k, 1, last)), last * (last + 1) / 2).counterexample.sizes[last] < -1


def test_agreement_at_every_point_is_not_a_proof(monkeypatch):
    prover_says(monkeypatch, False, remainder=Symbol("x", real=True) - 1)
    result = check(x, x, time_limit=120)
    assert (result.verdict, result.remainder) == ("undecided", x - 1)


@pytest.mark.parametrize("conditions", [(), (Ne(Symbol("x", real=True), 0),)], ids=str)
def test_a_false_proof_is_a_loud_error(monkeypatch, conditions):
    prover_says(monkeypatch, True, conditions)
    with pytest.raises(UnsoundError, match="bug"):
        check(x**2, x)


def test_a_failure_that_the_proof_left_out_is_a_refutation(monkeypatch):
    prover_says(monkeypatch, True, (Ne(Symbol("x", real=True), 0),))
    result = check(Ge(Piecewise((-1, Eq(x, 0)), (1, True)), 0, evaluate=False))
    assert result.counterexample.values == {x: 0}


def test_a_crash_in_the_prover_is_undecided(monkeypatch):
    monkeypatch.setattr(checking, "prove", lambda *_: 1 / 0)
    result = check(Derivative(x**2, x), 2 * x, time_limit=120)
    assert result.verdict == "undecided"
    assert "ZeroDivisionError" in result.reason
    assert check(x, 2 * x).verdict == "refuted"


def test_a_denominator_does_not_cancel_where_its_sum_has_no_term():
    V = Symbol("V", integer=True, positive=True)
    k, r = symbols("k r", integer=True)
    others = Piecewise((0, Eq(k, Idx("a", (1, V)))), (1 / (V - 1), True))
    for total in Sum(others, (k, 1, V)), Sum(1 / (V - 1), (k, 1, V - 1)):
        assert check(total, 1).counterexample.sizes == {V: 1}
        assert check(total, 1, given=[V >= 2]).verdict == "proved"
    assert check(Sum(1 / (r - 1), (k, 1, r - 1), (r, 1, V)), V).verdict == "refuted"
