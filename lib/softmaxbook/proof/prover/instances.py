"""Apply a fact about every row to the rows that an expression mentions."""

from collections.abc import Iterator
from itertools import islice, product

from softmaxbook.proof.prover import signs, substitution
from softmaxbook.proof.prover.facts import Fact, Facts, remembered
from softmaxbook.proof.prover.polynomials import Atom, Binder, Entry, Index, Poly, Stuck

MOST_INSTANCES = 16


def _subscripts(poly: Poly, bound: frozenset[Index]) -> Iterator[tuple[tuple[str, int], Poly]]:
    for atom in poly.atoms:
        inner = bound | {atom.counter} if isinstance(atom, Binder) else bound
        for position, part in enumerate(atom.parts):
            if isinstance(atom, Entry) and not part.free & bound:
                yield (atom.name, position), part
            yield from _subscripts(part, inner)


@remembered
def subscripts(facts: Facts, poly: Poly) -> list[tuple[tuple[str, int], Poly]]:
    """Each (array, position) in `poly` with a subscript there that no sum in `poly` binds."""
    return list(dict.fromkeys(_subscripts(poly, frozenset())))


def candidates(facts: Facts, index: Index, pattern: Poly, target: Poly) -> list[Poly]:
    """The values of `index` at which a subscript in `pattern` is the same as one in `target`."""
    found = []
    for place, subscript in subscripts(facts, pattern):
        offset = subscript - index.poly
        if index not in offset.free:
            found += [value - offset for at, value in subscripts(facts, target) if at == place]
    return list(dict.fromkeys(found))


def matches(
    facts: Facts, every: tuple[Index, ...], pattern: Poly, target: Poly
) -> Iterator[dict[Atom, Poly]]:
    """Values for the indices `every`, each in its range, that bring `pattern` close to `target`."""
    choices = [
        candidates(facts, index, pattern, target) or [index.low] * (index not in pattern.free)
        for index in every
    ]
    for values in islice(product(*choices), MOST_INSTANCES):
        chosen: dict[Atom, Poly] = dict(zip(every, values, strict=True))
        if all(
            signs.in_range(facts, chosen[index], *substitution.limits(facts, index, chosen))
            for index in every
        ):
            yield chosen


@remembered
def about(facts: Facts, poly: Poly) -> list[Fact]:
    """The facts with no quantifier, and the instances of the others that bear on `poly`."""
    found = []
    for fact in facts.known:
        if not fact.every:
            found.append(fact)
        elif fact.poly.names & poly.names:
            for chosen in matches(facts, fact.every, fact.poly, poly):
                try:
                    instance = substitution.substitute(facts, fact.poly, chosen)
                except Stuck:
                    continue
                found.append(Fact(instance, fact.signs))
    return found
