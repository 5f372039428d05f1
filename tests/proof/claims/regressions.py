"""Claims about regressions, matrices and divergences that the book does not derive."""

from sympy import (
    Abs,
    Derivative,
    Eq,
    Idx,
    IndexedBase,
    Limit,
    Max,
    Ne,
    Or,
    Piecewise,
    Product,
    Rational,
    Sum,
    exp,
    factorial,
    log,
    oo,
    pi,
    sqrt,
    symbols,
    tanh,
)
from sympy import KroneckerDelta as delta

from tests.proof.claims.notation import fails, holds, sigma

M, V, H = symbols("M V H", integer=True, positive=True)
t, v, w, h, g = symbols("t v w h g", integer=True)
cases, words, units = (t, 0, M - 1), (v, 1, V), (h, 0, H)
word, other, third = (Idx(name, (1, V)) for name in ("a", "b", "c"))
unit, second = Idx("m", (0, H)), Idx("n", (0, H))
anyword, anycase = Idx("any", (1, V)), Idx("case", (0, M - 1))

T, kappa, rate, spread, eps = symbols("T kappa lambda sigma epsilon", positive=True)
u, r, centre = symbols("u r mu", real=True)
count = symbols("count", integer=True, nonnegative=True)
z, x, y, b, A, B, G, X = (IndexedBase(name) for name in "zxybABGX")
p, q, cost = (IndexedBase(name, positive=True) for name in ("p", "q", "cost"))
half = Rational(1, 2)


def soft(index, scale=1):
    return exp(z[index] / scale) / Sum(exp(z[w] / scale), (w, 1, V))


def softplus(score):
    return log(1 + exp(score))


def linear(case):
    return Sum(b[g] * X[case, g], (g, 0, H))


lse = log(Sum(exp(z[v]), words))
entropy = -Sum(soft(v) * log(soft(v)), words)
p_total, q_total = Eq(Sum(p[v], words), 1), Eq(Sum(q[v], words), 1)
smoothed = -Sum(((1 - eps) * delta(v, word) + eps * q[v]) * log(soft(v)), words)
spared = -Sum(Piecewise((1 - eps, Eq(v, word)), (eps / (V - 1), True)) * log(soft(v)), words)
weighted = Sum(cost[t] * (softplus(linear(t)) - y[t] * linear(t)), cases) / Sum(cost[t], cases)
focal = -(sigma(-u) ** kappa) * log(sigma(u))
eta = linear(t)
poisson = Sum(exp(eta) - y[t] * eta, cases)
negative_binomial = Sum((y[t] + kappa) * log(kappa + exp(eta)) - y[t] * eta, cases)
gaussian = Sum((y[t] - eta) ** 2 / (2 * spread**2) + log(spread) + log(2 * pi) / 2, cases)
cauchy = log(1 + r**2)
pinball = Max(eps * r, (eps - 1) * r)
mean = Sum(x[w], (w, 1, V)) / V
variance = Sum((x[v] - mean) ** 2, words) / V
norm = sqrt(Sum(x[w] ** 2, (w, 1, V)))
gram = Sum(Sum(A[w, v] * x[v], words) ** 2, (w, 1, V))
cox = -Sum(z[v] - log(Sum(exp(z[w]), (w, v, V))), words)

