"""The compiled pass over one batch of word ids."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from softmaxbook.sgd.descent import update_negative, update_path
from softmaxbook.sgd.jit import inlined, kernel
from softmaxbook.sgd.rows import add_row, address, combine, prefetch_row
from softmaxbook.sgd.sharing import View, locate, merge
from softmaxbook.sgd.simd import prefetch
from softmaxbook.sgd.tables import MAX_INPUTS, Addresses, Workspace
from softmaxbook.sgd.training import Tally
from softmaxbook.word2vec.reading import Ids

# How many words ahead to start fetching rows from memory.
_AHEAD = 2
# The nodes this near the root are in some level of the cache, and fetching them gains nothing.
_CACHED_LEVELS = 11


class Task(NamedTuple):
    """What decides the rows that a word touches.

    Negative sampling draws `negatives` words for each window. Hierarchical softmax has none, and
    follows the tree's paths: `offsets`, `nodes` and `turns`.
    """

    window: int
    negatives: int
    offsets: NDArray[np.int64]
    nodes: NDArray[np.int32]
    turns: NDArray[np.uint8]


class Worker(NamedTuple):
    """One thread's views of the weights, and its room to work in."""

    inputs: View
    outputs: View
    work: Workspace
    context: Addresses
    targets: Ids


@inlined
def _random(seed: int, counter: int) -> tuple[np.uint64, np.uint64]:
    """Return two 32-bit numbers: the halves of SplitMix64's output at position `counter`."""
    z = np.uint64(seed) + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return z >> np.uint64(32), z & np.uint64(0xFFFFFFFF)


@inlined
def _below(bits: np.uint64, limit: int) -> np.intp:
    """Scale 32 random bits to a whole number from 0 to `limit` - 1."""
    return np.intp(bits * np.uint64(limit) >> np.uint64(32))


@kernel
def subsample(
    ids: Ids, first: int, last: int, chances: NDArray[np.uint32], seed: int, kept: Ids
) -> tuple[int, int, int]:
    """Copy the breaks and the surviving words to `kept`.

    Return their number, and the positions among them that `first` and `last` have moved to.
    """
    size = new_first = new_last = 0
    for position in range(len(ids)):
        word = kept[size] = ids[position]
        size += (word < 0) | (_random(seed, position)[0] <= chances[word])
        new_first = size if position < first else new_first
        new_last = size if position < last else new_last
    return size, new_first, new_last


@kernel
def draw_noise(noise: NDArray[np.uint32], seed: int, drawn: Ids) -> None:
    """Fill `drawn` with words from an alias table."""
    for position in range(len(drawn)):
        row, coin = _random(seed, position)
        word = _below(row, len(noise))
        drawn[position] = noise[word, np.intp(coin > noise[word, 2])]


@cache
def batch_kernel(cbow: bool, negative: bool, size: int) -> Callable[..., Tally]:
    """Compile the loop for one variant and for rows of `size` bytes.

    With these three as constants, CBOW takes a third less time.
    """

    @kernel
    def train_batch(
        task: Task, own: Worker, ids: Ids, first: int, last: int, drawn: Ids, rate: float, seed: int
    ) -> Tally:
        """Predict each word of ``ids[first:last]`` from its neighbours, and return the `Tally`.

        `drawn` has the noise words for every position.
        """
        work, loss, examples, sigmoids = own.work, 0.0, 0, 0
        opening, closing = _sentence_end(ids, first, -1), -1
        for position in range(first, last):
            _prefetch(task, own, ids, drawn, position, negative, size)
            word = ids[position]
            if word < 0:
                opening = position
                continue
            if position > closing:
                closing = _sentence_end(ids, position, 1)
            # A window of random width gives the nearer words more weight.
            reach = 1 + _below(_random(seed, position)[0], task.window)
            left, right = max(position - reach, opening + 1), min(position + reach, closing - 1)
            found = right - left
            for k in range(found):
                own.context[k] = locate(own.inputs, ids[left + k + (left + k >= position)])
            start = 0
            while start < found:
                words = own.context[start : found if cbow else min(start + MAX_INPUTS, found)]
                inputs = work.just_hidden if cbow else words
                if cbow:
                    _average(work, words, size)
                if negative:
                    noise = drawn[position * task.negatives : (position + 1) * task.negatives]
                    targets = own.targets[: _choose_targets(word, noise, own.targets)]
                    loss += update_negative(work, inputs, own.outputs, targets, rate, size)
                    sigmoids += len(inputs) * len(targets)
                else:
                    root, leaf = task.offsets[word], task.offsets[word + 1]
                    nodes, turns = task.nodes[root:leaf], task.turns[root:leaf]
                    loss += update_path(work, inputs, own.outputs, nodes, turns, rate, size)
                    sigmoids += len(inputs) * len(nodes)
                _move_inputs(work, words, cbow, size)
                examples += len(inputs)
                start += len(words)
        merge(own.inputs)
        merge(own.outputs)
        return loss, examples, sigmoids

    return train_batch


@inlined
def _sentence_end(ids: Ids, position: int, direction: int) -> int:
    """Walk from `position` to the first break, or to just outside `ids`."""
    while 0 <= position < len(ids) and ids[position] >= 0:
        position += direction
    return position


@inlined
def _choose_targets(word: int, noise: Ids, targets: Ids) -> int:
    """List the true word, then the noise words that differ from it, and return their number."""
    targets[0], size = word, 1
    for k in range(len(noise)):
        targets[size] = noise[k]
        size += noise[k] != word
    return size


@inlined
def _average(work: Workspace, words: Addresses, size: int) -> None:
    """Write the mean of the words' vectors to `work.hidden`."""
    work.scores[0] = 1 / len(words)  # The scores are idle between updates.
    combine(
        address(work.hidden, 0), address(work.zeros, 0), words, address(work.scores, 0), 0, size
    )


@inlined
def _move_inputs(work: Workspace, words: Addresses, cbow: bool, size: int) -> None:
    """Give each word its own step, or for CBOW its part of the mean's."""
    scale = 1 / len(words) if cbow else 1.0
    for k in range(len(words)):
        add_row(words[k], address(work.steps, 0 if cbow else k), scale, size)


@inlined
def _prefetch(
    task: Task, own: Worker, ids: Ids, drawn: Ids, position: int, negative: bool, size: int
) -> None:
    """Start to fetch from memory what the next few words will need."""
    prefetch_row(locate(own.inputs, _word_at(ids, position + task.window + _AHEAD)), size)
    word = _word_at(ids, position + _AHEAD)
    if negative:
        prefetch_row(locate(own.outputs, word), size)
        soon = min(position + _AHEAD, len(ids) - 1)
        for k in range(soon * task.negatives, (soon + 1) * task.negatives):
            prefetch_row(locate(own.outputs, drawn[k]), size)
    else:
        # An offset leads to a path, and a path to rows, so the three fetches are staggered.
        prefetch(address(task.offsets, _word_at(ids, position + 3 * _AHEAD)))
        later = _word_at(ids, position + 2 * _AHEAD)
        for j in (task.offsets[later], task.offsets[later + 1] - 1):
            prefetch(address(task.nodes, j))
            prefetch(address(task.turns, j))
        for j in range(task.offsets[word] + _CACHED_LEVELS, task.offsets[word + 1]):
            prefetch_row(locate(own.outputs, task.nodes[j]), size)


@inlined
def _word_at(ids: Ids, position: int) -> int:
    """Return the word at a position, or any valid id if it holds none."""
    return max(ids[min(position, len(ids) - 1)], 0)
