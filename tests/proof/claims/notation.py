"""The variables and helpers in which claims are stated."""

from sympy import Idx, IndexedBase, Piecewise, Rel, Sum, exp, symbols

from softmaxbook.proof.prover import prove
from softmaxbook.proof.reading import read
from tests.proof.claims.syllabus import Claim

m, n, K, L, C = symbols("m n K L C", integer=True, positive=True)
r, f, e, k, c, t = symbols("r f e k c t", integer=True)
rows, features, classes, free_classes = (r, 1, m), (f, 1, n), (k, 1, K), (k, 1, K - 1)
i, j, o, each = (Idx(name, (1, K)) for name in ("i", "j", "o", "each"))
g, each_free = Idx("g", (1, K - 1)), Idx("each_free", (1, K - 1))
p, q, each_feature = (Idx(name, (1, n)) for name in ("p", "q", "each_feature"))
row = Idx("row", (1, m))

s, u, label, shift, eps = symbols("s u label shift epsilon", real=True)
lam, tau, gamma = symbols("lambda tau gamma", positive=True)
b, d, eta, psi, theta, v, w, x, y, z, T, U, V, W, X, Y = (
    IndexedBase(name, real=True) for name in "bdηψθvwxyzTUVWXY"
)
phi, P, Q = (IndexedBase(name, positive=True) for name in ("phi", "P", "Q"))
labels = IndexedBase("labels", integer=True)


def holds(name, lhs, relation, rhs, *given):
    return Claim(name, Rel(lhs, rhs, relation, evaluate=False), given, True)


def fails(name, lhs, relation, rhs, *given):
    return holds(name, lhs, relation, rhs, *given)._replace(truth=False)


def attempt(case):
    return prove(read(case.statement, case.given)[0])


def sigma(score):
    return 1 / (1 + exp(-score))


def softmax(score, index, size=K):
    return exp(score(index)) / Sum(exp(score(c)), (c, 1, size))


def a(index):
    return softmax(lambda at: z[at], index)


def one_if(condition):
    return Piecewise((1, condition), (0, True))
