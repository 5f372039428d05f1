"""Every function against mpmath, across the whole range of each float type."""

from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from softmaxbook import special
from tests.special import exact

DTYPES = [np.float16, np.float32, np.float64]
each_dtype = pytest.mark.parametrize("dtype", DTYPES)


@st.composite
def scores(draw, dtype, length=None):
    """Draw a row: anywhere in the type's range, or within reach of exp around some centre."""
    info = np.finfo(dtype)
    anywhere = st.floats(width=info.bits, allow_nan=False, allow_infinity=False)
    centre = draw(st.sampled_from([0.0, 0.3, -1.0, 1000.1]))
    reach = draw(st.sampled_from([1.0, 20.0, -1.1 * log(info.smallest_subnormal)]))
    nearby = st.integers(-(10**9), 10**9).map(lambda n: centre + reach * n / 2e9)
    entry = draw(st.sampled_from([nearby, nearby | anywhere, nearby | st.just(-np.inf)]))
    row = draw(st.lists(entry, min_size=length or 1, max_size=length or 6))
    with np.errstate(under="ignore"):
        return np.array(row if max(row) > -np.inf else [0, *row[1:]]).astype(dtype)


def rounded(values, dtype):
    with np.errstate(under="ignore"):
        return np.array(values, np.float64).astype(dtype)


def distributions(dtype, length=None):
    return scores(dtype, length).map(lambda z: rounded(exact.softmax(z), dtype))


def assert_accurate_alone_and_repeated(name, *rows):
    """A small array takes a route of its own, so try the row in a larger one too."""
    function, expected = getattr(special, name), getattr(exact, name)(*rows)
    many = [np.tile(row, (4100, 1)) for row in rows]
    for found in (function(*rows), function(*many)[-1]):
        exact.assert_accurate(found, expected, rows[0].dtype.type)


@each_dtype
@pytest.mark.parametrize("name", ["sigmoid", "log_sigmoid", "softmax", "log_softmax", "logsumexp"])
@given(data=st.data())
def test_functions_of_scores(name, dtype, data):
    assert_accurate_alone_and_repeated(name, data.draw(scores(dtype)))


@pytest.mark.parametrize("dtype", DTYPES[1:])
@pytest.mark.parametrize("size", [29.9, 30.1, 57, 58, 87.9, 88.9, 299, 301, 322, 323, 708.9, 709.9])
def test_scores_either_side_of_where_the_method_changes(dtype, size):
    for row in ([size, -size], [-size, -size, -size], [size, size, 0], [-size, 0]):
        z = np.array(row, dtype)
        for name in ["sigmoid", "softmax", "log_softmax"]:
            assert_accurate_alone_and_repeated(name, z)
        for label, y in enumerate(np.eye(len(z))):
            loss, gradient = special.cross_entropy_with_gradient([z], [label])
            exact.assert_accurate(loss, [exact.cross_entropy(z, y)], dtype)
            exact.assert_accurate(gradient, [exact.gradient(z, y)], dtype)


@each_dtype
@given(data=st.data())
def test_logsumexp_of_log_probabilities(dtype, data):
    z = rounded(exact.log_softmax(data.draw(scores(dtype)).clip(-1e4, 1e4)), dtype)
    exact.assert_accurate(special.logsumexp(z), exact.logsumexp(z), dtype, floor=1e-30)


@pytest.mark.parametrize("dtype", DTYPES[1:])
@pytest.mark.parametrize("length", [2, 3, 1000, 50_001, 600_001])
def test_logsumexp_of_a_uniform_distribution(dtype, length):
    z = np.full(length, -log(length), dtype)
    expected = exact.mp.log(length) + float(z[0])
    exact.assert_accurate(special.logsumexp(z), expected, dtype)


@pytest.mark.parametrize(("shape", "spread"), [((400, 2), 9), ((100, 7), 1), ((2, 500), 300)])
def test_logsumexp_of_many_log_probabilities(shape, spread):
    z = special.log_softmax(spread * np.random.default_rng(0).normal(size=shape))
    expected = [exact.logsumexp(row) for row in z]
    exact.assert_accurate(special.logsumexp(z), expected, np.float64, floor=1e-30)


def test_logsumexp_of_float32_rows_that_cancel_by_different_amounts():
    z = special.log_softmax(np.random.default_rng(0).normal(size=(500, 3)).astype(np.float32))
    z[0] = -log(2), -log(2), 0
    z[0, 2] = exact.mp.log(1 - 2 * exact.mp.exp(float(z[0, 0])))
    assert abs(exact.logsumexp(z[0])) < 1e-14
    exact.assert_accurate(special.logsumexp(z), [exact.logsumexp(row) for row in z], np.float32)


@each_dtype
@given(data=st.data())
def test_cross_entropy_of_labels(dtype, data):
    z = data.draw(scores(dtype))
    label = data.draw(st.sampled_from([z.argmax(), *range(len(z))]))
    y = np.arange(len(z)) == label
    for target in ([label], [y]):
        loss, gradient = special.cross_entropy_with_gradient([z], target)
        exact.assert_accurate(loss, [exact.cross_entropy(z, y)], dtype)
        exact.assert_accurate(gradient, [exact.gradient(z, y)], dtype)
        assert special.cross_entropy([z], target) == loss


