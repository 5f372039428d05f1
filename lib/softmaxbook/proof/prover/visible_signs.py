"""Signs that are plain from how a tree is written, such as a sum of squares, and that expanding hides."""

from functools import reduce

import sympy
from sympy import Basic

from softmaxbook.proof.prover import indicators, signs
from softmaxbook.proof.prover.domain import Place
from softmaxbook.proof.prover.facts import ANY, NONNEGATIVE, POSITIVE, ZERO, Facts
from softmaxbook.proof.prover.polynomials import ONE, Poly


def _keep(facts: Facts, poly: Poly, known: int, place: Place) -> None:
    """Keep a sign for the rest of the proof, unless it was found only for some points."""
    if known == ANY or len(poly.terms) < 2 or place.guard != ONE or place.points or place.approach:
        return
    for form in (poly, indicators.essential(facts, poly)):
        entered = all(
            index in form.free or signs.has(facts, index.high - index.low, NONNEGATIVE)
            for index in place.indices
        )
        if entered and len(form.terms) > 1:
            signs.note(facts, form, known)


def of_function(facts: Facts, node: Basic, args: list[Poly], value: Poly, place: Place) -> None:
    """Note the sign of `value`, which `node` makes of `args`."""
    exponent = args[1].number if isinstance(node, sympy.Pow) else None
    plain = isinstance(node, sympy.Abs | sympy.Max) or (exponent is not None and exponent % 2 == 0)
    if not plain and all(signs.noted(facts, arg) == ANY for arg in args):
        return
    each = [signs.sign(facts, arg) for arg in args]
    match node:
        case sympy.Add():
            _keep(facts, value, reduce(signs.plus, each), place)
        case sympy.Mul():
            _keep(facts, value, reduce(signs.times, each), place)
        case sympy.Pow() if exponent:
            _keep(facts, value, signs.raised(each[0], exponent), place)
        case sympy.Abs():
            _keep(facts, value, signs.raised(each[0], 2), place)
        case sympy.Max() if POSITIVE in each:
            _keep(facts, value, POSITIVE, place)
        case sympy.Max() if ZERO in each or NONNEGATIVE in each:
            _keep(facts, value, NONNEGATIVE, place)


def of_sum(facts: Facts, count: Poly, body: Poly, value: Poly, place: Place) -> None:
    """Note the sign of `value`, the sum of `count` terms `body`."""
    if len(value.terms) > 1:
        _keep(facts, value, signs.summed(facts, count, body), place)
