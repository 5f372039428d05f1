"""One attempt at a proof, from a claim to a verdict in plain SymPy."""

from dataclasses import dataclass

from sympy import Basic, Expr, Limit, S
from sympy.logic.boolalg import Boolean

from softmaxbook.proof.claim import INFINITIES, Claim
from softmaxbook.proof.prover import equations, goals, hypotheses, rational
from softmaxbook.proof.prover.domain import OutOfDomain, Place
from softmaxbook.proof.prover.facts import Exhausted, Facts, Work, sign_of_number, within
from softmaxbook.proof.prover.from_sympy import RELATIONS, Reader
from softmaxbook.proof.prover.limits import Infinite
from softmaxbook.proof.prover.polynomials import Poly, Stuck
from softmaxbook.proof.prover.to_sympy import Writer

STEPS = 40_000
LONGEST_REMAINDER = 20_000


@dataclass(frozen=True)
class Attempt:
    """What the prover found.

    Attributes
    ----------
    proved
        Whether the claim follows from the rules at every point that meets `conditions`.
    conditions
        Quantities that were taken not to be 0: denominators, and the distances from kinks. An index
        in one that is not free in the claim stands for every value in its range. If a side could
        not be shown to be real, the claim is not proved, and the last condition would make it so.
    remainder
        If the claim is not proved, what the rules left of the left side minus the right.
    """

    proved: bool
    conditions: tuple[Boolean, ...] = ()
    remainder: Expr | None = None


def _side(reader: Reader, node: Basic) -> Poly | int:
    """The value of a side, or 1 or -1 if it is infinite."""
    if node in INFINITIES:
        return 1 if node is S.Infinity else -1
    try:
        return reader.value(node, {}, Place())
    except Infinite as infinite:
        if isinstance(node, Limit):
            return infinite.direction
        raise


def _remainder(facts: Facts, difference: Poly) -> Poly:
    facts.work.steps = 2_000
    try:
        simplified = equations.simplify(facts, difference)
        difference = simplified[1] if simplified else difference
        return min(difference, rational.cancel(difference), key=lambda form: len(form.key))
    except (Stuck, Exhausted):
        return difference


def prove(claim: Claim, steps: int = STEPS) -> Attempt:
    """Try to derive a claim for every size, index and value that meets its hypotheses.

    Parameters
    ----------
    claim
        The claim. Its hypotheses are taken as given, even if nothing meets them.
    steps
        The allowance of work. It is counted, not timed, so every machine gives the same answer.

    Returns
    -------
    Attempt
        A claim that is not proved may still be true.

    Examples
    --------
    >>> from sympy import Symbol
    >>> x = Symbol("x", real=True)
    >>> prove(Claim((x**2 - 1) / (x - 1), "==", x + 1))
    Attempt(proved=True, conditions=(Ne(x, 1),), remainder=None)
    """
    reader = Reader(Facts(Work(steps)))
    writer, wanted = Writer(reader.variables), RELATIONS[claim.relation]
    proved, difference, unmet = False, None, []
    try:
        hypotheses.assume(reader, claim.given, claim.indices)
        lhs, rhs = _side(reader, claim.lhs), _side(reader, claim.rhs)
        if isinstance(lhs, Poly) and isinstance(rhs, Poly):
            difference = lhs - rhs
            proved = goals.establish(reader.facts, difference, wanted)
        else:
            left, right = (side if isinstance(side, int) else 0 for side in (lhs, rhs))
            proved = within(sign_of_number(left - right), wanted)
    except OutOfDomain as error:
        unmet = [error.needed]
    except (Stuck, Exhausted):
        pass
    conditions = tuple(dict.fromkeys(map(writer.relation, [*reader.domain.conditions, *unmet])))
    if proved or difference is None:
        return Attempt(proved, conditions)
    left_over = _remainder(reader.facts, difference)
    short = len(left_over.key) <= LONGEST_REMAINDER
    return Attempt(False, conditions, writer.expression(left_over) if short else None)
