"""The signs that a polynomial can take, as far as its form and linear arithmetic show.

This is the quick test that the normal form relies on. It never splits cases or rewrites; `goals`
has the full search.
"""

from collections.abc import Iterator
from functools import reduce

from softmaxbook.proof.prover import constants, instances, linear
from softmaxbook.proof.prover.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Fact,
    Facts,
    mirrored,
    remembered,
    sign_of_number,
    within,
)
from softmaxbook.proof.prover.polynomials import (
    ONE,
    Atom,
    Entry,
    Exp,
    Factorial,
    Group,
    Index,
    Indicator,
    Log,
    Monomial,
    Number,
    Poly,
    Power,
    Product,
    Sum,
    total,
)

MOST_UNKNOWNS = 24


def times(left: int, right: int) -> int:
    """The signs of a product."""
    return (
        (right if left & POSITIVE else 0)
        | (mirrored(right) if left & NEGATIVE else 0)
        | (left & ZERO)
    )


def plus(left: int, right: int) -> int:
    """The signs of a sum."""
    strict = (left | right) & NONZERO
    return ANY if strict == NONZERO else strict | (left & right & ZERO)


def raised(signs: int, power: Number) -> int:
    """The signs of a power, where it is defined."""
    if power.denominator != 1 or power % 2 == 0:
        signs = (signs & ZERO) | (POSITIVE if signs != ZERO else 0)
    return (signs & NONZERO or NONZERO) if power < 0 else signs


def summed(facts: Facts, count: Poly, body: Poly) -> int:
    """The signs of a sum of `count` terms."""
    each = sign(facts, body)
    return plus(each, each) | (0 if has(facts, count, POSITIVE) else ZERO)


def note(facts: Facts, poly: Poly, known: int) -> None:
    """Record signs of `poly` that hold in every branch of the proof."""
    known &= noted(facts, poly)
    facts.work.noted[poly / poly.lead] = times(sign_of_number(poly.lead), known)


def noted(facts: Facts, poly: Poly) -> int:
    """The signs that were recorded for `poly` or a multiple of it."""
    if len(poly.terms) < 2 or not facts.work.noted:
        return ANY
    return times(sign_of_number(poly.lead), facts.work.noted.get(poly / poly.lead, ANY))


def of_atom(facts: Facts, atom: Atom) -> int:
    """The signs that the form of an atom allows."""
    match atom:
        case Entry():
            return atom.signs
        case Exp() | Factorial():
            return POSITIVE
        case Indicator():
            return NONNEGATIVE
        case Group():
            return sign(facts, atom.argument)
        case Log() if has(facts, atom.argument, NONNEGATIVE):
            return sign(facts, atom.argument - 1)
        case Power() if has(facts, atom.parts[0], NONNEGATIVE):
            return NONNEGATIVE
        case Product():
            each = sign(facts, atom.argument)
            return each | POSITIVE
        case Sum():
            return summed(facts, atom.counter.high, atom.argument)
    return ANY


def _of_monomial(facts: Facts, monomial: Monomial) -> int:
    if len(monomial) == 1 and monomial[0][1] == 1:
        return of_atom(facts, monomial[0][0])
    each = (raised(sign(facts, atom.base), power) for atom, power in monomial)
    return reduce(times, each, POSITIVE)


def exponent_of(monomial: Monomial) -> Poly:
    """The u for which exp(u) is the product of the exponentials in `monomial`."""
    return total(atom.argument * power for atom, power in monomial if isinstance(atom, Exp))


def _rows(fact: Fact) -> Iterator[linear.Row]:
    if within(fact.signs, NONNEGATIVE):
        yield fact.poly, not fact.signs & ZERO
    if within(fact.signs, NONPOSITIVE):
        yield -fact.poly, not fact.signs & ZERO


