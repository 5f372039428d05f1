import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline

from softmaxbook.hierarchical import HierarchicalSoftmaxClassifier, WordCounter

SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
texts = st.lists(st.text("aAé文\0" + SPACES[:3] + "\u3000", max_size=8), max_size=6)


def as_counters(counter, counts):
    words = counter.get_feature_names_out()
    return [+Counter(dict(zip(words, row, strict=True))) for row in counts.toarray()]


@given(texts, texts)
@example(["a".join(SPACES)], [])
@example(["a".join(filter(str.isascii, SPACES))], ["a\x1ca", "a\x1fa a\x1ba"])
def test_counts_what_str_split_finds(seen, new):
    seen, counter = [*seen, "a"], WordCounter()
    assert as_counters(counter, counter.fit_transform(seen)) == [Counter(t.split()) for t in seen]
    known = set(" ".join(seen).split())
    expected = [Counter(word for word in text.split() if word in known) for text in new]
    assert as_counters(counter, counter.transform(new)) == expected


@pytest.mark.parametrize(
    "container",
    [
        iter,
        tuple,
        np.array,
        pd.Series,
        lambda texts: pa.chunked_array([texts[:7], texts[7:]]),
        lambda texts: pd.Series(texts, dtype=object),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pd.concat([pd.Series(texts[:7]), pd.Series(texts[7:])]),
    ],
)
def test_any_column_of_texts_on_any_number_of_threads(container):
    texts = [f"w{i % 7} w{i % 11}" for i in range(7000)]
    counter = WordCounter(n_jobs=3)
    assert (counter.fit_transform(texts) != counter.transform(container(texts))).nnz == 0


def test_a_few_words_against_a_large_vocabulary_that_was_learned_anew():
    counter, words = WordCounter(), [f"w{i}" for i in range(1000)]
    for vocabulary in words, words[::-1]:
        size = len(pickle.dumps(counter.fit(vocabulary)))
        counts = counter.transform([" w7 new w0 w7", ""])
        assert as_counters(counter, counts) == [{"w7": 2, "w0": 1}, {}]
        assert len(pickle.dumps(counter)) == size


def test_in_a_pickled_pipeline():
    model = make_pipeline(WordCounter(), HierarchicalSoftmaxClassifier(random_state=0))
    model.fit(["the cat purrs", "the dog barks", "the cow moos"], ["cat", "dog", "cow"])
    assert pickle.loads(pickle.dumps(model)).predict(["a dog barks"]).tolist() == ["dog"]


@pytest.mark.parametrize(
    ("X", "error", "message"),
    [
        ("one text", TypeError, "one for each row"),
        (pd.DataFrame({"text": ["a"]}), TypeError, "single column"),
        ([["a", "b"]], TypeError, "strings"),
        (["a", 3], TypeError, "strings"),
        (np.arange(3), TypeError, "strings"),
        (["a", None], ValueError, "row 1"),
        (["a", np.nan], ValueError, "row 1"),
        (["", " "], ValueError, "no words"),
        ([], ValueError, "no words"),
    ],
)
def test_bad_texts(X, error, message):
    with pytest.raises(error, match=message):
        WordCounter().fit(X)
