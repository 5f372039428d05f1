"""Claims about tempered, smoothed, weighted and robust losses, which the book does not derive."""

from sympy import (
    Abs,
    Derivative,
    Eq,
    Ge,
    Gt,
    Idx,
    IndexedBase,
    Le,
    Limit,
    Lt,
    Piecewise,
    Product,
    Rational,
    Sum,
    exp,
    factorial,
    log,
    oo,
    symbols,
)
from sympy import KroneckerDelta as delta

from tests.proof.claims.syllabus import Claim, sigma

C, D, N = symbols("C D N", integer=True, positive=True)
a, b, d, n = symbols("a b d n", integer=True)
classes, features, examples = (a, 0, C - 1), (d, 0, D), (n, 1, N)
u, v, anyclass = (Idx(name, (0, C - 1)) for name in ("u", "v", "w"))
e, f, example = Idx("e", (0, D)), Idx("f", (0, D)), Idx("o", (1, N))

tau, gamma, alpha, epsilon, rho = symbols("tau gamma alpha epsilon rho", positive=True)
x = symbols("x", real=True)
s, teacher, target, beta, F, y, B = (
    IndexedBase(name, real=True) for name in ("s", "g", "t", "beta", "F", "y", "B")
)
weight, exposure = IndexedBase("omega", positive=True), IndexedBase("E", positive=True)
counts = IndexedBase("c", integer=True, nonnegative=True)
label = IndexedBase("l", integer=True)


def tempered(index, scores=s, temperature=tau):
    return exp(scores[index] / temperature) / Sum(exp(scores[b] / temperature), (b, 0, C - 1))


def plain(index):
    return tempered(index, temperature=1)


def relation(kind, lhs, rhs):
    return kind(lhs, rhs, evaluate=False)


# Temperature and distillation.
mean_score = Sum(tempered(a) * s[a], classes)
soft_maximum = tau * log(Sum(exp(s[a] / tau), classes))
distillation = -(tau**2) * Sum(tempered(a, teacher) * log(tempered(a)), classes)
entropy = -Sum(tempered(a) * log(tempered(a)), classes)

# Label smoothing and class weights, with the true class u.
smoothed = -Sum(((1 - epsilon) * delta(a, u) + epsilon / C) * log(plain(a)), classes)
weighted = -Sum(weight[a] * target[a] * log(plain(a)), classes)
total_weight = Sum(weight[a] * target[a], classes)


def linear(index):
    return exp(Sum(B[index, d] * F[n, d], features)) / Sum(
        exp(Sum(B[b, d] * F[n, d], features)), (b, 0, C - 1)
    )


weighted_cost = -Sum(weight[label[n]] * log(linear(label[n])), examples)
labelled = label[example] >= 0, label[example] <= C - 1

# Focal loss.
focal = -((1 - sigma(x)) ** gamma) * log(sigma(x))
focal_squared = -((1 - plain(u)) ** 2) * log(plain(u))

# Poisson and gamma regression.
score = Sum(beta[d] * F[n, d], features)
rate = exposure[n] * exp(score)
poisson = Sum(rate - counts[n] * log(rate) + log(factorial(counts[n])), examples)
gamma_cost = Sum(y[n] * exp(-score) + score, examples)

huber = Piecewise((x**2 / 2, Abs(x) <= rho), (rho * (Abs(x) - rho / 2), True))
brier = Sum((plain(a) - delta(a, u)) ** 2, classes)

