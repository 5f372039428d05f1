"""Claims that test the search: hypotheses that chance never meets, ties, kinks, limits and labels.

Most come as a true claim and a near-miss, so that a point which only seems to meet the hypotheses,
or a difference that is only rounding, refutes the true one.
"""

from sympy import (
    Abs,
    And,
    Derivative,
    Eq,
    Ge,
    Gt,
    Heaviside,
    Idx,
    Implies,
    IndexedBase,
    Le,
    Limit,
    Lt,
    Max,
    Min,
    Or,
    Piecewise,
    Product,
    Rational,
    S,
    Subs,
    Sum,
    Symbol,
    exp,
    factorial,
    log,
    oo,
    pi,
    sign,
    sqrt,
    symbols,
    tanh,
)
from sympy import KroneckerDelta as delta

from tests.proof.claims.syllabus import (
    Claim,
    K,
    P,
    Q,
    X,
    Y,
    a,
    classes,
    cross_entropy,
    decay,
    eta,
    f,
    features,
    free_classes,
    hypothesis,
    i,
    k,
    kl,
    label,
    logistic_cost,
    m,
    n,
    p,
    phi,
    prob,
    r,
    residual_sum,
    rows,
    s,
    sigma,
    softmax,
    theta,
    u,
    v,
    w,
    x,
    y,
    z,
)

e, c = symbols("e c", real=True)
count = Symbol("count", integer=True, nonnegative=True)
row, column, anyclass = Idx("row", (1, m)), Idx("column", (1, n)), Idx("anyclass", (1, K))
labels, lengths = (
    IndexedBase("labels", integer=True),
    IndexedBase("lengths", integer=True, positive=True),
)


def pair(name, lhs, right, wrong, *given):
    return [
        Claim(name, (lhs, right), given, True),
        Claim(f"{name}, missed", (lhs, wrong), given, False),
    ]


def bound(name, relation, lhs, right, wrong, *given):
    return [
        Claim(name, relation(lhs, right, evaluate=False), given, True),
        Claim(f"{name}, missed", relation(lhs, wrong, evaluate=False), given, False),
    ]


def at(expression, **indices):
    return expression.xreplace({{"r": r}[name]: value for name, value in indices.items()})


distributions = Eq(Sum(P[k], classes), 1), Eq(Sum(Q[k], classes), 1)
rows_sum_to_one = Eq(Sum(Y[row, k], classes), 1)
binary = Eq(y[row] * (1 - y[row]), 0)
one_hot = Eq(y[anyclass] * (1 - y[anyclass]), 0), Eq(Sum(y[k], classes), 1)
labelled = labels[row] >= 1, labels[row] <= K
label_cost = -Sum(log(prob(labels[r])), rows)
label_gradient = Sum((prob(i) - delta(labels[r], i)) * X[r, p], rows)
score = Sum(w[f] * X[r, f], features)
separated = Eq(y[row] ** 2, 1), y[row] * score.xreplace({r: row}) > 0
stretched = Derivative(Sum(log(1 + exp(-c * y[r] * score)), rows), c)
stationary = Eq(Derivative(logistic_cost, w[column]), 0)
decayed_cost = -Sum(Y[r, k] * log(prob(k)), classes, rows) + decay
at_minimum = Eq(Derivative(decayed_cost, theta[anyclass, column]), 0)
link = Eq(eta[anyclass], log(phi[anyclass] / phi[K]))
log_sum_exp = log(Sum(exp(z[k]), classes))
tiny = Rational(1, 10**30)

