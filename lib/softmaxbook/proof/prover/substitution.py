"""Replace atoms, without capturing an index, and put the result back in normal form."""

from collections.abc import Callable, Iterable, Mapping
from itertools import count

from softmaxbook.proof.prover import elementary, indicators, products, sums
from softmaxbook.proof.prover.facts import Facts, remembered
from softmaxbook.proof.prover.polynomials import (
    ONE,
    Atom,
    Binder,
    Entry,
    Exp,
    Factorial,
    Group,
    Index,
    IsPositive,
    IsZero,
    Kink,
    Log,
    Number,
    Poly,
    Power,
    Product,
    Sum,
    product,
    term,
    total,
)


def unused_number(indices: Iterable[Index]) -> int:
    """The least number that none of the indices has."""
    taken = {index.label for index in indices}
    return next(number for number in count() if number not in taken)


def rebuild(facts: Facts, atom: Atom, parts: list[Poly]) -> Poly:
    """The atom of the same kind as `atom` on other parts."""
    index = parts[0].atom
    match atom:
        case Entry():
            return Entry(atom.name, atom.signs, atom.integer, *parts).poly
        case Index():
            return Index(atom.label, *parts).poly
        case Group():
            return parts[0]
        case Exp():
            return elementary.exp(facts, parts[0])
        case Log():
            return elementary.log_abs(facts, parts[0])
        case Factorial():
            return elementary.factorial(facts, parts[0])
        case Power():
            return elementary.symbolic_power(facts, *parts)
        case IsPositive():
            return indicators.is_positive(facts, parts[0])
        case IsZero():
            return indicators.is_zero(facts, parts[0])
        case Sum() if isinstance(index, Index):
            return sums.summation(facts, index, parts[1])
        case Product() if isinstance(index, Index):
            return products.multiply(facts, index, parts[1])
    assert isinstance(atom, Kink)
    return Kink(parts[0]).poly


def map_atoms(facts: Facts, poly: Poly, image: Callable[[Atom], Poly | None]) -> Poly:
    """Replace each factor of each term by its image, or keep it where that is None."""
    images = {atom: value for atom in poly.atoms if (value := image(atom)) is not None}
    if not images:
        return poly
    terms = []
    for monomial, coefficient in poly.ordered:
        kept = term([pair for pair in monomial if pair[0] not in images], coefficient)
        changed: list[tuple[Poly, Number]] = [(images[a], n) for a, n in monomial if a in images]
        terms.append(product([kept, *(elementary.power(facts, *pair) for pair in changed)]))
    facts.work.spend(len(terms) // 8)
    return total(terms)


@remembered
def _substituted(facts: Facts, atom: Atom, pairs: tuple[tuple[Atom, Poly], ...]) -> Poly:
    values = dict(pairs)
    if isinstance(atom, Binder):
        staying = [index for index in atom.free if index not in values]
        arriving = [index for value in values.values() for index in value.free]
        number = unused_number(staying + arriving)
        values[atom.counter] = Index(number, *limits(facts, atom.counter, values)).poly
    return rebuild(facts, atom, [substitute(facts, part, values) for part in atom.parts])


def substitute(facts: Facts, poly: Poly, values: Mapping[Atom, Poly]) -> Poly:
    """Replace atoms at any depth, all at once."""
    values = {old: new for old, new in values.items() if new != old.poly}

    def image(atom: Atom) -> Poly | None:
        if atom in values:
            return values[atom]
        pairs = tuple(pair for pair in values.items() if pair[0] in atom.inside)
        return _substituted(facts, atom, pairs) if pairs else None

    return map_atoms(facts, poly, image)


def limits(facts: Facts, index: Index, values: Mapping[Atom, Poly]) -> tuple[Poly, Poly]:
    """The ends of the range of `index`, with atoms replaced."""
    return substitute(facts, index.low, values), substitute(facts, index.high, values)


def rewrite(facts: Facts, poly: Poly, rule: Callable[[Atom], Poly | None]) -> Poly:
    """Apply `rule` at any depth, under sums too. It returns an equal value for an atom, or None."""
    images: dict[Atom, Poly | None] = {}

    def image(atom: Atom) -> Poly | None:
        if atom not in images:
            value = rule(atom)
            if value is None:
                parts = [map_atoms(facts, part, image) for part in atom.parts]
                if tuple(parts) != atom.parts:
                    value = map_atoms(facts, rebuild(facts, atom, parts), rule)
            images[atom] = value
        return images[atom]

    return map_atoms(facts, poly, image)


def at(facts: Facts, binder: Binder, value: Poly) -> Poly:
    """The term of a sum or product at one value of its index."""
    return substitute(facts, binder.argument, {binder.counter: value})


def renumbered(facts: Facts, index: Index, body: Poly) -> tuple[Index, Poly]:
    """Give `index` the number that it has as the index of a sum or product of `body`."""
    numbered = Index(unused_number((body.free | index.free) - {index}), ONE, index.high)
    return numbered, substitute(facts, body, {index: numbered.poly})
