"""Use the known equations: solve each for one atom, and replace that atom everywhere."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from softmaxbook.proof.prover import (
    few_values,
    indicators,
    instances,
    ranges,
    rational,
    signs,
    substitution,
)
from softmaxbook.proof.prover.facts import ANY, NONNEGATIVE, NONZERO, ZERO, Fact, Facts, remembered
from softmaxbook.proof.prover.polynomials import (
    Atom,
    Binder,
    Entry,
    Exp,
    Group,
    Index,
    Kink,
    Poly,
    Stuck,
    Sum,
)


@dataclass(frozen=True)
class Solution:
    """`atom` equals `value`, for all values of the indices in `every`."""

    atom: Atom
    value: Poly
    every: tuple[Index, ...]

    def image(self, facts: Facts, atom: Atom) -> Poly | None:
        """The value of `atom`, if it is an instance of the one that was solved for."""
        if not self.every:
            return self.value if atom == self.atom else None
        if type(atom) is type(self.atom) and self.atom.names <= atom.names:
            for chosen in instances.matches(facts, self.every, self.atom.poly, atom.poly):
                if substitution.substitute(facts, self.atom.poly, chosen) == atom.poly:
                    return substitution.substitute(facts, self.value, chosen)
        return None

    def applied(self, facts: Facts, poly: Poly) -> Poly:
        """`poly` with every instance replaced."""
        if not self.atom.names <= poly.names:
            return poly
        return substitution.rewrite(facts, poly, partial(self.image, facts))


def _preference(fact: Fact, atom: Atom) -> tuple[bool, bool, bool, int, str]:
    """The atom that was defined; then sums; then symbols, entries and indices; the longest first."""
    return atom == fact.subject, isinstance(atom, Sum), not isinstance(atom, Exp), len(atom), atom


def _is_divisor(facts: Facts, poly: Poly) -> bool:
    """Whether `poly`, or else each of its factors, is known not to be 0."""
    return signs.has(facts, poly, NONZERO) or (
        len(poly.terms) > 1 and signs.has(facts, indicators.essential(facts, poly), NONZERO)
    )


def _solve(facts: Facts, fact: Fact) -> Solution | None:
    """Solve a x + b = 0 for x, where a is not 0. A constant a is preferred."""
    poly = rational.together(fact.poly)[0]
    found = []
    for source in dict.fromkeys([fact.poly, poly]):
        for atom in source.atoms:
            line = source.linear_in(atom)
            general = atom.free >= set(fact.every) and atom not in fact.every
            if (
                not line
                or not general
                or isinstance(atom, Group | Kink)
                or not atom.free | atom.names
            ):
                continue
            if _is_divisor(facts, line[0]):
                value = -line[1] * rational.invert(line[0])
                if value.integer or not atom.integer:
                    rank = (atom == fact.subject, not line[0].atoms, _preference(fact, atom))
                    found.append((rank, Solution(atom, value, fact.every)))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _inherited(facts: Facts, solution: Solution) -> Iterator[Fact]:
    """What the form of the atom said about it, now said of its value."""
    atom, value, every = solution.atom, solution.value, solution.every
    if isinstance(atom, Index):
        yield from (Fact(gap, NONNEGATIVE, every) for gap in (value - atom.low, atom.high - value))
    elif (known := signs.of_atom(facts, atom)) != ANY:
        yield Fact(value, known, every)


def _rewritten(facts: Facts, solution: Solution, fact: Fact) -> Fact:
    try:
        every = tuple(solution.applied(facts, index.poly).atoms[0] for index in fact.every)
        poly = solution.applied(facts, fact.poly)
    except Stuck:
        return fact
    return replace(fact, poly=poly, every=tuple(i for i in every if isinstance(i, Index)))


def _has_sum(fact: Fact) -> bool:
    return not isinstance(fact.subject, Entry) and any(
        isinstance(a, Binder) for a in fact.poly.atoms
    )


def _align(facts: Facts, goal: Poly, known: list[Fact]) -> tuple[Poly, list[Fact]]:
    goal, *polys = ranges.aligned(facts, [goal, *(fact.poly for fact in known)])
    return goal, [replace(fact, poly=poly) for fact, poly in zip(known, polys, strict=True)]


@remembered
def simplify(facts: Facts, goal: Poly) -> tuple[Facts, Poly] | None:
    """The facts and the goal once the equations are used, or None if the facts contradict each other.

    The old facts stay, so nothing is lost. Equations about sums come last, after the ranges of all
    sums are aligned, since a definition can bring in new sums.
    """
    known = sorted(facts.known, key=lambda fact: (fact.signs != ZERO, _has_sum(fact)))
    solutions: list[Solution] = []
    for position in range(sum(fact.signs == ZERO for fact in known)):
        if _has_sum(known[position]):
            goal, known = _align(facts, goal, known)
        if solution := _solve(facts, known[position]):
            done, known = known[: position + 1], known[position + 1 :]
            known = [_rewritten(facts, solution, fact) for fact in known]
            known = [*done, *known, *_inherited(facts, solution)]
            if any(signs.refutes(facts, fact) for fact in known):
                return None
            goal = solution.applied(facts, goal)
            solutions.append(solution)
    for _ in range(3):
        before = goal
        goal, known = _align(facts, goal, known)
        for solution in solutions:
            goal = solution.applied(facts, goal)
        if facts.known:
            goal = substitution.rewrite(facts, goal, partial(few_values.interpolated, facts))
        if goal == before:
            break
    return facts.plus(fact for fact in known if fact.poly.atoms), goal
