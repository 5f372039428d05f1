import numpy as np
import pytest

from softmaxbook import special
from softmaxbook.book.agreement import agreement, numbers
from softmaxbook.book.notation import logistic
from softmaxbook.book.notation.layer import L, a, i, y, z
from softmaxbook.proof import Definition, define, exp, scalar

softmax = Definition("softmax", a(i))
scores = np.array([1.0, -2, 0.5])


def test_equal_values_agree():
    assert agreement("f", special.softmax(scores), softmax, {z: scores}, over=[i]).count == 3


@pytest.mark.parametrize(
    "computed",
    [
        special.softmax(-scores),
        special.softmax(scores) + 1e-9,
        np.full(3, np.nan),
        special.softmax([scores]),
    ],
)
def test_anything_else_raises(computed):
    with pytest.raises(AssertionError, match="f disagrees with 'softmax'"):
        agreement("f", computed, softmax, {z: scores}, over=[i])


def test_a_formula_that_is_zero_checks_nothing():
    with pytest.raises(ValueError, match="a wrong sign would pass"):
        agreement("f", 0.0, Definition("loss", L), {z: scores, y: np.zeros(3)})


@pytest.mark.parametrize(
    ("power", "computed", "message"),
    [(-30, -np.exp(-30), "a wrong sign would pass"), (1000, 5.0, "overflows")],
)
def test_nor_does_one_that_is_tiny_or_huge(power, computed, message):
    u = scalar("u")
    with pytest.raises(ValueError, match=message):
        agreement("f", computed, Definition("growth", define("g", exp(u))), {u: power})


def test_shapes_give_the_sizes_and_ranges_may_start_at_zero():
    values = {logistic.x: [[1, 2], [1, 5], [1, 0]], logistic.theta: [10, 1]}
    assert numbers(logistic.score(logistic.i), values, [logistic.i]).tolist() == [12, 15, 10]
    with pytest.raises(ValueError, match="needs K = 2"):
        numbers(L, {z: scores, y: [0, 1]})
