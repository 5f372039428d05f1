"""The search for a proof that a polynomial is 0, positive, or not negative."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from softmaxbook.proof.prover import cases, equations, rational, signs
from softmaxbook.proof.prover.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Facts,
    mirrored,
    remembered,
)
from softmaxbook.proof.prover.polynomials import Poly, Stuck
from softmaxbook.proof.prover.rules import algebra, monotone, stepwise, termwise

DEEPEST = 4


@dataclass(frozen=True)
class Goal:
    """To show that the sign of `poly` is `wanted`: for a rule, ZERO, POSITIVE or NONNEGATIVE.

    `depth` is how many more rules may be applied one upon another.
    """

    facts: Facts
    poly: Poly
    wanted: int
    depth: int

    @property
    def strict(self) -> bool:
        """Whether 0 is not enough."""
        return self.wanted == POSITIVE

    def shows(self, poly: Poly, wanted: int | None = None, facts: Facts | None = None) -> bool:
        """Whether another goal can be proved. What is not given is as in this one."""
        return show(facts or self.facts, poly, wanted or self.wanted, self.depth - 1)

    def restated(self, poly: Poly) -> bool:
        """Whether a smaller form of this goal can be proved, with no less depth."""
        return show(self.facts, poly, self.wanted, self.depth)

    def tries(self, rule: Callable[..., bool], *arguments: object) -> bool:
        """Whether a rule proves this goal. One that gets stuck does not."""
        try:
            return rule(self, *arguments)
        except Stuck:
            return False


def _rules(wanted: int) -> tuple[Callable[[Goal], bool], ...]:
    """The rules for a kind of goal, the likeliest first."""
    last = (
        algebra.powers,
        algebra.factorials,
        termwise.common_range,
        termwise.shorter_range,
        termwise.other_order,
        termwise.reach_of_hypotheses,
        stepwise.induction,
    )
    if wanted == ZERO:
        return termwise.each_term, monotone.logarithms, algebra.zero_factor, *last
    return (
        algebra.signs_of_factors,
        monotone.logarithms,
        termwise.each_term,
        termwise.sum_exceeds_terms,
        monotone.exponentials,
        monotone.squares,
        monotone.tangents,
        algebra.bounds,
        algebra.discriminant,
        termwise.each_pair,
        termwise.bound_each_term,
        stepwise.slope,
        termwise.balance,
        algebra.contrapositive,
        *last,
    )


def _evident(facts: Facts, poly: Poly, wanted: int) -> bool:
    return signs.has(facts, poly, wanted) or bool(wanted & ZERO and rational.vanishes(poly))


def _closes(goal: Goal, case: cases.Case) -> bool:
    """Whether the goal holds in a case, or the case cannot occur."""
    return show(case.facts, case.poly, goal.wanted, goal.depth) or (
        goal.depth > 0 and goal.shows(case.assumed.poly, ANY - case.assumed.signs)
    )


def _in_each_case(goal: Goal) -> bool:
    """A quantity is not 0 if it has a sign in each case, which need not be the same in all."""
    branches = cases.split(goal.facts, goal.poly)
    return branches is not None and all(
        show(case.facts, case.poly, goal.wanted, goal.depth) for case in branches
    )


def _search(goal: Goal) -> bool:
    goal.facts.work.spend(len(goal.poly.terms) + len(goal.facts.known))
    if _evident(goal.facts, goal.poly, goal.wanted):
        return True
    simplified = equations.simplify(goal.facts, goal.poly)
    if simplified is None or _evident(*simplified, goal.wanted):
        return True
    facts, poly = simplified
    if (branches := cases.split(facts, poly)) is not None:
        return all(_closes(replace(goal, facts=facts), branch) for branch in branches)
    if goal.depth == 0 or (goal.wanted != ZERO and signs.has(facts, poly, NEGATIVE)):
        return False
    # An equation can hide a sign, as when a sum of positive terms is replaced by a difference.
    forms = [poly]
    if goal.wanted != ZERO and poly != goal.poly and cases.split(facts, goal.poly) is None:
        forms.append(goal.poly)
    return any(
        replace(goal, facts=facts, poly=form).tries(rule)
        for rule in _rules(goal.wanted)
        for form in forms
    )


@remembered
def show(facts: Facts, poly: Poly, wanted: int, depth: int) -> bool:
    """Whether the sign of `poly` can be shown to be among `wanted`, within `depth` rules."""
    if wanted in (NEGATIVE, NONPOSITIVE):
        return show(facts, -poly, mirrored(wanted), depth)
    if wanted == NONZERO:
        sides = (show(facts, poly, side, depth) for side in (POSITIVE, NEGATIVE))
        if signs.has(facts, poly, NONZERO) or any(sides):
            return True
        return depth > 0 and Goal(facts, poly, wanted, depth).tries(_in_each_case)
    assert wanted in (ZERO, POSITIVE, NONNEGATIVE)
    # A goal that comes up again in its own proof fails there.
    facts.results[show.__wrapped__, poly, wanted, depth] = False  # type: ignore[attr-defined]
    return Goal(facts, poly, wanted, depth).tries(_search)


def establish(facts: Facts, poly: Poly, wanted: int, deepest: int = DEEPEST) -> bool:
    """Look for a proof, the shortest first."""
    return any(show(facts, poly, wanted, depth) for depth in range(deepest + 1))
