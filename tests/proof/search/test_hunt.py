"""The search on its own, without the prover."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from sympy import E, Rational, log, oo, sqrt

from softmaxbook.proof.search.hunt import Hunt
from tests.proof.claims import hard_to_refute, syllabus
from tests.proof.claims.syllabus import K, L, P, Q, eta, m, n, s, z
from tests.proof.search.oracle import claim_of

CASES = {case.name: case for case in (*syllabus.CLAIMS, *hard_to_refute.CLAIMS)}


def counterexample(name):
    hunt = Hunt(claim_of(CASES[name]))
    return hunt.run(thorough=False) or hunt.run(thorough=True)


@pytest.mark.parametrize("name", [case.name for case in hard_to_refute.CLAIMS if not case.truth])
def test_a_false_claim_is_refuted(name):
    assert counterexample(name) is not None


@pytest.mark.parametrize("name", [case.name for case in hard_to_refute.CLAIMS if case.truth])
def test_a_true_claim_is_evaluated_and_stands(name):
    hunt = Hunt(claim_of(CASES[name]))
    assert hunt.run(thorough=False) is None
    assert hunt.has_witness


@pytest.mark.parametrize(
    "name", ["the sigmoid stays below 1", "softplus stays above the hinge", "a bump off the grid"]
)
def test_a_tight_bound_survives_the_thorough_search(name):
    assert counterexample(name) is None


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("logistic gradient without 1/m", {m: 2, n: 1}),
        ("K-class Hessian with a delta missing", {m: 1, K: 1, n: 2}),
        ("as many class pairs as two-way splits, right only for K <= 3", {K: 4}),
        ("path length capped at 40, right only for L <= 41", {L: 42}),
        ("harmonic numbers, missed", {K: 83}),
        ("clipping a probability", {K: 2}),
        ("tied sizes, missed", {m: 4, n: 2}),
    ],
)
def test_the_sizes_are_the_least_that_fail(name, sizes):
    assert counterexample(name).sizes == sizes


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("clipping the score at 30 changes nothing", {s: 31}),
        ("a tie at 5/13", {s: Rational(5, 13)}),
        ("a softmax entry is below 1, wrong only for K = 1", {z[1]: 0}),
        ("log-partition gradient, wrong only for class K", {eta[1]: 0}),
        ("softmax sums to 1 without the last class", {}),
        ("irrational root, missed", {s: sqrt(2)}),
    ],
)
def test_the_values_are_simple_and_only_those_that_are_read(name, values):
    assert {key: abs(value) for key, value in counterexample(name).values.items()} == values


def test_distributions_are_small_fractions_that_sum_to_one():
    values = counterexample("KL is symmetric").values
    assert values[P[1]] + values[P[2]] == values[Q[1]] + values[Q[2]] == 1
    assert max(value.q for value in values.values()) == 3


def test_the_sides_are_exact():
    assert counterexample("log loss in nats bounds the 0/1 loss").lhs == log(2)
    assert counterexample("sigmoid without the minus sign").rhs == 1 / (1 + E)
    assert counterexample("infinite, not large, missed").lhs == oo


def test_the_answer_does_not_depend_on_the_hash_seed():
    names = [
        "one-hot, missed",
        "integer labels, missed",
        "implication, missed",
        "shorthand, missed",
    ]
    script = f"from {__name__} import counterexample as c; print(list(map(c, {names})))"
    printed = {
        subprocess.run(
            [sys.executable, "-c", script],
            env={**os.environ, "PYTHONHASHSEED": seed},
            cwd=Path(__file__).parents[3],
            capture_output=True,
            text=True,
            check=True,
        ).stdout.strip()
        for seed in ("1", "2")
    }
    assert printed == {str(list(map(counterexample, names)))}
