"""Steps that a student would check in a derivation of their own, with the usual slips."""

from sympy import (
    Abs,
    Eq,
    Idx,
    IndexedBase,
    Limit,
    Max,
    Ne,
    Piecewise,
    Product,
    Rational,
    Sum,
    binomial,
    exp,
    log,
    oo,
    pi,
    sqrt,
    symbols,
)
from sympy import Derivative as D
from sympy import KroneckerDelta as delta

from tests.proof.claims.notation import fails, holds, sigma

N, C, F = symbols("N C F", integer=True, positive=True)
n, c, k, f = symbols("n c k f", integer=True)
examples, classes, features = (n, 1, N), (c, 1, C), (f, 1, F)
i, j, any_class = (Idx(name, (1, C)) for name in ("i", "j", "any_class"))
d, example = Idx("d", (1, F)), Idx("example", (1, N))

a, b, p, t, mu, nu = symbols("a b p t mu nu")
rate, step, spread, decay = symbols("lambda eta s alpha", positive=True)
heads = symbols("h", integer=True, nonnegative=True)
x, y, z, w, q, X, Y, W = map(IndexedBase, "xyzwqXYW")
probability = (p > 0, p < 1)
half = Rational(1, 2)


def soft(index):
    return exp(z[index]) / Sum(exp(z[k]), (k, 1, C))


def predicted(row, index):
    def score(at):
        return Sum(W[at, f] * X[row, f], features)

    return exp(score(index)) / Sum(exp(score(k)), (k, 1, C))


def gaussian(value, centre):
    return exp(-((value - centre) ** 2) / (2 * spread**2)) / sqrt(2 * pi * spread**2)


def mean(term):
    return Sum(term.subs(n, k), (k, 1, N)) / N


def p_log_p(value):
    return Piecewise((value * log(value), value > 0), (0, True))


score = Sum(w[f] * X[n, f], features)
ridge = Sum((y[n] - score) ** 2, examples) / (2 * N) + decay / 2 * Sum(w[f] ** 2, features)
coin = Product(p ** y[n] * (1 - p) ** (1 - y[n]), examples)
batch_loss = -Sum(Y[n, c] * log(predicted(n, c)), classes, examples) / N
swish = t * sigma(t)

CLAIMS = [
    holds(
        "two Gaussians give a sigmoid",
        gaussian(t, mu) * p / (gaussian(t, mu) * p + gaussian(t, nu) * (1 - p)),
        "==",
        sigma((mu - nu) * t / spread**2 + (nu**2 - mu**2) / (2 * spread**2) + log(p / (1 - p))),
        *probability,
    ),
    holds(
        "a coin's best probability is the mean",
        D(log(coin), p),
        "==",
        0,
        Eq(p, Sum(y[n], examples) / N),
        *probability,
    ),
    holds(
        "the binomial coefficient drops out of the slope",
        D(log(binomial(N, heads) * p**heads * (1 - p) ** (N - heads)), p),
        "==",
        heads / p - (N - heads) / (1 - p),
        heads <= N,
        *probability,
    ),
    holds(
        "a Gaussian's log-likelihood is a squared error",
        log(Product(gaussian(y[n], score), examples)),
        "==",
        -N * log(2 * pi * spread**2) / 2 - Sum((y[n] - score) ** 2, examples) / (2 * spread**2),
    ),
    holds(
        "a gradient step with decay shrinks the weight",
        w[d] - step * D(ridge, w[d]),
        "==",
        (1 - step * decay) * w[d] + step / N * Sum((y[n] - score) * X[n, d], examples),
    ),
    fails(
        "the inner derivative's sign is lost",
        D(ridge, w[d]),
        "==",
        Sum((y[n] - score) * X[n, d], examples) / N + decay * w[d],
    ),
    holds(
        "the weight gradients sum to 0 over the classes",
        Sum(D(batch_loss, W[c, d]), classes),
        "==",
        0,
    ),
    holds(
        "the other classes share what is left",
        Sum(Piecewise((soft(c), Ne(c, i)), (0, True)), classes),
        "==",
        1 - soft(i),
    ),
    fails(
        "only the diagonal of the Jacobian",
        D(-Sum(y[c] * log(soft(c)), classes), z[j]),
        "==",
        -y[j] * (1 - soft(j)),
        Eq(Sum(y[c], classes), 1),
    ),
    holds(
        "softmax is a sigmoid against the rest",
        soft(i),
        "==",
        sigma(z[i] - log(Sum((1 - delta(c, i)) * exp(z[c]), classes))),
        C >= 2,
    ),
    fails(
        "the log goes inside the sum",
        log(soft(i)),
        "==",
        z[i] - Sum(z[c], classes),
    ),
    holds("swish", D(swish, t), "==", swish + sigma(t) * (1 - swish)),
    holds(
        "the exponential linear unit",
        D(Piecewise((t, t > 0), (decay * (exp(t) - 1), True)), t),
        "==",
        Piecewise((1, t > 0), (decay * exp(t), True)),
    ),
    fails(
        "the chain rule's factor is lost",
        D(sigma(a * t + b), t),
        "==",
        sigma(a * t + b) * sigma(-a * t - b),
    ),
    holds(
        "the sigmoid of a sum",
        sigma(a + b),
        "==",
        sigma(a) * sigma(b) / (sigma(a) * sigma(b) + sigma(-a) * sigma(-b)),
    ),
    holds("a positive score predicts class 1", t, ">", 0, sigma(t) > half),
    holds(
        "a threshold on the probability is one on the score",
        sigma(t),
        ">=",
        p,
        t >= log(p / (1 - p)),
        *probability,
    ),
    holds("the sigmoid is Lipschitz", Abs(sigma(a) - sigma(b)), "<=", Abs(a - b) / 4),
    fails("the squared error of a sigmoid is convex", D((1 - sigma(t)) ** 2, t, 2), ">=", 0),
    holds(
        "the variance by moments",
        Sum((x[n] - mean(x[n])) ** 2, examples) / N,
        "==",
        mean(x[n] ** 2) - mean(x[n]) ** 2,
    ),
    fails("the mean of a product", mean(x[n] * y[n]), "==", mean(x[n]) * mean(y[n])),
    holds(
        "entropy with zeros is not negative",
        -Sum(p_log_p(q[c]), classes),
        ">=",
        0,
        q[any_class] >= 0,
        Eq(Sum(q[c], classes), 1),
    ),
    holds(
        "a moving average's weights",
        Sum((1 - p) * p ** (N - n), examples),
        "==",
        1 - p**N,
        *probability,
    ),
    holds(
        "a sharp softplus is the ramp",
        Limit(log(1 + exp(rate * t)) / rate, rate, oo),
        "==",
        Max(0, t),
    ),
    holds(
        "a central difference tends to the slope",
        Limit((log(1 + exp(t + a)) - log(1 + exp(t - a))) / (2 * a), a, 0),
        "==",
        sigma(t),
    ),
    fails("any step lowers a parabola", (t - step * 2 * t) ** 2, "<=", t**2),
    holds(
        "a short step lowers a parabola",
        decay * (t - step * decay * t) ** 2,
        "<=",
        decay * t**2,
        step <= 2 / decay,
    ),
]
