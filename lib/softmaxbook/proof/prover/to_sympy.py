"""From the normal form back to SymPy, for the reader of a result."""

from collections.abc import Mapping
from itertools import chain, count

import sympy
from sympy import Basic, Expr, Rational
from sympy.logic.boolalg import Boolean

from softmaxbook.proof.prover import constants, linear
from softmaxbook.proof.prover.facts import Fact
from softmaxbook.proof.prover.from_sympy import RELATIONS
from softmaxbook.proof.prover.polynomials import (
    Atom,
    Binder,
    Entry,
    Exp,
    Factorial,
    Index,
    IsPositive,
    IsZero,
    Log,
    Poly,
    Power,
    Sum,
)
from softmaxbook.proof.verbatim import build, indicator


class Writer:
    """Writes in the claim's own variables, and gives each other index a name that is not in use."""

    def __init__(self, variables: Mapping[str, Basic]) -> None:
        self._variables = variables

    def expression(self, poly: Poly) -> Expr:
        """A polynomial."""
        return self._poly(poly, self._ranged(poly))

    def relation(self, fact: Fact) -> Boolean:
        """A fact, with the terms that are subtracted on the right."""
        poly = fact.poly / linear.content(fact.poly) if fact.poly.atoms else fact.poly
        parts = sympy.Add.make_args(self.expression(poly))
        subtracted = [part for part in parts if part.could_extract_minus_sign()]
        sides = sympy.Add(*(p for p in parts if p not in subtracted)), -sympy.Add(*subtracted)
        operator = next(name for name, signs in RELATIONS.items() if signs == fact.signs)
        return sympy.Rel(*sides, operator, evaluate=False)

    def _name(self, index: Index, indices: Mapping[Index, Expr]) -> str:
        taken = {str(each.name) for each in (*self._variables.values(), *indices.values())}
        own = [index.label.split("'")[0]] if isinstance(index.label, str) else []
        names = chain(own, "klrjicf", (f"k{number}" for number in count(1)))
        return next(name for name in names if name not in taken)

    def _ranged(self, poly: Poly) -> dict[Index, Expr]:
        indices: dict[Index, Expr] = {}
        for index in sorted(poly.free, key=lambda index: (len(index), index)):
            if index.label in self._variables:
                indices[index] = self._variables[str(index.label)]
            else:
                ends = tuple(self._poly(end, indices) for end in index.parts)
                indices[index] = sympy.Idx(self._name(index, indices), ends)
        return indices

    def _poly(self, poly: Poly, indices: Mapping[Index, Expr]) -> Expr:
        for atom in poly.atoms:
            line = poly.linear_in(atom) if isinstance(atom, IsPositive) else None
            if line and line[0] / line[0].lead == atom.argument / atom.argument.lead:
                # u [u > 0] is (|u| + u) / 2.
                size = sympy.Abs(self._poly(atom.argument, indices), evaluate=False)
                slope = Rational(line[0].lead) / Rational(atom.argument.lead)
                return slope * size / 2 + self._poly(line[1] + line[0] / 2, indices)
        return sympy.Add(
            *(
                sympy.Mul(
                    Rational(c), *(self._atom(a, indices) ** Rational(n) for a, n in monomial)
                )
                for monomial, c in poly.ordered
            )
        )

    def _atom(self, atom: Atom, indices: Mapping[Index, Expr]) -> Expr:
        if isinstance(atom, Index):
            return indices[atom]
        if isinstance(atom, Binder):
            symbol = sympy.Symbol(self._name(atom.counter, indices), integer=True)
            body = self._poly(atom.argument, {**indices, atom.counter: symbol})
            kind = sympy.Sum if isinstance(atom, Sum) else sympy.Product
            return build(kind, body, sympy.Tuple(symbol, 1, self._poly(atom.counter.high, indices)))
        parts = [self._poly(part, indices) for part in atom.parts]
        match atom:
            case Entry() if atom == constants.PI:
                return sympy.pi
            case Entry() if atom.name not in self._variables:
                return sympy.Symbol(atom.name.split("'")[0], real=True)
            case Entry():
                variable = self._variables[atom.name]
                return variable[tuple(parts)] if parts else variable
            case Exp():
                return sympy.exp(parts[0])
            case Log():
                return sympy.log(
                    parts[0] if parts[0].is_positive else sympy.Abs(parts[0], evaluate=False)
                )
            case Factorial():
                return sympy.factorial(parts[0])
            case Power():
                return sympy.Pow(*parts)
            case IsZero() if atom.argument.integer:
                left = Poly({m: c for m, c in atom.argument.terms.items() if c > 0})
                sides = (self._poly(side, indices) for side in (left, left - atom.argument))
                return sympy.KroneckerDelta(*sides)
            case IsZero() | IsPositive():
                kind = sympy.Eq if isinstance(atom, IsZero) else sympy.Gt
                return indicator(build(kind, parts[0], sympy.S.Zero))
        return parts[0]
