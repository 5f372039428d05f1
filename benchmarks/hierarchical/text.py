"""Training and prediction beside fastText. Both sides read and tokenise the same files."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv
from sklearn.pipeline import Pipeline, make_pipeline

from benchmarks.harness import Measurement, Workload, side_by_side
from benchmarks.hierarchical import fasttext, tasks
from softmaxbook.hierarchical import HierarchicalSoftmaxClassifier, WordCounter

EPOCHS = 25
# The points of precision by which the clustered tree must lead, from 1,000 classes up.
CLUSTERED_LEAD = 0.03


class Peer(NamedTuple):
    name: str
    model: Path
    seconds: float
    precision: float


def read_lines(path: Path) -> pa.ChunkedArray:
    return csv.read_csv(path, csv.ReadOptions(column_names=["line"], use_threads=False))["line"]


def read(path: Path) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    """Return the labels and the texts of a file in fastText's format."""
    parts = pc.split_pattern(read_lines(path), " ", max_splits=1)
    return pc.list_element(parts, 0), pc.list_element(parts, 1)


class Contest:
    """One task at one width. Our side has default settings.

    `rate` is fastText's most precise on the held-out lines, searched in steps of about two up
    to 1. It runs on one thread and on every core, and is given the better time and precision.
    """

    def __init__(self, task: Callable[[], tasks.Task], rate: float, dim: int = 100) -> None:
        self.task, self.rate, self.dim = task, rate, dim
        self.models: dict[str, Pipeline] = {}

    @cached_property
    def folder(self) -> Path:
        self._temporary = TemporaryDirectory()
        folder = Path(self._temporary.name)
        for name, lines in self.task()._asdict().items():
            (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return folder

    @cached_property
    def peer(self) -> Peer:
        seconds, precisions, model = [], [], self.folder / "model.bin"
        for threads in {1, os.cpu_count() or 1}:
            settings = self.dim, EPOCHS, self.rate, threads
            seconds.append(fasttext.train(self.folder / "train", model, *settings))
            precisions.append(self.precision(fasttext.predict(model, self.folder / "test")))
        return Peer(f"fastText -lr {self.rate}", model, min(seconds), max(precisions))

    def precision(self, predicted: list[str] | NDArray[np.str_]) -> float:
        return float(np.mean(np.array(read(self.folder / "test")[0].to_pylist()) == predicted))

    def fit(self, tree: str = "huffman", rows: int | None = None) -> Pipeline:
        labels, texts = (column[:rows] for column in read(self.folder / "train"))
        model = HierarchicalSoftmaxClassifier(
            tree, self.dim, EPOCHS, random_state=0, progress=False
        )
        return make_pipeline(WordCounter(), model).fit(texts, np.array(labels.to_pylist()))

    def training(self, tree: str) -> Measurement:
        self.fit(tree, rows=100)  # Loads the compiled code.
        (seconds,) = side_by_side(lambda: self.models.update({tree: self.fit(tree)}))
        model = self.models[tree]
        lead = CLUSTERED_LEAD if tree == "clustered" and len(model.classes_) >= 1000 else 0
        return self._measurement(model, seconds, self.peer.seconds, lead)

    def prediction(self, k: int | None) -> Measurement:
        """Time the best `k` classes, or with None the probability of every class."""
        model, lines = self.models.get("huffman") or self.fit(), self.folder / "test"
        counter, classifier = model
        predict = partial(classifier.predict_top_k, k=k) if k else classifier.predict_proba
        peer_seconds = fasttext.prediction_seconds(self.peer.model, lines, k or len(model.classes_))
        # Both sides tokenise whole lines. To the counter, a label is one more unknown word.
        (seconds,) = side_by_side(lambda: predict(counter.transform(read_lines(lines))))
        return self._measurement(model, seconds, peer_seconds, lead=0)

    def _measurement(
        self, model: Pipeline, seconds: float, peer_seconds: float, lead: float
    ) -> Measurement:
        ours = self.precision(model.predict(read(self.folder / "test")[1]))
        theirs = self.peer.precision
        accuracy = (
            f"precision at 1 {ours:.3f} against {theirs:.3f}, {len(model.classes_):,} classes"
        )
        return Measurement(seconds, peer_seconds, self.peer.name, ours >= theirs + lead, accuracy)


def workloads() -> Iterator[Workload]:
    contests = {
        "WordNet topics": Contest(tasks.topics, 0.025),
        "WordNet hypernyms": Contest(tasks.hypernyms, 0.25),
        "GCIDE fields": Contest(tasks.fields, 1),
        "GCIDE authors": Contest(tasks.authors, 0.025),
        "GCIDE missing words": Contest(tasks.missing_words, 0.01),
        "5,000 WordNet topics": Contest(tasks.few_topics, 1),
        "WordNet topics, width 10": Contest(tasks.topics, 0.025, dim=10),
        "WordNet hypernyms, width 50": Contest(tasks.hypernyms, 0.25, dim=50),
    }
    for name, contest in contests.items():
        yield Workload(f"{name}: training", partial(contest.training, "huffman"))
        if contest.task in (tasks.hypernyms, tasks.missing_words):
            yield Workload(f"{name}: training, clustered", partial(contest.training, "clustered"))
        yield Workload(f"{name}: top 5", partial(contest.prediction, 5), target=3)
    yield Workload(
        "WordNet topics: every probability", partial(contests["WordNet topics"].prediction, None)
    )
