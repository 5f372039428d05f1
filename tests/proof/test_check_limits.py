"""`check` always comes back: from a prover that never stops, and from enormous input."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sympy import Add, Eq, Mul, Pow, Product, Sum, exp, factorial, symbols

from softmaxbook.proof import checking
from softmaxbook.proof.checking import check
from softmaxbook.proof.deadline import Deadline
from softmaxbook.proof.search.hunt import Hunt
from tests.proof.claims.syllabus import K, k

x, y = symbols("x y")


class Endless:
    """Work that swallows every error, and ends only by being stopped."""

    def __init__(self):
        self.stopped = threading.Event()

    def __call__(self, *args, **kwargs):
        try:
            while True:
                try:
                    sum(range(100))
                except Exception:
                    continue
        finally:
            self.stopped.set()


def test_a_deadline_stops_the_work():
    work = Endless()
    with pytest.raises(TimeoutError):
        Deadline(0.1).run(work)
    assert work.stopped.wait(60)


def test_a_deadline_passes_on_a_value_or_an_error():
    assert Deadline(float("inf")).run(lambda: 3) == 3
    with pytest.raises(ZeroDivisionError):
        Deadline(60).run(lambda: 1 / 0)


def test_the_time_limit_holds_outside_the_main_thread(monkeypatch):
    monkeypatch.setattr(Hunt, "run", Endless())
    with ThreadPoolExecutor() as pool:
        result = pool.submit(check, x, x, time_limit=0.2).result(60)
    assert (result.verdict, result.reason) == ("undecided", "the time limit of 0.2 s ran out")


def test_an_endless_prover_does_not_cost_a_refutation(monkeypatch):
    monkeypatch.setattr(checking, "prove", Endless())
    assert check(x, 2 * x, time_limit=3).verdict == "refuted"


def power(base, exponent):
    return Pow(base, exponent, evaluate=False)


@pytest.mark.parametrize(
    ("lhs", "rhs", "given"),
    [
        (power(9, power(9, power(9, 9))), 1, ()),
        (power(10, 10**10), power(100, 5 * 10**9), ()),
        (factorial(10**40, evaluate=False), 1, ()),
        ((x + 1) ** 10**9, (x**2 + 2 * x + 1) ** (5 * 10**8), ()),
        (2**x, 2 * 2 ** (x - 1), Eq(x, 10**12)),
    ],
    ids=["tower", "power", "factorial", "polynomial", "hypothesis"],
)
def test_enormous_numbers_never_reach_the_prover(lhs, rhs, given):
    result = check(lhs, rhs, given, time_limit=120)
    assert result.verdict == "undecided"
    assert "too large" in result.reason


@pytest.mark.parametrize(
    "side",
    [
        exp(exp(exp(exp(exp(x))))),
        x + 10**100_000,
        factorial(factorial(K + 7)),
        Product(k, (k, 1, 2**K)),
    ],
    ids=["tower", "integer", "factorial", "product"],
)
def test_an_enormous_side_is_refuted_and_can_be_printed(side):
    result = check(side, 0, time_limit=120)
    assert result.verdict == "refuted"
    assert len(str(result.counterexample.lhs)) < 100


def test_a_sum_too_long_to_evaluate_is_not_refuted():
    assert check(Sum(k, (k, 1, 10**12)), 10**12 * (10**12 + 1) // 2).verdict == "proved"


def test_a_very_deep_expression():
    deep = x
    for _ in range(2000):
        deep = exp(deep, evaluate=False)
    assert "nested" in check(deep, x).reason


def test_an_expression_that_doubles_at_every_level():
    wide = x
    for _ in range(40):
        wide = Add(Mul(wide, y, evaluate=False), exp(wide, evaluate=False), evaluate=False)
    assert "nodes" in check(wide, x).reason
