"""Claims that exercise the prover's rules one by one, and the traps that a rule could fall into."""

# ruff: noqa: F403, F405
from sympy import (
    Abs,
    Eq,
    Idx,
    Limit,
    Max,
    Min,
    Ne,
    Or,
    Piecewise,
    Product,
    Rational,
    S,
    Sum,
    Symbol,
    binomial,
    exp,
    factorial,
    log,
    oo,
    sqrt,
    tanh,
)
from sympy import Derivative as D
from sympy import KroneckerDelta as delta

from softmaxbook.proof.verbatim import piecewise
from tests.proof.claims.notation import *

half = Rational(1, 2)
count = Symbol("count", integer=True, nonnegative=True)
sums_to_one = Eq(Sum(y[k], classes), 1)
p_total, q_total = Eq(Sum(P[k], classes), 1), Eq(Sum(Q[k], classes), 1)
unit = (u > 0, u < 1)
from_zero, zero_class = (k, 0, K - 1), Idx("zero_class", (0, K - 1))
lse = log(Sum(exp(z[k]), classes))
softplus = log(1 + exp(s))
score = Sum(w[f] * X[r, f], features)
entropy = -Sum(a(k) * log(a(k)), classes)
huber = Piecewise((s**2 / 2, Abs(s) <= lam), (lam * (Abs(s) - lam / 2), True))
mean = Sum(x[f], features) / n
spread = Sum((x[f] - mean) ** 2, features) / n
norm = sqrt(Sum(w[f] ** 2, features))
hidden_unit = Idx("hidden_unit", (1, L))


def warm(index):
    return softmax(lambda c: z[c] / tau, index)


def zero_based(index):
    return exp(z[index]) / Sum(exp(z[c]), (c, 0, K - 1))


def inner(at):
    return Sum(W[at, f] * x[f], features) + b[at]


def network(activation, index):
    return softmax(lambda c: Sum(U[c, t] * activation(inner(t)), (t, 1, L)), index)


def relu(value):
    return Max(0, value)


def backward(activation):
    return Sum((network(activation, k) - y[k]) * U[k, hidden_unit], classes) * x[p]


def network_slope(activation):
    return D(-Sum(y[k] * log(network(activation, k)), classes), W[hidden_unit, p])


def where(condition, value):
    return piecewise((value, condition), (S.Zero, S.true))


whole = Symbol("whole", integer=True)
root_or_0, roots = where(whole > 0, sqrt(whole)), Sum(1 / sqrt(whole), (k, 1, whole))
with_zeros = (y[each] >= 0, sums_to_one)

