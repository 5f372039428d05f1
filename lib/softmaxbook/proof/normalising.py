"""Rewriting a user's trees into the form that `Claim` describes."""

from collections.abc import Mapping

import sympy
from sympy import (
    Basic,
    Contains,
    Derivative,
    Dummy,
    Expr,
    FiniteSet,
    Float,
    Idx,
    Indexed,
    IndexedBase,
    Interval,
    KroneckerDelta,
    Limit,
    Product,
    Rational,
    S,
    Subs,
    Sum,
    Symbol,
    Tuple,
)
from sympy.core.function import AppliedUndef
from sympy.functions.elementary.piecewise import ExprCondPair
from sympy.matrices.expressions.matexpr import MatrixElement

from softmaxbook.proof.claim import INFINITIES, UnsupportedError, nodes
from softmaxbook.proof.shorthand import SHORTHAND
from softmaxbook.proof.verbatim import build
from softmaxbook.proof.written import unfold

_CONSTANTS = (S.Exp1, S.Pi, S.true, S.false)
_PLAIN = {
    sympy.Add,
    sympy.Mul,
    sympy.Pow,
    sympy.exp,
    sympy.factorial,
    sympy.Abs,
    sympy.Max,
    sympy.Min,
    sympy.Piecewise,
    ExprCondPair,
    sympy.Eq,
    sympy.Ne,
    sympy.Le,
    sympy.Lt,
    sympy.Ge,
    sympy.Gt,
    sympy.And,
    sympy.Or,
    sympy.Not,
    sympy.Implies,
    sympy.ITE,
}
# SymPy writes these by itself around a symbol that was not declared real.
_COMPLEX_PARTS = (sympy.re, sympy.im, sympy.conjugate)

Bound = Mapping[Basic, Dummy]


def refuse_malformed(tree: Basic) -> None:
    """Raise for what no claim may hold, wherever in the tree it is."""
    for node in nodes(tree):
        if isinstance(node, Float):
            decimal = f"{float(node):.15g}"
            raise ValueError(
                f"the float {decimal} is not exact: use Rational, as in Rational('{decimal}')"
            )
        if node.is_Matrix or isinstance(node, MatrixElement):
            raise TypeError(
                f"{node} is a matrix or part of one: write the claim entry by entry, "
                "with an IndexedBase such as W[i, j]"
            )