CLAIMS = [
    # Temperature
    holds(
        "tempered log-softmax",
        Derivative(log(soft(word, T)), z[other]),
        "==",
        (delta(word, other) - soft(other, T)) / T,
    ),
    holds(
        "tempered Hessian",
        Derivative(T * log(Sum(exp(z[v] / T), words)), z[word], z[other]),
        "==",
        soft(word, T) * (delta(word, other) - soft(other, T)) / T,
    ),
    fails(
        "tempered Hessian over T squared",
        Derivative(T * log(Sum(exp(z[v] / T), words)), z[word], z[other]),
        "==",
        soft(word, T) * (delta(word, other) - soft(other, T)) / T**2,
    ),
    holds(
        "tempering is a power",
        soft(word, T),
        "==",
        soft(word) ** (1 / T) / Sum(soft(v) ** (1 / T), words),
    ),
    holds(
        "the soft maximum rises with T", Derivative(T * log(Sum(exp(z[v] / T), words)), T), ">=", 0
    ),
    holds("a cold sigmoid is a step", Limit(sigma(u / T), T, 0), "==", 1, u > 0),
    fails("a cold sigmoid is a step at 0 too", Limit(sigma(u / T), T, 0), "==", 1, u >= 0),
    holds("a cold softplus is a ramp", Limit(T * softplus(u / T), T, 0), "==", Max(u, 0)),
    holds(
        "a hot soft mean is the mean",
        Limit(T * log(Sum(exp(z[v] / T), words) / V), T, oo),
        "==",
        Sum(z[v], words) / V,
    ),
    # Label smoothing and class weights
    holds(
        "smoothing towards a prior",
        Derivative(smoothed, z[other]),
        "==",
        soft(other) - (1 - eps) * delta(word, other) - eps * q[other],
        q_total,
    ),
    fails(
        "smoothing towards any weights",
        Derivative(smoothed, z[other]),
        "==",
        soft(other) - (1 - eps) * delta(word, other) - eps * q[other],
    ),
    holds(
        "smoothing over the other classes",
        Derivative(spared, z[word]),
        "==",
        soft(word) - 1 + eps,
        V >= 2,
    ),
    holds(
        "the confidence penalty",
        Derivative(entropy, z[word]),
        "==",
        -soft(word) * (log(soft(word)) + entropy),
    ),
    fails(
        "the confidence penalty without the entropy",
        Derivative(entropy, z[word]),
        "==",
        -soft(word) * (log(soft(word)) + 1),
    ),
    holds(
        "a weighted mean's gradient",
        Derivative(weighted, b[unit]),
        "==",
        Sum(cost[t] * (sigma(eta) - y[t]) * X[t, unit], cases) / Sum(cost[t], cases),
    ),
    fails(
        "a weighted mean's gradient over M",
        Derivative(weighted, b[unit]),
        "==",
        Sum(cost[t] * (sigma(eta) - y[t]) * X[t, unit], cases) / M,
    ),
    holds(
        "a weighted loss is convex along a line",
        Sum(Derivative(weighted, b[h], b[w]) * x[h] * x[w], units, (w, 0, H)),
        ">=",
        0,
    ),
    holds(
        "class weights shift the logits",
        cost[word] * soft(word) / Sum(cost[v] * soft(v), words),
        "==",
        exp(z[word] + log(cost[word])) / Sum(exp(z[v] + log(cost[v])), words),
    ),
    holds(
        "a weighted loss is not negative",
        weighted,
        ">=",
        0,
        Or(Eq(y[anycase], 0), Eq(y[anycase], 1)),
    ),
    # Focal and other losses
    holds(
        "focal slope",
        Derivative(focal, u),
        "==",
        sigma(-u) ** kappa * (kappa * sigma(u) * log(sigma(u)) - sigma(-u)),
    ),
    holds("focal loss in its exponent", Derivative(focal, kappa), "<", 0),
    holds("focal loss with no focus", Limit(focal, kappa, 0), "==", softplus(-u)),
    fails(
        "the focal loss is convex",
        Derivative(-((1 - sigma(u)) ** half) * log(1 - sigma(u)), u, 2),
        ">=",
        0,
    ),
    holds(
        "generalised cross-entropy",
        Limit((1 - soft(word) ** kappa) / kappa, kappa, 0),
        "==",
        -log(soft(word)),
    ),
    holds(
        "Brier gradient",
        Derivative(Sum((soft(v) - y[v]) ** 2, words), z[word]),
        "==",
        2 * soft(word) * (soft(word) - y[word] - Sum(soft(v) * (soft(v) - y[v]), words)),
    ),
    holds("z-loss gradient", Derivative(lse**2, z[word]), "==", 2 * lse * soft(word)),
    holds(
        "log-cosh curvature", Derivative(log((exp(r) + exp(-r)) / 2), r, 2), "==", 1 - tanh(r) ** 2
    ),
    holds("log-cosh is below the absolute error", log((exp(r) + exp(-r)) / 2), "<=", Abs(r)),
    fails("the Cauchy loss is convex", Derivative(cauchy, r, 2), ">=", 0),
    holds("the Cauchy loss has a bounded slope", Abs(Derivative(cauchy, r)), "<=", 1),
    holds("the pinball loss is not negative", pinball, ">=", 0, eps < 1),
    fails("the pinball loss at any level", pinball, ">=", 0),
    # Regressions
    holds(
        "Poisson regression is convex",
        Sum(Derivative(poisson, b[h], b[w]) * x[h] * x[w], units, (w, 0, H)),
        ">=",
        0,
    ),
    holds(
        "Poisson ridge that spares the intercept",
        Derivative(poisson + rate * Sum(b[h] ** 2, (h, 1, H)), b[unit], b[second]),
        "==",
        Sum(exp(eta) * X[t, unit] * X[t, second], cases)
        + 2 * rate * delta(unit, second) * (1 - delta(unit, 0)),
    ),
    fails(
        "Poisson ridge that does not",
        Derivative(poisson + rate * Sum(b[h] ** 2, (h, 1, H)), b[unit], 2),
        "==",
        Sum(exp(eta) * X[t, unit] ** 2, cases) + 2 * rate,
    ),
    holds(
        "successive Poisson probabilities",
        rate ** (count + 1) * exp(-rate) / factorial(count + 1),
        "==",
        rate / (count + 1) * exp(count * log(rate) - rate - log(factorial(count))),
    ),
    holds(
        "negative binomial gradient",
        Derivative(negative_binomial, b[unit]),
        "==",
        Sum(kappa * (exp(eta) - y[t]) / (kappa + exp(eta)) * X[t, unit], cases),
    ),
    holds(
        "a negative binomial tends to a Poisson",
        Limit((kappa / (kappa + rate)) ** kappa, kappa, oo),
        "==",
        exp(-rate),
    ),
    holds(
        "the best Gaussian variance",
        Derivative(gaussian, spread),
        "==",
        0,
        Eq(spread**2, Sum((y[t] - eta) ** 2, cases) / M),
    ),
    fails(
        "the best Gaussian variance over M - 1",
        Derivative(gaussian, spread),
        "==",
        0,
        Eq(spread**2 * (M - 1), Sum((y[t] - eta) ** 2, cases)),
    ),
    holds(
        "complementary log-log slope",
        Derivative(log(1 - exp(-exp(u))), u),
        "==",
        exp(u) / (exp(exp(u)) - 1),
    ),
    holds(
        "an ordinal class has positive probability",
        sigma(r - u) - sigma(centre - u),
        ">",
        0,
        r > centre,
    ),
    holds(
        "Cox gradient",
        Derivative(cox, z[word]),
        "==",
        Sum(exp(z[word]) / Sum(exp(z[w]), (w, v, V)), (v, 1, word)) - 1,
    ),
    fails(
        "Cox gradient over every risk set",
        Derivative(cox, z[word]),
        "==",
        Sum(exp(z[word]) / Sum(exp(z[w]), (w, v, V)), words) - 1,
    ),
    # Matrices
    holds(
        "gradient of a matrix product",
        Derivative(Sum(G[t, v] * Sum(A[t, h] * B[h, v], units), words, cases), B[unit, word]),
        "==",
        Sum(A[t, unit] * G[t, word], cases),
    ),
    fails(
        "matrices commute",
        Sum(A[word, v] * B[v, other], words),
        "==",
        Sum(B[word, v] * A[v, other], words),
    ),
    holds(
        "the trace is cyclic",
        Sum(A[v, h] * B[h, t] * G[t, v], words, units, cases),
        "==",
        Sum(G[t, w] * A[w, g] * B[g, t], (g, 0, H), cases, (w, 1, V)),
    ),
    holds(
        "a Gram Hessian",
        Derivative(gram, x[word], x[other]),
        "==",
        2 * Sum(A[v, word] * A[v, other], words),
    ),
    fails(
        "any quadratic form",
        Derivative(Sum(x[v] * A[v, w] * x[w], words, (w, 1, V)), x[word]),
        "==",
        2 * Sum(A[word, v] * x[v], words),
    ),
    holds(
        "a rotation keeps lengths",
        gram,
        "==",
        Sum(x[v] ** 2, words),
        Eq(Sum(A[w, anyword] * A[w, third], (w, 1, V)), delta(anyword, third)),
    ),
    holds(
        "Jacobian of a unit vector",
        Derivative(x[word] / norm, x[other]),
        "==",
        delta(word, other) / norm - x[word] * x[other] / norm**3,
    ),
    holds(
        "layer normalisation ignores a shift",
        Sum(Derivative((x[word] - mean) / sqrt(variance + eps), x[h]), (h, 1, V)),
        "==",
        0,
    ),
    holds(
        "third derivative of log-sum-exp",
        Derivative(lse, z[word], 3),
        "==",
        soft(word) * (1 - soft(word)) * (1 - 2 * soft(word)),
    ),
    # Inequalities
    holds(
        "the mean minimises the squared error", Sum((x[v] - centre) ** 2, words), ">=", V * variance
    ),
    holds(
        "the geometric mean is below the mean",
        Product(p[v], words) ** (1 / V),
        "<=",
        Sum(p[v], words) / V,
    ),
    holds(
        "the harmonic mean is below the mean", V / Sum(1 / p[v], words), "<=", Sum(p[v], words) / V
    ),
    holds("the evidence lower bound", Sum(q[v] * (z[v] - log(q[v])), words), "<=", lse, q_total),
    fails(
        "the evidence lower bound, reversed",
        Sum(q[v] * (z[v] - log(q[v])), words),
        ">=",
        lse,
        q_total,
    ),
    holds(
        "the Bhattacharyya coefficient is at most 1",
        Sum(sqrt(p[v] * q[v]), words),
        "<=",
        1,
        p_total,
        q_total,
    ),
    holds(
        "total variation is at most 1", Sum(Abs(p[v] - q[v]), words) / 2, "<=", 1, p_total, q_total
    ),
    fails(
        "total variation is below the divergence",
        Sum(Abs(p[v] - q[v]), words) / 2,
        "<=",
        Sum(p[v] * log(p[v] / q[v]), words),
        p_total,
        q_total,
    ),
    holds(
        "the log loss is above the margin",
        -log(soft(word)),
        ">",
        z[other] - z[word],
        Ne(word, other),
    ),
    holds("the sigmoid is 1/4-Lipschitz", Abs(sigma(u) - sigma(r)), "<=", Abs(u - r) / 4),
    fails("the sigmoid is 1/5-Lipschitz", Abs(sigma(u) - sigma(r)), "<=", Abs(u - r) / 5),
    fails("the entropy is at most 2", entropy, "<=", 2),
]
