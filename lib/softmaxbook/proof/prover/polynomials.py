"""The normal form: polynomials, with rational coefficients and exponents, in atoms.

An atom is anything that ring arithmetic cannot take apart: a symbol, an array entry, a logarithm,
a sum. The classes here only hold data. The functions of `elementary`, `indicators` and `sums` build
atoms in canonical form, so that equal quantities tend to be the same polynomial.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from math import floor
from typing import Self

Number = int | Fraction
Monomial = tuple[tuple["Atom", Number], ...]

MOST_PRODUCTS = 10_000


class Stuck(Exception):
    """No rule applies, or applying one would take too much work."""


class Atom(str):
    """An indivisible factor. It is the string that spells it, so it hashes and sorts quickly.

    Attributes
    ----------
    parts
        The polynomials that it is built from.
    inside
        The atoms within it, itself included, but for those that mention an index bound within it.
    free
        The indices among `inside`.
    names
        The symbols and arrays that it mentions anywhere.
    """

    parts: tuple[Poly, ...]
    inside: frozenset[Atom]
    free: frozenset[Index]
    names: frozenset[str]
    integer = False

    @classmethod
    def _build(cls, head: str, *parts: Poly) -> Self:
        atom = str.__new__(cls, f"{head}({','.join(part.key for part in parts)})")
        atom.parts = parts
        atom.inside = frozenset([atom]).union(*(part.inside for part in parts))
        atom.free = frozenset().union(*(part.free for part in parts))
        atom.names = frozenset().union(*(part.names for part in parts))
        return atom

    @property
    def argument(self) -> Poly:
        """The last part, which for most atoms is the only one."""
        return self.parts[-1]

    @cached_property
    def poly(self) -> Poly:
        """The atom as a polynomial."""
        return Poly({((self, 1),): 1})

    @property
    def base(self) -> Poly:
        """What a power of the atom is a power of: the atom, or the content of a bracket."""
        return self.argument if isinstance(self, Group) else self.poly


class Entry(Atom):
    """An entry of an array; a symbol is an entry with no subscript. `signs` are those declared."""

    name: str
    signs: int

    def __new__(cls, name: str, signs: int, integer: bool, *subscripts: Poly) -> Self:
        atom = cls._build(f"a{name!r}{signs}{integer:d}", *subscripts)
        atom.name, atom.signs, atom.integer = name, signs, integer
        atom.names |= {name}
        return atom


class Index(Atom):
    """An integer that lies between its two parts, so only a value in that range may replace it.

    A free index has a name. The index of a sum has a number instead: the least that no other index
    in the summand has, so that sums which differ only in the name of their index are one atom.
    Numbers are reused from sum to sum, so no fact may be assumed about a numbered index.
    """

    label: str | int
    integer = True

    def __new__(cls, label: str | int, low: Poly, high: Poly) -> Self:
        atom = cls._build(f"b{label!r}", low, high)
        atom.label = label
        atom.free |= {atom}
        return atom

    @property
    def low(self) -> Poly:
        """The first value."""
        return self.parts[0]

    @property
    def high(self) -> Poly:
        """The last value."""
        return self.parts[1]


class Unary(Atom):
    """A function of one polynomial."""

    def __new__(cls, argument: Poly) -> Self:
        return cls._build(cls.__name__.lower(), argument)


class Group(Unary):
    """A bracket under an exponent below 1. Under a fractional one, its content is not negative."""


class Exp(Unary):
    """The exponential of a monomial."""


class Log(Unary):
    """The logarithm of the absolute value."""


class Factorial(Unary):
    """The factorial, Γ(u + 1), of a number above -1."""


class Kink(Unary):
    """A mark in a derivative: the formula holds where the argument is not 0."""


class Indicator(Unary):
    """1 where a condition holds, and 0 elsewhere."""

    integer = True


class IsPositive(Indicator):
    """1 where the argument is positive."""


class IsZero(Indicator):
    """1 where the argument is 0."""


class Power(Atom):
    """A real power with a symbolic exponent, whose base is not known to be positive."""

    def __new__(cls, base: Poly, exponent: Poly) -> Self:
        return cls._build("power", base, exponent)


class Binder(Atom):
    """A sum or product of `argument` over `counter`, a numbered index that starts at 1."""

    counter: Index

    def __new__(cls, index: Index, body: Poly) -> Self:
        atom = cls._build(cls.__name__.lower(), index.poly, body)
        atom.counter = index
        atom.free -= {index}
        atom.inside = frozenset(inner for inner in atom.inside if index not in inner.free)
        return atom


class Sum(Binder):
    """The sum of a monomial."""


class Product(Binder):
    """The product of a polynomial that is not known to be positive."""


class Poly:
    """An immutable sum of monomials, each with a rational coefficient that is not 0."""

    def __init__(self, terms: dict[Monomial, Number]) -> None:
        self.terms = terms

    @cached_property
    def ordered(self) -> list[tuple[Monomial, Number]]:
        """The terms in canonical order, the constant first."""
        return sorted(self.terms.items())

    @cached_property
    def key(self) -> str:
        """A spelling that no other polynomial has. It is never empty, or x[0] would be spelt as x."""
        terms = (
            f"{coefficient}" + "".join(f"*{atom}^{power}" for atom, power in monomial)
            for monomial, coefficient in self.ordered
        )
        return "+".join(terms) or "0"

    @cached_property
    def atoms(self) -> list[Atom]:
        """The atoms that are factors of a term, in order."""
        return sorted({atom for monomial in self.terms for atom, _ in monomial})

    @cached_property
    def inside(self) -> frozenset[Atom]:
        """See `Atom`."""
        return frozenset().union(*(atom.inside for atom in self.atoms))

    @cached_property
    def free(self) -> frozenset[Index]:
        """See `Atom`."""
        return frozenset().union(*(atom.free for atom in self.atoms))

    @cached_property
    def names(self) -> frozenset[str]:
        """See `Atom`."""
        return frozenset().union(*(atom.names for atom in self.atoms))

    @cached_property
    def integer(self) -> bool:
        """Whether its form shows that its value is an integer."""
        return all(
            coefficient.denominator == 1
            and all(atom.integer and power > 0 and power.denominator == 1 for atom, power in term)
            for term, coefficient in self.terms.items()
        )

    @property
    def number(self) -> Number | None:
        """Its value, if it is a rational number."""
        return None if self.atoms else self.terms.get((), 0)

    @property
    def atom(self) -> Atom | None:
        """The atom that it is, if it is one."""
        return self.atoms[0] if len(self.atoms) == 1 and self == self.atoms[0].poly else None

    @property
    def lead(self) -> Number:
        """The coefficient of the last term."""
        return self.ordered[-1][1]

    def split(self) -> list[Poly]:
        """The terms, each as a polynomial."""
        return [Poly({monomial: coefficient}) for monomial, coefficient in self.ordered]

    def by_power(self, atom: Atom) -> dict[Number, Poly]:
        """The coefficient of each power of `atom`. Other atoms may still have it inside."""
        groups: dict[Number, dict[Monomial, Number]] = {}
        for monomial, coefficient in self.ordered:
            rest = dict(monomial)
            groups.setdefault(rest.pop(atom, 0), {})[tuple(rest.items())] = coefficient
        return {power: Poly(terms) for power, terms in groups.items()}

    def linear_in(self, atom: Atom) -> tuple[Poly, Poly] | None:
        """`a` and `b` such that it is `a * atom + b`, where neither has `atom` inside."""
        powers = self.by_power(atom)
        if 1 not in powers or not powers.keys() <= {0, 1}:
            return None
        if any(atom in part.inside for part in powers.values()):
            return None
        return powers[1], powers.get(0, NOUGHT)

    def walk(self) -> Iterator[Atom]:
        """Every atom at any depth, under sums too, once each and the inner ones first."""
        seen: set[Atom] = set()

        def visit(poly: Poly) -> Iterator[Atom]:
            for atom in poly.atoms:
                if atom not in seen:
                    seen.add(atom)
                    for part in atom.parts:
                        yield from visit(part)
                    yield atom

        return visit(self)

    def powers(self) -> Iterator[tuple[Atom, Number]]:
        """Every factor of every term, at any depth."""
        polys = [self, *(part for atom in self.walk() for part in atom.parts)]
        return (pair for poly in polys for monomial, _ in poly.ordered for pair in monomial)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return self.key

    def __add__(self, other: Poly | Number) -> Poly:
        return total([self, other if isinstance(other, Poly) else constant(other)])

    def __neg__(self) -> Poly:
        return self * -1

    def __sub__(self, other: Poly | Number) -> Poly:
        return self + -other

    def __truediv__(self, other: Number) -> Poly:
        return self * (1 / Fraction(other))

    def __mul__(self, other: Poly | Number) -> Poly:
        if not isinstance(other, Poly):
            scale = _plain(other)
            return Poly({term: _plain(c * scale) for term, c in self.terms.items() if scale})
        if len(self.terms) * len(other.terms) > MOST_PRODUCTS:
            raise Stuck("the expansion is too large")
        return total(
            term(left + right, a * b)
            for left, a in self.terms.items()
            for right, b in other.terms.items()
        )

    def __pow__(self, exponent: int) -> Poly:
        if exponent > 200:
            raise Stuck("the exponent is too large")
        return product([self] * exponent)


def _plain(number: Number) -> Number:
    return number.numerator if number.denominator == 1 else number


def constant(number: Number) -> Poly:
    """A rational number as a polynomial."""
    return Poly({(): _plain(number)} if number else {})


NOUGHT, ONE = constant(0), constant(1)


def term(factors: Iterable[tuple[Atom, Number]], coefficient: Number = 1) -> Poly:
    """Multiply powers of atoms. An indicator is its own square, and whole brackets are expanded."""
    powers: dict[Atom, Number] = {}
    for atom, power in factors:
        powers[atom] = powers[atom] + power if atom in powers else power
    kept, expanded = [], []
    for atom, power in sorted(powers.items()):
        if isinstance(atom, Group):
            whole, number = floor(power), atom.argument.number
            if number is not None:
                coefficient *= Fraction(number) ** whole
                power -= whole
            elif whole > 0:
                expanded.append(atom.argument**whole)
                power -= whole
        elif power > 0 and isinstance(atom, Indicator):
            power = 1
        if power:
            kept.append((atom, _plain(power)))
    result = Poly({tuple(kept): _plain(coefficient)})
    return product([result, *expanded]) if expanded else result


def total(polys: Iterable[Poly]) -> Poly:
    """Add polynomials."""
    terms: dict[Monomial, Number] = {}
    for poly in polys:
        for monomial, coefficient in poly.terms.items():
            if monomial in terms:
                coefficient = _plain(coefficient + terms.pop(monomial))
            if coefficient:
                terms[monomial] = coefficient
    return Poly(terms)


def product(polys: Iterable[Poly]) -> Poly:
    """Multiply polynomials."""
    result = ONE
    for poly in polys:
        result = poly if result is ONE else result * poly
    return result