def _own_rows(facts: Facts, monomial: Monomial) -> Iterator[linear.Row]:
    """What the form of a monomial says: its sign, and any bounds."""
    poly = Poly({monomial: 1})
    yield from _rows(Fact(poly, _of_monomial(facts, monomial)))
    if isinstance(poly.atom, Index):
        yield from [(poly - poly.atom.low, False), (poly.atom.high - poly, False)]
    elif isinstance(poly.atom, Indicator):
        yield ONE - poly, False
    elif ends := constants.enclosure(poly):
        yield from [(poly - ends[0], False), (-poly + ends[1], False)]
    elif all(isinstance(atom, Exp) for atom, _ in monomial):
        yield from _rows(Fact(poly - 1, sign(facts, exponent_of(monomial))))


@remembered
def rows_about(facts: Facts, poly: Poly) -> list[linear.Row]:
    """The inequalities that are linked to `poly` through shared monomials."""
    rows: dict[linear.Row, None] = {}
    unknowns = [monomial for monomial, _ in poly.ordered if monomial]
    for monomial in unknowns:
        new = list(_own_rows(facts, monomial))
        for fact in instances.about(facts, Poly({monomial: 1})):
            if monomial in fact.poly.terms:
                new += _rows(fact)
        for row in new:
            rows[row] = None
            if len(unknowns) < MOST_UNKNOWNS:
                unknowns += [m for m, _ in row[0].ordered if m and m not in unknowns]
    return list(rows)


def bounds_of(facts: Facts, atom: Atom) -> Iterator[tuple[int, Poly, bool]]:
    """Each known bound: 1 if it is below the atom and -1 if above, its value, and its strictness."""
    for row, strict in rows_about(facts, atom.poly):
        line = row.linear_in(atom)
        if line and (slope := line[0].number):
            yield (1 if slope > 0 else -1), -line[1] / slope, strict


def _deduce(facts: Facts, poly: Poly) -> int:
    each = (times(sign_of_number(c), _of_monomial(facts, m)) for m, c in poly.terms.items())
    signs = reduce(plus, each, ZERO)
    if signs in (POSITIVE, NEGATIVE, ZERO) or len(poly.terms) > MOST_UNKNOWNS:
        return signs
    if poly.terms.get((), 0) and linear.misses_zero(poly):
        signs &= NONZERO
    if ends := constants.enclosure(poly):
        return POSITIVE if ends[0] > 0 else NEGATIVE if ends[1] < 0 else signs
    for fact in instances.about(facts, poly):
        if fact.poly and fact.poly * poly.lead == poly * fact.poly.lead:
            signs &= times(sign_of_number(poly.lead * fact.poly.lead), fact.signs)
    rows = rows_about(facts, poly)
    for other, known in facts.work.noted.items():
        if other.terms.keys() <= poly.terms.keys() | {()}:
            rows = [*rows, *_rows(Fact(other, known))]
    if not (poly.integer or facts.known) and all(len(row.terms) == 1 for row, _ in rows):
        return signs
    facts.work.spend(len(rows) // 2)
    for side, direction in ((poly, POSITIVE), (-poly, NEGATIVE)):
        if signs & direction and linear.contradictory([*rows, (side, True)]):
            signs &= ~direction
    if (
        signs & ZERO
        and signs != ANY
        and linear.contradictory([*rows, (poly, False), (-poly, False)])
    ):
        signs &= ~ZERO
    return signs or ANY


def sign(facts: Facts, poly: Poly) -> int:
    """A set of signs that holds the sign of `poly`."""
    if poly.number is not None:
        return sign_of_number(poly.number)
    key = (sign, poly)
    if key not in facts.results:
        facts.work.spend()
        # A question that comes up again while it is being answered learns nothing.
        facts.results[key] = ANY
        facts.results[key] = _deduce(facts, poly)
    return facts.results[key] & noted(facts, poly) or ANY


def has(facts: Facts, poly: Poly, allowed: int) -> bool:
    """Whether the sign of `poly` is known to be among those allowed."""
    return within(sign(facts, poly), allowed)


def in_range(facts: Facts, value: Poly, low: Poly, high: Poly) -> bool:
    """Whether `value` is known to be an integer from `low` to `high`."""
    return value.integer and all(
        has(facts, gap, NONNEGATIVE) for gap in (value - low, high - value)
    )


def refutes(facts: Facts, fact: Fact) -> bool:
    """Whether a fact with no quantifier is known to be false."""
    return not fact.every and not sign(facts, fact.poly) & fact.signs
