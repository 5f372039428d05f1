"""Inputs on which softmax code is known to go wrong, with results from mpmath or a closed form."""

from math import exp, inf, log, log1p, nan

import numpy as np
import pytest

from softmaxbook.special import (
    cross_entropy,
    cross_entropy_with_gradient,
    entropy,
    kl_divergence,
    log_sigmoid,
    log_softmax,
    logsumexp,
    sigmoid,
    softmax,
)
from tests.special import exact

A = log1p(exp(-2))
NORMALISERS = [
    softmax,
    log_softmax,
    lambda z: cross_entropy(z, np.zeros(len(z), int)),
    lambda z: cross_entropy_with_gradient(z, np.zeros(len(z), int))[1],
    lambda z: cross_entropy(z, np.full(np.shape(z), 1 / len(z[0]))),
    lambda z: cross_entropy_with_gradient(z, np.full(np.shape(z), 1 / len(z[0])))[1],
]


def same(found, expected):
    exact.assert_accurate(found, expected, np.float64)


def test_a_mask_is_not_nan():
    z, g = [[2, -inf, 0]], exp(-A) - 0.5
    same(softmax(z), [[exp(-A), 0, exp(-2 - A)]])
    same(log_softmax(z), [[-A, -inf, -2 - A]])
    same(logsumexp(z), [2 + A])
    loss, gradient = cross_entropy_with_gradient(z, [[0.5, 0, 0.5]])
    same(loss, [1 + A])
    same(gradient, [[g, 0, -g]])


@pytest.mark.parametrize("target", [[1], [[0, 1, 0]]])
def test_a_target_on_a_masked_class_has_an_infinite_loss(target):
    loss, gradient = cross_entropy_with_gradient([[2, -inf, 0]], target)
    same(loss, [inf])
    same(gradient, [[exp(-A), -1, exp(-2 - A)]])
    same(cross_entropy([[2, -inf, 0]], target), [inf])


@pytest.mark.parametrize("function", NORMALISERS)
def test_a_row_with_no_distribution_is_named(function):
    with pytest.raises(ValueError, match="row 1 is all -inf"):
        function([[0, 1], [-inf, -inf]])
    with pytest.raises(ValueError, match=r"row 1 has more than one \+inf"):
        function([[nan, 0, 0], [inf, inf, 0]])


def test_logsumexp_of_rows_with_no_distribution():
    same(logsumexp([[-inf, -inf, -inf], [inf, inf, 0], [inf, -inf, 0]]), [-inf, inf, inf])


def test_one_infinite_score_takes_all_the_probability():
    same(softmax([3, inf]), [0, 1])
    same(log_softmax([3, inf]), [-inf, 0])
    z = [[3, inf], [3, inf], [2, 0]]
    for target in ([1, 0, 0], [[0, 1], [1, 0], [1, 0]]):
        loss, gradient = cross_entropy_with_gradient(z, target)
        same(loss, [0, inf, A])
        same(cross_entropy(z, target), [0, inf, A])
        same(gradient, [[0, 0], [-1, 1], [-exp(-2 - A), exp(-2 - A)]])
    same(sigmoid([-inf, inf]), [0, 1])
    same(log_sigmoid([-inf, inf]), [-inf, 0])


@pytest.mark.parametrize("function", [*NORMALISERS, logsumexp])
@pytest.mark.parametrize("spoilt", [[nan, 0], [0, nan], [nan, inf], [-inf, nan]])
def test_a_nan_score_spoils_its_own_row_only(function, spoilt):
    result = function([spoilt, [0, 1], [0, inf]])
    assert np.isnan(result[0]).all()
    same(result[1:], function([[0, 1], [0, inf]]))


def test_a_nan_probability_spoils_its_own_row_only():
    p, sure = [[nan, 0.5], [0.5, 0.5]], [[0, 1], [0, 1]]
    same(softmax([[nan, 0], [0, 1]]), [[nan, nan], [0.268941421370, 0.731058578630]])
    same(entropy(p), [nan, log(2)])
    same(kl_divergence(p, p), [nan, 0])
    same(kl_divergence(sure, p), [nan, log(2)])
    loss, gradient = cross_entropy_with_gradient(np.zeros((2, 2)), p)
    same(loss, [nan, log(2)])
    same(gradient, [[nan, nan], [0, 0]])
    same(sigmoid([nan, 0]), [nan, 0.5])
    same(log_sigmoid([nan, 0]), [nan, -log(2)])


@pytest.mark.parametrize("target", [[0], [[1, 0, 0]]])
def test_a_tiny_result_survives_beside_one(target):
    tiny = 3.915580316305e-20
    same(log_softmax([45, 0, -1])[0], -tiny)
    loss, gradient = cross_entropy_with_gradient([[45, 0, -1]], target)
    same(loss, [tiny])
    same(gradient[0, 0], -tiny)
    same(logsumexp([0, -50]), 1.928749847964e-22)
    same(entropy([1, 1e-30]), 30e-30 * log(10))