@each_dtype
@given(data=st.data())
def test_cross_entropy_of_distributions(dtype, data):
    z = data.draw(scores(dtype))
    y = data.draw(distributions(dtype, len(z)))
    loss, gradient = special.cross_entropy_with_gradient([z], [y])
    exact.assert_accurate(loss, [exact.cross_entropy(z, y)], dtype)
    assert special.cross_entropy([z], [y]) == loss
    for k, expected in enumerate(exact.gradient(z, y)):
        size = min(float(y[k]), np.delete(y, k).sum(dtype=float))
        floor = 2 * exact.TOLERANCE[dtype] * size
        exact.assert_accurate(gradient[0, k], expected, dtype, floor)


@each_dtype
@given(data=st.data())
def test_entropy(dtype, data):
    assert_accurate_alone_and_repeated("entropy", data.draw(distributions(dtype)))


@each_dtype
@given(data=st.data())
def test_divergence(dtype, data):
    p = data.draw(distributions(dtype))
    q = data.draw(distributions(dtype, len(p)))
    assert_accurate_alone_and_repeated("kl_divergence", p, q)


@each_dtype
@given(data=st.data(), digits=st.integers(0, 32), seed=st.integers(0, 99))
def test_divergence_of_close_distributions(dtype, data, digits, seed):
    p = data.draw(distributions(dtype))
    with np.errstate(under="ignore"):
        moved = p * np.exp(np.random.default_rng(seed).normal(size=len(p)) / 10 ** (digits / 2))
        q = (moved / moved.sum()).astype(dtype)
    assert special.kl_divergence(p, q) >= 0
    assert_accurate_alone_and_repeated("kl_divergence", p, q)


@each_dtype
@given(
    data=st.data(),
    shape=st.sampled_from([(1100, 6), (9, 70), (130, 101), (3, 3001)]),
    order=st.sampled_from("CF"),
)
def test_a_row_among_many_and_padded_with_masks(dtype, data, shape, order):
    row = data.draw(scores(dtype))
    label = data.draw(st.sampled_from([row.argmax(), *range(len(row))]))
    y, start = np.arange(len(row)) == label, data.draw(st.integers(0, shape[1] - len(row)))
    z, kept = np.full(shape, -np.inf, dtype, order), np.s_[-1, start : start + len(row)]
    z[:, start : start + len(row)] = row
    exact.assert_accurate(special.softmax(z)[kept], exact.softmax(row), dtype)
    exact.assert_accurate(special.log_softmax(z)[kept], exact.log_softmax(row), dtype)
    exact.assert_accurate(special.logsumexp(z)[-1], exact.logsumexp(row), dtype)
    labels = np.full(len(z), start + label)
    for target in (labels, np.arange(shape[1]) == labels[:, None]):
        losses, gradient = special.cross_entropy_with_gradient(z, target)
        exact.assert_accurate(losses[-1], exact.cross_entropy(row, y), dtype)
        exact.assert_accurate(gradient[kept], exact.gradient(row, y), dtype)
        assert (gradient == gradient[-1]).all()
        assert (special.cross_entropy(z, target) == losses[-1]).all()


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(3, 63), (2, 4093), (70, 1023), (130, 4099), (2, 600_001)])
@pytest.mark.parametrize("gap", [0.7, 20.3])
def test_long_sums_of_equal_terms_do_not_drift(order, shape, gap):
    z = np.full(shape, -gap, np.float32, order)
    z[:, 5] = 0
    p = np.full(shape, 1 / shape[1], np.float32, order)
    q = special.softmax(z)
    for function, arguments in [
        (special.softmax, [z]),
        (special.log_softmax, [z]),
        (special.logsumexp, [z]),
        (special.entropy, [p]),
        (special.kl_divergence, [p, q]),
    ]:
        # Scaling makes the rounded rows sum to 1 as closely as float64 requires.
        wide = [
            x[:1].astype(float) / (x[0].sum(dtype=float) if x is not z else 1) for x in arguments
        ]
        exact.assert_accurate(function(*arguments)[-1:], function(*wide), np.float32)
    loss = -special.log_softmax(z[0].astype(float)).mean()
    exact.assert_accurate(special.cross_entropy(z, p)[-1], loss, np.float32)


def test_extended_precision_keeps_its_digits():
    z = np.array([0.5, -1.25, 3], np.longdouble)
    p, q = np.array([[0.125, 0.375, 0.5], [0.126953125, 0.373046875, 0.5]], np.longdouble)
    for name, arguments in [
        *(
            (name, [z])
            for name in ["sigmoid", "log_sigmoid", "softmax", "log_softmax", "logsumexp"]
        ),
        ("entropy", [p]),
        ("kl_divergence", [p, q]),
    ]:
        found = getattr(special, name)(*arguments)
        digits = [str(x)[:40] for x in np.ravel(getattr(exact, name)(*arguments))]
        assert found.dtype == np.longdouble
        assert np.abs(found / np.array(digits, np.longdouble) - 1).max() < 8 * np.finfo(z.dtype).eps
