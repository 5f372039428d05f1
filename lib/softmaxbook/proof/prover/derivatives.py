"""Differentiate by a symbol or by an entry of an array."""

from softmaxbook.proof.prover import elementary, indicators, rational, signs, substitution, sums
from softmaxbook.proof.prover.facts import POSITIVE, Facts, remembered
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    Atom,
    Entry,
    Exp,
    Group,
    Indicator,
    IsZero,
    Kink,
    Log,
    Poly,
    Power,
    Product,
    Stuck,
    Sum,
    product,
    term,
    total,
)


def derivative(facts: Facts, poly: Poly, variable: Entry) -> tuple[Poly, list[Poly]]:
    """The derivative, and the quantities that must not be 0 for the formula to hold.

    Those may mention the index of a sum, and are then meant for every value of it.
    """
    marked = _of_poly(facts, poly, variable)
    kinks = [atom for atom in marked.walk() if isinstance(atom, Kink)]
    if not kinks:
        return marked, []
    plain = substitution.rewrite(facts, marked, lambda a: NOUGHT if isinstance(a, Kink) else None)
    return plain, [kink.argument for kink in kinks]


def _mark(argument: Poly, kind: int) -> Poly:
    """Marks travel with the formula, so deltas collapse in them. Those of two kinds cannot cancel."""
    return term([(Kink(argument), kind)])


def _of_poly(facts: Facts, poly: Poly, variable: Entry) -> Poly:
    """The chain rule through each atom."""
    parts = []
    for atom in poly.atoms:
        if variable.name not in atom.names or not (inner := _of_atom(facts, atom, variable)):
            continue
        powers = poly.by_power(atom)
        outer = total(rest * term([(atom, n - 1)], n) for n, rest in powers.items() if n)
        if not isinstance(atom, Exp) and any(n.denominator != 1 for n in powers):
            outer += _mark(atom.base, 1)
        if not (isinstance(atom, Indicator) and _joins_smoothly(poly, atom)):
            parts.append(outer * inner)
    return total(parts)


def _joins_smoothly(poly: Poly, switch: Indicator) -> bool:
    """Whether the pieces on the two sides of u = 0 differ by a multiple of u², so that no kink is left."""
    line = poly.linear_in(switch)
    if line is None or any(isinstance(atom, Indicator) for atom in switch.argument.walk()):
        return False
    jump = dict(rational.factor(line[0])[1])
    return min(jump.values(), default=0) >= 0 and all(
        count > 0 and jump.get(base, 0) >= 2 for base, count in rational.factor(switch.argument)[1]
    )


@remembered
def _of_atom(facts: Facts, atom: Atom, variable: Entry) -> Poly:
    if isinstance(atom, Entry):
        if any(variable.name in subscript.names for subscript in atom.parts):
            raise Stuck("a derivative by a subscript")
        if len(atom.parts) != len(variable.parts):
            return NOUGHT
        pairs = zip(atom.parts, variable.parts, strict=True)
        return product(indicators.is_zero(facts, mine - theirs) for mine, theirs in pairs)
    if isinstance(atom, Power) and variable.name not in atom.argument.names:
        base, exponent = atom.parts
        lower = elementary.symbolic_power(facts, base, exponent - 1)
        smooth = exponent.integer and signs.has(facts, exponent, POSITIVE)
        outer = exponent * lower + (NOUGHT if smooth else _mark(base, 1))
        return outer * _of_poly(facts, base, variable)
    if len(atom.parts) > 1 and variable.name in atom.parts[0].names:
        raise Stuck("a derivative by an exponent or by the end of a range")
    inner = _of_poly(facts, atom.argument, variable)
    match atom:
        case Group():
            return inner
        case Exp():
            return atom.poly * inner
        case Log():
            return inner * rational.invert(atom.argument)
        case Indicator():
            return inner * _mark(atom.argument, 2 if isinstance(atom, IsZero) else 3)
        case Sum():
            return sums.summation(facts, atom.counter, inner)
        case Product():
            ratio = inner * (rational.invert(atom.argument) + _mark(atom.argument, 1))
            return atom.poly * sums.summation(facts, atom.counter, ratio)
    if inner:
        raise Stuck("a derivative with no rule")
    return NOUGHT
