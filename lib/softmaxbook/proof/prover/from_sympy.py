"""From SymPy's trees to the normal form."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce

import sympy
from sympy import Basic, S

from softmaxbook.proof.prover import (
    constants,
    derivatives,
    elementary,
    few_values,
    indicators,
    products,
    rational,
    substitution,
    sums,
    totality,
    visible_signs,
)
from softmaxbook.proof.prover.domain import Domain, Place
from softmaxbook.proof.prover.facts import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Facts,
)
from softmaxbook.proof.prover.limits import Approach, Infinite
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    ONE,
    Atom,
    Entry,
    Index,
    Poly,
    Stuck,
    constant,
    product,
    term,
    total,
)

RELATIONS = {
    "==": ZERO,
    "!=": NONZERO,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
}

Bound = Mapping[Basic, Poly]


def _entry(name: str, variable: Basic, *subscripts: Poly) -> Poly:
    possible = {
        NEGATIVE: variable.is_negative,
        ZERO: variable.is_zero,
        POSITIVE: variable.is_positive,
    }
    declared = sum(sign for sign, answer in possible.items() if answer is not False) or ANY
    return Entry(name, declared, bool(variable.is_integer), *subscripts).poly


class Reader:
    """Reads the trees of one claim.

    Attributes
    ----------
    domain
        The facts, and the conditions that reading has added.
    variables
        The SymPy symbol, array or index behind each name.
    """

    def __init__(self, facts: Facts) -> None:
        self.domain = Domain(facts)
        self.variables: dict[str, Basic] = {}
        self._names: dict[Basic, str] = {}

    @property
    def facts(self) -> Facts:
        """The facts so far."""
        return self.domain.facts

    def _name(self, variable: Basic) -> str:
        if variable not in self._names:
            name = str(variable.name)
            while name in self.variables or "'" in name:
                name = name.replace("'", "_") + "_"
            self._names[variable], self.variables[name] = name, variable
        return self._names[variable]

    def index(self, node: sympy.Idx, bound: Bound) -> Index:
        """A free index."""
        ends = (self.value(end, bound, Place()) for end in (node.lower, node.upper))
        return Index(self._name(node), *ends)

    def value(self, node: Basic, bound: Bound, place: Place) -> Poly:
        """An expression, in which `bound` gives the value of each bound variable."""
        if node.is_Rational:
            return constant(Fraction(node.p, node.q))
        match node:
            case sympy.Symbol() | sympy.Idx() if node in bound:
                return bound[node]
            case sympy.Idx():
                return self.index(node, bound).poly
            case sympy.Symbol():
                return _entry(self._name(node), node)
            case sympy.Indexed():
                subscripts = (self.value(each, bound, place) for each in node.indices)
                return _entry(self._name(node.base), node, *subscripts)
            case sympy.Sum() | sympy.Product():
                return self._iterated(node, node.limits, bound, place)
            case sympy.Piecewise():
                return self._piecewise(node, bound, place)
            case sympy.Derivative():
                return self._derivative(node, bound, place)
            case sympy.Subs():
                point = (self.value(value, bound, place) for value in node.point)
                return self._at(
                    node.expr, dict(zip(node.variables, point, strict=True)), bound, place
                )
            case sympy.Limit():
                return self._limit(node, bound, place)
        args = [self.value(arg, bound, place) for arg in node.args]
        result = self._function(node, args, place)
        visible_signs.of_function(self.facts, node, args, result, place)
        return result

    def _function(self, node: Basic, args: list[Poly], place: Place) -> Poly:
        facts = self.facts
        match node:
            case sympy.Add():
                return total(args)
            case sympy.Mul():
                return product(args)
            case sympy.exp():
                return elementary.exp(facts, args[0])
            case sympy.Pow():
                return self._power(args[0], args[1], place)
            case sympy.log():
                self.domain.require(args[0], POSITIVE, place)
                return elementary.log_abs(facts, args[0])
            case sympy.factorial():
                self.domain.require(args[0] + 1, POSITIVE, place)
                return elementary.factorial(facts, args[0])
            case sympy.KroneckerDelta():
                return indicators.is_zero(facts, args[0] - args[1])
            case sympy.Abs():
                return indicators.absolute(facts, args[0])
            case sympy.Max() | sympy.Min():
                side = 1 if isinstance(node, sympy.Max) else -1
                ordered = sorted((arg * side for arg in args), key=lambda arg: arg.key)
                return reduce(lambda u, v: indicators.maximum(facts, u, v), ordered) * side
            case S.Exp1:
                return elementary.exp(facts, ONE)
            case S.Pi:
                return constants.PI.poly
        raise Stuck(f"{type(node).__name__} has no rule")

    def _power(self, base: Poly, exponent: Poly, place: Place) -> Poly:
        """A power is real if its base is positive or 0, or if its exponent is an integer."""
        if exponent.number is None and self.domain.holds(base, POSITIVE, place, deepest=2):
            return elementary.positive_power(self.facts, base, exponent)
        if not few_values.whole(self.facts, exponent):
            self.domain.require(base, NONNEGATIVE, place)
        if not self.domain.holds(exponent, NONNEGATIVE, place, deepest=0):
            self.domain.exclude_zero(base, place)
        return elementary.symbolic_power(self.facts, base, exponent)

    def _iterated(self, node: Basic, limits: tuple, bound: Bound, place: Place) -> Poly:
        if not limits:
            return self.value(node.function, bound, place)
        variable, *ends = limits[-1]
        low, high = (self.value(end, bound, place) for end in ends)
        index = self.facts.work.index(high - low + 1, variable.name)
        is_sum = isinstance(node, sympy.Sum)
        if (each := sums.written_out(self.facts, index, index.poly + low - 1)) is not None:
            parts = [self._iterated(node, limits[:-1], {**bound, variable: v}, place) for v in each]
            return total(parts) if is_sum else product(parts)
        inner = place.under(index)
        body = self._iterated(node, limits[:-1], {**bound, variable: index.poly + low - 1}, inner)
        body = totality.summand(self.facts, index, body)
        if is_sum:
            result = sums.summation(self.facts, index, body)
            visible_signs.of_sum(self.facts, index.high, body, result, place)
            return result
        if self.domain.holds(body, POSITIVE, inner, deepest=2):
            return products.of_positive(self.facts, index, body)
        return products.multiply(self.facts, index, body)

    def _piecewise(self, node: Basic, bound: Bound, place: Place) -> Poly:
        result, left = NOUGHT, ONE
        for branch, condition in (pair.args for pair in node.args):
            if not left:
                break
            holds = self.truth(condition, bound, replace(place, guard=place.guard * left))
            if taken := totality.only_where(self.facts, holds, left):
                value = self.value(branch, bound, replace(place, guard=place.guard * taken))
                result += totality.only_where(self.facts, value, taken)
            left -= taken
        self.domain.require(-left, NONNEGATIVE, place)
        return result

    def truth(self, node: Basic, bound: Bound, place: Place) -> Poly:
        """A condition, as its indicator."""
        if isinstance(node, sympy.core.relational.Relational):
            lhs, rhs = (self.value(side, bound, place) for side in node.args)
            return indicators.has_sign(self.facts, lhs - rhs, RELATIONS[node.rel_op])
        args = [self.truth(arg, bound, place) for arg in node.args]
        match node:
            case S.true | S.false:
                return ONE if node else NOUGHT
            case sympy.And():
                return product(args)
            case sympy.Or():
                return ONE - product(ONE - arg for arg in args)
            case sympy.Not():
                return ONE - args[0]
            case sympy.Implies():
                return args[0] * (args[1] - 1) + 1
            case sympy.ITE():
                return args[0] * (args[1] - args[2]) + args[2]
        raise Stuck(f"{type(node).__name__} has no rule")

    def _derivative(self, node: Basic, bound: Bound, place: Place) -> Poly:
        # The variable of a limit stands for an expression, so it needs a symbol for a while.
        moving = {by: bound[by] for by, _ in node.variable_count if by in bound}
        if moving := {by: value for by, value in moving.items() if not value.atom}:
            return self._at(node, moving, bound, place)
        result = self.value(node.expr, bound, replace(place, varied=True))
        for by, order in node.variable_count:
            variable = self.value(by, bound, place).atom
            if not isinstance(variable, Entry):
                raise Stuck("a derivative by something other than a symbol or an entry")
            for _ in range(order):
                result, kinks = derivatives.derivative(self.facts, result, variable)
                for kink in kinks:
                    self.domain.exclude_zero(kink, place)
        return result

    def _at(self, node: Basic, point: Bound, bound: Bound, place: Place) -> Poly:
        """Read `node` with a new symbol for each variable of `point`, and then put in the values."""
        symbols = {variable: self.facts.work.symbol(variable.name) for variable in point}
        there: dict[Atom, Poly] = {symbols[variable]: point[variable] for variable in point}
        inner = {**bound, **{variable: symbol.poly for variable, symbol in symbols.items()}}
        place = replace(place, points=(there, *place.points), varied=True)
        result = self.value(node, inner, place)
        return substitution.substitute(self.facts, result, there)

    def _limit(self, node: Basic, bound: Bound, place: Place) -> Poly:
        """The variable becomes ±t or c ± 1/t. A limit from both sides must be the same from each."""
        if place.varied:
            raise Stuck("a limit inside a derivative or another limit")
        body, variable, point, direction = node.args
        t = self.facts.work.symbol(variable.name, POSITIVE)
        if point.is_infinite:
            paths = [t.poly if point is S.Infinity else -t.poly]
        else:
            start = self.value(point, bound, replace(place, varied=True))
            paths = [start + term([(t, -1)], 1 if side == "+" else -1) for side in str(direction)]
        results: list[Poly | int] = []
        for path in paths:
            near = replace(place, approach=Approach(self.facts, t), varied=True)
            value = self.value(body, {**bound, variable: path}, near)
            try:
                results.append(Approach(self.facts, t).limit(value))
            except Infinite as infinite:
                results.append(infinite.direction)
        first, last = results[0], results[-1]
        if isinstance(first, int) and first == last:
            raise Infinite(first)
        if isinstance(first, int) or isinstance(last, int) or not rational.vanishes(first - last):
            raise Stuck("the limits from the two sides differ")
        return first
