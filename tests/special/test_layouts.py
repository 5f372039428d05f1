"""No axis, memory layout, size or container changes a result."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.special as peer

from softmaxbook import special
from tests.special.exact import assert_accurate

LAYOUTS = {
    "C": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "reversed": lambda x: np.flip(np.flip(x).copy()),
    "strided": lambda x: np.repeat(x, 2, axis=-1)[..., ::2],
    "big-endian": lambda x: x.astype(">f8"),
}
SHAPES = [(5,), (140_001,), (7, 3), (400, 5), (23_001, 3), (2, 70_001), (601, 257), (37, 5, 433)]
SHAPES += [(2, 270_001), (5, 1201, 89)]  # Over 4 MB, and so cut into blocks.


def close(found, expected):
    assert found.shape == expected.shape
    assert np.allclose(found, expected, rtol=1e-11, atol=1e-14)


def frozen(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_any_axis_of_any_layout(shape, layout):
    def store(x):
        return frozen(LAYOUTS[layout](x))

    z, other = np.random.default_rng(0).normal(size=(2, *shape))
    z = store(z)
    close(special.sigmoid(z), peer.expit(z))
    close(special.log_sigmoid(z), peer.log_expit(z))
    for axis in range(-1, len(shape) - 1):
        p, q = store(peer.softmax(z, axis)), peer.softmax(other, axis)
        close(special.softmax(z, axis), p)
        close(special.log_softmax(z, axis), peer.log_softmax(z, axis))
        close(special.logsumexp(z, axis), peer.logsumexp(z, axis))
        close(special.entropy(p, axis), peer.entr(p).sum(axis))
        close(special.kl_divergence(p, q, axis), peer.rel_entr(p, q).sum(axis))
    if len(shape) == 2:
        labels = frozen(other.argmax(axis=1))
        one_hot = np.arange(shape[1]) == labels[:, None]
        soft = store(peer.softmax(9 * other, 1))
        for target, y in [(labels, one_hot), (store(one_hot), one_hot), (soft, soft)]:
            loss, gradient = special.cross_entropy_with_gradient(z, target)
            close(loss, -np.sum(y * peer.log_softmax(z, 1), axis=1))
            close(gradient, peer.softmax(z, 1) - y)
            close(special.cross_entropy(z, target), loss)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(30_000, 3), (400, 300), (9, 40_000)], ids=str)
def test_hard_rows_among_many(order, shape):
    z = np.asarray(np.random.default_rng(0).normal(size=shape), order=order)
    z[-1, 1], z[-2, 0], z[-3, 1:], z[-4, 2] = np.inf, np.nan, -np.inf, 50
    z[-5] = special.log_softmax(z[-5])
    p = special.softmax(frozen(z))
    q = special.softmax(z * (1 + 0.01 * (np.arange(len(z)) % 2)[:, None]))
    for function, arguments in [
        (special.softmax, [z]),
        (special.log_softmax, [z]),
        (special.logsumexp, [z]),
        (special.cross_entropy, [z, p]),
        (special.entropy, [p]),
        (special.kl_divergence, [p, q]),
    ]:
        one_by_one = [function(*(x[[row]] for x in arguments))[0] for row in range(-7, 0)]
        assert_accurate(function(*arguments)[-7:], one_by_one, np.float64)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(8, 3), (500, 3), (30_000, 3), (400, 300)], ids=str)
@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_a_result_has_the_order_and_type_of_its_input(order, shape, dtype):
    z = np.zeros(shape, dtype, order)
    gradient = special.cross_entropy_with_gradient(z, np.zeros(len(z), int))[1]
    for result in [special.sigmoid(z), special.softmax(z), special.log_softmax(z, 0), gradient]:
        assert result.dtype == dtype
        assert result.flags[order]


@pytest.mark.parametrize("shape", [(7, 10), (11, 37), (3, 70)], ids=str)
def test_equal_rows_give_equal_results(shape):
    p, q = (
        np.tile(row, (shape[0], 1)) for row in np.random.default_rng(0).dirichlet([1] * shape[1], 2)
    )
    for result in [special.softmax(p), special.entropy(p), special.kl_divergence(p, q)]:
        assert (result == result[0]).all()


def test_mixed_float_types():
    single, double = np.float32([[0.1, 0.9]]), np.array([[0.2, 0.8]])
    assert special.kl_divergence(single, double).dtype == np.float64
    assert special.cross_entropy(double, single).dtype == np.float64
    assert {x.dtype for x in special.cross_entropy_with_gradient(single, double)} == {single.dtype}


def test_a_broadcast_row_is_summed_as_well_as_a_stored_one():
    p = np.broadcast_to(np.float32(1e-6), (2, 10**6))
    assert_accurate(special.entropy(p), [np.log(1e6)] * 2, np.float32)


@pytest.mark.parametrize("dtype", ["float64", "Float64", "object"])
def test_data_frames(dtype):
    p = np.array([[0.25, 0.75], [0.5, 0.5]])
    frame = pd.DataFrame(p).astype(dtype)
    for function in [special.sigmoid, special.softmax, special.logsumexp, special.entropy]:
        close(function(frame), function(p))
    for labels in [pd.Series([1, 0], dtype="Int64"), [True, False], [1.0, 0.0], np.uint64([1, 0])]:
        close(special.cross_entropy(frame, labels), special.cross_entropy(p, [1, 0]))


@pytest.mark.parametrize("one", [1, 1.0, np.float16(1), np.array(1.0)])
def test_a_scalar_is_a_row_of_one_entry(one):
    results = [f(one) for f in (special.softmax, special.log_softmax, special.logsumexp)]
    results += [special.entropy(one), special.kl_divergence(one, one), special.sigmoid(0 * one)]
    assert results == [1, 0, 1, 0, 0, 0.5]
    assert all(isinstance(result, np.floating) for result in results)


@pytest.mark.parametrize("dtype", [np.float16, np.float64])
@pytest.mark.parametrize("length", [3, 2000])
def test_no_rows_give_no_results(dtype, length):
    z = np.empty((0, length), dtype)
    for function in [special.sigmoid, special.log_sigmoid, special.softmax, special.log_softmax]:
        assert function(z).shape == z.shape
    assert special.softmax(z.T, axis=0).shape == z.T.shape
    for result in [special.logsumexp(z), special.entropy(z), special.kl_divergence(z, z)]:
        assert result.shape == (0,)
    for target in ([], z):
        loss, gradient = special.cross_entropy_with_gradient(z, target)
        assert (loss.shape, gradient.shape) == ((0,), z.shape)


def test_an_empty_sum_has_the_logarithm_minus_infinity():
    assert special.logsumexp([]) == -np.inf
    assert special.logsumexp(np.empty((2, 0))).tolist() == [-np.inf, -np.inf]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(300_000, 10), (3000, 1000)], ids=str)
@pytest.mark.parametrize("function", [special.sigmoid, special.softmax, special.log_softmax])
def test_memory_is_little_more_than_the_result(monkeypatch, function, shape, order):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")  # Each thread holds a block of its own.
    z = np.zeros(shape, order=order)
    tracemalloc.start()
    function(z)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.25 * z.nbytes


def test_numpys_settings_are_left_as_they_were():
    before = np.geterr(), np.getbufsize()
    special.softmax(np.zeros((200, 1000)))
    assert (np.geterr(), np.getbufsize()) == before


@pytest.mark.parametrize("axis", [0, 1])
def test_a_memory_mapped_file_is_read_as_it_is(tmp_path, axis):
    z = np.random.default_rng(0).normal(size=(400, 300))
    np.save(tmp_path / "z.npy", z)
    close(special.softmax(np.load(tmp_path / "z.npy", mmap_mode="r"), axis), peer.softmax(z, axis))
