"""Rules that start at one value of a variable and move to the value in question."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from softmaxbook.proof.prover import cases, derivatives, rational, signs, substitution, totality
from softmaxbook.proof.prover.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Facts,
    new_name,
)
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    ONE,
    Atom,
    Binder,
    Entry,
    Exp,
    Index,
    Indicator,
    Log,
    Poly,
    constant,
)

if TYPE_CHECKING:
    from softmaxbook.proof.prover.goals import Goal


def _defined(goal: Goal, facts: Facts, poly: Poly, only: int = ANY) -> bool:
    """The goal is known to be defined only at its own point, so any other must be examined."""
    needs = ((base, wanted & only) for base, wanted in totality.needs(facts, poly))
    return all(wanted == ANY or goal.shows(base, wanted, facts) for base, wanted in needs)


def induction(goal: Goal) -> bool:
    """A statement holds at n if it holds at the least value, and at k + 1 given k, for k < n."""
    ends = (atom.counter.high for atom in goal.poly.walk() if isinstance(atom, Binder))
    for n in dict.fromkeys(atom for end in ends for atom in end.atoms):
        tied = any(n in index.inside for index in goal.poly.free if index != n)
        if not isinstance(n, Entry | Index) or n not in goal.poly.inside or tied or not n.integer:
            continue
        starts = [n.low] if isinstance(n, Index) else [ONE, NOUGHT]
        starts = [each for each in starts if signs.has(goal.facts, n.poly - each, NONNEGATIVE)]
        if starts and _climbs(goal, n, starts[0]):
            return True
    return False


def _climbs(goal: Goal, n: Atom, start: Poly) -> bool:
    k = Index(new_name(goal.facts, "k", goal.poly), start, n.poly - 1)
    facts = goal.facts.assuming(n.poly - start, POSITIVE)
    first = substitution.substitute(goal.facts, goal.poly, {n: start})
    if not (_defined(goal, goal.facts, first) and goal.shows(first)):
        return False
    here, after = (substitution.substitute(facts, goal.poly, {n: k.poly + s}) for s in (0, 1))
    if not (_defined(goal, facts, here) and _defined(goal, facts, after)):
        return False
    return goal.shows(after - here, goal.wanted | ZERO, facts) or goal.shows(
        after, facts=facts.assuming(here, goal.wanted)
    )


def slope(goal: Goal) -> bool:
    """If f(c) >= 0 and f rises from c towards x, then f(x) >= 0, by the mean value theorem."""
    atoms = list(goal.poly.walk())
    if any(isinstance(atom, Indicator | Binder) for atom in atoms):
        return False
    curved = frozenset().union(*(atom.inside for atom in atoms if isinstance(atom, Exp | Log)))
    variables = [a for a in atoms if isinstance(a, Entry) and not a.integer and a in curved]
    starts = [NOUGHT, ONE, constant(Fraction(1, 2)), *(x.poly for x in variables)]
    return len(variables) <= 3 and any(
        goal.tries(_rises, x, start)
        for x in variables
        for start in dict.fromkeys(
            [*starts, *(end for _, end, _ in signs.bounds_of(goal.facts, x))]
        )
        if start != x.poly
    )


def _rises(goal: Goal, x: Entry, start: Poly) -> bool:
    there = substitution.substitute(goal.facts, goal.poly, {x: start})
    there = NOUGHT if rational.vanishes(there) else there
    if not signs.has(goal.facts, there, NONNEGATIVE):
        return False
    ahead = signs.has(goal.facts, there, goal.wanted)
    if not ahead and not signs.has(goal.facts, x.poly - start, NONZERO):
        return False
    between = Entry(new_name(goal.facts, "x", goal.poly), ANY, False)
    moved = substitution.substitute(goal.facts, goal.poly, {x: between.poly})
    rate, _ = derivatives.derivative(goal.facts, moved, between)
    for side, direction in ((POSITIVE, 1), (NEGATIVE, -1)):
        if facts := cases.narrowed(goal.facts, x.poly - start, side):
            past, short = (between.poly - start) * direction, (x.poly - between.poly) * direction
            closed = facts.assuming(past, NONNEGATIVE).assuming(short, NONNEGATIVE)
            inside = facts.assuming(past, POSITIVE).assuming(short, POSITIVE)
            wanted = NONNEGATIVE if ahead else POSITIVE
            smooth = _defined(goal, closed, moved, only=NONZERO)
            if not (smooth and goal.shows(rate * direction, wanted, inside)):
                return False
    return True
