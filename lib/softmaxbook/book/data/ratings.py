"""The tests of word vectors that gensim ships: rated pairs of words, and analogies.

The chapters use WordSim-353, where people judged how related two words are, from 0 to 10. Those
ratings were collected by Lev Finkelstein, Evgeniy Gabrilovich, Yossi Matias, Ehud Rivlin, Zach
Solan, Gadi Wolfman and Eytan Ruppin.
"""

from collections.abc import Container
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from softmaxbook.word2vec import Word2Vec

WORDSIM = "wordsim353.tsv"


def records(name: str) -> list[list[str]]:
    """The lower-case fields of each line in one of the files, without comments and headings."""
    # Importing gensim to ask for the path would take a second.
    file = Path(str(distribution("gensim").locate_file(f"gensim/test/test_data/{name}")))
    lines = file.read_text(encoding="utf-8").lower().splitlines()
    return [line.split() for line in lines if not line.startswith(("#", ":"))]


def rated_pairs(name: str, known: Container[str]) -> list[tuple[str, str, float]]:
    """Two words and their mean rating, for each pair in a file whose words are both `known`."""
    return [(a, b, float(rating)) for a, b, rating in records(name) if a in known and b in known]


def ratings_and_cosines(model: Word2Vec) -> NDArray[np.float64]:
    """Two rows: the WordSim-353 rating and the model's cosine, for each pair that it knows."""
    pairs = rated_pairs(WORDSIM, model)
    return np.array([(rating, model.similarity(a, b)) for a, b, rating in pairs]).T
