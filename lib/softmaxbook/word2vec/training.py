"""Set up the weights for a corpus, cut the corpus into batches, and train."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from softmaxbook.sgd.sharing import node_uses, views
from softmaxbook.sgd.tables import Table, random_table, room, workspace, zero_table
from softmaxbook.sgd.training import Tally, train
from softmaxbook.trees import Paths, huffman_tree
from softmaxbook.word2vec.corpus import Corpus
from softmaxbook.word2vec.kernels import Task, Worker, batch_kernel, draw_noise, subsample
from softmaxbook.word2vec.sampling import CERTAIN, alias_table, keep_chances, noise_chances

# A batch is about this many multiplications: some milliseconds, for which Ctrl-C may have to wait.
_BATCH_COST = 1 << 27
_LARGEST_BATCH = 1 << 15
# The rate falls from batch to batch, so even a short corpus is cut into this many.
_LEAST_BATCHES = 8
# Threads that meet more often than this spend their time waiting for the interpreter.
_SMALL_BATCH = 1 << 11
# With less than this each, threads get in each other's way more than they help.
_WORDS_PER_THREAD = 20_000


class Settings(NamedTuple):
    """The checked settings of a `Word2Vec`. No `negatives` means hierarchical softmax."""

    cbow: bool
    negatives: int
    dim: int
    window: int
    subsample: float
    epochs: int
    learning_rate: float
    threads: int
    progress: bool | None


def train_vectors(
    corpus: Corpus, settings: Settings, rng: np.random.Generator
) -> tuple[Table, list[float]]:
    """Return the words' vectors, and each epoch's mean loss."""
    trainer = Trainer(corpus, settings, rng)
    losses = train(
        trainer.step,
        trainer.batches,
        [trainer.inputs, trainer.outputs],
        epochs=settings.epochs,
        learning_rate=settings.learning_rate,
        threads=len(trainer.workers),
        progress=settings.progress,
    )
    return trainer.inputs[:, : settings.dim].copy(), losses


class Trainer:
    """The weights for one corpus, and the batches and the step that train them."""

    def __init__(self, corpus: Corpus, settings: Settings, rng: np.random.Generator) -> None:
        self.corpus, self.rng = corpus, rng
        paths = _paths(corpus.counts, settings)
        self.task = task = Task(min(settings.window, 2**31), settings.negatives, *paths)
        self.chances = keep_chances(corpus.counts, settings.subsample)
        noise = noise_chances(corpus.counts)
        self.noise = alias_table(noise) if task.negatives else None

        dim, words = settings.dim, len(corpus.words)
        self.inputs = random_table(words, dim, 1 / dim, rng)
        self.outputs = zero_table(words if task.negatives else words - 1, dim)
        self.kernel = batch_kernel(settings.cbow, task.negatives > 0, self.inputs.strides[0])

        threads = max(1, min(settings.threads, corpus.length // _WORDS_PER_THREAD))
        reach = min(task.window, corpus.longest_sentence)
        rows = task.negatives + 1 if task.negatives else int(np.diff(task.offsets).max())
        cost = self.inputs.shape[1] * (reach + rows if settings.cbow else reach * rows)
        self.size = _batch_size(corpus.length, cost, threads)
        # A batch is read with its surroundings, wide enough to fill a window after subsampling.
        self.margin = min(32 * reach, corpus.longest_sentence)

        word_uses = corpus.counts * (self.chances / CERTAIN) * (self.size / corpus.length)
        if task.negatives:
            row_uses = word_uses + task.negatives * word_uses.sum() * noise
        else:
            row_uses = node_uses(paths, word_uses)
        steps = 1 if settings.cbow else reach + 1
        inputs = views(self.inputs, word_uses, threads, steps)
        outputs = views(self.outputs, row_uses, threads, steps)
        self.workers = [
            Worker(
                inputs[t],
                outputs[t],
                workspace(dim, rows),
                room(2 * reach, np.intp),
                room(rows, np.int32),
            )
            for t in range(threads)
        ]

    def batches(self) -> list[list[int]]:
        """Return each batch's start and three seeds, in a new order."""
        starts = self.rng.permutation(np.arange(0, self.corpus.length, self.size))
        return np.column_stack([starts, self.rng.integers(2**63, size=(len(starts), 3))]).tolist()

    def step(self, thread: int, batch: list[int], rate: float) -> Tally:
        start, *seeds = batch
        first = min(start, self.margin)
        ids = self.corpus.read(start - first, start + self.size + self.margin)
        kept = np.empty_like(ids)
        length, first, last = subsample(ids, first, first + self.size, self.chances, seeds[0], kept)
        drawn = np.empty(length * self.task.negatives, np.int32)
        if self.noise is not None:
            draw_noise(self.noise, seeds[1], drawn)
        worker = self.workers[thread]
        return self.kernel(self.task, worker, kept[:length], first, last, drawn, rate, seeds[2])


def _paths(counts: NDArray[np.int64], settings: Settings) -> Paths:
    # Negative sampling follows no paths, and the tree of a single label has none.
    labels = {0: 1} if settings.negatives else dict(enumerate(counts.tolist()))
    return huffman_tree(labels).paths()


def _batch_size(length: int, cost: int, threads: int) -> int:
    """Return the ids in a batch, for a corpus of `length` words at `cost` multiplications each."""
    longest = min(_BATCH_COST // cost, _LARGEST_BATCH, length // _LEAST_BATCHES)
    # The more threads there are, the more each misses of the others' work during a batch.
    return max(1, min(longest, max(length // (_LEAST_BATCHES * threads**2), _SMALL_BATCH)))
