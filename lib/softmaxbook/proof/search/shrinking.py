"""Making a counterexample small: the least sizes first, then the simplest numbers."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from math import ceil, floor

from softmaxbook.proof.search.arithmetic import Exact, NoValueError, Value
from softmaxbook.proof.search.drawing import SIMPLE
from softmaxbook.proof.search.scope import Key
from softmaxbook.proof.search.trials import Trial, Trials

_WORK_ON_SIZES = 120_000
_WORK_ON_VALUES = 120_000
_FRESH_TRIALS = 14
# Lengths, as `_length` gives them: that of 10/21, and that of any irrational number.
_AWKWARD = 100
_IRRATIONAL = 10_000


def shrink(trials: Trials, found: Trial) -> Trial:
    """A point at which the claim fails in the same way, and which is no harder to read."""
    shrinker = _Shrinker(trials, found)
    shrinker.repeat(shrinker.smaller_sizes, _WORK_ON_SIZES)
    shrinker.repeat(shrinker.simpler_values, _WORK_ON_VALUES)
    return shrinker.best


def relevant_values(trials: Trials, trial: Trial) -> dict[Key, Value]:
    """The values that the claim, its ranges or its hypotheses read at the point."""
    problem, seen = trials.problem, dict(trial.seen)
    trials.begin()
    with suppress(NoValueError):
        scope = trial.point.scope(problem.arithmetic(), seen)
        for slot in problem.indices:
            problem.program.range_of(slot, scope)
        problem.meets(trial.point, seen=seen)
    return dict(sorted(seen.items()))


def _length(value: Value) -> int:
    """How hard a number is to read."""
    if type(value) is tuple:
        return _IRRATIONAL
    top, bottom = value.as_integer_ratio()
    digits = abs(top) + 2 * (bottom - 1)
    return 2 * min(digits, 100 + 10 * digits.bit_length()) + (top < 0)


class _Shrinker:
    def __init__(self, trials: Trials, found: Trial) -> None:
        self.trials, self.problem = trials, trials.problem
        self.best, self.cost = found, self._cost(found)

    def repeat(self, candidates: Callable[[], Iterator[Trial | None]], work: int) -> None:
        """Take every candidate that is better, until a round has none or the work is spent."""
        stop, cost = self.problem.meter.work + work, None
        while cost != self.cost:
            cost = self.cost
            for trial in candidates():
                if trial is not None and trial.outcome.status is self.best.outcome.status:
                    its_cost = self._cost(trial)
                    if its_cost < self.cost:
                        self.best, self.cost = trial, its_cost
                if self.problem.meter.work > stop:
                    return

    def _cost(self, trial: Trial) -> tuple[int, ...]:
        values = relevant_values(self.trials, trial)
        return (
            sum(abs(int(size)) for size in self.problem.sizes_at(trial.point).values()),
            sum(map(_length, values.values())),
            sum(abs(trial.point.indices[slot]) for slot in self.problem.indices),
        )

    def smaller_sizes(self) -> Iterator[Trial | None]:
        for key in self.problem.sizes_at(self.best.point):
            size = int(self.best.point[key])
            halvings = (size - 2**power for power in range(size.bit_length()))
            targets = sorted(x for x in {0, 1, 2, 3, *halvings} if 0 <= x < size)
            yield from self._until_better(
                trial for x in targets for trial in self._at_sizes({key: x}, _FRESH_TRIALS)
            )
        # Two sizes that a hypothesis ties together can only fall together.
        for pair in combinations(self.problem.sizes_at(self.best.point), 2):
            yield from self._at_sizes({key: self.best.point[key] - 1 for key in pair}, 3)

    def _until_better(self, trials: Iterable[Trial | None]) -> Iterator[Trial | None]:
        before = self.best
        for trial in trials:
            yield trial
            if self.best is not before:
                return

    def _at_sizes(self, smaller: dict[Key, Exact], fresh: int) -> Iterator[Trial | None]:
        if not self.problem.allows(smaller) or min(smaller.values()) < 0:
            return
        point, sizes = self.best.point, self.problem.sizes_at(self.best.point)
        # Drop the last entries; or else keep them, in the place of the new last ones.
        renamed = {point[key]: int(size) for key, size in smaller.items()}
        moved = {
            (key[0], *(renamed.get(at, at) for at in key[1:])): value
            for key, value in self.best.seen.items()
            if not renamed.keys().isdisjoint(key[1:])
        }
        for change in (smaller, moved | smaller):
            candidate = point.changed(change)
            candidate.indices = {slot: renamed.get(at, at) for slot, at in point.indices.items()}
            yield self.trials.at(candidate) or self.trials.with_new_indices(candidate)
        for number in range(fresh):
            yield self.trials.with_sizes(number, sizes | smaller)

    def simpler_values(self) -> Iterator[Trial | None]:
        for slot in self.problem.indices:
            for index in range(min(self.best.point.indices[slot], 3)):
                point = self.best.point.changed({})
                point.indices[slot] = index
                yield self.trials.at(point)
        keys = self.problem.adjustable(relevant_values(self.trials, self.best))
        for slot in dict.fromkeys(key[0] for key in keys):
            for value in (0, 1):
                yield from self._with({key: value for key in keys if key[0] == slot})
        for key in keys:
            candidates = self._simpler(self.best.point[key])
            yield from self._until_better(t for x in candidates for t in self._with({key: x}))
        if any(x not in SIMPLE[:5] for x in relevant_values(self.trials, self.best).values()):
            for number in range(2 * _FRESH_TRIALS):
                yield self.trials.with_sizes(number, self.problem.sizes_at(self.best.point))

    def _with(self, values: dict[Key, Exact]) -> Iterator[Trial | None]:
        point = self.best.point
        if self.problem.allows(values) and any(
            _length(x) < _length(point[key]) for key, x in values.items()
        ):
            yield self.trials.at(point.changed(values), frozen=values)

    def _simpler(self, value: Value) -> list[Exact]:
        candidates = list(SIMPLE)
        with suppress(NoValueError):
            near = self.problem.arithmetic().to_fraction(value)
            whole = round(near)
            candidates += [near.limit_denominator(bottom) for bottom in (1, 4, 10, 100, 10_000)]
            candidates += [whole - whole // part for part in (2, 4, 16)] + [whole - 1, whole + 1]
            candidates += [Fraction(1, int(1 / near) // 2 or 1)] if near else []
            candidates += self.trials.drawer.landmarks
            if _length(value) > _AWKWARD:
                # Rounding to the nearest may land on the edge of a hypothesis, so try both ways.
                candidates += [
                    Fraction(way(near * n), n) for n in (5, 10, 20, 100) for way in (floor, ceil)
                ]
        return sorted(
            {x for x in candidates if _length(x) < _length(value)}, key=lambda x: (_length(x), x)
        )
