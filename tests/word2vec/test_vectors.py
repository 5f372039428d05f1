"""Searching and saving, with gensim as the other reader."""

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from softmaxbook.word2vec import Word2Vec, saving
from softmaxbook.word2vec.vectors import WordVectors
from tests.word2vec.topics import CORPUS

each_format = pytest.mark.parametrize("binary", [False, True])


@pytest.fixture(scope="module")
def model():
    return Word2Vec(n_jobs=1, random_state=0).fit(CORPUS)


def test_queries_agree_with_gensim(model):
    peer = KeyedVectors(100)
    peer.add_vectors(model.words_, model.vectors_)
    for ours, theirs in [
        (model.most_similar("文3", 23), peer.most_similar("文3", topn=23)),
        (model.analogy("a0", "é0", "a1", 21), peer.most_similar(["é0", "a1"], ["a0"], topn=21)),
    ]:
        assert dict(ours) == pytest.approx(dict(theirs), abs=1e-6)
        assert [cosine for _, cosine in ours] == sorted(dict(ours).values(), reverse=True)
    assert model.similarity("a0", "é0") == pytest.approx(peer.similarity("a0", "é0"), abs=1e-6)
    assert_array_equal(model.vector("a0"), peer["a0"])


@given(size=st.integers(2, 3000), k=st.integers(1, 12), seed=st.integers(0, 99))
@example(size=13_000, k=12, seed=0)
def test_the_search_finds_the_largest_cosines(size, k, seed):
    vectors = np.random.default_rng(seed).normal(size=(size, 5)).astype(np.float32)
    table = WordVectors([str(row) for row in range(size)], vectors)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = unit @ unit[0]
    found = table.nearest(vectors[0], k, ["0"])
    assert_allclose([c for _, c in found], np.sort(cosines[1:])[::-1][:k], atol=1e-6)
    assert_allclose([c for _, c in found], [cosines[int(word)] for word, _ in found], atol=1e-6)


def test_zero_vectors_and_no_words_left():
    table = WordVectors(["a", "b", "c"], np.array([[1, 0], [0, 0], [-2, 0]], np.float32))
    assert table.nearest(table.direction("a"), 9, ["a"]) == [("b", 0), ("c", -1)]
    assert table.nearest(table.direction("b"), 9, ["b", "b"]) == [("a", 0), ("c", 0)]
    assert table.nearest(table.direction("a"), 9, ["a", "b", "c"]) == []


def test_bad_queries(model):
    assert "a0" in model
    assert "queen" not in model
    for query in (model.most_similar, model.vector, lambda word: model.analogy("a0", word, "a1")):
        with pytest.raises(KeyError, match="queen"):
            query("queen")
    with pytest.raises(TypeError, match="string"):
        model.most_similar(["a0"])
    with pytest.raises(ValueError, match="k must"):
        model.most_similar("a0", k=0)


@each_format
def test_gensim_loads_the_same_words_and_vectors(model, tmp_path, monkeypatch, binary):
    monkeypatch.setattr(saving, "_NUMBERS_AT_ONCE", 450)
    model.save_vectors(str(tmp_path / "vectors"), binary)
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "vectors", binary=binary)
    assert loaded.index_to_key == model.words_
    assert_array_equal(loaded.vectors, model.vectors_)


@each_format
@given(
    words=st.lists(
        st.text(st.characters(codec="utf-8"), min_size=1).filter(lambda w: w.split() == [w]),
        min_size=1,
        unique=True,
    ),
    row=st.lists(st.floats(width=32, allow_nan=False, allow_infinity=False), min_size=1),
)
def test_any_word_and_number_survives_saving(tmp_path_factory, binary, words, row):
    path = tmp_path_factory.getbasetemp() / "survivors"
    vectors = np.array([row] * len(words), np.float32)
    saving.save(path, words, vectors, binary)
    loaded = KeyedVectors.load_word2vec_format(path, binary=binary)
    assert loaded.index_to_key == words
    assert_array_equal(loaded.vectors, vectors)


@each_format
@pytest.mark.parametrize(
    ("token", "cause"),
    [("ice cream", "white space"), ("end\n", "white space"), ("\ud800", "surrogate")],
)
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, binary, token, cause):
    model = Word2Vec().fit([[*sentence, token] for sentence in CORPUS])
    (tmp_path / "vectors").write_text("old")
    with pytest.raises(ValueError, match=cause):
        model.save_vectors(tmp_path / "vectors", binary)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
