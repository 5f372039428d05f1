"""Arithmetic that never rounds silently: a number is a fraction, or an interval that holds it.

A sign that comes out of it is therefore certain, and rounding cannot refute a true claim.
"""

import math
from fractions import Fraction
from functools import lru_cache

from mpmath import libmp
from mpmath.libmp import libmpi
from sympy import integer_nthroot

from softmaxbook.proof.search.arithmetic import (
    Exact,
    Meter,
    NotRealError,
    UndefinedError,
    UnsureError,
    Value,
)

# mpmath's raw floats are (sign, mantissa, exponent, bits of the mantissa).
Raw = tuple[int, int, int, int]
Interval = tuple[Raw, Raw]

_LARGEST_FACTORIAL = 2000

# The search draws small numbers, so the same few arguments come up again and again.
_exp, _log = (lru_cache(maxsize=4096)(function) for function in (libmpi.mpi_exp, libmpi.mpi_log))


class Intervals:
    """Exact fractions for as long as they are short, and mpmath's intervals after that.

    Attributes
    ----------
    precision
        The bits of an interval's ends.
    resolution
        An interval around 0 that is narrower than 2 to the minus this counts as a tie.
    absorbed
        Whether a sum has had a term so small beside the other that a tie could hide it.
    """

    def __init__(self, precision: int, meter: Meter, resolution: int | None = None) -> None:
        self.precision = precision
        self.meter = meter
        self.resolution = resolution or precision // 2
        self.absorbed = False
        self._cost = 2 + precision // 512
        self._function_cost = 12 + precision**2 // 16_000

    def sharper(self, factor: int) -> "Intervals":
        return Intervals(self.precision * factor, self.meter, self.resolution)

    def enclose(self, x: Value) -> Interval:
        return x if type(x) is tuple else _enclosure(x.numerator, x.denominator, self.precision)

    def _kept_short(self, x: Exact) -> Value:
        self.meter.work += 1
        if x.numerator.bit_length() + x.denominator.bit_length() > 4 * self.precision:
            return self.enclose(x)
        return x

    def add(self, x: Value, y: Value) -> Value:
        if type(x) is not tuple:
            if type(y) is not tuple:
                return self._kept_short(x + y)
            x, y = y, x
        if not y:
            return x
        self.meter.work += self._cost
        y = self.enclose(y)
        if abs(x[0][2] + x[0][3] - y[0][2] - y[0][3]) > self.resolution:
            self.absorbed |= not (holds_zero(x) or holds_zero(y))
        return libmpi.mpi_add(x, y, self.precision)

    def multiply(self, x: Value, y: Value) -> Value:
        if type(x) is not tuple:
            if type(y) is not tuple:
                return self._kept_short(x * y)
            x, y = y, x
        if type(y) is int and -1 <= y <= 1:
            return y and (x if y == 1 else libmpi.mpi_neg(x))
        if not y:
            return 0
        self.meter.work += self._cost
        return libmpi.mpi_mul(x, self.enclose(y), self.precision)

    def power(self, base: Value, exponent: Value) -> Value:
        if type(exponent) is not tuple and exponent.denominator == 1:
            return self._whole_power(base, exponent.numerator)
        sign = self.sign(base)
        if sign < 0:
            if type(exponent) is tuple:
                raise NotRealError("a negative number is raised to a power that may not be whole")
            raise NotRealError("a root is taken of a negative number")
        if sign == 0:
            return self._whole_power(0, self.sign(exponent))
        if type(base) is not tuple and type(exponent) is not tuple and exponent.denominator <= 4:
            top, top_is_exact = integer_nthroot(base.numerator, exponent.denominator)
            bottom, bottom_is_exact = integer_nthroot(base.denominator, exponent.denominator)
            if top_is_exact and bottom_is_exact:
                return self._whole_power(Fraction(top, bottom), exponent.numerator)
        return self.exp(self.multiply(exponent, self.log(base)))

    def _whole_power(self, base: Value, exponent: int) -> Value:
        if exponent < 0 and self.sign(base) == 0:
            raise UndefinedError("a denominator is 0")
        if exponent == 0:
            return 1
        if type(base) is not tuple:
            bits = max(abs(base.numerator), base.denominator).bit_length() - 1
            if bits * abs(exponent) <= 2 * self.precision:
                self.meter.work += 2
                return base**exponent if exponent > 0 else Fraction(base) ** exponent
        if exponent.bit_length() > 128:
            raise UnsureError("a power is too large")
        self.meter.work += 2 * self._cost * exponent.bit_length()
        return libmpi.mpi_pow_int(self.enclose(base), exponent, self.precision)

    def exp(self, x: Value) -> Value:
        if not x:
            return 1
        x = self.enclose(x)
        if magnitude(x) > self.precision // 2:
            raise UnsureError("an exponential is too large or too small")
        self.meter.work += self._function_cost
        return _exp(x, self.precision)

    def log(self, x: Value) -> Value:
        sign = self.sign(x)
        if sign < 0:
            raise NotRealError("a logarithm is taken of a negative number")
        if sign == 0:
            raise UndefinedError("a logarithm is taken of 0")
        if x == 1:
            return 0
        self.meter.work += self._function_cost
        return _log(self.enclose(x), self.precision)

    def factorial(self, x: Value) -> Value:
        if type(x) is not tuple and x.denominator == 1:
            if x < 0:
                raise UndefinedError("a factorial is taken of a negative integer")
            if x <= _LARGEST_FACTORIAL:
                self.meter.work += x.numerator // 16
                return self._kept_short(math.factorial(x.numerator))
        if self.sign(self.add(x, 1)) <= 0 or magnitude(self.enclose(x)) > 32:
            raise UnsureError("a factorial is too large, or is taken below -1")
        self.meter.work += 10 * self._function_cost
        return libmpi.mpi_factorial(self.enclose(x), min(self.precision, 512))

    def maximum(self, x: Value, y: Value) -> Value:
        self.meter.work += 2
        if type(x) is not tuple and type(y) is not tuple:
            return max(x, y)
        (x_low, x_high), (y_low, y_high) = self.enclose(x), self.enclose(y)
        if libmp.mpf_ge(x_low, y_high):
            return x
        if libmp.mpf_ge(y_low, x_high):
            return y
        return (
            x_low if libmp.mpf_ge(x_low, y_low) else y_low,
            x_high if libmp.mpf_ge(x_high, y_high) else y_high,
        )

    def pi(self) -> Value:
        return libmpi.mpi_pi(self.precision)

    def sign(self, x: Value) -> int:
        if type(x) is not tuple:
            return (x.numerator > 0) - (x.numerator < 0)
        if not holds_zero(x):
            return -1 if x[0][0] else 1
        if x[0][1] or x[1][1]:
            raise UnsureError("a number is too close to 0 for its sign to be known")
        return 0

    def is_tie(self, x: Value) -> bool:
        """Whether `x` cannot be told from 0, with nothing lost that could tell them apart."""
        return (
            type(x) is tuple
            and holds_zero(x)
            and magnitude(x) < -self.resolution
            and not self.absorbed
        )

    def widened(self, x: Value, radius: Value) -> Interval:
        _, high = libmpi.mpi_abs(self.enclose(radius))
        return libmpi.mpi_add(self.enclose(x), (libmp.mpf_neg(high), high), self.precision)

    def middle(self, x: Value) -> Raw:
        return libmpi.mpi_mid(self.enclose(x), self.precision)

    def to_float(self, x: Value) -> float:
        return libmp.to_float(self.middle(x), rnd=libmp.round_nearest)

    def to_fraction(self, x: Value) -> Fraction:
        """A fraction close to `x`, which must be of a moderate size."""
        if type(x) is not tuple:
            return Fraction(x)
        middle = self.middle(x)
        if magnitude((middle, middle)) < -4 * self.precision:
            return Fraction(0)
        if magnitude(x) > 4 * self.precision:
            raise UnsureError("a number is too large to be written as a fraction")
        return Fraction(*libmp.to_rational(middle))

    def simplest(self, x: Value) -> Value:
        """`x`, or a fraction of small denominator if `x` cannot be told from one."""
        if type(x) is not tuple or magnitude(x) > 64:
            return x
        guess = self.to_fraction(x).limit_denominator(10_000)
        return guess if holds_zero(self.enclose(self.add(x, -guess))) else x


def magnitude(x: Interval) -> float:
    """An integer above the base-2 logarithm of every absolute value in `x`; -inf for 0."""
    return max((end[2] + end[3] for end in x if end[1]), default=-math.inf)


def holds_zero(x: Interval) -> bool:
    low, high = x
    return low[0] != high[0] or not low[1] or not high[1]


@lru_cache(maxsize=4096)
def _enclosure(numerator: int, denominator: int, precision: int) -> Interval:
    return (
        libmp.from_rational(numerator, denominator, precision, libmp.round_floor),
        libmp.from_rational(numerator, denominator, precision, libmp.round_ceiling),
    )
