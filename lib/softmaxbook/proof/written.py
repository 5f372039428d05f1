"""Expressions that stay as they were written, and the plain SymPy that each one means.

SymPy sorts terms and cancels factors as it builds an expression, which would erase a step before
it was printed. These nodes never evaluate. The page prints a tree of them, and the checker reads
the same tree through `unfold`.
"""

from collections.abc import Callable
from typing import ClassVar

import sympy
from sympy import Basic, Dummy, Expr, Indexed
from sympy.core.symbol import Str

from softmaxbook.proof.verbatim import build, indicator, logarithm, negative, piecewise, quotient


class Written(Expr):
    """An operation that is not carried out."""

    is_commutative = True
    plain: ClassVar[Callable[..., Expr]]

    def _sympystr(self, printer: object) -> str:
        from softmaxbook.proof.text import text

        return text(self)

    def _latex(self, printer: object) -> str:
        from softmaxbook.proof.tex import tex

        return tex(self)


def _unevaluated(operation: Callable[..., Expr]) -> Callable[..., Expr]:
    return staticmethod(lambda *operands: operation(*operands, evaluate=False))


class Plus(Written):
    plain = _unevaluated(sympy.Add)


class Minus(Written):
    plain = staticmethod(lambda left, right: Plus.plain(left, negative(right)))


class Negative(Written):
    plain = staticmethod(negative)


class Times(Written):
    plain = _unevaluated(sympy.Mul)


class Over(Written):
    plain = staticmethod(quotient)


class Power(Written):
    # An exponent such as -(2) or 1/2 has to be a number for the power to be read as one.
    plain = staticmethod(lambda base, power: sympy.Pow(base, _worked_out(power), evaluate=False))


class Exp(Written):
    plain = _unevaluated(sympy.exp)


class Log(Written):
    """The logarithm of `args[0]`: natural, or to the base `args[1]`."""

    plain = staticmethod(logarithm)


class Absolute(Written):
    plain = _unevaluated(sympy.Abs)


class Factorial(Written):
    plain = _unevaluated(sympy.factorial)


class Largest(Written):
    plain = _unevaluated(sympy.Max)


class Least(Written):
    plain = _unevaluated(sympy.Min)


class Delta(Written):
    plain = staticmethod(
        lambda *pair: sympy.KroneckerDelta(*map(_worked_out, pair), evaluate=False)
    )


class Cases(Written):
    """`args` are tuples of a value and its condition; the first that holds is taken."""

    plain = staticmethod(piecewise)


class Indicator(Written):
    plain = staticmethod(indicator)


class Binder(Written):
    """A node whose `args[1]` is a variable that is bound in `args[0]`."""

    @property
    def bound_symbols(self) -> list[Basic]:
        return [self.args[1]]

    @property
    def free_symbols(self) -> set[Basic]:
        return set().union(*(part.free_symbols for part in self.args)) - {self.args[1]}


class Series(Binder):
    """`args` are the term, the index, and its first and last values."""

    operation: ClassVar[type[Expr]]

    @classmethod
    def plain(cls, term: Expr, index: Expr, first: Expr, last: Expr) -> Expr:
        return build(cls.operation, term, sympy.Tuple(index, *map(_worked_out, (first, last))))


class SumOver(Series):
    operation = sympy.Sum


class ProductOver(Series):
    operation = sympy.Product


class Tends(Binder):
    """A limit. `args` are the expression, the variable, the point and the side (+, - or +-)."""

    plain = staticmethod(lambda body, x, to, side: sympy.Limit(body, x, _worked_out(to), side.name))


class Slope(Binder):
    """The derivative of `args[0]` in `args[1]`, where that variable is 0."""

    plain = staticmethod(lambda body, step: sympy.Subs(sympy.Derivative(body, step), step, 0))


class Partial(Written):
    """The derivative of `args[0]` in each of the other arguments in turn."""

    plain = staticmethod(sympy.Derivative)


class Named(Written):
    """A quantity that prints under a name, such as σ(z), and stands for its `meaning`.

    The name is TeX in which #1, #2, ... mark the places of the `shown` arguments.
    """

    @property
    def template(self) -> str:
        return self.args[0].name

    @property
    def meaning(self) -> Expr:
        return self.args[1]

    @property
    def shown(self) -> tuple[Expr, ...]:
        return self.args[2:]

    @property
    def is_variable(self) -> bool:
        """Whether this is only a way of printing a symbol or an entry of an array."""
        return isinstance(self.meaning, sympy.Symbol | Indexed)

    @property
    def _diff_wrt(self) -> bool:
        return self.is_variable


def named(template: str, meaning: Expr, *shown: Expr) -> Named:
    return Named(Str(template), meaning, *shown)


def unfold(node: Basic) -> Basic:
    """Return the plain SymPy that a tree means, with nothing in it simplified."""
    if isinstance(node, Named):
        return unfold(node.meaning)
    if isinstance(node, Partial) and any(map(_is_intermediate, node.args[1:])):
        return unfold(_by_intermediate(*node.args))
    if not node.has(Written):
        return node
    parts = [unfold(part) for part in node.args]
    if isinstance(node, Written):
        return type(node).plain(*parts)
    if isinstance(node, Indexed):
        return Indexed(parts[0], *map(_worked_out, parts[1:]))
    return build(type(node), *parts)


def _worked_out(node: Expr) -> Expr:
    """Do the arithmetic in a subscript, a bound or an exponent, unless a denominator could be lost."""
    divides = any(power.exp.is_negative and power.free_symbols for power in node.atoms(sympy.Pow))
    if divides or not isinstance(node, sympy.Add | sympy.Mul | sympy.Pow):
        return node
    parts = [_worked_out(part) for part in node.args]
    simple = all(not part.atoms(sympy.Function, sympy.Pow) for part in parts)
    return node.func(*parts) if simple and not (node.is_Pow and node.free_symbols) else node


def _is_intermediate(variable: Basic) -> bool:
    return isinstance(variable, Named) and not variable.is_variable


def _by_intermediate(body: Expr, *variables: Expr) -> Expr:
    """Differentiate in a named quantity, as the chain rule does in ∂L/∂a_i.

    Wherever `body` uses a_k it gets a_k + ε δ_ki instead, and the result is the slope at ε = 0.
    """
    *earlier, variable = variables
    if earlier:
        body = Partial(body, *earlier)
    if not _is_intermediate(variable):
        return Partial(body, variable)
    step = Dummy("epsilon", real=True)

    def nudge(node: Basic) -> Basic:
        if isinstance(node, Partial):
            return Partial(nudge(node.args[0]), *node.args[1:])
        if _is_intermediate(node) and node.template == variable.template:
            change: Expr = step
            for index, target in zip(node.shown, variable.shown, strict=True):
                change = Times(change, Delta(index, target))
            return named(node.template, Plus(node.meaning, change), *node.shown)
        return node.func(*map(nudge, node.args)) if node.has(Named) else node

    nudged = nudge(body)
    if not nudged.has(step):
        raise ValueError(
            f"{body} is not written in terms of {variable}, so has no derivative in it."
        )
    return Slope(nudged, step)
