"""Fitting, as a user sees it."""

import _thread
import os
import pickle
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from softmaxbook.word2vec import Word2Vec
from softmaxbook.word2vec.training import Trainer
from tests.word2vec.topics import CORPUS, each_variant, learns

SEEDED = {"n_jobs": 1, "random_state": 0}


@each_variant
def test_a_list_a_generator_and_a_file_learn_the_same_vectors(variant, tmp_path):
    (tmp_path / "text").write_text("\n\n".join(map(" ".join, CORPUS)), encoding="utf-8")
    model = Word2Vec(*variant, **SEEDED).fit(CORPUS)
    assert learns(model)
    assert (model.vectors_.shape, model.vectors_.dtype) == ((24, 100), np.float32)
    assert len(model.loss_curve_) == 5
    assert model.loss_curve_[-1] < 0.9 * model.loss_curve_[0]
    for source in (iter(CORPUS), tmp_path / "text"):
        assert_array_equal(Word2Vec(*variant, **SEEDED).fit(source).vectors_, model.vectors_)


@each_variant
def test_a_long_sentence_is_not_cut_short(variant):
    sentence = [str(i % 2000) for i in range(11000)] + [w for s in CORPUS for w in s]
    assert learns(Word2Vec(*variant, **SEEDED).fit([sentence]))


def test_windows_reach_across_batches():
    model = Word2Vec(window=1, subsample=0, epochs=1, learning_rate=1e-30, min_count=1, dim=8)
    pairs = []
    step = Trainer.step

    def counting(*arguments):
        tally = step(*arguments)
        pairs.append(tally[1])
        return tally

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Trainer, "step", counting)
        model.fit([["a", "b"] * 500])
    assert len(pairs) > 1
    assert sum(pairs) == 2 * 999


@each_variant
@pytest.mark.parametrize(
    ("corpus", "settings"),
    [
        (CORPUS[:120], {}),
        (CORPUS, {"dim": 8}),
        (CORPUS, {"window": 10**12, "subsample": 0, "negatives": 40, "epochs": 1}),
        (CORPUS * 3, {"n_jobs": 2}),
        (CORPUS * 20, {"n_jobs": 16, "subsample": 0, "epochs": 1}),
    ],
    ids=["tiny", "narrow", "wide", "two threads", "many threads"],
)
def test_the_default_rate_learns(variant, corpus, settings):
    assert learns(Word2Vec(*variant, random_state=0, **settings).fit(corpus))


@each_variant
def test_text_with_no_pattern_is_not_taken_for_divergence(variant):
    noise = np.random.default_rng(0).choice(["a", "b"], (500, 15)).tolist()
    model = Word2Vec(*variant, epochs=1, subsample=0, **SEEDED).fit(noise)
    assert np.isfinite(model.vectors_).all()


@each_variant
@pytest.mark.parametrize("rate", [2, 1e4, 1e300])
def test_divergence_is_an_error_that_leaves_the_model_as_it_was(variant, rate):
    model = Word2Vec(*variant, **SEEDED).fit(CORPUS)
    model.learning_rate = rate
    with pytest.raises(ValueError, match="learning_rate"):
        model.fit(CORPUS)
    assert learns(model)


@pytest.fixture
def keyboard():
    """Let Ctrl-C through, which a shell tells its background jobs to ignore."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_training_within_a_few_batches(monkeypatch, keyboard):
    step, steps = Trainer.step, []

    def interrupted(trainer, thread, *arguments):
        steps.append(thread)
        if thread == 0:
            _thread.interrupt_main()
        return step(trainer, thread, *arguments)

    monkeypatch.setattr(Trainer, "step", interrupted)
    model = Word2Vec(epochs=1000, n_jobs=2)
    with pytest.raises(KeyboardInterrupt):
        model.fit(CORPUS * 3)
    taken = len(steps)
    time.sleep(0.1)
    assert len(steps) == taken < 30, "No thread may go on training."
    assert not hasattr(model, "vectors_")


def test_a_seed_gives_the_same_bytes_in_another_process():
    code = (
        "import pickle, sys; from softmaxbook.word2vec import Word2Vec\n"
        "model = Word2Vec(n_jobs=1, random_state=0).fit(pickle.load(sys.stdin.buffer))\n"
        "sys.stdout.buffer.write(model.vectors_.tobytes())"
    )
    here = Word2Vec(**SEEDED).fit(CORPUS).vectors_.tobytes()
    for seed in "12":
        env = os.environ | {"PYTHONHASHSEED": seed}
        command = [sys.executable, "-c", code]
        assert subprocess.check_output(command, input=pickle.dumps(CORPUS), env=env) == here
    assert Word2Vec(n_jobs=1, random_state=1).fit(CORPUS).vectors_.tobytes() != here


def test_a_pickled_model_answers_the_same():
    model = Word2Vec(**SEEDED).fit(iter(CORPUS))
    copy = pickle.loads(pickle.dumps(model))
    assert copy.most_similar("a0") == model.most_similar("a0")
    assert (repr(copy), copy.loss_curve_) == (repr(model), model.loss_curve_)
    assert not copy.vectors_.flags.writeable


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("architecture", "sg", ValueError),
        ("output", None, ValueError),
        ("dim", 0, ValueError),
        ("dim", 2.5, TypeError),
        ("window", True, TypeError),
        ("min_count", -1, ValueError),
        ("negatives", 0, ValueError),
        ("subsample", -1e-3, ValueError),
        ("epochs", "5", TypeError),
        ("learning_rate", 0, ValueError),
        ("learning_rate", float("nan"), ValueError),
        ("encoding", None, TypeError),
        ("progress", "no", TypeError),
        ("n_jobs", 0, ValueError),
        ("random_state", "seed", TypeError),
    ],
)
def test_a_bad_setting_is_named_before_the_corpus_is_touched(name, value, error):
    corpus = iter(CORPUS)
    with pytest.raises(error, match=name):
        Word2Vec(**{"output": "negative", name: value}).fit(corpus)
    assert next(corpus) == CORPUS[0]


def test_an_unfitted_model_says_so():
    with pytest.raises(ValueError, match="Call fit"):
        Word2Vec().most_similar("a0")
