"""The prover against the counterexample search, with which it shares no rule."""

from functools import partial

from hypothesis import given, reject
from sympy import Eq, Rel, S, oo

from softmaxbook.proof.prover import STEPS, equations, hypotheses, prove, ranges, substitution
from softmaxbook.proof.prover.attempt import LONGEST_REMAINDER
from softmaxbook.proof.prover.domain import Place
from softmaxbook.proof.prover.facts import Exhausted, Facts, Work
from softmaxbook.proof.prover.from_sympy import Reader
from softmaxbook.proof.prover.limits import Infinite
from softmaxbook.proof.prover.polynomials import Stuck
from softmaxbook.proof.prover.to_sympy import Writer
from softmaxbook.proof.reading import read
from tests.proof.prover import generators
from tests.proof.prover.generators import counterexample, examples, randoms


def assert_value_is_kept(expression, assumed, rewrite=lambda facts, poly: poly):
    claim = read(Eq(expression, 0, evaluate=False), assumed)[0]
    reader = Reader(Facts(Work(STEPS)))
    writer = Writer(reader.variables)
    try:
        hypotheses.assume(reader, claim.given, claim.indices)
        poly = reader.value(claim.lhs, {}, Place())
        poly = rewrite(reader.facts, poly)
        if len(poly.key) > LONGEST_REMAINDER:
            reject()  # The search refuses a tree of more than 50,000 nodes.
        normal = writer.expression(poly)
    except Infinite as infinite:
        normal = infinite.direction * oo
    except (Stuck, Exhausted):
        reject()
    conditions = [writer.relation(condition) for condition in reader.domain.conditions]
    same = read(Eq(expression, normal, evaluate=False), assumed)[0]
    assert counterexample(same, conditions) is None, (expression, normal, assumed)


def assert_true_if_proved(claim):
    attempt = prove(claim)
    assert not attempt.proved or counterexample(claim, attempt.conditions) is None, claim
    return attempt.proved


@examples
@given(randoms)
def test_the_normal_form_keeps_the_value(random):
    assert_value_is_kept(generators.expression(random, 3), generators.hypotheses(random))


@examples
@given(randoms)
def test_equations_and_peeling_keep_the_value(random):
    def rewrite(facts, poly):
        facts, poly = equations.simplify(facts, poly) or reject()
        poly = substitution.rewrite(facts, poly, partial(ranges.cut, facts))
        return ranges.aligned(facts, [poly], by_array=False)[0]

    expression = generators.expression(random, 2) + generators.expression(random, 2)
    assert_value_is_kept(expression, generators.hypotheses(random), rewrite)


@examples
@given(randoms)
def test_a_limit_that_is_found_is_right(random):
    assert_value_is_kept(generators.limit(random), [])


@examples
@given(randoms)
def test_a_random_inequality_is_proved_only_if_true(random):
    make = random.choice([generators.expression, generators.curve])
    lhs, rhs = make(random, 2), random.choice([S.Zero, make(random, 1)])
    statement = Rel(lhs, rhs, random.choice([">=", ">=", ">", "<="]), evaluate=False)
    assert_true_if_proved(read(statement, generators.hypotheses(random))[0])


@examples
@given(randoms)
def test_a_mutated_claim_is_proved_only_if_still_true(random):
    assert_true_if_proved(generators.mutant(random))
