"""Random expressions and near-misses of true claims, and the search as their judge."""

import os
from contextlib import suppress
from functools import cache

from hypothesis import settings
from hypothesis import strategies as st
from sympy import (
    Abs,
    Add,
    Derivative,
    Eq,
    Idx,
    Integer,
    KroneckerDelta,
    Limit,
    Max,
    Min,
    Mul,
    Ne,
    Or,
    Pow,
    Product,
    Rational,
    Rel,
    S,
    Subs,
    Sum,
    Tuple,
    exp,
    log,
    oo,
)

from softmaxbook.proof.reading import read, statement_of
from softmaxbook.proof.search.hunt import Hunt
from softmaxbook.proof.verbatim import build, indicator, piecewise, replace
from tests.proof import slips
from tests.proof.claims import coursework, losses, regressions, rules, syllabus
from tests.proof.claims.notation import (
    K,
    P,
    W,
    c,
    each,
    each_free,
    eps,
    g,
    i,
    j,
    k,
    labels,
    lam,
    n,
    r,
    s,
    u,
    y,
    z,
)
from tests.proof.search.oracle import arguments

# SOFTMAXBOOK_EXAMPLES=4000 runs each property on that many cases.
examples = settings(max_examples=int(os.environ.get("SOFTMAXBOOK_EXAMPLES", "25")))
randoms = st.randoms(use_true_random=True)

HYPOTHESES = [
    [s > 0],
    [s >= 0],
    [s <= u],
    [u > 0, u < 1],
    [Eq(s, 0)],
    [Eq(s, 2 * u)],
    [Ne(s, u)],
    [Eq(u**2, 1)],
    [Abs(s) <= 1],
    [s * u > 0],
    [Or(s > 1, s < -1)],
    [exp(s) > u],
    [s >= log(lam)],
    [log(1 + exp(s)) <= lam],
    [K >= 2],
    [K <= 2],
    [Eq(K, n)],
    [Ne(i, j)],
    [i < j],
    [Eq(i, K)],
    [z[i] > 0],
    [z[each] >= 0],
    [z[each_free] > 0],
    [z[each] <= s],
    [Eq(Sum(P[k], (k, 1, K)), 1)],
    [Eq(Sum(y[k], (k, 1, K - 1)), s)],
    [Eq(Sum(W[each, k], (k, 1, K)), 1)],
    [Or(Eq(y[each], 0), Eq(y[each], 1))],
    [Eq(z[each_free], log(P[each_free]))],
    [labels[each] >= 1, labels[each] <= K],
    [labels[each] >= 0, labels[each] <= 1],
    [Eq(y[each], KroneckerDelta(each, i))],
]


def hypotheses(random):
    return [each for group in random.sample(HYPOTHESES, random.randrange(4)) for each in group]


def subscript(random, bound):
    index = random.choice([*bound * 5, i, i, j, g, K, S.One])
    return random.choice([index] * 10 + [index + 1, index - 1, K + 1 - index, labels[index]])


def leaf(random, bound):
    at = subscript(random, bound)
    return random.choice(
        [
            *(s, s, u, lam, K, at, Integer(random.randint(-2, 3)), Rational(1, 2)),
            *(z[at], z[at], y[at], P[at], W[at, subscript(random, bound)]),
            KroneckerDelta(at, subscript(random, bound)),
        ]
    )


