"""Turn hypotheses into facts. One that cannot be read is left out, which only makes proofs harder."""

from collections.abc import Iterable, Iterator

import sympy
from sympy import Basic
from sympy.core.relational import Relational

from softmaxbook.proof.claim import Hypothesis
from softmaxbook.proof.prover import cases, few_values, signs, substitution, sums, totality
from softmaxbook.proof.prover.domain import Place
from softmaxbook.proof.prover.facts import NONNEGATIVE, NONZERO, POSITIVE, ZERO, Fact, Facts
from softmaxbook.proof.prover.from_sympy import RELATIONS, Bound, Reader
from softmaxbook.proof.prover.polynomials import Index, Poly, Stuck, Sum, product


def _stated(reader: Reader, node: Basic, bound: Bound, place: Place) -> Iterator[Fact]:
    if isinstance(node, sympy.And):
        for part in node.args:
            yield from _stated(reader, part, bound, place)
    elif isinstance(node, Relational):
        lhs, rhs = (reader.value(side, bound, place) for side in node.args)
        yield Fact(lhs - rhs, RELATIONS[node.rel_op], place.indices, lhs.atom)
    elif isinstance(node, sympy.Or) and all(isinstance(part, sympy.Eq) for part in node.args):
        gaps = [fact.poly for part in node.args for fact in _stated(reader, part, bound, place)]
        yield Fact(product(gaps), ZERO, place.indices)
        if few_values.roots(product(gaps)) is None:
            yield Fact(reader.truth(node, bound, place), POSITIVE, place.indices)
    else:
        yield Fact(reader.truth(node, bound, place), POSITIVE, place.indices)


def _room_for_two(fact: Fact) -> Iterator[Fact]:
    """A range that holds two different values ends above its start."""
    if fact.signs == NONZERO and not fact.every and len(fact.poly.atoms) == 2:
        one, other = fact.poly.atoms
        alike = isinstance(other, Index) and one.parts == other.parts
        if (
            isinstance(one, Index)
            and alike
            and fact.poly == (other.poly - one.poly) * fact.poly.lead
        ):
            yield Fact(one.high - one.low, POSITIVE)


def _consequences(facts: Facts, fact: Fact) -> Iterator[Fact]:
    """The bounds of a few-valued quantity, and the sum of an equation over one of its indices."""
    if fact.signs != ZERO:
        narrower = None if fact.every else cases.narrowed(facts, fact.poly, fact.signs)
        yield from narrower.known[len(facts.known) :] if narrower else ()
        yield from _room_for_two(fact)
        return
    if found := few_values.roots(fact.poly):
        atom = fact.poly.atoms[0].poly
        yield from (
            Fact(gap, NONNEGATIVE, fact.every) for gap in (atom - found[0], -atom + found[-1])
        )
        if 0 not in found:
            yield Fact(atom, NONZERO, fact.every)
    elif any(isinstance(atom, Sum) for atom in fact.poly.atoms):
        for index in fact.every:
            others = sums.without(fact.every, index)
            if not any(index in other.free for other in others):
                shifted = facts.work.index(index.high - index.low + 1)
                body = substitution.substitute(
                    facts, fact.poly, {index: shifted.poly + index.low - 1}
                )
                body = totality.summand(facts, shifted, body)
                yield Fact(sums.summation(facts, shifted, body), ZERO, others)


def _assume(reader: Reader, hypothesis: Hypothesis) -> None:
    bound: dict[Basic, Poly] = {}
    place = Place()
    for variable in hypothesis.every:
        index = Index(reader.facts.work.name(variable.name), *reader.index(variable, bound).parts)
        bound[variable], place = index.poly, place.under(index)
    for fact in _stated(reader, hypothesis.relation, bound, place):
        more = [fact, *_consequences(reader.facts, fact)]
        reader.domain.facts = reader.facts.plus(each for each in more if each.poly)


def assume(reader: Reader, given: Iterable[Hypothesis], indices: Iterable[sympy.Idx]) -> None:
    """Add that the range of each free index is not empty, and then the hypotheses.

    The short ones come first, since the long ones may need them to be real.
    """
    for variable in indices:
        index = reader.index(variable, {})
        if not signs.has(reader.facts, index.high - index.low, NONNEGATIVE):
            reader.domain.facts = reader.facts.assuming(index.high - index.low, NONNEGATIVE)
    waiting = sorted(
        given, key=lambda each: sum(1 for _ in sympy.preorder_traversal(each.relation))
    )
    for _ in range(2):
        failed = []
        for hypothesis in waiting:
            try:
                _assume(reader, hypothesis)
            except Stuck:
                failed.append(hypothesis)
        waiting = failed if len(failed) < len(waiting) else []
