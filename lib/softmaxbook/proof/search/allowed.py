"""The values that a variable's SymPy assumptions allow."""

from collections.abc import Callable
from dataclasses import dataclass

from sympy import Basic, isprime

from softmaxbook.proof.search.arithmetic import Exact, Value
from softmaxbook.proof.search.intervals import holds_zero

_SIGNS = {"negative": -1, "zero": 0, "positive": 1}
_FACTS: dict[str, Callable[[Exact], bool]] = {
    "rational": lambda x: True,
    "algebraic": lambda x: True,
    "integer": lambda x: x.denominator == 1,
    "even": lambda x: x % 2 == 0,
    "odd": lambda x: x % 2 == 1,
    "prime": lambda x: x.denominator == 1 and isprime(x.numerator),
    "composite": lambda x: x.denominator == 1 and x > 1 and not isprime(x.numerator),
}


@dataclass(frozen=True)
class Domain:
    """The signs that a value may have, and what else is known to be true or false of it."""

    signs: frozenset[int]
    facts: tuple[tuple[str, bool], ...]

    @classmethod
    def of(cls, variable: Basic) -> "Domain":
        known = variable.assumptions0
        signs = frozenset(sign for name, sign in _SIGNS.items() if known.get(name) is not False)
        return cls(signs, tuple((name, known[name]) for name in _FACTS if name in known))

    @property
    def is_integer(self) -> bool:
        return ("integer", True) in self.facts

    def __contains__(self, x: Value) -> bool:
        if type(x) is tuple:
            return not self.facts and not holds_zero(x) and (-1 if x[0][0] else 1) in self.signs
        sign = (x.numerator > 0) - (x.numerator < 0)
        return sign in self.signs and all(_FACTS[name](x) == truth for name, truth in self.facts)
