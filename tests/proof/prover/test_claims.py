import os
import subprocess
import sys

import pytest
from sympy import Abs, Derivative, Eq, Idx, Ne, Piecewise, Product, Sum, Symbol, exp, log, sqrt

from tests.proof.claims import rules
from tests.proof.claims.notation import (
    K,
    a,
    attempt,
    classes,
    f,
    fails,
    features,
    holds,
    i,
    k,
    n,
    one_if,
    p,
    r,
    s,
    sigma,
    u,
    w,
    x,
    y,
    z,
)


@pytest.mark.parametrize("case", rules.CLAIMS, ids=lambda case: case.name)
def test_exactly_the_true_claims_are_proved(case):
    assert attempt(case).proved == case.truth


def conditions(lhs, rhs, *given):
    result = attempt(holds("", lhs, "==", rhs, *given))
    assert result.proved
    return result.conditions


def test_a_cancelled_denominator_is_a_condition():
    assert conditions(s * u / u + 1 / (s - 1), s + 1 / (s - 1)) == (Ne(s, 1),)
    assert conditions((s**2 - u**2) / (s - u), s + u) == (Ne(u, s),)


def test_a_denominator_that_cannot_be_zero_is_no_condition():
    assert conditions(sigma(s) + sigma(-s), Sum(a(k), classes)) == ()
    assert conditions((s**2 - 1) / (s - 1), s + 1, s > 1) == ()


def test_a_denominator_that_its_branch_keeps_from_zero_is_no_condition():
    assert conditions(s * rules.where(Ne(s, 0), 1 / s), one_if(Ne(s, 0))) == ()


def test_a_join_is_not_smooth_where_a_piece_has_a_pole():
    # The slope at 0 is 1, since the bracket is nearly 1 / s.
    piece = s**2 * (log(1 + exp(1 / s)) - log(2 + exp(-1 / s)))
    slope = Derivative(rules.where(Ne(s, 0), piece), s)
    assert conditions(slope * one_if(Eq(s, 0)), 0) == (Ne(s, 0),)


def test_a_condition_inside_a_sum_has_a_ranged_index():
    (condition,) = conditions(Sum((y[k] ** 2 + y[k]) / y[k], classes), Sum(y[k], classes) + K)
    assert condition == Ne(y[Idx("k", (1, K))], 0)


def test_only_the_kink_of_the_entry_that_varies_is_a_condition():
    slope = Piecewise((1, w[p] > 0), (-1, True))
    assert conditions(Derivative(Sum(Abs(w[f]), features), w[p]), slope) == (Ne(w[p], 0),)


def test_a_root_has_no_derivative_at_zero():
    (condition,) = conditions(Derivative(sqrt(s**2 + u**2), s) * sqrt(s**2 + u**2), s)
    assert condition == Ne(s**2 + u**2, 0)


def test_a_side_that_may_not_be_real_names_what_it_needs():
    result = attempt(fails("", log(s * u), "==", log(s) + log(u), s * u > 0))
    assert (result.proved, result.conditions) == (False, (s > 0,))


def test_the_remainder_is_the_difference_in_the_claims_own_variables():
    result = attempt(
        fails("", Derivative(log(Sum(exp(z[k]), classes)), z[i]), "==", a(i) + Sum(w[f], features))
    )
    assert result.remainder == -Sum(w[k], (k, 1, n))


def test_the_index_in_a_remainder_does_not_take_a_name_that_is_in_use():
    taken = Symbol("k", real=True)
    remainder = attempt(fails("", Sum(exp(taken * w[f]), features), "==", 0)).remainder
    assert remainder.variables[0].name != "k"


def test_a_remainder_keeps_a_branch_inside_the_sum_that_binds_its_index():
    nested = Sum(Sum(Sum(s, (f, k, 2)), (k, r, K - 1)), (r, 1, n))
    assert attempt(fails("", nested, "==", 0)).remainder.free_symbols == {s, K, n}


def test_a_remainder_keeps_an_index_bound_inside_a_condition():
    small = one_if(Product(Abs(z[f]), features) <= s)
    free = attempt(fails("", small, "==", 0)).remainder.free_symbols
    assert {each.name for each in free if isinstance(each, Symbol)} == {"s", "n", "z"}


def test_a_symbol_is_not_taken_for_entry_0_of_an_array_from_an_earlier_claim():
    scalar = Symbol("x", real=True)
    for variable in (x[0], scalar):
        ratio = log(1 + exp(variable)) / (3 + variable**2)
        assert not attempt(fails("", Derivative(1 / (3 + variable**2), variable), "==", 0)).proved
        assert attempt(holds("", Derivative(ratio, variable), "==", ratio.diff(variable))).proved


def test_a_huge_expansion_is_given_up():
    many = sum(z[at] for at in range(1, 30))
    assert not attempt(holds("", many**40, "==", (many**2 + 0 * s) ** 20 + 1)).proved


def test_results_do_not_depend_on_the_hash_seed():
    script = (
        "from tests.proof.claims import rules, notation\n"
        "for case in rules.EQUALITIES[::3] + rules.TRAPS[1:3]: print(notation.attempt(case))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