EQUALITIES = [
    holds("temperature", D(warm(i), z[j]), "==", warm(i) * (delta(i, j) - warm(j)) / tau),
    holds(
        "slope in the temperature",
        D(warm(i), tau),
        "==",
        -warm(i) * (z[i] - Sum(warm(k) * z[k], classes)) / tau**2,
    ),
    holds("hot limit", Limit(softmax(lambda c: z[c] / s, i), s, oo), "==", 1 / K),
    holds("cold limit", Limit(softmax(lambda c: z[c] / s, 1, 2), s, 0, "+"), "==", 1, z[1] > z[2]),
    holds("a score grows", Limit(softmax(lambda c: z[c] + s * delta(c, i), i), s, oo), "==", 1),
    holds("softplus limit", Limit(log(1 + exp(s * u)) / s, s, oo), "==", u, u > 0),
    holds("the slope dies away", Limit(D(sigma(s), s), s, -oo), "==", 0),
    holds("x log x", Limit(u * log(u), u, 0, "+"), "==", 0),
    holds(
        "difference quotient",
        Limit((sigma(s + u) - sigma(s)) / u, u, 0, "+-"),
        "==",
        sigma(s) * sigma(-s),
    ),
    holds("compound interest", Limit((1 + u / s) ** s, s, oo), "==", exp(u)),
    holds(
        "label smoothing",
        D(-Sum(((1 - eps) * delta(k, o) + eps / K) * log(a(k)), classes), z[j]),
        "==",
        a(j) - (1 - eps) * delta(j, o) - eps / K,
    ),
    holds(
        "class weights",
        D(-Sum(w[k] * y[k] * log(a(k)), classes), z[j]),
        "==",
        a(j) * Sum(w[k] * y[k], classes) - w[j] * y[j],
    ),
    holds(
        "class weights by label",
        D(-Sum(w[labels[r]] * log(softmax(lambda c: U[r, c], labels[r])), rows), U[row, j]),
        "==",
        w[labels[row]] * (softmax(lambda c: U[row, c], j) - delta(j, labels[row])),
    ),
    holds(
        "focal",
        D(-((1 - sigma(s)) ** gamma) * log(sigma(s)), s),
        "==",
        (1 - sigma(s)) ** gamma * (gamma * sigma(s) * log(sigma(s)) + sigma(s) - 1),
    ),
    holds(
        "focal in the probability",
        D(-((1 - u) ** gamma) * log(u), u),
        "==",
        gamma * (1 - u) ** (gamma - 1) * log(u) - (1 - u) ** gamma / u,
        *unit,
    ),
    holds(
        "focal, softmax",
        D(-((1 - a(o)) ** gamma) * log(a(o)), z[j]),
        "==",
        (gamma * (1 - a(o)) ** (gamma - 1) * a(o) * log(a(o)) - (1 - a(o)) ** gamma)
        * (delta(o, j) - a(j)),
        K >= 2,
    ),
    holds(
        "focal, softmax, any K",
        D(-((1 - a(o)) ** gamma) * log(a(o)), z[j]),
        "==",
        (gamma * (1 - a(o)) ** (gamma - 1) * a(o) * log(a(o)) - (1 - a(o)) ** gamma)
        * (delta(o, j) - a(j)),
    ),
    holds(
        "Poisson regression",
        D(
            -log(Product(exp(score) ** labels[r] * exp(-exp(score)) / factorial(labels[r]), rows)),
            w[p],
        ),
        "==",
        Sum((exp(score) - labels[r]) * X[r, p], rows),
        labels[row] >= 0,
    ),
    holds(
        "Poisson, real counts",
        D(Sum(exp(score) - y[r] * score + log(factorial(y[r])), rows), w[p]),
        "==",
        Sum((exp(score) - y[r]) * X[r, p], rows),
        y[row] >= 0,
    ),
    holds("factorial step", factorial(count + 1), "==", (count + 1) * factorial(count)),
    holds("tanh", D(tanh(s), s), "==", 1 - tanh(s) ** 2),
    holds("tanh from the sigmoid", tanh(s), "==", 2 * sigma(2 * s) - 1),
    holds("tanh in a sum", Sum(tanh(z[k]), classes), "==", Sum(2 * sigma(2 * z[k]) - 1, classes)),
    holds("L1", D(Sum(Abs(w[f]), features), w[p]), "==", Piecewise((1, w[p] > 0), (-1, True))),
    holds("L1 as a ratio", D(Sum(Abs(w[f]), features), w[p]), "==", w[p] / Abs(w[p])),
    holds(
        "L1 of positive weights",
        Sum(Abs(w[f]), features),
        "==",
        Sum(w[f], features),
        w[each_feature] >= 0,
    ),
    holds(
        "normalised by L1",
        Sum(w[e] / Sum(Abs(w[f]), features), (e, 1, n)),
        "==",
        1,
        w[each_feature] >= 0,
    ),
    holds("norm", D(norm, w[p]), "==", w[p] / norm),
    holds("norm Hessian", D(norm, w[p], w[q]), "==", delta(p, q) / norm - w[p] * w[q] / norm**3),
    holds("scaled norm", sqrt(Sum((s * w[f]) ** 2, features)), "==", Abs(s) * norm),
    holds(
        "standardised",
        D((x[p] - mean) / sqrt(spread + lam), x[q]),
        "==",
        (delta(p, q) - 1 / n - (x[p] - mean) * (x[q] - mean) / (n * (spread + lam)))
        / sqrt(spread + lam),
    ),
    holds("Huber", D(huber, s), "==", Max(-lam, Min(lam, s))),
    holds(
        "squared hinge",
        D(Sum(Max(0, 1 - y[r] * score) ** 2, rows), w[p]),
        "==",
        -2 * Sum(Max(0, 1 - y[r] * score) * y[r] * X[r, p], rows),
    ),
    holds(
        "summed hinge",
        D(Sum(Max(0, 1 - y[r] * score), rows), w[p]),
        "==",
        -Sum(Piecewise((y[r] * X[r, p], y[r] * score < 1), (0, True)), rows),
    ),
    holds("entropy gradient", D(entropy, z[j]), "==", -a(j) * (log(a(j)) + entropy)),
    holds(
        "two layers, sigmoid",
        network_slope(sigma),
        "==",
        backward(sigma) * sigma(inner(hidden_unit)) * sigma(-inner(hidden_unit)),
        sums_to_one,
    ),
    holds(
        "two layers, tanh",
        network_slope(tanh),
        "==",
        backward(tanh) * (1 - tanh(inner(hidden_unit)) ** 2),
        sums_to_one,
    ),
    holds(
        "two layers, ReLU",
        network_slope(relu),
        "==",
        backward(relu) * one_if(inner(hidden_unit) > 0),
        sums_to_one,
    ),
    holds(
        "ranges from 0",
        D(-Sum(y[k] * log(zero_based(k)), from_zero), z[zero_class]),
        "==",
        zero_based(zero_class) - y[zero_class],
        Eq(Sum(y[k], from_zero), 1),
    ),
    holds(
        "intercept",
        Sum(w[f] * x[f], (f, 0, n)),
        "==",
        w[0] + Sum(w[f] * x[f], features),
        Eq(x[0], 1),
    ),
    holds("telescope", Sum(z[k + 1] - z[k], classes), "==", z[K + 1] - z[1]),
    holds("telescoping product", Product(P[k + 1] / P[k], classes), "==", P[K + 1] / P[1]),
    holds("triangle", Sum(Sum(1, (c, 1, k)), classes), "==", K * (K + 1) / 2),
    holds(
        "swapped triangle",
        Sum(Sum(W[k, c], (c, 1, k)), classes),
        "==",
        Sum(Sum(W[k, c], (k, c, K)), (c, 1, K)),
    ),
    holds(
        "split at an index",
        Sum(z[k], classes),
        "==",
        Sum(z[k], (k, 1, i - 1)) + z[i] + Sum(z[k], (k, i + 1, K)),
    ),
    holds(
        "two batches",
        Sum(z[r], (r, 1, m + n)),
        "==",
        Sum(z[r], rows) + Sum(z[r], (r, m + 1, m + n)),
    ),
    holds("reversed", Sum(z[K + 1 - k], classes), "==", Sum(z[k], classes)),
    holds("geometric", Sum(2**k, (k, 0, K - 1)), "==", 2**K - 1),
    holds(
        "smoothness penalty",
        D(Sum((w[f] - w[f - 1]) ** 2, (f, 2, n)), w[p]),
        "==",
        2 * one_if(p > 1) * (w[p] - w[p - 1]) - 2 * one_if(p < n) * (w[p + 1] - w[p]),
    ),
    holds(
        "quadratic form",
        D(Sum(x[e] * W[e, f] * x[f], features, (e, 1, n)), x[p]),
        "==",
        2 * Sum(W[p, f] * x[f], features),
        Eq(W[each_feature, q], W[q, each_feature]),
    ),
    holds(
        "rows sum to 1",
        Sum(Y[r, k] * (v[r] + 1), rows, classes),
        "==",
        Sum(v[r], rows) + m,
        Eq(Sum(Y[row, k], classes), 1),
    ),
    holds(
        "rows sum to 1, columns first",
        Sum(Y[r, k], rows, classes),
        "==",
        m,
        Eq(Sum(Y[row, k], classes), 1),
    ),
    holds("any base", D(s**K, s), "==", K * s ** (K - 1)),
    holds("guarded logarithm", Piecewise((exp(log(s)), s > 0), (0, True)), "==", Max(s, 0)),
    holds("stable softmax", softmax(lambda c: z[c] - Max(s, u), i), "==", a(i)),
    holds(
        "derivative of a product",
        D(Product(x[f], features), x[p]) * x[p],
        "==",
        Product(x[f], features),
    ),
    holds("a guarded divisor", where(s > 0, 1 / Max(0, s)), "==", where(s > 0, 1 / s)),
    holds("a guarded slope", D(where(s > 0, s * log(s)), s), "==", where(s > 0, log(s) + 1)),
    holds(
        "logarithms or none", Sum(log(K - 1), (k, 2, K)), "==", where(K > 1, (K - 1) * log(K - 1))
    ),
    holds("geometric, any ratio", Sum((1 - u) * u ** (K - k), classes), "==", 1 - u**K),
    holds("Pascal", binomial(K, count) + binomial(K, count + 1), "==", binomial(K + 1, count + 1)),
    holds("pairs", binomial(K, 2), "==", K * (K - 1) / 2),
]

