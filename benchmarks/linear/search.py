"""Find scikit-learn's best settings again: `python -m benchmarks.linear.search [TEXT]`.

It rewrites `peers.json` for the problems whose name holds TEXT. The largest take many minutes each.
"""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from benchmarks.linear.peer import ACCURACY, RECORD, Peer, objective, ours, recorded
from benchmarks.linear.problems import PROBLEMS, Problem


def least_objective(X: Any, y: Any, decay: float) -> float:
    """Let scikit-learn's Newton-CG go on from our answer, and return the lower objective."""
    start = ours(y, decay).fit(X, y)
    peer = Peer("newton-cg", 1e-13, widen=True)
    model = peer.model(decay, max_iter=3).set_params(warm_start=True)
    model.coef_, model.intercept_ = start.coef_.copy(), start.intercept_.copy()
    return min(objective(fit, X, y, decay) for fit in (start, peer.fit(model, X, y)))


def candidates(X: Any, y: Any) -> Iterator[Peer]:
    """Yield each solver that could be the fastest. liblinear penalises the intercept."""
    classes = len(np.unique(y))
    direct = ["newton-cholesky"] * (X.shape[1] * (classes if classes > 2 else 1) < 3000)
    for solver in [*direct, "newton-cg", "lbfgs"]:
        for widen in [True, False] if getattr(X, "dtype", None) == np.float32 else [False]:
            yield Peer(solver, 1e-2, widen=widen)
    if hasattr(X, "nnz"):
        yield from (Peer("sag", 1e-1), Peer("saga", 1e-1))


def tightened(peer: Peer, half_decades: int) -> Peer:
    return replace(peer, tol=float(f"{peer.tol * 10 ** (-half_decades / 2):.0e}"))


def search(problem: Problem) -> dict[str, Any]:
    """Loosen each solver as far as accuracy allows, and return the fastest."""
    (X, y), decay = problem.load(), problem.weight_decay
    least = least_objective(X, y, decay)
    seconds: dict[Peer, float] = {}

    def attempt(peer: Peer) -> tuple[float, bool]:
        time, model = peer.time(X, y, decay, budget=0.1)
        if accurate := objective(model, X, y, decay) <= least * (1 + ACCURACY):
            seconds[peer] = time
        print(f"{problem.name}: {peer}: {time:.3g} s, {accurate=}", flush=True)
        return time, accurate

    for first in candidates(X, y):
        for half_decades in range(22):
            time, accurate = attempt(tightened(first, half_decades))
            if accurate and time < 2 * min(seconds.values()):
                # Threads round differently, and may need the next tolerance.
                threaded = replace(first, threads=os.cpu_count() or 1)
                if not attempt(tightened(threaded, half_decades))[1]:
                    attempt(tightened(threaded, half_decades + 1))
            if accurate or time > min(seconds.values(), default=np.inf):
                break
    return {"least": least, "peer": asdict(min(seconds, key=seconds.__getitem__))}


if __name__ == "__main__":
    for problem in PROBLEMS:
        if " ".join(sys.argv[1:]) in problem.name:
            found = {problem.name: search(problem)}
            RECORD.write_text(json.dumps(recorded() | found, indent=1) + "\n", encoding="utf-8")