class Normaliser:
    """Rewrites the trees of one claim, and remembers what its free variables were.

    Attributes
    ----------
    variables
        The free symbols, indices and arrays met so far, each with its normal form.
    """

    def __init__(self) -> None:
        self.variables: dict[Basic, Basic] = {}
        self._by_name: dict[tuple[str, bool], Basic] = {}

    def __call__(self, tree: Basic) -> Basic:
        """The normal form of a tree, with every name replaced by what it stands for."""
        refuse_malformed(tree)
        tree = unfold(tree)
        refuse_malformed(tree)
        return tree if tree in INFINITIES else self._visit(tree, {})

    def _visit(self, node: Basic, bound: Bound) -> Basic:
        if isinstance(node, (Symbol, Idx)):
            return bound[node] if node in bound else self._variable(node)
        if isinstance(node, Rational) or any(node is constant for constant in _CONSTANTS):
            return node
        if isinstance(node, Indexed):
            subscripts = [self._integer(each, bound, "subscript") for each in node.indices]
            return Indexed(self._variable(node.base), *subscripts)
        if isinstance(node, (Sum, Product)):
            return self._iterated(node, bound)
        if isinstance(node, Derivative):
            return self._derivative(node, bound)
        if isinstance(node, Limit):
            return self._limit(node, bound)
        if isinstance(node, Subs):
            return self._substitution(node, bound)
        if isinstance(node, KroneckerDelta):
            return build(KroneckerDelta, *(self._visit(arg, bound) for arg in node.args[:2]))
        if isinstance(node, Contains) and isinstance(node.args[1], (FiniteSet, Interval)):
            return self._visit(node.args[1].as_relational(node.args[0]), bound)
        if node.is_Relational and any(side in INFINITIES for side in node.args):
            return self._against_infinity(node, bound)
        if isinstance(node, IndexedBase):
            raise ValueError(f"the array {node} has no subscript: write an entry, {node}[i]")
        return self._function(node, bound)

    def _against_infinity(self, relation: Basic, bound: Bound) -> Basic:
        """Every real number compares with oo as 0 does."""
        if not all(x in INFINITIES or self._visit(x, bound).is_real for x in relation.args):
            raise UnsupportedError("only a real value can be compared with oo")
        return relation.func(*(x if x in INFINITIES else S.Zero for x in relation.args))

    def _function(self, node: Basic, bound: Bound) -> Basic:
        kind = type(node)
        if isinstance(node, AppliedUndef):
            raise UnsupportedError(f"the function {kind} has no definition: write out its formula")
        if kind not in _PLAIN and kind not in SHORTHAND and kind not in _COMPLEX_PARTS:
            name = f"the function {kind.__name__}" if node.args else f"the value {node}"
            raise UnsupportedError(f"{name} is not supported")
        args = [self._visit(arg, bound) for arg in node.args]
        if kind in _COMPLEX_PARTS:
            if not args[0].is_real:
                raise UnsupportedError(f"{kind.__name__} of a complex value is not supported")
            return S.Zero if kind is sympy.im else args[0]
        return SHORTHAND[kind](*args) if kind in SHORTHAND else build(kind, *args)

    def _variable(self, variable: Basic) -> Basic:
        if variable not in self.variables:
            normal = self._index(variable) if isinstance(variable, Idx) else _real(variable)
            name = variable.name, isinstance(variable, IndexedBase)
            if not variable.is_Dummy and self._by_name.setdefault(name, normal) != normal:
                raise ValueError(
                    f"two different variables are both named {variable.name}: their kinds, "
                    "assumptions or ranges differ. Define it once, or rename one of them"
                )
            self.variables[variable] = normal
        return self.variables[variable]

    def _index(self, index: Idx) -> Idx:
        if index.lower is None or index.upper is None:
            raise ValueError(
                f"the index {index} has no range: write Idx('{index}', (1, K)), with a size K"
            )
        ends = tuple(self._integer(end, {}, "end of a range") for end in (index.lower, index.upper))
        return index if ends == (index.lower, index.upper) else Idx(index.label, ends)

    def _integer(self, node: Basic, bound: Bound, role: str) -> Expr:
        if node in INFINITIES:
            raise UnsupportedError("an infinite range is not supported")
        normal = self._visit(node, bound)
        if not normal.is_integer:
            raise ValueError(
                f"the {role} {node} is not known to be an integer. A size is "
                "Symbol('K', integer=True, positive=True), a free index with its range is "
                "Idx('i', (1, K)), and an array of labels is IndexedBase('y', integer=True)"
            )
        return normal

    def _iterated(self, node: Sum | Product, bound: Bound) -> Expr:
        limits = []
        for index, *ends in reversed(node.limits):
            if len(ends) != 2:
                raise ValueError(f"the index {index} has no range: write ({index}, 1, K)")
            if not isinstance(index, (Symbol, Idx)):
                raise ValueError(f"a sum or product runs over an integer symbol, not over {index}")
            _refuse_lookalike(index, node)
            ends = [self._integer(end, bound, "end of a range") for end in ends]
            bound = {**bound, index: Dummy(index.name, integer=True)}
            limits.append(Tuple(bound[index], *ends))
        kind = Sum if isinstance(node, Sum) else Product
        return build(kind, self._visit(node.function, bound), *reversed(limits))

    def _derivative(self, node: Derivative, bound: Bound) -> Expr:
        counts = []
        for variable, order in node.variable_count:
            normal = self._visit(variable, bound)
            if not isinstance(normal, (Symbol, Indexed)) or normal.is_integer:
                raise UnsupportedError(
                    f"a derivative by {variable} is not supported, only by a real symbol or entry"
                )
            if not order.is_Integer or order > 8:
                raise UnsupportedError(f"a derivative of order {order} is not supported")
            counts.append(Tuple(normal, order))
        return build(Derivative, self._visit(node.expr, bound), *counts)

    def _limit(self, node: Limit, bound: Bound) -> Expr:
        body, variable, point, direction = node.args
        if variable.is_integer:
            raise UnsupportedError(f"a limit over the integers, in {variable}, is not supported")
        dummy = _real_dummy(variable)
        point = point if point in INFINITIES else self._visit(point, bound)
        return Limit(self._visit(body, {**bound, variable: dummy}), dummy, point, direction)

    def _substitution(self, node: Subs, bound: Bound) -> Expr:
        dummies = {variable: _real_dummy(variable) for variable in node.variables}
        points = [self._visit(point, bound) for point in node.point]
        return Subs(self._visit(node.expr, {**bound, **dummies}), list(dummies.values()), points)


def _real(variable: Symbol | IndexedBase) -> Basic:
    facts = variable.assumptions0
    if facts.get("real") is False or facts.get("commutative") is False:
        raise ValueError(
            f"{variable} is declared not to be real, and claims are about real numbers"
        )
    if isinstance(variable, IndexedBase):
        if facts.get("real") and variable.shape is None:
            return variable
        return IndexedBase(variable.name, **{**facts, "real": True})
    if facts.get("real"):
        return variable
    kind = Dummy if isinstance(variable, Dummy) else Symbol
    return kind(variable.name, **{**facts, "real": True})


def _real_dummy(variable: Basic) -> Dummy:
    if not isinstance(variable, Symbol):
        raise UnsupportedError(f"Limit and Subs are supported in a symbol, not in {variable}")
    return Dummy(variable.name, real=True)


def _refuse_lookalike(index: Symbol | Idx, node: Sum | Product) -> None:
    """Refuse a sum whose terms seem to use its index, but hold another object of that name."""
    namesakes = {
        each
        for each in nodes(node.function)
        if isinstance(each, (Symbol, Idx)) and each.name == index.name
    }
    inner = {
        limit[0]
        for each in nodes(node)
        if isinstance(each, (Sum, Product))
        for limit in each.limits
    }
    if index not in namesakes and namesakes - inner and not isinstance(index, Dummy):
        raise ValueError(
            f"a sum or product runs over {index}, but its terms hold a different object that is "
            f"also named {index}. Use one object for both, or rename one of them"
        )
