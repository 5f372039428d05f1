"""Limits as a positive variable t grows without end. Every other limit is turned into one of these.

A quantity is expanded into terms, each a coefficient without t, times a scale made of powers of t,
log t and exponentials that grow, times perhaps some symbols ε of which it is only known that they
tend to 0. The largest scale decides. If its terms cancel, there is no answer.
"""

from contextlib import suppress
from dataclasses import dataclass, field

from softmaxbook.proof.prover import (
    cases,
    elementary,
    equations,
    goals,
    indicators,
    rational,
    signs,
    substitution,
    sums,
    totality,
)
from softmaxbook.proof.prover.facts import NEGATIVE, NONZERO, POSITIVE, ZERO, Facts
from softmaxbook.proof.prover.polynomials import (
    NOUGHT,
    ONE,
    Atom,
    Entry,
    Exp,
    Group,
    Indicator,
    Log,
    Monomial,
    Number,
    Poly,
    Stuck,
    Sum,
    constant,
    product,
    term,
    total,
)

MOST_SPLITS = 2


class Infinite(Stuck):
    """The limit is infinite, with the sign `direction`. That is a value only for a whole side."""

    def __init__(self, direction: int) -> None:
        super().__init__("an infinite value inside an expression")
        self.direction = direction


class Unsigned(Stuck):
    """The largest term of a limit has the coefficient `rate`, whose sign is not known."""

    def __init__(self, rate: Poly) -> None:
        super().__init__("the largest term of a limit has no known sign")
        self.rate = rate


