"""True and false claims for `softmaxbook.proof.check`, in plain SymPy.

A pair is checked as `check(lhs, rhs, given=given)`, a relation as `check(relation, given=given)`.
A true claim must never be refuted, and a false one never proved. The false ones are near-misses.

A size may be 1. A sum from 2 to 1 is 0, and an index whose range is empty has no case to check.
Where sums nest and share an index, the inner sum binds it. Arrays have no shape: every entry that
is mentioned is a free value. A claim is false at a point where one side is real and the other is
not. In a true claim both sides are real wherever `given` holds.
"""

from typing import NamedTuple

from sympy import (
    Abs,
    Derivative,
    Eq,
    Ge,
    Idx,
    IndexedBase,
    Le,
    Lt,
    Max,
    Min,
    Ne,
    Piecewise,
    Product,
    Rational,
    S,
    Sum,
    exp,
    log,
    sqrt,
    symbols,
)
from sympy import KroneckerDelta as delta


class Claim(NamedTuple):
    name: str
    statement: object  # (lhs, rhs), or one unevaluated inequality
    given: tuple
    truth: bool


m, n, K, L = symbols("m n K L", integer=True, positive=True)  # samples, features, classes, nodes
r, f, k, c, t = symbols("r f k c t", integer=True)  # bound indices
rows, features, classes, free_classes, turns = (
    (r, 1, m),
    (f, 1, n),
    (k, 1, K),
    (k, 1, K - 1),
    (t, 2, L),
)
i, j = Idx("i", (1, K)), Idx("j", (1, K))  # classes
g, h = Idx("g", (1, K - 1)), Idx("h", (1, K - 1))  # classes but the last
p, q = Idx("p", (1, n)), Idx("q", (1, n))  # features
p0, node, noise = Idx("p0", (0, n)), Idx("node", (2, L)), Idx("noise", (1, K))

s, label = symbols("s label", real=True)
lam, mu = symbols("lambda mu", positive=True)
b, d, eta, psi, theta, u, v, w, x, y, z, T, U, W, X, Y = (
    IndexedBase(name, real=True) for name in ("b", "d", "eta", "psi", "theta", *"uvwxyzTUWXY")
)
phi, P, Q = (IndexedBase(name, positive=True) for name in ("phi", "P", "Q"))


def sigma(score):
    return 1 / (1 + exp(-score))


def softmax(score, index, size=K):
    return exp(score(index)) / Sum(exp(score(c)), (c, 1, size))


def bernoulli_log_likelihood(target, probability):
    return target * log(probability) + (1 - target) * log(1 - probability)


# Logistic regression.
hypothesis = sigma(Sum(w[f] * X[r, f], features))
logistic_cost = -Sum(bernoulli_log_likelihood(y[r], hypothesis), rows) / m
residual_sum = Sum((hypothesis - y[r]) * X[r, p], rows)
decay_without_intercept = lam / 2 * Sum(w[f] ** 2, features)

# Exponential families. Class K is the reference class.
bernoulli = mu**label * (1 - mu) ** (1 - label)
multinomial = Product(phi[k] ** T[k], free_classes) * phi[K] ** (1 - Sum(T[k], free_classes))
partition = 1 + Sum(exp(eta[k]), free_classes)
response_of_link = (phi[g] / phi[K]) / (1 + Sum(phi[k] / phi[K], free_classes))


def mean(index):
    return exp(eta[index]) / partition


# Softmax of a score vector, and of a dense layer.
def a(index):
    return softmax(lambda e: z[e], index)


def dense(index):
    return softmax(lambda e: Sum(W[e, f] * x[f], features) + b[e], index)


cross_entropy = -Sum(y[k] * log(a(k)), classes)
dense_loss = -Sum(y[k] * log(dense(k)), classes)
y_sums_to_one = (Eq(Sum(y[k], classes), 1),)


# Softmax regression. The rows of Y are not assumed to sum to 1, so their totals appear.
def prob(index, size=K):
    return softmax(lambda e: Sum(theta[e, f] * X[r, f], features), index, size)


def shifted_prob(index):
    return softmax(lambda e: Sum((theta[e, f] - psi[f]) * X[r, f], features), index)


decay = lam / 2 * Sum(theta[k, f] ** 2, features, classes)
data_cost = -Sum(Y[r, k] * log(prob(k)), classes, rows)
row_total = Sum(Y[r, k], classes)
row_gradient = X[r, p] * (row_total * prob(i) - Y[r, i])
data_hessian = Sum(row_total * prob(i) * (delta(i, j) - prob(j)) * X[r, p] * X[r, q], rows)
two_class_gap = Sum((theta[1, f] - theta[2, f]) * X[r, f], features)

