"""`check`: the prover and the counterexample search, and the verdict that they reach together."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real

from sympy import Basic, Idx, Ne
from sympy.logic.boolalg import Boolean

from softmaxbook.proof import verbatim
from softmaxbook.proof.claim import Claim, UnsupportedError
from softmaxbook.proof.deadline import Deadline
from softmaxbook.proof.prover import STEPS, prove
from softmaxbook.proof.prover.growth import is_explosive
from softmaxbook.proof.reading import hypotheses_of, indices_of, read, statement_of
from softmaxbook.proof.result import Result
from softmaxbook.proof.search.hunt import Hunt
from softmaxbook.proof.text import text

__all__ = ["UnsoundError", "check"]

# The part of the remaining time that the prover may use; the rest is kept for the search.
_PROVER_SHARE = 0.75
# The prover also sees a claim that is already refuted, so that an unsound rule comes to light.
_PROVER_STEPS_IF_REFUTED = 2_000


class UnsoundError(RuntimeError):
    """The prover proved a claim that the search refuted: a bug in one of the two."""


def check(
    lhs: object,
    rhs: object = None,
    given: Iterable[Boolean] | Boolean = (),
    *,
    time_limit: float = 10.0,
    fixed: Collection[Idx] = (),
) -> Result:
    """Decide whether a claim holds for every size, index and value.

    Parameters
    ----------
    lhs, rhs
        The two sides of an equality. Without `rhs`, `lhs` is one unevaluated relation: ``<=``,
        ``>=``, ``<``, ``>`` or ``Eq``. A size is a positive integer symbol, and may be 1. A free
        index is an ``Idx`` with a range. Symbols and arrays are real unless their assumptions say
        more.
    given
        Hypotheses, as SymPy relations. A ranged ``Idx`` that subscripts an array in a hypothesis,
        and is not free in the claim, means "for every value".
    time_limit
        The seconds after which the answer is "undecided".
    fixed
        Indices that keep one value in the hypotheses although the claim does not mention them.

    Returns
    -------
    Result
        "proved" if sound rules derive the claim for every size, and a point that meets `given` was
        evaluated. "refuted" if the claim fails at such a point, which includes one side being real
        and the other not. Otherwise "undecided", with a reason. Points at which a denominator is 0
        or a derivative does not exist are left out.

    Raises
    ------
    TypeError
        If an argument is not SymPy, is a matrix, or is a relation that was already evaluated.
    ValueError
        If the claim holds a float, an index with no range, or two variables of one name.
    UnsoundError
        If the claim was both proved and refuted, which is a bug in the checker.

    Examples
    --------
    >>> from sympy import Derivative, Symbol, exp
    >>> z = Symbol("z")
    >>> sigmoid = 1 / (1 + exp(-z))
    >>> check(Derivative(sigmoid, z), sigmoid * (1 - sigmoid)).verdict
    'proved'
    >>> check(sigmoid, 1 / (1 + exp(z))).counterexample.values
    {z: 1}
    """
    if not isinstance(time_limit, Real):
        raise TypeError(f"time_limit must be a number of seconds, not {time_limit!r}")
    if not time_limit > 0:
        raise ValueError(f"time_limit must be positive, not {time_limit}")
    undecided = Result(
        "undecided", statement_of(lhs, rhs), hypotheses_of(given), indices_of(fixed, "fixed")
    )
    try:
        return _decide(undecided, Deadline(time_limit))
    except TimeoutError:
        return replace(undecided, reason=f"the time limit of {time_limit:g} s ran out")
    except UnsupportedError as error:
        return replace(undecided, reason=str(error))
    except RecursionError:
        return replace(undecided, reason="the expression is nested too deeply")


def _decide(undecided: Result, deadline: Deadline) -> Result:
    written = undecided.statement, undecided.given, undecided.fixed
    claim, originals = deadline.run(lambda: read(*written))
    hunt = deadline.run(lambda: Hunt(claim))
    counterexample = deadline.run(lambda: hunt.run(thorough=False))
    steps = STEPS if counterexample is None else _PROVER_STEPS_IF_REFUTED
    seconds = _PROVER_SHARE * deadline.left
    try:
        result = deadline.run(lambda: _attempt_proof(claim, undecided, steps), seconds)
    except TimeoutError:
        result = replace(undecided, reason="the prover ran out of its share of the time limit")
    if counterexample is None and (result.verdict != "proved" or not hunt.has_witness):
        counterexample = deadline.run(lambda: hunt.run(thorough=True))

    if counterexample is not None:
        if result.verdict == "proved" and _fails_under(result.conditions, claim, deadline):
            raise UnsoundError(
                f"{undecided.statement} was proved, and yet it fails at {counterexample}. "
                "This is a bug in softmaxbook: please report it"
            )
        result = replace(undecided, verdict="refuted", counterexample=counterexample)
    elif not hunt.has_witness:
        reason = (
            "no point was found that meets the hypotheses: they may contradict each other, "
            "or an index may have an empty range"
            if not hunt.has_met_hypotheses
            else "no point was found at which both sides are defined and real"
        )
        result = replace(undecided, reason=reason)
    return _in_own_variables(result, originals)


def _fails_under(conditions: Sequence[Boolean], claim: Claim, deadline: Deadline) -> bool:
    """Whether a refuted claim also fails where the conditions of its proof hold.

    A proof may leave out more points than it has to, and says nothing about those.
    """
    if not conditions:
        return True
    return deadline.run(lambda: Hunt(claim.where(conditions)).run(thorough=False)) is not None


def _attempt_proof(claim: Claim, undecided: Result, steps: int) -> Result:
    if is_explosive(claim):
        return replace(undecided, reason="the claim holds numbers too large for exact algebra")
    try:
        attempt = prove(claim, steps)
    except Exception as error:
        return replace(undecided, reason=f"the prover stopped with {type(error).__name__}: {error}")
    if attempt.proved:
        return replace(undecided, verdict="proved", conditions=tuple(attempt.conditions))
    conditions, reason = (
        attempt.conditions,
        "the rules found no proof, and the search found no counterexample",
    )
    if attempt.remainder is None and conditions and not isinstance(conditions[-1], Ne):
        reason = f"a side may not be real unless {text(conditions[-1])}: try adding that to given"
    return replace(undecided, conditions=conditions, remainder=attempt.remainder, reason=reason)


def _in_own_variables(result: Result, originals: Mapping[Basic, Basic]) -> Result:
    def restore(tree: Basic) -> Basic:
        return verbatim.replace(tree, originals)

    def restore_keys(values: Mapping[Basic, Basic]) -> dict[Basic, Basic]:
        return {restore(key): value for key, value in values.items()}

    if (found := result.counterexample) is not None:
        sizes, indices, values = map(restore_keys, (found.sizes, found.indices, found.values))
        found = replace(found, sizes=sizes, indices=indices, values=values)
        return replace(result, counterexample=found)
    return replace(
        result,
        conditions=tuple(map(restore, result.conditions)),
        remainder=None if result.remainder is None else restore(result.remainder),
    )
