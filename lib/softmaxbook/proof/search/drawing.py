"""Drawing the values of a point, with a bias to where claims go wrong."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random

from softmaxbook.proof.search.allowed import Domain
from softmaxbook.proof.search.arithmetic import Exact, UnsureError
from softmaxbook.proof.search.problem import Problem
from softmaxbook.proof.search.scope import Key

Pool = tuple[Exact, ...]


def _pool(values: Iterable[Exact], signs: Sequence[int] = (1, -1)) -> Pool:
    plain = (x.numerator if x.denominator == 1 else x for x in values)
    return tuple(dict.fromkeys(sign * x for x in plain for sign in signs))


def _fractions(text: str) -> list[Fraction]:
    return [Fraction(word) for word in text.split()]


SIMPLE = _pool(_fractions("0 1 2 1/2 3 1/3 2/3 1/4 3/4 4 3/2 5 1/10 10"))
_GENERIC = _pool(Fraction(top, bottom) for bottom in (4, 5, 7) for top in range(1, 3 * bottom))
_POOLS = {
    "generic": _GENERIC,
    "units": _pool([0, 1, 2]),
    "proper": _pool((x for x in _GENERIC if 0 < x < 1), signs=[1]),
    "simple": SIMPLE,
    "binary": (0, 1),
    "positive": _pool((x for x in _GENERIC if x > 0), signs=[1]),
    "negative": _pool((x for x in _GENERIC if x < 0), signs=[1]),
    "large": _pool([4, 6, 10, 20, 50, 120]),
    "tiny": _pool(_fractions("1/10 1/30 1/100 1/1000 99/100 101/100")),
    "vast": _pool([1000, 10**6, Fraction(1, 10**6), Fraction(1, 10**20), 1 - Fraction(1, 10**20)]),
}


class Drawer:
    """Draws the values for one problem.

    Attributes
    ----------
    landmarks
        The claim's constants, and values around and between them.
    """

    def __init__(self, problem: Problem, random: Random) -> None:
        self.problem, self.random = problem, random
        constants = [x for x in problem.constants if x]
        around = [x for c in constants for x in (c, c + 1, c - 1, 2 * c, c / 2)]
        self.landmarks = _pool([*around, *((low + high) / 2 for low, high in pairwise(constants))])
        nudge = Fraction(1, 1000)
        beside = _pool(x for c in constants for x in (1 / c, c + c * nudge, c - c * nudge, c * c))
        self._pools = {
            **_POOLS,
            "constants": _pool([0, 1, *constants]),
            "landmarks": self.landmarks + beside,
        }
        # Near the point of a limit, such a value could pass for the limit's own behaviour.
        if problem.has_limit:
            del self._pools["vast"]
        self._allowed: dict[tuple[str, Domain], Pool] = {}

    def filler(self, trial: int, largest_size: int) -> Callable[[Key], Exact]:
        """A source of values in one style: each variable has a pool, and may repeat one value."""
        random, names = self.random, list(self._pools)
        shared = "generic" if trial < 2 else names[trial // 2 % len(names)] if trial % 2 else None
        mirrored = trial > 1 and random.random() < 0.1
        styles: dict[int, tuple[Pool, bool]] = {}
        drawn: dict[tuple[int, ...], Exact] = {}

        def fill(key: Key) -> Exact:
            slot = key[0]
            domain = self.problem.domains[slot]
            if slot not in styles:
                name = shared or random.choice(["generic", "units", *names[:4], *names])
                uniform = trial > 1 and random.random() < 0.15
                styles[slot] = self._pool_for(slot, name, largest_size), uniform
            pool, uniform = styles[slot]
            twin = (0, *key[1:]) if mirrored else (1, slot) if uniform else None
            if twin in drawn and drawn[twin] in domain:
                return drawn[twin]
            value = random.choice(pool)
            if twin is not None:
                drawn[twin] = value
            return value

        return fill

    def _pool_for(self, slot: int, name: str, largest_size: int) -> Pool:
        domain, program = self.problem.domains[slot], self.problem.program
        counts = slot in program.extents or slot in program.subscripts
        if domain.is_integer and (counts or self.random.random() < 0.5):
            lowest = self.random.choice([0, 1, 1])
            labels = tuple(
                x for x in range(lowest, min(max(largest_size, 2), 50) + 1) if x in domain
            )
            if labels:
                return labels
        if (name, domain) not in self._allowed:
            pools = (self._pools[name], SIMPLE, self.landmarks)
            allowed = (tuple(x for x in pool if x in domain) for pool in pools)
            self._allowed[name, domain] = next(filter(None, allowed), ())
        if not self._allowed[name, domain]:
            raise UnsureError("no simple value meets the assumptions")
        return self._allowed[name, domain]
