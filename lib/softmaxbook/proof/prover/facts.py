"""What is known at one point of a proof."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from softmaxbook.proof.prover.polynomials import ONE, Atom, Entry, Index, Number, Poly, Stuck

# A set of signs is a bit mask.
NEGATIVE, ZERO, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7


def sign_of_number(number: Number) -> int:
    """The set that holds just the sign of `number`."""
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else ZERO


def mirrored(signs: int) -> int:
    """The signs of -u, given those of u."""
    return (signs & ZERO) | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def within(signs: int, allowed: int) -> bool:
    """Whether one set of signs is part of another."""
    return not signs & ~allowed


@dataclass(frozen=True)
class Fact:
    """The sign of `poly` is among `signs`, for all values of the indices in `every`.

    `subject` is the atom that an equation was written to define, if any.
    """

    poly: Poly
    signs: int
    every: tuple[Index, ...] = ()
    subject: Atom | None = None


class Exhausted(Exception):
    """The proof has used up its allowance of work."""


class Work:
    """What all branches of one proof share.

    That is an allowance of steps, a supply of new names, and the signs from `visible_signs`.
    """

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self.noted: dict[Poly, int] = {}
        self._names = 0

    def spend(self, steps: int = 1) -> None:
        """Count work, and raise `Exhausted` when the allowance is used up."""
        self.steps -= steps
        if self.steps < 0:
            raise Exhausted

    def name(self, stem: str) -> str:
        """A name that nothing else in this proof has."""
        self._names += 1
        return f"{stem}'{self._names}"

    def symbol(self, stem: str, signs: int = ANY) -> Entry:
        """A new real symbol."""
        return Entry(self.name(stem), signs, False)

    def index(self, high: Poly, stem: str = "k") -> Index:
        """A new free index from 1 to `high`."""
        return Index(self.name(stem), ONE, high)


class Facts:
    """An immutable list of facts, with the results that have been worked out from them."""

    def __init__(self, work: Work, known: tuple[Fact, ...] = ()) -> None:
        self.work = work
        self.known = known
        self.results: dict[Hashable, Any] = {}

    def plus(self, more: Iterable[Fact]) -> Facts:
        """These facts and some more."""
        known = tuple(dict.fromkeys([*self.known, *more]))
        if len(known) == len(self.known):
            return self
        for fact in known[len(self.known) :]:
            if any(isinstance(index.label, int) for index in fact.poly.free - set(fact.every)):
                raise Stuck("a fact about the index of a sum")
        return self.results.setdefault(known[len(self.known) :], Facts(self.work, known))

    def without(self, poly: Poly) -> Facts:
        """These facts, but for those that give the sign of `poly`."""
        others = tuple(fact for fact in self.known if fact.poly != poly)
        return self.results.setdefault(poly, Facts(self.work, others))

    def assuming(self, poly: Poly, signs: int) -> Facts:
        """These facts, and that the sign of `poly` is among `signs`."""
        return self.plus([Fact(poly, signs)])


Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


def remembered(
    function: Callable[Concatenate[Facts, Arguments], Value],
) -> Callable[Concatenate[Facts, Arguments], Value]:
    """Keep a function's results with the facts that they rest on, and charge for each new one."""

    @wraps(function)
    def lookup(facts: Facts, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Value:
        key = (function, *arguments, *named.items())
        if key not in facts.results:
            facts.work.spend()
            facts.results[key] = function(facts, *arguments, **named)
        return facts.results[key]

    return lookup


@remembered
def new_name(facts: Facts, stem: str, poly: Poly) -> str:
    """A name that `facts` and `poly` do not mention, the same each time so that results are reused."""
    return facts.work.name(stem)
