"""Work shared among threads gives the results and the errors that one thread would."""

import multiprocessing
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from softmaxbook._threads import equal_runs, map_threads


def meet():
    """Return the threads of two tasks, neither of which can end before the other has begun."""
    barrier = threading.Barrier(2, timeout=30)
    return map_threads(lambda _: (barrier.wait(), threading.get_ident())[1], range(2), 2)


@given(st.lists(st.integers()), st.integers(1, 5))
def test_results_keep_their_order(tasks, threads):
    assert map_threads(str, tasks, threads) == list(map(str, tasks))


@given(st.integers(0, 500), st.floats(0, 40), st.integers(1, 4))
def test_runs_are_even_and_cover_the_range(length, count, threads):
    runs = [range(length)[run] for run in equal_runs(length, count, threads)]
    assert [i for run in runs for i in run] == list(range(length))
    assert max(map(len, runs)) - min(map(len, runs)) <= 1
    assert len(runs) == max(length, 1) or (len(runs) >= count and len(runs) % threads == 0)


def test_the_caller_is_one_of_the_threads():
    assert len(set(meet()) - {threading.get_ident()}) == 1


def test_the_first_task_to_fail_gives_the_error():
    later_failed = threading.Event()

    def fail(position):
        later_failed.set() if position else later_failed.wait(30)
        raise KeyError(position)

    with pytest.raises(KeyError, match="0"):
        map_threads(fail, range(2), 2)


def test_tasks_within_a_task_stay_on_its_thread():
    def inner_threads(_):
        inner = map_threads(lambda _: threading.get_ident(), range(100), 2)
        return set(inner) - {threading.get_ident()}

    assert map_threads(inner_threads, range(2), 2) == [set(), set()]


def test_every_thread_handles_floating_point_errors_as_the_caller_does():
    barrier = threading.Barrier(2, timeout=30)
    with np.errstate(over="raise"):
        modes = map_threads(lambda _: (barrier.wait(), np.geterr()["over"])[1], range(2), 2)
    assert modes == ["raise", "raise"]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_gets_threads_of_its_own():
    meet()
    child = multiprocessing.get_context("fork").Process(target=meet)
    child.start()
    child.join()
    assert child.exitcode == 0
