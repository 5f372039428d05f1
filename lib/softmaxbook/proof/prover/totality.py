"""Keep every normal form defined at every point.

The algebra takes u / u for 1, exp(log |u|) for |u| and a root for a real number, wherever they
stand. So a formula that is defined only where some guard is 1 cannot just be multiplied by the
guard: [x > 0] / max(0, x) would become 1 / x. Such guards are the condition of a branch, that a
sum has a term, and that a subscript is in its range.
"""

from collections.abc import Iterator

from softmaxbook.proof.prover import elementary, indicators, signs, substitution
from softmaxbook.proof.prover.facts import ANY, NONNEGATIVE, NONZERO, POSITIVE, Facts, remembered
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    ONE,
    Atom,
    Exp,
    Factorial,
    Index,
    Kink,
    Log,
    Number,
    Poly,
    Power,
    Stuck,
    product,
    total,
)

# A quantity, and the signs that it must be among.
Need = tuple[Poly, int]


def _of_function(facts: Facts, atom: Atom) -> Iterator[Need]:
    """What an atom needs of its first part."""
    match atom:
        case Log():
            yield atom.argument, NONZERO
        case Factorial():
            yield atom.argument + 1, POSITIVE
        case Power():
            divides = not signs.has(facts, atom.argument, NONNEGATIVE)
            yield atom.parts[0], _for_base(atom.argument.integer, divides)


def _of_power(atom: Atom, power: Number) -> Iterator[Need]:
    if not isinstance(atom, Exp) and (power < 0 or power.denominator != 1):
        yield atom.base, _for_base(power.denominator == 1, power < 0)


def _for_base(whole: bool, divides: bool) -> int:
    return (ANY if whole else NONNEGATIVE) & (NONZERO if divides else ANY)


def needs(facts: Facts, poly: Poly) -> Iterator[Need]:
    """Signs under which `poly` is real. Without 0, they make it smooth but for its indicators."""
    for atom in poly.walk():
        yield from _of_function(facts, atom)
    for atom, power in poly.powers():
        yield from _of_power(atom, power)


def _met(facts: Facts, needed: Iterator[Need]) -> bool:
    return all(signs.has(facts, poly, wanted) for poly, wanted in needed)


@remembered
def defined(facts: Facts, poly: Poly) -> bool:
    """Whether the quick test of signs shows that `poly` is real."""
    return _met(facts, needs(facts, poly))


def supposing(facts: Facts, poly: Poly, atom: Atom, value: Poly) -> Poly | None:
    """`poly` with a value that `atom` may not have, or None unless it is sure to stay real."""
    try:
        supposed = substitution.substitute(facts, poly, {atom: value})
    except Stuck:
        return None
    # What `poly` needs itself is met, whether or not the quick test can tell.
    granted = set(needs(facts, poly))
    more = (need for need in needs(facts, supposed) if need not in granted)
    return supposed if _met(facts, more) else None


def only_where(facts: Facts, poly: Poly, guard: Poly) -> Poly:
    """`poly` where `guard` is 1, and 0 elsewhere."""
    return guard * _extended(facts, poly, guard) if guard else NOUGHT


def summand(facts: Facts, index: Index, body: Poly) -> Poly:
    """`body`, fit to go under a sum or product over `index`, which starts at 1.

    A factor without the index will leave the sum, and must then be real even if the sum is empty.
    """
    return _extended(facts, body, indicators.is_positive(facts, index.high), staying=index)


def _extended(facts: Facts, poly: Poly, guard: Poly, staying: Index | None = None) -> Poly:
    """A formula that is `poly` where `guard` is 1, and has some real value where it is 0."""
    if guard == ONE or defined(facts, poly):
        return poly
    # A sum in `poly` could capture an index in the guard, so a symbol stands in for it.
    switch = facts.work.symbol("guard")
    switched = _switched(facts, poly, switch.poly, staying)
    return substitution.substitute(facts, switched, {switch: guard})


def _switched(facts: Facts, poly: Poly, switch: Poly, staying: Index | None) -> Poly:
    """`poly`, in which each argument that may be out of its domain is 1 where `switch` is 0.

    One that depends on the index `staying` is left as it is.
    """

    def safe(argument: Poly, needed: Iterator[Need]) -> Poly:
        return (
            argument
            if staying in argument.free or _met(facts, needed)
            else switch * (argument - 1) + 1
        )

    def factor(atom: Atom, power: Number) -> Poly:
        value = atom.base
        if not isinstance(atom, Kink) and not defined(facts, value):
            first, *others = (_switched(facts, part, switch, staying) for part in atom.parts)
            parts = [safe(first, _of_function(facts, atom)), *others]
            value = substitution.rebuild(facts, atom, parts)
        return elementary.power(facts, safe(value, _of_power(atom, power)), power)

    return total(
        product(factor(*pair) for pair in monomial) * coefficient
        for monomial, coefficient in poly.ordered
    )