INEQUALITIES = [
    holds("log-sum-exp above a score", lse, ">=", z[i]),
    holds("log-sum-exp below the bound", lse, "<=", s + log(K), z[each] <= s),
    holds("log-sum-exp above the mean", lse, ">=", Sum(z[k], classes) / K + log(K)),
    holds("log-sum-exp of two", log(exp(s) + exp(u)), "<=", Max(s, u) + log(2)),
    holds("log-sum-exp above the larger", log(exp(s) + exp(u)), ">", Max(s, u)),
    holds("warm log-sum-exp", tau * log(Sum(exp(z[k] / tau), classes)), ">=", z[i]),
    holds("softplus above the ramp", softplus, ">", Max(0, s)),
    holds("softplus near the ramp", softplus, "<=", Max(0, s) + log(2)),
    holds("softplus below exp", softplus, "<", exp(s)),
    holds("softplus above its tangent", softplus, ">=", log(2) + s / 2),
    holds("softplus below a parabola", softplus, "<=", log(2) + s / 2 + s**2 / 8),
    holds("softplus above the sigmoid", softplus, ">=", sigma(s)),
    holds("exp above its tangent", exp(s), ">=", 1 + s),
    holds("exp above a parabola", exp(lam), ">", 1 + lam + lam**2 / 2),
    holds("tanh below the diagonal", tanh(lam), "<", lam),
    holds("tanh is bounded", Abs(tanh(s)), "<", 1),
    holds("exponential loss", exp(-s), ">=", one_if(s <= 0)),
    holds("exponential loss above the hinge", exp(-s), ">=", Max(0, 1 - s)),
    holds(
        "summed hinge",
        Sum(Max(0, 1 - y[r] * score), rows),
        ">=",
        Sum(one_if(y[r] * score <= 0), rows),
    ),
    holds("squared hinge", Max(0, 1 - s) ** 2, ">=", one_if(s <= 0)),
    holds("Huber below the square", huber, "<=", s**2 / 2),
    holds("Huber is not negative", huber, ">=", 0),
    holds("Huber below L1", huber, "<=", lam * Abs(s)),
    holds("sigmoid is monotone", (s - u) * (sigma(s) - sigma(u)), ">=", 0),
    holds("cross-entropy is not negative", -Sum(y[k] * log(a(k)), classes), ">=", 0, y[each] >= 0),
    holds(
        "soft labels",
        -label * log(sigma(s)) - (1 - label) * log(1 - sigma(s)),
        ">",
        0,
        label >= 0,
        label <= 1,
    ),
    holds("focal below the log loss", -((1 - u) ** gamma) * log(u), "<=", -log(u), *unit),
    holds("entropy is not negative", -Sum(P[k] * log(P[k]), classes), ">=", 0, p_total),
    holds("entropy is at most log K", -Sum(P[k] * log(P[k]), classes), "<=", log(K), p_total),
    holds("softmax entropy is not negative", entropy, ">=", 0),
    holds("softmax entropy is at most log K", entropy, "<=", log(K)),
    holds("binary entropy", -u * log(u) - (1 - u) * log(1 - u), "<=", log(2), *unit),
    holds(
        "binary KL", u * log(u / s) + (1 - u) * log((1 - u) / (1 - s)), ">=", 0, *unit, s > 0, s < 1
    ),
    holds(
        "Gibbs for a softmax",
        -Sum(P[k] * log(a(k)), classes),
        ">=",
        -Sum(P[k] * log(P[k]), classes),
        p_total,
    ),
    holds(
        "KL below chi-squared",
        Sum(P[k] * log(P[k] / Q[k]), classes),
        "<=",
        Sum((P[k] - Q[k]) ** 2 / Q[k], classes),
        p_total,
        q_total,
    ),
    holds("symmetric KL", Sum((P[k] - Q[k]) * log(P[k] / Q[k]), classes), ">=", 0),
    holds(
        "Jensen, log", log(Sum(P[k] * Q[k], classes)), ">=", Sum(P[k] * log(Q[k]), classes), p_total
    ),
    holds(
        "Jensen, exp", Sum(P[k] * exp(z[k]), classes), ">=", exp(Sum(P[k] * z[k], classes)), p_total
    ),
    holds("Poisson deviance", lam * log(lam / tau) - lam + tau, ">=", 0),
    holds(
        "Cauchy-Schwarz", Sum(w[f] * x[f], features), "<=", norm * sqrt(Sum(x[f] ** 2, features))
    ),
    holds("an entry is below the norm", Abs(w[p]), "<=", norm),
    holds("L2 below L1", norm, "<=", Sum(Abs(w[f]), features)),
    holds("triangle", Abs(Sum(w[f], features)), "<=", Sum(Abs(w[f]), features)),
    holds("two probabilities", a(i) + a(j), "<=", 1, Ne(i, j)),
    holds("diagonal at most a quarter", a(i) * (1 - a(i)), "<=", Rational(1, 4)),
    holds("trace below 1", Sum(a(k) * (1 - a(k)), classes), "<", 1),
    holds("trace is not negative", Sum(a(k) * (1 - a(k)), classes), ">=", 0),
    holds("collision probability", Sum(a(k) ** 2, classes), ">=", 1 / K),
    holds("largest probability", a(i), ">=", 1 / K, z[i] >= z[each]),
    holds("gradient is bounded", Abs(a(j) - delta(j, o)), "<=", 1),
    holds(
        "ridge diagonal",
        D(Sum(log(1 + exp(score)), rows) + lam * Sum(w[f] ** 2, features), w[p], w[p]),
        ">",
        0,
    ),
    holds(
        "curvature bound",
        D(Sum(log(1 + exp(score)), rows), w[p], w[p]),
        "<=",
        Sum(X[r, p] ** 2, rows) / 4,
    ),
    holds(
        "ridge form",
        Sum(
            v[e] * v[t] * D(Sum(exp(score), rows) + lam * Sum(w[f] ** 2, features), w[e], w[t]),
            (e, 1, n),
            (t, 1, n),
        ),
        ">",
        0,
        Ne(v[p], 0),
    ),
    holds("path probability", Product(sigma(z[k]), classes), "<", 1),
    holds("product of probabilities", Product(y[k], classes), "<=", 1, y[each] >= 0, y[each] <= 1),
    holds("means", sqrt(lam * tau), "<=", (lam + tau) / 2),
    holds("smoothed label", (1 - u) * delta(j, o) + u / K, ">", 0, *unit),
    holds("weighted mean", Sum(a(k) * v[k], classes), "<=", s, v[each] <= s),
    holds("midpoint convexity", log(1 + exp((s + u) / 2)), "<=", (softplus + log(1 + exp(u))) / 2),
    holds(
        "Gibbs with zeros",
        Sum(where(y[k] > 0, y[k] * log(y[k] / P[k])), classes),
        ">=",
        0,
        *with_zeros,
        p_total,
    ),
    holds("the likelier class has the higher score", z[i], ">", z[j], a(i) > a(j)),
    holds("logarithms keep the order", lam, ">", tau, log(lam) > log(tau)),
    holds("a score above the threshold", s, ">=", log(u / (1 - u)), sigma(s) >= u, *unit),
]