CLAIMS = [
    # Hypotheses
    *bound("Gibbs", Ge, kl, 0, Sum((P[k] - Q[k]) ** 2, classes) * Rational(11, 10), *distributions),
    Claim(
        "KL is positive, wrong where P = Q",
        Gt(kl, 0, evaluate=False),
        (*distributions, K >= 2),
        False,
    ),
    *bound("entropy", Le, -Sum(P[k] * log(P[k]), classes), log(K), 2, distributions[0]),
    *pair(
        "every row sums to 1",
        Sum(Y[r, k], classes, rows),
        m,
        Min(m, 3),
        rows_sum_to_one,
        Y[row, anyclass] >= 0,
    ),
    *pair(
        "doubly stochastic",
        Sum(Y[r, k], classes, rows),
        K,
        1,
        rows_sum_to_one,
        Eq(Sum(Y[r, anyclass], rows), 1),
    ),
    *pair("binary labels", Sum(y[r] ** 2, rows), Sum(y[r], rows), Max(y[1], y[m]), binary),
    *pair(
        "binary labels by Or",
        Sum(y[r] ** 2, rows),
        Sum(y[r], rows),
        m * y[1],
        Or(Eq(y[row], 0), Eq(y[row], 1)),
    ),
    *pair("labels 3 or 7", (label - 5) ** 2, 4, label + 1, Or(Eq(label, 3), Eq(label, 7))),
    *pair(
        "one-hot",
        cross_entropy,
        -log(Sum(y[k] * a(k), classes)),
        -log(a(1) * y[1] + a(K) * (1 - y[1])),
        *one_hot,
    ),
    *pair(
        "integer labels",
        Derivative(label_cost, theta[i, p]),
        label_gradient,
        label_gradient.xreplace({labels[r]: labels[1]}),
        *labelled,
    ),
    *pair(
        "labels out of range", Sum(delta(labels[r], k), classes, rows), m, Min(m, K + 2), *labelled
    ),
    Claim("labels need their range", (Sum(delta(labels[r], k), classes, rows), m), (), False),
    *pair("ragged rows", Sum(1, (f, 1, lengths[r]), rows), Sum(lengths[r], rows), m * lengths[1]),
    *bound("separation", Lt, stretched, 0, -Rational(1, 100), *separated),
    *pair("stationary", residual_sum, 0, Sum(hypothesis - y[r], rows), stationary),
    *pair(
        "stationary, with binary labels", residual_sum, 0, Sum(w[f], features), stationary, binary
    ),
    *pair(
        "a minimiser is centred",
        Sum(theta[k, p], classes),
        0,
        theta[1, p] + theta[K, p] * (1 - delta(K, 1)),
        at_minimum,
    ),
    *pair(
        "link for every class",
        softmax(lambda c: eta[c], i),
        phi[i],
        phi[i] / phi[K],
        link,
        Eq(Sum(phi[k], classes), 1),
    ),
    *pair("defined in turn", log(e / (1 - e)), c, -c, Eq(e, sigma(s)), Eq(s, c), c > 1),
    *pair("defined probabilities", Sum(u[k], classes), 1, K * u[1], Eq(u[anyclass], a(anyclass))),
    *pair(
        "unit vector",
        Sum((2 * w[f]) ** 2, features),
        4,
        4 * Max(w[1] ** 2, w[n] ** 2),
        Eq(Sum(w[f] ** 2, features), 1),
        w[column] > 0,
    ),
    *pair("irrational root", s**4, 4, 2 * s + 1, Eq(s**2, 2)),
    *pair("transcendental root", exp(2 * s), (3 - s) ** 2, 5, Eq(exp(s) + s, 3)),
    *pair("a large size", Min(K, 25), 25, K, K >= 25),
    *pair("tied sizes", Sum(1, rows), 2 * n, n + 1, Eq(m, 2 * n)),
    *pair("fixed sizes", Sum(1, rows, features), 350, 351, Eq(m, 50), Eq(n, 7)),
    *pair("a narrow window", Abs(s - 40), s - 40, 0, And(s > 40, s < 40 + Rational(1, 1000))),
    *bound("a total below 1", Lt, P[i], 1, Rational(9, 10), Sum(P[k], classes) < 1, K >= 3),
    *pair(
        "implication",
        Abs(s * label),
        s * label,
        s,
        Implies(s > 0, label > 0),
        Implies(s <= 0, label <= 0),
    ),
    *bound("the largest score", Ge, a(i), 1 / K, Rational(1, 5), z[i] >= z[anyclass]),
    *bound("two classes or more", Lt, a(i), 1, Rational(999, 1000), K >= 2),
    # Rounding, ties and kinks
    *pair(
        "a difference of 1e-30",
        log(exp(s) * exp(c) + 1),
        s + c + log(1 + exp(-s - c)),
        s + c + log(1 + exp(-s - c)) + tiny,
    ),
    *pair("a difference of 1e-200", sigma(s) + sigma(-s), 1, 1 + Rational(1, 10**200)),
    Claim("clipping at 500", (sigma(Min(s, 500)), sigma(s)), (), False),
    Claim("clipping a probability", (log(Max(a(i), Rational(1, 10**15))), log(a(i))), (), False),
    Claim(
        "clipping a sum",
        (Min(Sum(w[f] * x[f], features), 6), Sum(w[f] * x[f], features)),
        (),
        False,
    ),
    *bound("the sigmoid stays below 1", Lt, sigma(s), 1, 1 - tiny),
    *bound("softplus stays above the hinge", Gt, log(1 + exp(s)), Max(s, 0), Max(s, 0) + tiny),
    Claim(
        "an irrational tie",
        Gt(log(1 + exp(-s)) / log(2), Piecewise((1, s <= 0), (0, True)), evaluate=False),
        (),
        False,
    ),
    Claim(
        "a tie at a uniform softmax",
        Lt(-Sum(a(k) * log(a(k)), classes), log(K), evaluate=False),
        (K >= 3,),
        False,
    ),
    Claim("a tie at 7/3", Gt((3 * s - 7) ** 2, 0, evaluate=False), (), False),
    Claim("a tie at 5/13", Gt(exp(13 * s - 5), 13 * s - 4, evaluate=False), (), False),
    *pair(
        "open or closed",
        Piecewise((1, sigma(s) >= S.Half), (0, True)),
        Piecewise((1, s >= 0), (0, True)),
        Piecewise((1, s > 0), (0, True)),
    ),
    Claim(
        "one branch point",
        (
            Piecewise((1, 7 * s + 2 * c < 23), (0, True)),
            Piecewise((1, 7 * s + 2 * c <= 23), (0, True)),
        ),
        (),
        False,
    ),
    *pair("the kink is left out", Derivative(Abs(s), s), Piecewise((1, s >= 0), (-1, True)), 1),
    *pair("a tie within Abs", Abs(sigma(s) + sigma(-s) - 1), 0, tiny),
    *pair("a zero denominator is left out", (s**2 - 1) / (s - 1), s + 1, Abs(s + 1)),
    *pair("shorthand", tanh(s) * sign(s), Abs(2 * sigma(2 * s) - 1), Heaviside(s) * tanh(s)),
    Claim("complex on the way", (exp(Sum(log(x[f]), features)), Product(x[f], features)), (), True),
    Claim("roots of negative numbers", (sqrt(s) * sqrt(c), sqrt(s * c)), (), False),
    # Narrow failures of inequalities
    *bound(
        "the sigmoid's bend", Le, Derivative(sigma(s), s, 2), Rational(1, 10), Rational(962, 10000)
    ),
    *bound(
        "log-sum-exp",
        Le,
        log_sum_exp,
        Sum(Abs(z[k]), classes) + log(K),
        Sum(Abs(z[k]), classes) + 3,
    ),
    *bound("harmonic numbers", Le, Sum(1 / k, classes), 1 + log(K), 5),
    *bound(
        "a bump off the grid",
        Le,
        s * c * exp(-((s - pi) ** 2) - (c - S.Exp1) ** 2),
        Rational(904, 100),
        Rational(903, 100),
    ),
    *bound(
        "Cauchy and Schwarz",
        Le,
        Sum(u[f] * v[f], features) ** 2,
        Sum(u[f] ** 2, features) * Sum(v[f] ** 2, features),
        4 * Sum(u[f] ** 2 * v[f] ** 2, features),
    ),
    Claim(
        "the squared cost is convex",
        Ge(Derivative((sigma(s * c) - 1) ** 2 / 2, s, 2), 0, evaluate=False),
        (),
        False,
    ),
    # Other nodes
    *pair("an index as a value", Sum(k * delta(k, i), classes), i, Min(i, 6)),
    *pair("a triangle", Sum(1, (k, 1, i)), i, i + delta(i, K) * delta(K, 7)),
    *pair("an empty range", Sum(1, (k, 3, K)), Max(K - 2, 0), K - 2),
    *pair(
        "factorial", Product(k, (k, 1, count)), factorial(count), Max(count, 1) * Max(count - 1, 1)
    ),
    *pair(
        "chain rule by Subs",
        Subs(Derivative(log(1 + exp(e)), e), e, s * c) * c,
        Derivative(log(1 + exp(s * c)), s),
        sigma(s * c),
    ),
    *pair(
        "derivative of a Subs",
        Derivative(Subs(Derivative(e**2 * s, e), e, s**2), s),
        6 * s**2,
        2 * s**2,
    ),
    *pair(
        "derivative of a product",
        Derivative(Product(P[k], classes), P[i]),
        Product(P[k], classes) / P[i],
        Product(P[k], free_classes),
    ),
    # Limits
    *pair("limit at oo", Limit(sigma(s), s, oo), 1, 1 - tiny),
    *pair("limit at -oo", Limit(log(1 + exp(-s)) / -s, s, -oo), 1, 0),
    *pair("an infinite limit", Limit(-log(e), e, 0, "+"), oo, -oo),
    *pair("infinite, not large", Limit(-log(e), e, 0, "+"), oo, 1000),
    *pair("finite, not infinite", Limit(-log(e), e, 1, "-"), 0, oo),
    *pair("the side matters", Limit(Abs(e) / e, e, 0, "-"), -1, 1),
    *pair("two-sided", Limit((exp(e * c) - 1) / e, e, 0, "+-"), c, 1),
    *pair(
        "a limit with a parameter",
        Limit(sigma(s * e), e, oo),
        Heaviside(s),
        Piecewise((1, s >= 0), (0, True)),
    ),
    *pair("hot softmax", Limit(softmax(lambda c: z[c] / e, i), e, oo), 1 / K, S.Half),
    *pair("compound interest", Limit((1 + s / e) ** e, e, oo), exp(s), 1 + s),
    Claim("a slow limit", (Limit(1 / log(log(e)), e, oo), 0), (), True),
    Claim("a slow power", (Limit(10**6 * e ** Rational(-1, 10**30), e, oo), 0), (), True),
    Claim(
        "a false start",
        (Limit(10**12 * (e ** Rational(-1, 10**12) - 1), e, oo), -(10**12)),
        (),
        True,
    ),
    Claim("a late turn", (Limit(Min(log(e), 10**6), e, oo), 10**6), (), True),
    Claim("a faint slope", (Limit(sigma(exp(-1000 - s**2) * e), e, oo), 1), (), True),
    Claim("a constant faint slope", (Limit(sigma(exp(-1000) * e), e, oo), 1), (), True),
    Claim("a clipped limit", (Limit((exp(e * c) - 1) / e, e, 0), Max(c, -12)), (), False),
    Claim(
        "a step after log log",
        (Limit(Piecewise((1, log(log(e)) > 200), (0, True)), e, oo), 1),
        (),
        True,
    ),
    Claim(
        "a root of a log", (Limit(Min(Max(log(e) ** Rational(1, 100), 3), 4), e, oo), 4), (), True
    ),
    Claim(
        "a log beside an overflow", (Limit(Min(log(e * exp(e)) - e, 1000), e, oo), 1000), (), True
    ),
    Claim("a log that passes any constant", (Limit((log(e) - c**2) * exp(e), e, oo), oo), (), True),
    Claim("a late rise", (Limit(sigma(log(e) - 5000), e, oo), 1), (), True),
]