@pytest.mark.parametrize("function", [*NORMALISERS, logsumexp, sigmoid, log_sigmoid])
def test_a_subnormal_score_is_as_good_as_zero(function):
    with np.errstate(under="ignore"):
        z = np.float32([[0, 1e-42]])
    exact.assert_accurate(function(z).round(6), function(0 * z).round(6), np.float32)


def test_large_scores_neither_swallow_the_normaliser_nor_overflow():
    same(log_softmax([1e15, 1e15 + 2]), [-2 - A, -A])
    same(cross_entropy([[1e15, 1e15 + 2]], [1]), [A])
    same(softmax([-1e308, 1e308]), [0, 1])
    same(logsumexp([-1e308, 1e308]), 1e308)
    same(cross_entropy([[-1e308, 1e308]] * 2, [[0.5, 0.5], [0, 1]]), [1e308, 0])


def test_integers_and_booleans_give_float64():
    same(log_softmax(np.uint8([200, 1, 198])), [-A, -199 - A, -2 - A])
    same(logsumexp(np.int8([127, -128, 125])), 127 + A)
    same(sigmoid(np.uint8([3])), [1 / (1 + exp(-3))])
    same(log_sigmoid(np.int8([-128])), [-128])
    same(softmax([True, True]), [0.5, 0.5])
    same(cross_entropy(np.uint8([[200, 1]]), np.uint8([1])), [199])
    same(entropy([True, False]), 0)
    same(kl_divergence(np.uint8([0, 1]), np.uint8([1, 0])), inf)


def test_integers_beyond_float64_keep_their_gaps():
    same(log_softmax([2**60, 2**60 + 2]), [-2 - A, -A])
    same(log_softmax(np.uint64([[2**64 - 3], [2**64 - 1]]), axis=0), [[-2 - A], [-A]])
    same(log_softmax([-(2**63), 2**63 - 1]), [-(2.0**64), 0])
    same(softmax([-(2**60), -(2**60) - 2]), [exp(-A), exp(-2 - A)])
    same(cross_entropy([[2**60, 2**60 + 2], [0, 2]], [1, 1]), [A, A])
    same(softmax(2**60), 1)


def test_half_precision_sums_do_not_overflow():
    z, p = np.zeros((1, 70000), np.float16), np.full(2**17, 2.0**-17, np.float16)
    exact.assert_accurate(log_softmax(z[0]), [-log(70000)] * 70000, np.float16)
    exact.assert_accurate(logsumexp(z), [log(70000)], np.float16)
    exact.assert_accurate(cross_entropy(z, [3]), [log(70000)], np.float16)
    exact.assert_accurate(softmax(np.zeros_like(p)), p, np.float16)
    exact.assert_accurate(entropy(p), 17 * log(2), np.float16)


def test_a_far_wrong_prediction_is_neither_clipped_nor_infinite():
    same(cross_entropy([[0, 800]], [0]), [800])
    same(log_sigmoid([-800, 50]), [-800, -1.928749847964e-22])
    same(sigmoid(-100), 3.720075976021e-44)
    assert sigmoid(-720) == exp(-720)


def test_a_divergence_does_not_cancel_to_noise():
    same(kl_divergence([0.5, 0.5], [0.5 + 2**-30, 0.5 - 2**-30]), 2**-59)
    assert 0 <= kl_divergence([0.3, 0.7], [0.1 + 0.2, 0.7]) < 1e-15


def test_zero_and_tiny_probabilities():
    same(entropy([0, 0.5, 0.5]), log(2))
    same(kl_divergence([0.5, 0.5], [[1, 0], [1, 2.0**-1070]]), [inf, 534 * log(2)])
    same(kl_divergence([0, 0, 1], [0, 0.5, 0.5]), log(2))


def test_minus_zero_is_a_probability_of_zero():
    same(kl_divergence([0.5, 0.5], [[1, -0.0], [0.25, 0.75]]), [inf, log(4 / 3) / 2])
    same(kl_divergence([1, -0.0], [[1, -0.0], [0.5, 0.5]]), [0, log(2)])
    same(entropy([-0.0, 0.5, 0.5]), log(2))


def test_a_certain_outcome_gives_plus_zero():
    results = [entropy([0, 1]), entropy([0, 1 + 1e-15]), kl_divergence([0, 1], [0, 1])]
    results += [*cross_entropy([[0, inf]], [1]), *cross_entropy([[0, inf]], [[0, 1]])]
    assert [str(result) for result in results] == ["0.0"] * 5
