"""Bad input gets an error that names the argument, the place and the cause."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from softmaxbook import special

Z = np.zeros((2, 2))
FAIR = np.full((2, 2), 0.5)


@pytest.mark.parametrize("loss", [special.cross_entropy, special.cross_entropy_with_gradient])
@pytest.mark.parametrize(
    ("logits", "target", "message"),
    [
        (Z, [0, 2], "label 2 in row 1 of target is out of range"),
        (Z, [-1, 0], "label -1 in row 0"),
        (Z, np.uint64([0, 2**64 - 1]), "label 18446744073709551615 in row 1"),
        (Z, [0, 0.5], "label 0.5 in row 1"),
        (Z, [0, np.nan], "label nan in row 1"),
        (Z, [0], r"labels of shape \(2,\) or distributions of shape \(2, 2\).*shape \(1,\)"),
        (Z, [[0], [1]], r"has shape \(2, 1\)"),
        ([0, 1], 0, r"logits must have shape \(m, K\)"),
    ],
)
def test_a_target_that_does_not_fit(loss, logits, target, message):
    with pytest.raises(ValueError, match=message):
        loss(logits, target)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("p", special.entropy),
        ("p", lambda p: special.kl_divergence(p, FAIR)),
        ("q", lambda q: special.kl_divergence(FAIR, q)),
        ("target", lambda y: special.cross_entropy(Z, y)),
        ("target", lambda y: special.cross_entropy_with_gradient(Z, y)),
    ],
)
@pytest.mark.parametrize("first", [[0.5, 0.5], [np.nan, 0.5]])
@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ([1.5, -0.5], "has the negative entry -0.5"),
        ([1, -1e-300], "has the negative entry -1e-300"),
        ([0.5, 0.500001], "sums to 1.000001"),
        ([0, 0], "sums to 0.0"),
        ([np.inf, 0], "sums to inf"),
    ],
)
def test_a_row_that_is_no_distribution(name, call, first, row, fault):
    with pytest.raises(ValueError, match=f"In {name}, row 1 {fault}"):
        call([first, row])


def test_a_small_array_is_checked_along_the_axis_given():
    rows = np.array([[0.25, 0.75], [0.5, 0.5]])
    with pytest.raises(ValueError, match=r"In p, column 0 sums to 0\.75"):
        special.entropy(rows, axis=0)
    with pytest.raises(ValueError, match=r"In q, column 0 sums to 0\.75"):
        special.kl_divergence(np.eye(2), rows, axis=0)


@pytest.mark.parametrize(
    ("shape", "index", "axis", "place"),
    [
        ((3,), np.s_[:], 0, "^z is all"),
        ((50_000, 3), np.s_[43_210], 1, "row 43210 is"),
        ((3, 50_000), np.s_[:, 43_210], 0, "column 43210 is"),
        ((40, 3, 1000), np.s_[37, :, 654], 1, r"z\[37, :, 654\] is"),
        ((3, 40, 1000), np.s_[:, 37, 654], -3, r"z\[:, 37, 654\] is"),
    ],
)
def test_the_place_is_given_in_the_callers_own_indices(shape, index, axis, place):
    z = np.zeros(shape)
    z[index] = -np.inf
    with pytest.raises(ValueError, match=place):
        special.softmax(z, axis)


@pytest.mark.parametrize("function", [special.sigmoid, special.softmax, special.entropy])
@pytest.mark.parametrize(
    ("value", "error", "message"),
    [
        ([1j], TypeError, "real numbers, not complex128"),
        (["1"], TypeError, "real numbers"),
        (None, TypeError, "real numbers"),
        (pd.DataFrame({"a": [1.0], "b": ["cat"]}), TypeError, "real numbers.*cat"),
        (pd.DataFrame({"a": [0.0], "b": ["1"]}), TypeError, "real numbers, not text such as '1'"),
        (np.array([b"1"], object), TypeError, "real numbers, not text"),
        (scipy.sparse.eye_array(2), TypeError, "dense array"),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), TypeError, "masked array.*filled"),
        ([[1], [1, 2]], ValueError, "rectangular"),
    ],
)
def test_input_that_is_no_array_of_numbers(function, value, error, message):
    with pytest.raises(error, match=f"^[zp] .*{message}"):
        function(value)


@pytest.mark.parametrize("function", [special.softmax, special.logsumexp, special.entropy])
def test_a_bad_axis(function):
    with pytest.raises(ValueError, match="axis 2 is out of bounds"):
        function(FAIR, axis=2)
    with pytest.raises(TypeError, match="axis must be one integer, not None"):
        function(FAIR, axis=None)


def test_no_classes():
    with pytest.raises(ValueError, match="z has no classes"):
        special.softmax([])
    with pytest.raises(ValueError, match="p sums to 0"):
        special.entropy([])


def test_distributions_of_different_lengths():
    with pytest.raises(ValueError, match=r"p has shape \(2,\) and q has shape \(3,\)"):
        special.kl_divergence([0.5, 0.5], [0.5, 0.25, 0.25])
