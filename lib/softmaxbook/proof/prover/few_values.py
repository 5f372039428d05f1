"""Quantities with a few possible values, such as a label that is 0 or 1."""

from softmaxbook.proof.prover import instances, rational, signs, substitution, sums, totality
from softmaxbook.proof.prover.facts import ZERO, Facts, remembered
from softmaxbook.proof.prover.polynomials import (
    Atom,
    Entry,
    Index,
    Number,
    Poly,
    Sum,
    constant,
    product,
    total,
)

MOST_VALUES = 6


def roots(poly: Poly) -> list[Number] | None:
    """The roots of a polynomial in one symbol or entry, if they are all rational."""
    if len(poly.atoms) != 1 or not isinstance(poly.atoms[0], Entry | Index):
        return None
    found: list[Number] = []
    for base, count in rational.factor(poly)[1]:
        if (root := (poly.atoms[0].poly - base).number) is None:
            return None
        found += [root] * (count > 0)
    return sorted(found)


@remembered
def possible(facts: Facts, atom: Atom) -> list[Number] | None:
    """The values left to `atom` by an equation or, for an integer, by its bounds, if they are few."""
    if not isinstance(atom, Entry | Index):
        return None
    for fact in instances.about(facts, atom.poly):
        if fact.signs == ZERO and fact.poly.atoms == [atom] and (found := roots(fact.poly)):
            return found
    if not atom.integer:
        return None
    ends = [(side, bound.number) for side, bound, _ in signs.bounds_of(facts, atom)]
    lows, highs = ([x for side, x in ends if side == s and x is not None] for s in (1, -1))
    if not lows or not highs or min(highs) - max(lows) >= MOST_VALUES:
        return None
    nearby = range(int(max(lows)) - 1, int(min(highs)) + 2)
    return [value for value in nearby if signs.sign(facts, atom.poly - value) & ZERO] or None


def whole(facts: Facts, poly: Poly) -> bool:
    """Whether `poly` is known to be an integer."""
    if poly.integer:
        return True
    for atom in poly.atoms:
        if found := possible(facts, atom):
            cases = (substitution.substitute(facts, poly, {atom: constant(v)}) for v in found)
            return all(whole(facts, case) for case in cases)
    return False


def interpolated(facts: Facts, atom: Atom) -> Poly | None:
    """Rewrite a sum so that its summand is a polynomial of least degree in such a quantity.

    If y is one of v_1, ..., v_n, then f(y) = Σ_a f(v_a) Π_{b≠a} (y - v_b) / (v_a - v_b).
    """
    if not isinstance(atom, Sum):
        return None
    body = atom.argument
    for label in sorted(body.inside):
        varies = isinstance(label, Entry) and atom.counter in label.free
        if not varies or not (found := possible(facts, label)):
            continue
        deep = any(label in other.inside for other in body.atoms if other != label)
        if not deep and all(power in range(len(found)) for power in body.by_power(label)):
            continue
        parts = [
            there * product((label.poly - v) / (value - v) for v in found if v != value)
            for value in found
            if (there := totality.supposing(facts, body, label, constant(value))) is not None
        ]
        if len(parts) == len(found):
            return sums.summation(facts, atom.counter, total(parts))
    return None
