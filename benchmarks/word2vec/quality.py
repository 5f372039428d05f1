"""Three scores of word vectors, on the test sets that come with gensim.

They are WordSim-353 (Finkelstein et al., 2002), SimLex-999 (Hill et al., 2015) and the analogy
questions (Mikolov et al., 2013). A pair or a question with an unknown word is left out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr

from softmaxbook.book.data.ratings import WORDSIM, rated_pairs, records

Vectors = NDArray[np.float32]


class Quality(NamedTuple):
    wordsim: float
    simlex: float
    analogies: float

    def __str__(self) -> str:
        return ", ".join(f"{score:.3f}" for score in self)


def quality(words: list[str], vectors: Vectors) -> Quality:
    """Return two rank correlations with people's ratings, and the share of analogies solved."""
    rows = {word: row for row, word in enumerate(words)}
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return Quality(
        _correlation(WORDSIM, rows, units),
        _correlation("simlex999.txt", rows, units),
        _analogies(rows, units),
    )


def _correlation(name: str, rows: dict[str, int], units: Vectors) -> float:
    pairs = [(units[rows[a]] @ units[rows[b]], rating) for a, b, rating in rated_pairs(name, rows)]
    return float(spearmanr(pairs).statistic)


def _analogies(rows: dict[str, int], units: Vectors) -> float:
    fours = records("questions-words.txt")
    questions = np.array([[rows[w] for w in four] for four in fours if rows.keys() >= set(four)])
    solved = 0
    for block in np.array_split(questions, 1 + len(questions) // 256):
        a, b, c, answer = block.T
        cosines = (units[b] - units[a] + units[c]) @ units.T
        np.put_along_axis(cosines, block[:, :3], -np.inf, axis=1)
        solved += np.sum(cosines.argmax(axis=1) == answer)
    return solved / len(questions)
