"""Choosing the sizes and the free indices of a point."""

from collections.abc import Collection
from enum import Enum, auto
from math import ceil, floor
from random import Random

from softmaxbook.proof.search.arithmetic import Exact, NoValueError, UnsureError
from softmaxbook.proof.search.problem import Point, Problem
from softmaxbook.proof.search.scope import Key

_LARGEST_SIZE = 5000
_FAR_SIZES = (12, 20, 45, 150)
_TRIES = 12
# A trial counts as at least this much work, so that cheap shapes do not take every turn.
_LEAST_WORK = 1000
# Where a trial takes more work than this, only one size at a time is raised to 3.
_COSTLY = 10_000


class Shape(Enum):
    UP_TO_TWO = auto()
    ALL_DIFFERENT = auto()
    UP_TO_THREE = auto()
    ONE_UP_TO_NINE = auto()
    ONE_SUGGESTED = auto()


class Shapes:
    """Draws each kind of shape in turn, giving each about the same share of the work."""

    def __init__(self, problem: Problem, random: Random) -> None:
        self._problem, self._random = problem, random
        self._work = dict.fromkeys(Shape, 0)
        self._turns = dict.fromkeys(Shape, 0)
        near = [x for c in problem.constants if c for x in (c, 1 / c) if x < _LARGEST_SIZE]
        self._suggested = sorted({floor(x) + d for x in near if x > 3 for d in (-1, 0, 1, 2)})
        self._small_or_near = sorted({1, 2, 3, 4, 6, *(ceil(x) + d for x in near for d in (0, 1))})

    def next(self) -> Shape:
        return min(Shape, key=self._work.__getitem__)

    def spend(self, shape: Shape, work: int) -> None:
        self._work[shape] += max(work, _LEAST_WORK)
        self._turns[shape] += 1

    def sizes(self, shape: Shape, *, far_too: bool) -> dict[Key, Exact]:
        random, slots, turn = self._random, self._problem.sizes, self._turns[shape]
        if shape is Shape.ALL_DIFFERENT:
            chosen = random.sample(range(2, 2 + len(slots) + turn % 2), len(slots))
        else:
            chosen = [random.randint(1, 3 if shape is Shape.UP_TO_THREE else 2) for _ in slots]
        if slots and shape is Shape.UP_TO_THREE and self._work[shape] > _COSTLY * turn:
            chosen = random.sample([3] + [1] * (len(slots) - 1), len(slots))
        if slots and shape is Shape.ONE_UP_TO_NINE:
            chosen[turn % len(slots)] = 9 if turn < len(slots) else random.randint(4, 9)
        if slots and shape is Shape.ONE_SUGGESTED:
            others = _FAR_SIZES if far_too and random.random() < 0.3 else (3, 4, 5)
            suggested = self._suggested if random.random() < 0.7 else None
            chosen[turn % len(slots)] = random.choice(suggested or others)
        return {(slot,): self._allowed(slot, x) for slot, x in zip(slots, chosen, strict=True)}

    def settle(self, point: Point, *, resize: bool) -> bool:
        """Place the indices, and perhaps change sizes, to meet the hypotheses about them alone."""
        problem, random = self._problem, self._random
        about_shape = [each for each in problem.assumptions if each.reads <= set(problem.sizes)]
        for _ in range(_TRIES):
            problem.meter.charge(10)
            culprits: Collection[int] = problem.sizes
            if self._place_indices(point):
                broken = next((x for x in about_shape if not problem.meets(point, [x])), None)
                if broken is None:
                    return True
                culprits = broken.reads or problem.sizes
            if resize and culprits:
                slot = random.choice(sorted(culprits))
                sizes = self._small_or_near if random.random() < 0.9 else range(1, 20)
                point.values[slot,] = self._allowed(slot, random.choice(sizes))
        return False

    def _allowed(self, slot: int, size: int) -> int:
        """`size`, or one near it that the symbol's assumptions allow."""
        domain = self._problem.domains[slot]
        if size == 1 and 0 in domain and self._random.random() < 0.5:
            return 0
        if size > 1 and -size in domain and self._random.random() < 0.2:
            return -size
        for candidate in (*range(size, size + 10), -size):
            if candidate in domain:
                return candidate
        raise UnsureError("no small size meets the assumptions")

    def _place_indices(self, point: Point) -> bool:
        """Choose the free indices, mostly first, last or equal. False if a range is empty."""
        problem, random = self._problem, self._random
        scope, point.indices = point.scope(problem.arithmetic()), {}
        for slot in problem.indices:
            try:
                values = problem.program.range_of(slot, scope)
            except NoValueError:
                return False
            if not values:
                return False
            first, last = values[0], values[-1]
            choices = [first, last, random.randint(first, last)]
            if earlier := [index for index in point.indices.values() if index in values]:
                choices.append(random.choice(earlier))
            point.indices[slot] = scope.indices[slot] = random.choice(choices)
        return True