@dataclass
class Approach:
    """The behaviour of quantities for large `t`."""

    facts: Facts
    t: Entry
    _small: set[Atom] = field(default_factory=set)

    def limit(self, poly: Poly, splits: int = MOST_SPLITS) -> Poly:
        """The limit. Raises `Infinite` if there is no finite one and the sign is known."""
        try:
            growing, steady, _ = self._sorted(self._expand(self._simplified(poly)))
            if growing:
                raise Infinite(1 if self._sign(growing) == POSITIVE else -1)
        except Unsigned as unsigned:
            if not (splits and unsigned.rate.atoms and unsigned.rate.free <= poly.free):
                raise
            return self._by_cases(poly, unsigned.rate, splits - 1)
        return steady

    def _by_cases(self, poly: Poly, rate: Poly, splits: int) -> Poly:
        """A limit that depends on the sign of `rate`, if it is finite for each sign."""
        parts = []
        for side in (POSITIVE, ZERO, NEGATIVE):
            if facts := cases.narrowed(self.facts, rate, side):
                try:
                    value = Approach(facts, self.t).limit(poly, splits)
                except Infinite:
                    raise Stuck("a limit that is infinite in some cases") from None
                taken = indicators.has_sign(self.facts, rate, side)
                parts.append(totality.only_where(self.facts, value, taken))
        return total(parts)

    def sign(self, poly: Poly) -> int:
        """The sign for all large enough t."""
        return self._sign(self._expand(self._simplified(poly)))

    def _simplified(self, poly: Poly) -> Poly:
        simplified = equations.simplify(self.facts, poly)
        return simplified[1] if simplified else poly

    def _epsilon(self) -> Poly:
        symbol = self.facts.work.symbol("epsilon")
        self._small.add(symbol)
        return symbol.poly

    def _by_scale(self, expansion: Poly) -> dict[Monomial, Poly]:
        groups: dict[Monomial, Poly] = {}
        for monomial, coefficient in expansion.ordered:
            scale = tuple(pair for pair in monomial if self.t.name in pair[0].names)
            rest = tuple(pair for pair in monomial if pair not in scale)
            groups[scale] = groups.get(scale, NOUGHT) + Poly({rest: coefficient})
        return {scale: rest for scale, rest in groups.items() if not rational.vanishes(rest)}

    def _exact(self, coefficient: Poly) -> Poly:
        return total(part for part in coefficient.split() if self._small.isdisjoint(part.atoms))

    def _trend(self, scale: Monomial) -> int:
        """POSITIVE if the scale grows, NEGATIVE if it tends to 0, ZERO if it is 1."""
        powers, logarithm = dict(scale), Log(self.t.poly)
        if exponent := signs.exponent_of(scale):
            # Powers of log t are whole, so an exponent that grows outweighs any of them.
            return self._sign(exponent + logarithm.poly * powers.get(self.t, 0))
        power = powers.get(self.t) or powers.get(logarithm, 0)
        return signs.sign(self.facts, constant(power))

    def _sorted(self, expansion: Poly) -> tuple[Poly, Poly, Poly]:
        """The terms that grow, those that stay, and those that tend to 0."""
        growing = steady = vanishing = NOUGHT
        for scale, coefficient in self._by_scale(expansion).items():
            whole = coefficient * Poly({scale: 1})
            if not scale:
                steady = self._exact(coefficient)
                vanishing += coefficient - steady
            elif self._trend(scale) == POSITIVE:
                growing += whole
            elif self._trend(scale) == NEGATIVE:
                vanishing += whole
            else:
                raise Stuck("a scale that neither grows nor shrinks")
        return growing, steady, vanishing

    def _exceeds(self, scale: Monomial, other: Monomial) -> bool:
        ratio = term(scale + tuple((atom, -power) for atom, power in other))
        return scale == other or self._trend(ratio.ordered[0][0]) == POSITIVE

    def _largest(self, expansion: Poly) -> tuple[Poly, Poly]:
        """c and s such that the expansion is s (c + ε)."""
        groups = self._by_scale(expansion)
        obstacle = Stuck("no term of a limit is known to be the largest")
        for scale, coefficient in groups.items():
            try:
                if all(self._exceeds(scale, other) for other in groups):
                    return self._exact(coefficient), Poly({scale: 1})
            except Stuck as error:
                obstacle = error
        raise obstacle

    def _sign(self, expansion: Poly) -> int:
        if rational.vanishes(expansion):
            return ZERO
        coefficient, _ = self._largest(expansion)
        for side in (POSITIVE, NEGATIVE):
            if goals.establish(self.facts, coefficient, side, 2):
                return side
        raise Unsigned(coefficient)

    def _leading(self, expansion: Poly) -> tuple[Poly, Poly]:
        """The leading term u, which is not 0, and the small s for which the whole is u (1 + s)."""
        coefficient, scale = self._largest(expansion)
        if not goals.establish(self.facts, coefficient, NONZERO, 2):
            raise Stuck("the largest term of a limit may be 0")
        lead = coefficient * scale
        return lead, (expansion - lead) * rational.invert(lead)

    def _expand(self, poly: Poly) -> Poly:
        return total(
            product(self._power(atom, power) for atom, power in monomial) * coefficient
            for monomial, coefficient in poly.ordered
        )

    def _power(self, atom: Atom, power: Number) -> Poly:
        """(1 + s)^q = 1 + q s (1 + ε) and exp s = 1 + s (1 + ε), for small s."""
        if atom == self.t or self.t.name not in atom.names:
            return term([(atom, power)])
        if isinstance(atom, Exp):
            growing, steady, small = self._sorted(self._expand(atom.argument * power))
            if growing != self._exact(growing):
                raise Stuck("an exponent is not known closely enough")
            scale = product(self._exponential(part) for part in growing.split())
            return scale * elementary.exp(self.facts, steady) * (small * (self._epsilon() + 1) + 1)
        value = self._value(atom)
        if power.denominator != 1 and Log(self.t.poly) in value.inside:
            raise Stuck("a root of a logarithm")
        if power > 0 and power.denominator == 1:
            return value ** int(power)
        lead, small = self._leading(value)
        return elementary.power(self.facts, lead, power) * (
            small * (self._epsilon() + 1) * power + 1
        )

    def _exponential(self, part: Poly) -> Poly:
        monomial, coefficient = part.ordered[0]
        if monomial == ((Log(self.t.poly), 1),):
            return term([(self.t, coefficient)])
        return term([(Exp(Poly({monomial: 1})), coefficient)])

    def _value(self, atom: Atom) -> Poly:
        """log(1 + s) = s (1 + ε), for small s."""
        if isinstance(atom, Group):
            return self._expand(atom.argument)
        if isinstance(atom, Indicator):
            holds = indicators.sign_tested(atom)
            return ONE if self.sign(atom.argument) == holds else NOUGHT
        if isinstance(atom, Log):
            lead, small = self._leading(self._expand(atom.argument))
            if Log(self.t.poly) not in lead.atoms:
                return elementary.log_abs(self.facts, lead) + small * (self._epsilon() + 1)
        if isinstance(atom, Sum) and self.t.name not in atom.counter.names:
            return self._of_sum(atom)
        raise Stuck("a limit with no rule")

    def _of_sum(self, atom: Sum) -> Poly:
        """A finite sum is expanded term by term, and finitely many ε add up to another."""
        index = self.facts.work.index(atom.counter.high)
        expansion = self._expand(substitution.at(self.facts, atom, index.poly))

        def summed(coefficient: Poly) -> Poly:
            exact = self._exact(coefficient)
            error = NOUGHT if exact == coefficient else self._epsilon()
            return sums.summation(self.facts, index, exact) + error

        groups = {Poly({scale: 1}): rest for scale, rest in self._by_scale(expansion).items()}
        if not any(index in scale.free for scale in groups):
            return total(scale * summed(rest) for scale, rest in groups.items())
        with suppress(Stuck):
            coefficient, scale = self._largest(expansion)
            if index not in scale.free:
                return scale * summed(coefficient + self._epsilon())
        growing, steady, _ = self._sorted(expansion)
        if growing:
            raise Stuck("a sum whose terms grow at different rates")
        return summed(steady + self._epsilon())
