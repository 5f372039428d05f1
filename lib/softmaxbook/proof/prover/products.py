"""Finite products in normal form."""

from softmaxbook.proof.prover import elementary, rational, signs, substitution, sums, totality
from softmaxbook.proof.prover.facts import POSITIVE, Facts, remembered
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    ONE,
    Index,
    Poly,
    Product,
    constant,
    product,
)


def of_positive(facts: Facts, index: Index, body: Poly) -> Poly:
    """Π u = exp(Σ log u) for u > 0."""
    return elementary.exp(facts, sums.summation(facts, index, elementary.log_abs(facts, body)))


@remembered
def multiply(facts: Facts, index: Index, body: Poly) -> Poly:
    """The product of `body` over `index`, which starts at 1. Π uv = Π u Π v."""
    if (terms := sums.written_out(facts, index, body)) is not None:
        return product(terms)
    if (collapsed := _collapse(facts, index, body)) is not None:
        return collapsed
    number, factors = rational.factor(body)
    parts = [elementary.symbolic_power(facts, constant(number), sums.length(facts, index))]
    for base, count in factors:
        if index not in base.free and count.denominator == 1:
            whole = elementary.symbolic_power(facts, base, sums.length(facts, index))
        elif signs.has(facts, base, POSITIVE):
            whole = of_positive(facts, index, base)
        else:
            whole = Product(*substitution.renumbered(facts, index, base)).poly
        parts.append(elementary.power(facts, whole, count))
    return product(parts)


def _collapse(facts: Facts, index: Index, body: Poly) -> Poly | None:
    """If every factor but the one that a delta picks is 1, the product is that one."""
    for atom in sorted(body.inside):
        found = sums.picked(facts, index, atom)
        if found and totality.supposing(facts, body, atom, NOUGHT) == ONE:
            on = substitution.substitute(facts, body, {atom: ONE})
            return ONE + sums.term_at(facts, on - 1, index, *found)
    return None