CLAIMS = [
    Claim(
        "tempered Jacobian",
        (Derivative(tempered(u), s[v]), tempered(u) * (delta(u, v) - tempered(v)) / tau),
        (),
        True,
    ),
    Claim(
        "tempered Jacobian times tau",
        (Derivative(tempered(u), s[v]), tempered(u) * (delta(u, v) - tempered(v)) * tau),
        (),
        False,
    ),
    Claim(
        "derivative in the temperature",
        (Derivative(tempered(u), tau), tempered(u) * (mean_score - s[u]) / tau**2),
        (),
        True,
    ),
    Claim(
        "the soft maximum's slope is the entropy",
        (Derivative(soft_maximum, tau), entropy),
        (),
        True,
    ),
    Claim(
        "the mean score falls by its variance",
        (
            Derivative(mean_score, tau),
            -Sum(tempered(a) * (s[a] - mean_score) ** 2, classes) / tau**2,
        ),
        (),
        True,
    ),
    Claim(
        "distillation gradient",
        (Derivative(distillation, s[v]), tau * (tempered(v) - tempered(v, teacher))),
        (),
        True,
    ),
    Claim(
        "distillation gradient with a cold student",
        (Derivative(distillation, s[v]), tau * (plain(v) - tempered(v, teacher))),
        (),
        False,
    ),
    Claim("infinite temperature", (Limit(tempered(u), tau, oo), 1 / C), (), True),
    Claim("the soft maximum is above every score", relation(Ge, soft_maximum, s[u]), (), True),
    Claim(
        "the soft maximum is strictly above, wrong for C = 1",
        relation(Gt, soft_maximum, s[u]),
        (),
        False,
    ),
    Claim(
        "temperature keeps the order", relation(Lt, tempered(u), tempered(v)), (s[u] < s[v],), True
    ),
    Claim(
        "heating lowers every probability", relation(Le, tempered(u), plain(u)), (tau > 1,), False
    ),
    Claim(
        "smoothed gradient",
        (Derivative(smoothed, s[v]), plain(v) - (1 - epsilon) * delta(u, v) - epsilon / C),
        (),
        True,
    ),
    Claim(
        "smoothed gradient over C + 1 classes",
        (Derivative(smoothed, s[v]), plain(v) - (1 - epsilon) * delta(u, v) - epsilon / (C + 1)),
        (),
        False,
    ),
    Claim(
        "smoothing mixes two losses",
        (smoothed, -(1 - epsilon) * log(plain(u)) - epsilon * Sum(log(plain(a)), classes) / C),
        (),
        True,
    ),
    Claim(
        "smoothing leaves the Hessian alone",
        (
            Derivative(smoothed, s[v], s[anyclass]),
            plain(v) * (delta(v, anyclass) - plain(anyclass)),
        ),
        (),
        True,
    ),
    Claim("the smoothed loss is not negative", relation(Ge, smoothed, 0), (epsilon <= 1,), True),
    Claim(
        "smoothing never lowers the loss",
        relation(Ge, smoothed, -log(plain(u))),
        (epsilon <= 1,),
        False,
    ),
    Claim(
        "class-weighted gradient",
        (Derivative(weighted, s[v]), total_weight * plain(v) - weight[v] * target[v]),
        (),
        True,
    ),
    Claim(
        "class weights just scale the gradient",
        (Derivative(weighted, s[v]), weight[v] * (plain(v) - target[v])),
        (Eq(Sum(target[a], classes), 1), target[anyclass] >= 0),
        False,
    ),
    Claim(
        "class weights with integer labels",
        (
            Derivative(weighted_cost, B[v, e]),
            Sum(weight[label[n]] * (linear(v) - delta(label[n], v)) * F[n, e], examples),
        ),
        labelled,
        True,
    ),
    Claim(
        "the weight of the wrong class",
        (
            Derivative(weighted_cost, B[v, e]),
            Sum(weight[v] * (linear(v) - delta(label[n], v)) * F[n, e], examples),
        ),
        labelled,
        False,
    ),
    Claim(
        "focal gradient",
        (
            Derivative(focal, x),
            (1 - sigma(x)) ** gamma * (gamma * sigma(x) * log(sigma(x)) + sigma(x) - 1),
        ),
        (),
        True,
    ),
    Claim(
        "focal gradient with its factor held fixed",
        (Derivative(focal, x), -((1 - sigma(x)) ** (gamma + 1))),
        (),
        False,
    ),
    Claim(
        "focal gradient for many classes",
        (
            Derivative(focal_squared, s[v]),
            (1 - plain(u))
            * (2 * plain(u) * log(plain(u)) + plain(u) - 1)
            * (delta(u, v) - plain(v)),
        ),
        (),
        True,
    ),
    Claim("the focal loss is at most the log loss", relation(Le, focal, -log(sigma(x))), (), True),
    Claim("the focal loss falls with the score", relation(Lt, Derivative(focal, x), 0), (), True),
    Claim(
        "the focal gradient is at most 1 in size", relation(Ge, Derivative(focal, x), -1), (), False
    ),
    Claim(
        "Poisson gradient with exposure",
        (Derivative(poisson, beta[e]), Sum((rate - counts[n]) * F[n, e], examples)),
        (),
        True,
    ),
    Claim(
        "Poisson Hessian",
        (Derivative(poisson, beta[e], beta[f]), Sum(rate * F[n, e] * F[n, f], examples)),
        (),
        True,
    ),
    Claim(
        "Poisson Hessian without the exposure",
        (Derivative(poisson, beta[e], beta[f]), Sum(exp(score) * F[n, e] * F[n, f], examples)),
        (),
        False,
    ),
    Claim(
        "Poisson likelihood",
        (-log(Product(rate ** counts[n] * exp(-rate) / factorial(counts[n]), examples)), poisson),
        (),
        True,
    ),
    Claim(
        "a Poisson fit with an intercept keeps the total",
        (Sum(rate, examples), Sum(counts[n], examples)),
        (Eq(F[example, 0], 1), Eq(Derivative(poisson, beta[0]), 0)),
        True,
    ),
    Claim(
        "a Poisson fit without one keeps the total",
        (Sum(rate, examples), Sum(counts[n], examples)),
        (Eq(Derivative(poisson, beta[0]), 0),),
        False,
    ),
    Claim(
        "the Poisson deviance is not negative",
        relation(Ge, Sum(y[n] * log(y[n] / rate) - y[n] + rate, examples), 0),
        (y[example] > 0,),
        True,
    ),
    Claim(
        "gamma regression is convex in each weight",
        relation(Ge, Derivative(gamma_cost, beta[e], 2), 0),
        (y[example] > 0,),
        True,
    ),
    Claim(
        "gamma regression is convex for any response",
        relation(Ge, Derivative(gamma_cost, beta[e], 2), 0),
        (),
        False,
    ),
    Claim("the Huber loss is at most the squared loss", relation(Le, huber, x**2 / 2), (), True),
    Claim("the Brier score is at most 2", relation(Le, brier, 2), (), True),
    Claim("the Brier score is at most 19/10", relation(Le, brier, Rational(19, 10)), (), False),
]
