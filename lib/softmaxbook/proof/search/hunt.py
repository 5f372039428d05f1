"""The search for a counterexample, budgeted by counted work so that it ends alike on every run."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from softmaxbook.proof.claim import Claim
from softmaxbook.proof.result import Counterexample
from softmaxbook.proof.search.judging import Status
from softmaxbook.proof.search.problem import Problem
from softmaxbook.proof.search.reporting import report
from softmaxbook.proof.search.shrinking import shrink
from softmaxbook.proof.search.trials import Trial, Trials


@dataclass(frozen=True)
class _Budget:
    trials: int
    work: int
    work_per_trial: int
    work_on_descent: int


_QUICK = _Budget(trials=200, work=100_000, work_per_trial=30_000, work_on_descent=0)
_THOROUGH = _Budget(trials=2500, work=900_000, work_per_trial=150_000, work_on_descent=300_000)
_DESCENT_STARTS = 6
_DESCENT_STEPS = 250
_STRIDES = [Fraction(2) ** power for power in range(-6, 3)]


class Hunt:
    """Looks for a point that meets the hypotheses of a claim, at which the claim fails.

    Attributes
    ----------
    has_met_hypotheses
        Whether some point has met the hypotheses.
    has_witness
        Whether one such point was not left out, as it is where a denominator is 0.
    """

    def __init__(self, claim: Claim) -> None:
        self._problem = Problem(claim)
        self._trials = Trials(self._problem)
        self._number = 0
        # For each choice of sizes, the trial at which an inequality came closest to failing.
        self._closest: dict[tuple[int, ...], Trial] = {}
        self.has_met_hypotheses = False
        self.has_witness = False

    def run(self, *, thorough: bool) -> Counterexample | None:
        """Search on, from where the last run stopped. Two real sides are preferred to one."""
        trials, budget = self._trials, _THOROUGH if thorough else _QUICK
        trials.allowance, trials.thorough = budget.work_per_trial, thorough
        found = None
        for trial in self._candidates(budget):
            status = trial.outcome.status
            self.has_met_hypotheses = True
            self.has_witness |= status is not Status.LEFT_OUT
            if status in (Status.FAILS, Status.FAILS_AMONG_COMPLEX_NUMBERS) and trials.confirms(
                trial
            ):
                found, trials.complex_too = trial, False
                if status is Status.FAILS:
                    break
        if found is None:
            return None
        trials.complex_too = found.outcome.status is Status.FAILS_AMONG_COMPLEX_NUMBERS
        smallest = shrink(trials, found)
        return report(trials, smallest if trials.confirms(smallest) else found)

    def _candidates(self, budget: _Budget) -> Iterator[Trial]:
        meter = self._problem.meter
        stop = meter.work + budget.work
        for _ in range(budget.trials if self._problem.program.variables else 1):
            if meter.work > stop:
                break
            trial = self._trials.fresh(self._number)
            self._number += 1
            if trial is not None:
                self._note(trial)
                yield trial
        starts = sorted(self._closest.values(), key=_slack)[:_DESCENT_STARTS]
        for start in starts if budget.work_on_descent else ():
            yield from self._descend(start, meter.work + budget.work_on_descent // len(starts))

    def _note(self, trial: Trial) -> None:
        # Extreme values come close to a bound without ever crossing it, so they are a poor start.
        moderate = all(type(x) is tuple or abs(x) <= 5 for x in trial.seen.values())
        if trial.outcome.slack is not None and moderate:
            shape = (*self._problem.sizes_at(trial.point).values(), self._number % 3)
            self._closest[shape] = min(self._closest.get(shape, trial), trial, key=_slack)

    def _descend(self, best: Trial, stop: int) -> Iterator[Trial]:
        """Change one value at a time, and keep what brings an inequality nearer to failing."""
        problem, random = self._problem, self._trials.random
        for _ in range(_DESCENT_STEPS):
            keys = problem.adjustable(best.seen)
            if not keys or problem.meter.work > stop:
                return
            key, stride = random.choice(keys), random.choice(_STRIDES)
            value = best.point[key]
            if problem.domains[key[0]].is_integer:
                stride = max(stride, Fraction(1))
            value = random.choice(
                [value + stride, value - stride] * 3 + [2 * value, Fraction(value, 2)]
            )
            if value not in problem.domains[key[0]]:
                continue
            trial = self._trials.at(best.point.changed({key: value}), frozen=[key])
            if trial is not None:
                yield trial
                best = min(best, trial, key=_slack)


def _slack(trial: Trial) -> float:
    return float("inf") if trial.outcome.slack is None else trial.outcome.slack