# Information, and losses of the margin.
entropy = -Sum(P[k] * log(P[k]), classes)
kl = Sum(P[k] * log(P[k] / Q[k]), classes)
margin = label * s
hinge, log_loss = Max(0, 1 - margin), log(1 + exp(-margin))
zero_one = Piecewise((1, margin <= 0), (0, True))


# Hierarchical softmax: a path of L nodes, where d[t] = 1 is the turn of probability sigma.
def right(index):
    return sigma(Sum(x[f] * theta[index - 1, f], features))


path_likelihood = Product(right(t) ** d[t] * (1 - right(t)) ** (1 - d[t]), turns)
path_loss = -Sum(bernoulli_log_likelihood(d[t], right(t)), turns)

# Negative sampling: input vector v, the true word's vector u, and K noise vectors U.
true_score = Sum(u[f] * v[f], features)


def noise_score(index):
    return Sum(U[index, f] * v[f], features)


sampling_loss = -log(sigma(true_score)) - Sum(log(sigma(-noise_score(k))), classes)

CLAIMS = [
    # The sigmoid
    Claim("sigmoid symmetry", (sigma(-s), 1 - sigma(s)), (), True),
    Claim("sigmoid derivative", (Derivative(sigma(s), s), sigma(s) * (1 - sigma(s))), (), True),
    Claim("logit inverts the sigmoid", (log(sigma(s) / (1 - sigma(s))), s), (), True),
    Claim("sigmoid without the minus sign", (sigma(s), 1 / (1 + exp(s))), (), False),
    Claim(
        "sigmoid derivative, off by 1e-30",
        (Derivative(sigma(s), s), sigma(s) * (1 - sigma(s)) + Rational(1, 10**30)),
        (),
        False,
    ),
    Claim("clipping the score at 30 changes nothing", (sigma(Min(s, 30)), sigma(s)), (), False),
    # Logistic regression
    Claim("logistic gradient", (Derivative(logistic_cost, w[p]), residual_sum / m), (), True),
    Claim(
        "logistic Hessian",
        (
            Derivative(logistic_cost, w[p], w[q]),
            Sum(hypothesis * (1 - hypothesis) * X[r, p] * X[r, q], rows) / m,
        ),
        (),
        True,
    ),
    Claim(
        "logistic gradient without 1/m", (Derivative(logistic_cost, w[p]), residual_sum), (), False
    ),
    Claim(
        "logistic gradient with 1/n, right only if m = n",
        (Derivative(logistic_cost, w[p]), residual_sum / n),
        (),
        False,
    ),
    Claim(
        "log-likelihood gradient without the sum over samples",
        (
            Derivative(Sum(bernoulli_log_likelihood(y[r], hypothesis), rows), w[p]),
            ((y[r] - hypothesis) * X[r, p]).subs(r, 1),
        ),
        (),
        False,
    ),
    Claim(
        "decay gradient spares the intercept",
        (Derivative(decay_without_intercept, w[p0]), lam * (1 - delta(p0, 0)) * w[p0]),
        (),
        True,
    ),
    Claim(
        "decay gradient, wrong only at the intercept",
        (Derivative(decay_without_intercept, w[p0]), lam * w[p0]),
        (),
        False,
    ),
    # Exponential families
    Claim(
        "Bernoulli as an exponential family",
        (bernoulli, exp(label * log(mu / (1 - mu)) + log(1 - mu))),
        (mu < 1,),
        True,
    ),
    Claim(
        "Bernoulli with the log-partition's sign flipped",
        (bernoulli, exp(label * log(mu / (1 - mu)) - log(1 - mu))),
        (mu < 1,),
        False,
    ),
    Claim(
        "multinomial as an exponential family",
        (multinomial, exp(Sum(T[k] * log(phi[k] / phi[K]), free_classes) + log(phi[K]))),
        (),
        True,
    ),
    Claim(
        "link of the response", (log(mean(g) / (1 - Sum(mean(k), free_classes))), eta[g]), (), True
    ),
    Claim("response of the link", (response_of_link, phi[g]), (Eq(Sum(phi[k], classes), 1),), True),
    Claim("response of the link without sum phi = 1", (response_of_link, phi[g]), (), False),
    Claim(
        "response with the free index inside the sum, right only for K <= 2",
        (mean(g), exp(eta[g]) / (1 + Sum(exp(eta[g]), free_classes))),
        (),
        False,
    ),
    Claim("log-partition gradient", (Derivative(log(partition), eta[g]), mean(g)), (), True),
    Claim(
        "log-partition Hessian",
        (Derivative(log(partition), eta[g], eta[h]), mean(g) * (delta(g, h) - mean(h))),
        (),
        True,
    ),
    Claim(
        "log-partition gradient, wrong only for class K",
        (Derivative(log(partition), eta[i]), mean(i)),
        (),
        False,
    ),
    # Softmax
    Claim(
        "softmax sums to 1, with k bound twice",
        (Sum(exp(z[k]) / Sum(exp(z[k]), classes), classes), S.One),
        (),
        True,
    ),
    Claim("softmax sums to 1 without the last class", (Sum(a(k), free_classes), S.One), (), False),
    Claim(
        "product of two sums merged under one index name",
        (
            Sum(y[k], classes) * Sum(exp(z[k]), classes),
            Sum(Sum(y[k] * exp(z[k]), classes), classes),
        ),
        (),
        False,
    ),
    Claim("softmax shift invariance", (softmax(lambda e: z[e] - s, i), a(i)), (), True),
    Claim("softmax Jacobian", (Derivative(a(i), z[j]), a(i) * (delta(i, j) - a(j))), (), True),
    Claim(
        "softmax Jacobian off the diagonal",
        (Derivative(a(i), z[j]), -a(i) * a(j)),
        (Ne(i, j),),
        True,
    ),
    Claim("off-diagonal formula without i != j", (Derivative(a(i), z[j]), -a(i) * a(j)), (), False),
    Claim(
        "Jacobian diagonal with a term subtracted twice",
        (Derivative(a(i), z[i]), a(i) * (1 - a(i)) - a(i) ** 2),
        (),
        False,
    ),
    Claim("gradient a - y", (Derivative(cross_entropy, z[j]), a(j) - y[j]), y_sums_to_one, True),
    Claim(
        "gradient a - y without sum y = 1",
        (Derivative(cross_entropy, z[j]), a(j) - y[j]),
        (),
        False,
    ),
    Claim(
        "chain rule through the Jacobian, true class i",
        (Sum(-delta(k, i) / a(k) * Derivative(a(k), z[j]), classes), a(j) - delta(i, j)),
        (),
        True,
    ),
    Claim(
        "loss derivative in the probability without its minus sign",
        (Derivative(-log(P[i]), P[j]), delta(i, j) / P[i]),
        (),
        False,
    ),
    Claim(
        "as many class pairs as two-way splits, right only for K <= 3",
        (Sum(k - 1, classes), 2 ** (K - 1) - 1),
        (),
        False,
    ),
    # Softmax regression
    Claim(
        "K-class gradient with weight decay",
        (Derivative(data_cost + decay, theta[i, p]), Sum(row_gradient, rows) + lam * theta[i, p]),
        (),
        True,
    ),
    Claim(
        "K-class gradient with the decay inside the sum",
        (Derivative(data_cost + decay, theta[i, p]), Sum(row_gradient + lam * theta[i, p], rows)),
        (),
        False,
    ),
    Claim(
        "K-class Hessian with weight decay",
        (
            Derivative(data_cost + decay, theta[i, p], theta[j, q]),
            data_hessian + lam * delta(i, j) * delta(p, q),
        ),
        (),
        True,
    ),
    Claim(
        "K-class Hessian with a delta missing",
        (Derivative(data_cost + decay, theta[i, p], theta[j, q]), data_hessian + lam * delta(i, j)),
        (),
        False,
    ),
    Claim(
        "parameter redundancy",
        (-Sum(Y[r, k] * log(shifted_prob(k)), classes, rows), data_cost),
        (),
        True,
    ),
    Claim(
        "redundancy survives weight decay",
        (lam / 2 * Sum((theta[k, f] - psi[f]) ** 2, features, classes), decay),
        (),
        False,
    ),
    Claim(
        "K = 2 is logistic regression",
        (prob(1, size=2).subs(r, 1), sigma(two_class_gap).subs(r, 1)),
        (),
        True,
    ),
    Claim(
        "K = 2 with the classes swapped",
        (prob(2, size=2).subs(r, 1), sigma(two_class_gap).subs(r, 1)),
        (),
        False,
    ),
    # A dense layer under the softmax
    Claim(
        "dense weight gradient",
        (Derivative(dense_loss, W[i, p]), (dense(i) - y[i]) * x[p]),
        y_sums_to_one,
        True,
    ),
    Claim(
        "dense input gradient",
        (Derivative(dense_loss, x[p]), Sum((dense(k) - y[k]) * W[k, p], classes)),
        y_sums_to_one,
        True,
    ),
    Claim(
        "dense input gradient with W transposed",
        (Derivative(dense_loss, x[p]), Sum((dense(k) - y[k]) * W[p, k], classes)),
        y_sums_to_one,
        False,
    ),
    Claim(
        "norm of scaled weights, right only for a positive scale",
        (sqrt(Sum((s * w[f]) ** 2, features)), s * sqrt(Sum(w[f] ** 2, features))),
        (),
        False,
    ),
    # Cross-entropy and other losses
    Claim(
        "cross-entropy is entropy plus KL",
        (-Sum(P[k] * log(Q[k]), classes), entropy + kl),
        (),
        True,
    ),
    Claim(
        "KL is symmetric",
        (kl, Sum(Q[k] * log(Q[k] / P[k]), classes)),
        (Eq(Sum(P[k], classes), 1), Eq(Sum(Q[k], classes), 1)),
        False,
    ),
    Claim(
        "one-hot loss without its minus sign",
        (-Sum(delta(k, i) * log(a(k)), classes), log(a(i))),
        (),
        False,
    ),
    Claim(
        "log of the margin splits, right only for positive factors",
        (log(margin), log(label) + log(s)),
        (margin > 0,),
        False,
    ),
    Claim(
        "log loss with labels -1 and +1",
        (log_loss, -bernoulli_log_likelihood((1 + label) / 2, sigma(s))),
        (Eq(label**2, 1),),
        True,
    ),
    Claim(
        "log loss without overflow",
        (log_loss, Max(0, -margin) + log(1 + exp(-Abs(margin)))),
        (),
        True,
    ),
    Claim(
        "hinge derivative",
        (Derivative(hinge, s), Piecewise((-label, margin < 1), (0, True))),
        (Ne(margin, 1),),
        True,
    ),
    Claim(
        "hinge derivative, wrong on the flat branch",
        (Derivative(hinge, s), -label),
        (Ne(margin, 1),),
        False,
    ),
    # Hierarchical softmax
    Claim("path likelihood as a sum of logs", (-log(path_likelihood), path_loss), (), True),
    Claim(
        "path log-likelihood starting one node early",
        (log(path_likelihood), Sum(bernoulli_log_likelihood(d[t], right(t)), (t, 1, L))),
        (),
        False,
    ),
    Claim(
        "path gradient in a node's vector",
        (Derivative(path_loss, theta[node - 1, p]), (right(node) - d[node]) * x[p]),
        (),
        True,
    ),
    Claim(
        "path gradient in the input",
        (Derivative(path_loss, x[p]), Sum((right(t) - d[t]) * theta[t - 1, p], turns)),
        (),
        True,
    ),
    Claim(
        "node gradient with the opposite coding of turns",
        (Derivative(path_loss, theta[node - 1, p]), -(1 - d[node] - right(node)) * x[p]),
        (),
        False,
    ),
    Claim(
        "input gradient with the opposite coding of turns",
        (Derivative(path_loss, x[p]), -Sum((1 - d[t] - right(t)) * theta[t - 1, p], turns)),
        (),
        False,
    ),
    Claim(
        "path length capped at 40, right only for L <= 41",
        (Sum(1, turns), Min(L - 1, 40)),
        (),
        False,
    ),
    # Negative sampling
    Claim(
        "negative sampling, gradient in the input vector",
        (
            Derivative(sampling_loss, v[p]),
            (sigma(true_score) - 1) * u[p] + Sum(sigma(noise_score(k)) * U[k, p], classes),
        ),
        (),
        True,
    ),
    Claim(
        "negative sampling, gradient in a noise vector",
        (Derivative(sampling_loss, U[noise, p]), sigma(noise_score(noise)) * v[p]),
        (),
        True,
    ),
    Claim(
        "noise vector gradient with the score's sign flipped",
        (Derivative(sampling_loss, U[noise, p]), sigma(-noise_score(noise)) * v[p]),
        (),
        False,
    ),
    # Inequalities
    Claim("a softmax entry is at most 1", Le(a(i), 1, evaluate=False), (), True),
    Claim(
        "the sigmoid's slope is at most 1/4",
        Le(Derivative(sigma(s), s), Rational(1, 4), evaluate=False),
        (),
        True,
    ),
    Claim("hinge bounds the 0/1 loss", Ge(hinge, zero_one, evaluate=False), (), True),
    Claim(
        "log loss in bits bounds the 0/1 loss",
        Ge(log_loss / log(2), zero_one, evaluate=False),
        (),
        True,
    ),
    Claim(
        "the logistic Hessian's diagonal is not negative",
        Ge(Derivative(logistic_cost, w[p], w[p]), 0, evaluate=False),
        (),
        True,
    ),
    Claim(
        "log loss in nats bounds the 0/1 loss", Ge(log_loss, zero_one, evaluate=False), (), False
    ),
    Claim(
        "a softmax entry is below 1, wrong only for K = 1", Lt(a(i), 1, evaluate=False), (), False
    ),
    Claim(
        "the sigmoid's slope is below 1/4, wrong only at 0",
        Lt(Derivative(sigma(s), s), Rational(1, 4), evaluate=False),
        (),
        False,
    ),
    Claim(
        "the Jacobian's trace is at most 2/3, right only for K <= 3",
        Le(Sum(a(k) * (1 - a(k)), classes), Rational(2, 3), evaluate=False),
        (),
        False,
    ),
]