def expression(random, depth, bound=()):
    """A tree as it might be typed, unevaluated. It need not be real everywhere."""
    if depth == 0 or random.random() < 0.1:
        return leaf(random, bound)

    def part(bound=bound):
        return expression(random, depth - 1, bound)

    def positive():
        square = build(Pow, part(), Integer(2))
        shapes = [build(exp, part()), 1 + build(exp, part()), square, build(Add, square, lam)]
        return random.choice([*shapes, P[subscript(random, bound)], part()])

    def iterated(kind):
        index = random.choice([k, c, r])
        outer = [each for each in bound if each != index]
        low = random.choice([1, 1, 1, 1, 0, 2, *outer[:1]])
        high = random.choice([K, K, K, K, K - 1, K + 1, n, 2, i, *outer[:1]])
        return build(kind, part((*outer, index, index)), Tuple(index, low, high))

    def condition():
        return Rel(
            part(), leaf(random, bound), random.choice(["<", "<=", "==", "!=", ">"]), evaluate=False
        )

    def step():
        gap = subscript(random, bound) - subscript(random, bound)
        return build(
            Mul, part(), indicator(Rel(gap, 0, random.choice(["<", "<="]), evaluate=False))
        )

    def guarded():
        """A branch that has no real value where it is not taken."""
        x = leaf(random, bound) if random.random() < 0.7 else part()
        value, relation = random.choice(
            [
                (build(Pow, x, S.NegativeOne), "!="),
                (build(Pow, build(Max, S.Zero, x), S.NegativeOne), ">"),
                (build(Pow, x, S.Half), ">="),
                (build(log, x), ">"),
                (build(log, build(Pow, x, Integer(2))), "!="),
            ]
        )
        return piecewise((value, Rel(x, 0, relation, evaluate=False)), (part(), S.true))

    def variable():
        return random.choice([s, z[subscript(random, bound)], W[i, subscript(random, bound)]])

    def nudged():
        body = build(Mul, replace(part(), {s: eps}), 1 + eps)
        return Subs(Derivative(body, eps), eps, leaf(random, bound))

    makers = [
        *[lambda: build(Add, part(), part())] * 2,
        *[lambda: build(Add, part(), build(Mul, S.NegativeOne, part()))] * 2,
        *[lambda: build(Mul, part(), part())] * 4,
        *[lambda: iterated(Sum)] * 6,
        lambda: iterated(Product),
        lambda: build(Mul, part(), build(Pow, positive(), S.NegativeOne)),
        lambda: build(Pow, part(), Integer(random.choice([2, 2, 3, -1]))),
        lambda: build(Pow, positive(), Rational(random.choice([1, 1, -1, 3]), 2)),
        lambda: build(Pow, positive(), leaf(random, bound)),
        lambda: build(exp, part()),
        lambda: build(log, positive()),
        lambda: build(Abs, part()),
        lambda: build(random.choice([Max, Min]), part(), part()),
        lambda: piecewise((part(), condition()), (part(), S.true)),
        *[guarded] * 2,
        *[lambda: Derivative(part(), variable())] * 2,
        nudged,
        step,
    ]
    return random.choice(makers)()


def curve(random, depth):
    """A smooth function of s and u, for limits and for the inequalities of calculus."""
    if depth == 0:
        return random.choice([s, s, s, -s, u, lam, S.One, Rational(1, 2), Integer(-2)])
    left, right = curve(random, depth - 1), curve(random, random.randrange(depth))
    return random.choice(
        [
            *(left + right, left - right, left - right, left * right, left**2, exp(left)),
            *(log(1 + exp(left)), log(1 + left**2), left / (1 + exp(right)), Max(left, right)),
            *(left / (1 + right**2), (1 + left**2) ** Rational(1, 2)),
        ]
    )


def limit(random):
    point, side = random.choice([(oo, "-"), (-oo, "+"), (0, "+"), (0, "-"), (1, "+-"), (u, "+")])
    body = curve(random, 2) * random.choice(
        [1, 1, 1 / s, 1 / (1 + exp(u * s)), log(s**2), exp(-s), 1 / s**2]
    )
    return Limit(body, s, point, side)


@cache
def true_claims():
    listed = [
        case for each in (syllabus, losses, regressions, coursework, rules) for case in each.CLAIMS
    ]
    return [[statement_of(*arguments(case)), *case.given] for case in listed if case.truth]


def mutant(random):
    """A true claim with one slip in a sign, a subscript, a range, a relation or a hypothesis."""
    while True:
        trees = list(random.choice(true_claims()))
        which = random.choice([0, random.randrange(len(trees))])
        if which and random.random() < 0.4:
            del trees[which]
            return read(trees[0], trees[1:])[0]
        path, node = random.choice(list(slips.places(trees[which])))
        if random.random() < 0.15:
            path, node = (), trees[which]
        indices = sorted(trees[0].atoms(Idx), key=str)
        sizes = [index.upper for index in indices]
        options = [
            *slips.wrong_sign(node),
            *slips.wrong_term(node),
            *slips.wrong_relation(node),
            *slips.wrong_index(node, indices + sizes),
            *slips.wrong_range(node, sizes),
        ]
        # A slip may not be well formed, as when it changes the variable of a derivative.
        with suppress(TypeError, ValueError, IndexError):
            trees[which] = slips.with_slip(trees[which], path, random.choice(options))
            return read(trees[0], trees[1:])[0]


def counterexample(claim, conditions=()):
    """What the search finds against a claim, at the points that meet the conditions."""
    return Hunt(claim.where(conditions)).run(thorough=False)
