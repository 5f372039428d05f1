"""Texts to a sparse matrix of word counts."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from softmaxbook._threads import map_threads
from softmaxbook.linear.validation import Matrix
from softmaxbook.sgd.parameters import thread_count
from softmaxbook.sgd.tokens import split_words

# Fewer bytes of text than this do not repay another thread.
LEAST_BYTES = 2**15
# Arrow hashes about this many words in the time that a dict takes to find one.
DICT_COST = 8


class WordCounter(TransformerMixin, BaseEstimator):
    """Count the words of each text, splitting at white space and keeping case, as fastText does.

    The counts are those of scikit-learn's ``CountVectorizer(analyzer=str.split)``, which takes
    longer over a text than the classifier does. Here PyArrow splits and looks up the words.

    Parameters
    ----------
    n_jobs : int, optional
        The most threads to use; every core by default. The counts do not depend on it.

    Attributes
    ----------
    words_ : pyarrow.Array
        The word of each column, in the order of first appearance.

    Examples
    --------
    >>> counter = WordCounter().fit(["to be or not to be"])
    >>> counter.get_feature_names_out().tolist()
    ['to', 'be', 'or', 'not']
    >>> counter.transform(["not to be , not"]).toarray()
    array([[1., 1., 0., 2.]], dtype=float32)
    """

    def __init__(self, n_jobs: int | None = None) -> None:
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Learn the vocabulary of the texts `X`. Errors are as for :meth:`fit_transform`."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Matrix:
        """Learn the vocabulary, and return the counts as a float32 CSR matrix.

        Raises
        ------
        TypeError
            If `X` is a single string, or holds something that is not a string.
        ValueError
            If a text is missing, or there is no word at all.
        """
        texts = split_words(_check_texts(X))
        # White space at either end of a text gives an empty token.
        tokens = texts.values
        encoded = pc.if_else(pc.equal(tokens, ""), None, tokens).dictionary_encode()
        if len(encoded.dictionary) == 0:
            raise ValueError("The texts hold no words.")
        self.words_ = encoded.dictionary
        self.__dict__.pop("_columns", None)
        return self._count(texts, encoded.indices)

    def transform(self, X: Iterable[str]) -> Matrix:
        """Return the counts as a float32 CSR matrix, leaving out words that `fit` did not see."""
        check_is_fitted(self)
        texts, threads = _check_texts(X), thread_count(self.n_jobs)
        # Each part hashes the whole vocabulary anew, so there are no more parts than threads.
        size = math.ceil(len(texts) / min(threads, texts.nbytes // LEAST_BYTES + 1)) or 1

        def count(start: int) -> Matrix:
            part = split_words(texts.slice(start, size))
            return self._count(part, self._find(part.values))

        parts = map_threads(count, range(0, max(len(texts), 1), size), threads)
        return sparse.vstack(parts, format="csr")

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return the word of each column."""
        check_is_fitted(self)
        return self.words_.to_numpy(zero_copy_only=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "_columns"}

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.get_feature_names_out())}

    def _find(self, tokens: pa.Array) -> pa.Array:
        """Return each token's column or null, in a time that does not grow with the vocabulary."""
        if DICT_COST * len(tokens) < len(self.words_):
            return pa.array(map(self._columns.get, tokens.to_pylist()), pa.int32())
        return pc.index_in(tokens, self.words_)

    def _count(self, texts: pa.ListArray, columns: pa.Array) -> Matrix:
        # With the row in the upper 32 bits, one sort orders the columns of every row, in less time
        # than SciPy's sort of each. An unknown word stays -1, and so comes before the first row.
        rows = np.arange(len(texts) + 1) << 32
        places = rows[:-1].repeat(np.diff(texts.offsets)) | columns.fill_null(-1).to_numpy()
        places.sort()
        starts = places.searchsorted(rows).astype(np.int32)
        known = places[starts[0] :].astype(np.int32)
        parts = np.ones(len(known), np.float32), known, starts - starts[0]
        counts = sparse.csr_array(parts, (len(texts), len(self.words_)))
        counts.sum_duplicates()
        return counts


def _check_texts(texts: Iterable[str]) -> pa.Array:
    if isinstance(texts, str | bytes) or getattr(texts, "ndim", 1) != 1:
        raise TypeError("X must be a list or a single column of texts, one for each row.")
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.combine_chunks()
    try:
        # A column of pandas strings comes back as it is stored, perhaps in several chunks.
        column = pa.chunked_array([pa.array(texts, pa.large_string(), from_pandas=True)])
    except pa.ArrowException as error:
        raise TypeError(f"X must hold strings: {error}") from None
    if column.null_count:
        row = pc.index(column.is_null(), True)
        raise ValueError(f"The text in row {row} is missing. Drop the row or use an empty string.")
    return column.combine_chunks()