TRAPS = [
    fails("empty sum", Sum(exp(z[k]), free_classes), ">", 0),
    fails("count of a backward range", Sum(1, (k, 3, K)), "==", K - 2),
    fails(
        "peeling an empty sum", Sum(z[k], free_classes), "==", Sum(z[k], (k, 1, K - 2)) + z[K - 1]
    ),
    fails("hypothesis about no row", s, ">", 0, y[each_free] ** 2 < s),
    fails("hypothesis about other rows", y[i], ">", 0, y[each_free] > 0),
    fails("hypothesis about one row", Sum(y[k], classes) + y[i], ">", 0, y[i] > 0),
    fails("indices may coincide", D(z[i], z[j]), "==", 0),
    fails("two probabilities may be one", a(i) + a(j), "<=", 1),
    fails("a real label picks nothing", Sum(delta(s, k), classes), "==", 1, s >= 1, s <= K),
    fails("log of a square", log(s**2), "==", 2 * log(s), Ne(s, 0)),
    fails("root of a square", sqrt(s**2), "==", s),
    fails("product of roots", sqrt(s * u), "==", sqrt(s) * sqrt(u), s * u >= 0),
    fails("power of a power", (s**2) ** gamma, "==", s ** (2 * gamma)),
    fails("0 to the 0", s**count, "==", 0, Eq(s, 0)),
    fails(
        "a guarded root says nothing outside",
        Piecewise((sqrt(s - 1) ** 2, s > 1), (s - 1, True)),
        ">=",
        0,
    ),
    fails("a guarded ratio", Piecewise((s / Abs(s), Ne(s, 0)), (5, True)) ** 2, "==", 1),
    fails("an equation is not an identity", D(s**2, s), "==", 0, Eq(s, 1)),
    fails("a total is not constant", D(Sum(y[k], classes), y[i]), "==", 0, sums_to_one),
    fails("a one-sided limit", Limit(Abs(s) / s, s, 0, "+-"), "==", 1),
    fails("a rate of unknown sign", Limit(exp(-s * u), s, oo), "==", 0),
    fails("a limit that cancels", Limit((exp(s) - 1 - s) / s**2, s, 0), "==", 0),
    fails("not real beside the point", Limit(sqrt(s), s, 0, "-"), "==", 0),
    fails("a tangent touches", exp(s), ">", 1 + s),
    fails("weak factors", s * lam * u**2, ">", 0, s > 0),
    fails("a product of negatives", Product(-P[k], classes), "<", 0),
    fails("an empty product", Product(sigma(z[k]), free_classes), "<", 1),
    fails("a kink is not a way out", D(s * Abs(s), s), "==", 17, Eq(s, 0)),
    fails(
        "rates that cancel",
        Limit(exp(s * u / (u + lam)) * exp(s * lam / (u + lam) - s), s, oo),
        "==",
        0,
        u > 0,
    ),
    fails("a sum over a few sizes", Sum(y[k], classes), "==", y[1], K <= 2),
    fails("either value", label, "==", 1, Or(Eq(label, 1), Eq(label, -1))),
    fails("a guard does not cancel", where(s > 0, 1 / Max(0, s)), "==", 1 / s),
    fails("a delta does not cancel its guard", where(Eq(i, j), 1 / delta(i, j)), "==", 1),
    fails("a guarded logarithm is not undone", exp(where(Ne(s, 0), log(s**2))), "==", 0, Eq(s, 0)),
    fails(
        "a guarded root has no sign", Abs(root_or_0 + whole), "==", root_or_0 + whole, Ne(whole, 0)
    ),
    fails("nor has a root in an empty sum", Abs(roots + whole), "==", roots + whole),
    fails(
        "Gibbs needs both totals",
        Sum(where(y[k] > 0, y[k] * log(y[k] / P[k])), classes),
        ">=",
        0,
        *with_zeros,
    ),
    fails("a weak hypothesis", s, ">", 0, sigma(s) >= half),
    fails("short of the threshold", sigma(s), ">=", u, s <= log(u / (1 - u)), *unit),
    fails("more chosen than there are", binomial(K, count), ">", 0),
    fails("one factor short", factorial(K), "==", K * factorial(K - 2), K >= 2),
]

CLAIMS = EQUALITIES + INEQUALITIES + TRAPS
