"""Keep every quantity real: prove that arguments are in their domains, and record what is not 0."""

from dataclasses import dataclass, field, replace

from softmaxbook.proof.prover import goals, rational, signs, substitution
from softmaxbook.proof.prover.facts import NONZERO, POSITIVE, ZERO, Fact, Facts, within
from softmaxbook.proof.prover.limits import Approach
from softmaxbook.proof.prover.polynomials import ONE, Atom, Index, Poly, Stuck

DEEPEST = 3


class OutOfDomain(Stuck):
    """A logarithm, power or factorial may not be real. `needed` would make it so."""

    def __init__(self, needed: Fact) -> None:
        super().__init__("a value that may not be real")
        self.needed = needed


@dataclass(frozen=True)
class Place:
    """Where in a tree a node is, as far as that decides at which points it is evaluated.

    Attributes
    ----------
    indices
        Those of the sums and quantifiers around it.
    guard
        The indicator that its branch of each `Piecewise` is the one taken.
    points
        The values of the variables of each `Subs` around it, the innermost first.
    approach
        The limit around it.
    varied
        Whether a derivative, a limit or a `Subs` is around it.
    """

    indices: tuple[Index, ...] = ()
    guard: Poly = ONE
    points: tuple[dict[Atom, Poly], ...] = ()
    approach: Approach | None = None
    varied: bool = False

    def under(self, index: Index) -> "Place":
        """The place inside a sum over `index`."""
        return replace(self, indices=(*self.indices, index))

    def outside_sums_without(self, poly: Poly) -> "Place":
        """The place to which `poly` can move, out of the inner sums whose index it lacks."""
        kept = self.indices
        while kept and kept[-1] not in poly.free:
            kept = kept[:-1]
        guard_stays = not any(index in self.guard.free for index in self.indices[len(kept) :])
        return replace(self, indices=kept, guard=self.guard if guard_stays else ONE)


@dataclass
class Domain:
    """The facts so far, and the `conditions` among them that were assumed and not proved."""

    facts: Facts
    conditions: list[Fact] = field(default_factory=list)

    def _evaluated(self, poly: Poly, place: Place) -> Poly:
        """The value where the node is evaluated, and 1 where its branch is not taken."""
        poly = place.guard * (poly - 1) + 1
        for point in place.points:
            poly = substitution.substitute(self.facts, poly, point)
        return poly

    def _follows(self, poly: Poly, wanted: int, place: Place, deepest: int) -> bool:
        if signs.has(self.facts, poly, wanted):
            return True
        if place.approach and place.approach.t.name in poly.names:
            try:
                return within(place.approach.sign(poly), wanted)
            except Stuck:
                return False
        gaps = [index.high - index.low + 1 for index in place.indices]
        entered = [Fact(gap, POSITIVE) for gap in gaps if not signs.has(self.facts, gap, POSITIVE)]
        return goals.establish(self.facts.plus(entered), poly, wanted, deepest)

    def holds(self, poly: Poly, wanted: int, place: Place, deepest: int = DEEPEST) -> bool:
        """Whether the sign of `poly` is among `wanted`, which must include POSITIVE."""
        return signs.has(self.facts, poly, wanted) or self._follows(
            self._evaluated(poly, place), wanted, place, deepest
        )

    def require(self, poly: Poly, wanted: int, place: Place) -> None:
        """Raise `OutOfDomain` unless `holds`."""
        if not self.holds(poly, wanted, place):
            raise OutOfDomain(Fact(self._evaluated(poly, place), wanted))

    def exclude_zero(self, poly: Poly, place: Place) -> None:
        """Leave out the points at which `poly` is 0, unless there are none."""
        number, factors = rational.factor(poly)
        for base in [base for base, count in factors if count > 0] if number else [poly]:
            # A factor that leaves a sum may cancel outside it, even where the sum has no such term.
            outer = place.outside_sums_without(base)
            if self.holds(base, NONZERO, outer, deepest=1):
                continue
            if outer != place and outer.indices and self.holds(base, NONZERO, place, deepest=1):
                raise Stuck("a denominator that may be 0 where its sum is empty")
            base = self._evaluated(base, outer)
            moving = place.approach and place.approach.t.name in base.names
            if moving or goals.show(self.facts, base, ZERO, 0):
                raise Stuck("division by 0, or a derivative at a kink")
            bound = (i for i in base.free if i in place.indices or isinstance(i.label, int))
            condition = Fact(base, NONZERO, tuple(sorted(bound, key=lambda i: (len(i), i))))
            self.conditions.append(condition)
            self.facts = self.facts.plus([condition])
