"""Change the ranges of sums: peel terms off their ends until they match, or cut one at a step."""

from collections.abc import Hashable, Iterable
from functools import partial

from softmaxbook.proof.prover import indicators, products, signs, substitution, sums
from softmaxbook.proof.prover.facts import Facts
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    ONE,
    Atom,
    Binder,
    Entry,
    Index,
    IsPositive,
    Number,
    Poly,
    Sum,
)

MOST_PEELED = 3

# The first subscript that a range reaches, and the constant part of the last.
Window = tuple[Number, Number]


def _window(index: Index, body: Poly, by_array: bool) -> tuple[Hashable, Window]:
    """The family of ranges that may be aligned with this one, and the subscripts that it covers."""
    shifts = [
        (atom.name, subscript.terms.get((), 0))
        for atom in body.walk()
        if isinstance(atom, Entry)
        for subscript in atom.parts
        if index not in (subscript - index.poly).free
    ]
    least = min((shift for _, shift in shifts), default=0)
    first, last = index.low.terms.get((), 0), index.high.terms.get((), 0)
    arrays = frozenset(name for name, _ in shifts if by_array)
    return (index.high - last, arrays), (first + least, last + least)


def _peel(facts: Facts, common: dict[Hashable, Window], by_array: bool, atom: Atom) -> Poly | None:
    """Σ_{k=1}^{n} f(k) = f(1) + Σ_{k=1}^{n-1} f(k + 1) = Σ_{k=1}^{n-1} f(k) + f(n), if n >= 1."""
    if not isinstance(atom, Binder):
        return None
    family, window = _window(atom.counter, atom.argument, by_array)
    first, last = common.get(family, window)
    if not 0 < max(first - window[0], window[1] - last) <= MOST_PEELED:
        return None
    count, front = atom.counter.high, window[0] < first
    shorter = Index(atom.counter.label, ONE, count - 1)
    body = substitution.at(facts, atom, shorter.poly + int(front))
    end = atom.counter, ONE if front else count, indicators.is_positive(facts, count)
    if isinstance(atom, Sum):
        return sums.summation(facts, shorter, body) + sums.term_at(facts, atom.argument, *end)
    return products.multiply(facts, shorter, body) * (
        sums.term_at(facts, atom.argument - 1, *end) + 1
    )


def cut(facts: Facts, atom: Atom) -> Poly | None:
    """Σ_{k=1}^{n} [k <= m] f(k) = Σ_{k=1}^{m} f(k), if 0 <= m <= n; and [k > m] = 1 - [k <= m]."""
    if not isinstance(atom, Sum):
        return None
    index = atom.counter
    for step in atom.argument.atoms:
        line = step.argument.linear_in(index) if isinstance(step, IsPositive) else None
        body = atom.argument.by_power(step).get(1)
        if line is None or body is None or line[0].number not in (1, -1):
            continue
        rising = line[0].number == 1
        last = -line[1] if rising else line[1] - 1
        if signs.in_range(facts, last, NOUGHT, index.high):
            shorter = facts.work.index(last)
            head = substitution.substitute(facts, body, {index: shorter.poly})
            head = sums.summation(facts, shorter, head)
            return sums.summation(facts, index, body) - head if rising else head
    return None


def aligned(
    facts: Facts,
    polys: list[Poly],
    by_array: bool = True,
    also: Iterable[tuple[Index, Poly]] = (),
) -> list[Poly]:
    """The polynomials with each family of ranges cut down to what its members share.

    With `by_array`, only sums over the same arrays are of one family. `also` holds further ranges
    to cut down to, each with an expression in its index.
    """
    for _ in range(MOST_PEELED + 1):
        atoms = (atom for poly in polys for atom in poly.walk() if isinstance(atom, Binder))
        windows: dict[Hashable, set[Window]] = {}
        for index, body in [*also, *((atom.counter, atom.argument) for atom in atoms)]:
            family, window = _window(index, body, by_array)
            windows.setdefault(family, set()).add(window)
        common: dict[Hashable, Window] = {
            family: (max(first for first, _ in found), min(last for _, last in found))
            for family, found in windows.items()
            if len(found) > 1
        }
        rule = partial(_peel, facts, common, by_array)
        peeled = [substitution.rewrite(facts, poly, rule) for poly in polys] if common else polys
        if peeled == polys:
            break
        polys = peeled
    return polys
