"""The `Word2Vec` model: its settings, and what a fitted one can do."""

import os
from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from softmaxbook.sgd.parameters import (
    check_choice,
    check_integer,
    check_positive,
    check_progress,
    generator,
    thread_count,
)
from softmaxbook.word2vec.corpus import open_corpus
from softmaxbook.word2vec.reading import Source
from softmaxbook.word2vec.saving import save
from softmaxbook.word2vec.training import Settings, train_vectors
from softmaxbook.word2vec.vectors import WordVectors

# Near the best on 2 million words. Higher rates can help word similarity, but they cost analogies.
_LEARNING_RATES = {
    ("skipgram", "hierarchical"): 0.04,
    ("skipgram", "negative"): 0.07,
    ("cbow", "hierarchical"): 0.1,
    ("cbow", "negative"): 0.15,
}


@dataclass(eq=False)
class Word2Vec:
    r"""Learn a vector for each word by predicting words from their neighbours.

    Parameters
    ----------
    architecture : {"skipgram", "cbow"}
        Skip-gram makes one prediction for each pair of neighbours. CBOW makes one from the mean of
        the window's :math:`C` vectors, each of which gets :math:`1/C` of the gradient.
    output : {"hierarchical", "negative"}
        Hierarchical softmax over a Huffman tree, or negative sampling.
    dim : int
        The length of a vector.
    window : int
        The farthest neighbour on each side. Each word draws its own reach, from 1 to `window`.
    min_count : int
        Words that occur less often are left out.
    negatives : int
        The noise words for each window, drawn in proportion to their counts to the power 3/4.
        Only ``output="negative"`` uses them.
    subsample : float
        With :math:`t` = `subsample`, a word of frequency :math:`f` is kept with probability
        :math:`\sqrt{t/f} + t/f`. In a small corpus :math:`t` is raised to the frequency of ten
        occurrences. 0 keeps every word.
    epochs : int
        The number of passes over the corpus.
    learning_rate : float, optional
        The first rate, which falls in a straight line to zero. By default it is 0.04 for skip-gram
        and 0.1 for CBOW with the tree, and 0.07 and 0.15 with negative sampling.
    encoding : str
        The encoding of a corpus file.
    n_jobs : int, optional
        The most threads to use; by default, one for each core. Threads update the vectors without
        locks, so only ``n_jobs=1`` gives the same result twice.
    random_state : int, Generator or RandomState, optional
        The seed.
    progress : bool, optional
        Whether to show a progress bar. By default it is shown on a terminal only.

    Attributes
    ----------
    counts_ : ndarray of shape (V,)
        How often each of `words_` occurs.
    loss_curve_ : list of float
        Each epoch's mean loss for one prediction, in nats.

    Examples
    --------
    >>> corpus = [["cats", "purr"], ["kittens", "purr"], ["dogs", "bark"], ["pups", "bark"]] * 500
    >>> model = Word2Vec(dim=8, random_state=0).fit(corpus)
    >>> model.vectors_.shape
    (6, 8)
    >>> [word for word, cosine in model.most_similar("cats", k=1)]
    ['kittens']
    """

    architecture: str = "skipgram"
    output: str = "hierarchical"
    dim: int = 100
    window: int = 5
    min_count: int = 5
    negatives: int = 5
    subsample: float = 1e-3
    epochs: int = 5
    learning_rate: float | None = None
    encoding: str = "utf-8-sig"
    n_jobs: int | None = None
    random_state: int | np.random.Generator | np.random.RandomState | None = None
    _: KW_ONLY
    progress: bool | None = None

    def fit(self, corpus: Source) -> Self:
        """Count the words of `corpus` and train their vectors, starting afresh.

        The corpus is read once, and kept as four bytes a word in a temporary file, so memory grows
        with the number of different words and not with the length of the text. If fitting fails or
        is interrupted, the model stays as it was.

        Parameters
        ----------
        corpus : path, or iterable of lists of str
            A text file with one sentence on each line and any white space between words, or each
            sentence's tokens. A generator will do, and a sentence may have any length.

        Returns
        -------
        Word2Vec
            This model.

        Raises
        ------
        TypeError
            If a sentence is a plain string, a token is not a string, or a setting has a wrong type.
        ValueError
            If a setting is out of range, the file is not in `encoding`, `min_count` leaves nothing
            to learn from, or training diverges.
        """
        settings = self._settings()
        min_count = max(check_integer("min_count", self.min_count, least=0), 1)
        rng = generator(self.random_state)
        with open_corpus(corpus, self.encoding, min_count, settings.threads) as text:
            vectors, losses = train_vectors(text, settings, rng)
        self._result = WordVectors(text.words, vectors)
        self.counts_, self.loss_curve_ = text.counts, losses
        return self

    @property
    def words_(self) -> list[str]:
        """The V words, most frequent first. Ties are in the order of first appearance."""
        return self._fitted.words

    @property
    def vectors_(self) -> NDArray[np.float32]:
        """The vectors of `words_`, as a read-only float32 array of shape (V, dim)."""
        return self._fitted.vectors

    def __contains__(self, word: object) -> bool:
        return word in self._fitted.rows

    def vector(self, word: str) -> NDArray[np.float32]:
        """Return the vector of one word; `KeyError` unless ``word in model``."""
        return self.vectors_[self._fitted.row(word)].copy()

    def similarity(self, first: str, second: str) -> float:
        """Return the cosine between two words' vectors; `KeyError` if either is unknown."""
        cosine = float(self._fitted.direction(first) @ self._fitted.direction(second))
        return max(-1.0, min(cosine, 1.0))

    def most_similar(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """Return the other words whose vectors have the largest cosines with that of `word`.

        Parameters
        ----------
        word : str
        k : int
            How many to return, if there are that many.

        Returns
        -------
        list of (str, float)
            Words and cosines, nearest first.

        Raises
        ------
        KeyError
            If `word` is not in the vocabulary.
        """
        return self._fitted.nearest(self.vector(word), check_integer("k", k), [word])

    def analogy(self, a: str, b: str, c: str, k: int = 10) -> list[tuple[str, float]]:
        """Complete "`a` is to `b` as `c` is to ...", as in ``analogy("man", "king", "woman")``.

        Parameters
        ----------
        a, b, c : str
        k : int
            How many answers to return, if there are that many.

        Returns
        -------
        list of (str, float)
            The other words that are nearest to :math:`b - a + c`, each of the three scaled to
            length 1, and their cosines with it.

        Raises
        ------
        KeyError
            If a word is not in the vocabulary.
        """
        direction = self._fitted.direction
        query = direction(b) - direction(a) + direction(c)
        return self._fitted.nearest(query, check_integer("k", k), [a, b, c])

    def save_vectors(self, path: str | os.PathLike[str], binary: bool = False) -> None:
        """Write the words and vectors in a word2vec format, which gensim and others can load.

        Both formats are in UTF-8 and lose no digits. If saving fails, a file that was at `path`
        stays whole. To keep the whole model, use `pickle`.

        Parameters
        ----------
        path : str or path-like
        binary : bool
            Whether to write the numbers as raw float32, not as text.

        Raises
        ------
        ValueError
            If a word holds white space, which the formats cannot express.
        """
        save(path, self.words_, self.vectors_, binary)

    def _settings(self) -> Settings:
        architecture = check_choice("architecture", self.architecture, ["skipgram", "cbow"])
        output = check_choice("output", self.output, ["hierarchical", "negative"])
        rate = self.learning_rate
        if rate is None:
            rate = _LEARNING_RATES[architecture, output]
        return Settings(
            cbow=architecture == "cbow",
            negatives=check_integer("negatives", self.negatives) if output == "negative" else 0,
            dim=check_integer("dim", self.dim),
            window=check_integer("window", self.window),
            subsample=check_positive("subsample", self.subsample, or_zero=True),
            epochs=check_integer("epochs", self.epochs),
            learning_rate=check_positive("learning_rate", rate),
            threads=thread_count(self.n_jobs),
            progress=check_progress(self.progress),
        )

    @property
    def _fitted(self) -> WordVectors:
        if not hasattr(self, "_result"):
            raise _NotFittedError("This Word2Vec has no vectors yet. Call fit first.")
        return self._result


class _NotFittedError(ValueError, AttributeError):
    """Also an `AttributeError`, so that ``hasattr(model, "vectors_")`` is False before `fit`."""
