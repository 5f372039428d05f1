"""Checks of the settings that the stochastically trained models have in common."""

import math
from collections.abc import Collection
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np
from joblib import cpu_count

# Each count reads the system's limits from several files.
_cores = cache(cpu_count)


def check_integer(name: str, value: Any, least: int = 1) -> int:
    """Return `value` as an int, if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be an integer, not {value!r}.")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")
    return int(value)


def check_positive(name: str, value: Any, *, or_zero: bool = False) -> float:
    """Return `value` as a float, if it is finite and positive."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if not (0 < float(value) < math.inf or (or_zero and value == 0)):
        allowed = "zero or positive" if or_zero else "positive"
        raise ValueError(f"{name} must be finite and {allowed}, not {value}.")
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> str:
    """Return `value`, if it is one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def check_progress(progress: Any) -> bool | None:
    """Return `progress`, if it is True, False or None."""
    if progress not in (True, False, None):
        raise TypeError(f"progress must be True, False or None, not {progress!r}.")
    return progress


def thread_count(n_jobs: Any) -> int:
    """Return the threads that `n_jobs` asks for: None and -1 are every core, -2 all but one."""
    n_jobs = -1 if n_jobs is None else check_integer("n_jobs", n_jobs, least=-(2**31))
    if n_jobs == 0:
        raise ValueError("n_jobs cannot be 0. Give a number of threads, or None for every core.")
    return n_jobs if n_jobs > 0 else max(1, _cores() + 1 + n_jobs)


def generator(random_state: Any) -> np.random.Generator:
    """Return a generator for None, a seed, a `Generator` or a `RandomState`."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    elif not (random_state is None or isinstance(random_state, np.random.Generator)):
        random_state = check_integer("random_state", random_state, least=0)
    return np.random.default_rng(random_state)
