"""A verdict in words: what it covers, what it assumed, and the counterexample.

Each function takes a `Style`, so that a page and a terminal say the same thing.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

import mpmath
import sympy
from sympy import Basic, Expr, Idx, Indexed, Symbol

from softmaxbook.proof import verbatim
from softmaxbook.proof.claim import is_size
from softmaxbook.proof.reading import general_indices
from softmaxbook.proof.written import Named, named, unfold

if TYPE_CHECKING:
    from softmaxbook.proof.result import Result


@dataclass(frozen=True)
class Style:
    """How to show a SymPy tree, and how to show words, in one medium."""

    math: Callable[[Basic], str]
    words: Callable[[str], str]


def free_indices(node: Basic) -> list[Idx]:
    """Return the ranged indices that are free in `node`, by name."""
    return _by_name(symbol for symbol in node.free_symbols if isinstance(symbol, Idx))


def proved(results: Sequence["Result"], style: Style) -> str:
    """What follows the word "Proved": the scope, the hypotheses and the conditions."""
    conditions = dict.fromkeys(
        style.math(_as_printed(part, result)) + _for_every(part, result, style)
        for result in results
        for part in result.conditions
    )
    wherever = f" Holds wherever {_join(conditions)}." if conditions else ""
    return f"{_scope(results, style)}.{_assumed(results, style)}{wherever}"


def _scope(results: Sequence["Result"], style: Style) -> str:
    claims = sympy.Tuple(*(result.statement for result in results))
    plain = unfold(sympy.Tuple(claims, *(part for result in results for part in result.given)))
    ends = sympy.Tuple(*(end for i in plain.atoms(Idx) for end in i.args[1:]))
    arrays = {entry.base.name: entry.base for entry in plain.atoms(Indexed)}
    symbols = {s.name: s for s in plain.free_symbols | ends.free_symbols if isinstance(s, Symbol)}
    variables = _by_name((symbols | arrays).values())
    sizes = [s for s in variables if is_size(s)]
    others = sorted((s for s in variables if s not in sizes), key=_kind)

    def listed(group: Iterable[Basic]) -> str:
        return ", ".join(map(style.math, group))

    def span(index: Idx) -> str:
        first, last = style.math(index.lower), style.math(index.upper)
        if index.upper - index.lower == 1:
            return f"equal to {first} or {last}"
        return f"from {first} to {last}"

    indices = sorted(free_indices(claims), key=span)
    ranges = [f"every size {listed(sizes)}"] if sizes else []
    ranges += [f"each {listed(group)} {words}" for words, group in groupby(indices, span)]
    ranges += [f"all {kind} {listed(group)}" for kind, group in groupby(others, _kind)]
    return f" for {'; '.join(ranges)}" if ranges else ""


def _assumed(results: Sequence["Result"], style: Style) -> str:
    hypotheses = dict.fromkeys(
        style.math(part) + _for_every(part, result, style)
        for result in results
        for part in result.given
    )
    return f" Assumes {_join(hypotheses)}." if hypotheses else ""


def _for_every(relation: Basic, result: "Result", style: Style) -> str:
    """The indices of a hypothesis or a condition that have no one value in the claim."""
    particular = {*result.fixed, *free_indices(result.statement)}
    in_hypotheses = {index for part in result.given for index in free_indices(part)}
    particular |= in_hypotheses - general_indices(result.given, particular)
    every = [index for index in free_indices(relation) if index not in particular]
    return f" for every {_join(map(style.math, every))}" if every else ""


def counterexample(result: "Result", style: Style) -> str:
    """Give the point at which a refuted claim fails, and both sides there."""
    found = result.counterexample
    assert found is not None
    point = [
        style.math(sympy.Eq(_as_printed(key, result), _short(value), evaluate=False))
        for key, value in (found.sizes | found.indices | found.values).items()
    ]
    left, right = _sides(found.lhs, found.rhs)
    where = f"With {_join(point)}, the" if point else "The"
    return f"{where} left side is {left} and the right side is {right}."


def undecided(result: "Result", style: Style) -> str:
    """Say why there is no verdict, and what is left of the difference."""
    reason = style.words(f"{result.reason[:1].upper()}{result.reason[1:]}.")
    if result.remainder is None:
        return reason
    left = style.math(_as_printed(result.remainder, result))
    return f"{reason} What is left of the difference: {left}".strip()


def verdict(result: "Result", style: Style) -> str:
    """What follows the verdict's one word."""
    if result.verdict == "proved":
        return proved([result], style)
    explain = counterexample if result.verdict == "refuted" else undecided
    return f".{_assumed([result], style)} {explain(result, style)}"


def _by_name(symbols: Iterable[Basic]) -> list[Basic]:
    return sorted(symbols, key=lambda symbol: (symbol.name.lower(), symbol.name))


def _join(parts: Iterable[str]) -> str:
    *most, last = parts
    return f"{', '.join(most)} and {last}" if most else last


def _kind(symbol: Expr) -> str:
    facts = symbol[1] if isinstance(symbol, sympy.IndexedBase) else symbol
    signs = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")
    sign = next((word for word in signs if getattr(facts, f"is_{word}")), "")
    sign = sign.replace("non", "non-")
    return f"{sign} integer".strip() if facts.is_integer else sign or "real"


def _as_printed(node: Basic, result: "Result") -> Basic:
    """Give the entries and symbols in the checker's answer the look that they had in the claim."""
    looks = {}
    for name in sympy.Tuple(result.statement, *result.given).atoms(Named):
        if name.is_variable and len(name.shown) == len(getattr(name.meaning, "indices", ())):
            looks[getattr(name.meaning, "base", name.meaning).name, len(name.shown)] = name.template

    def dress(part: Basic) -> Basic:
        subscripts = getattr(part, "indices", ())
        template = looks.get((getattr(part, "base", part).name, len(subscripts)))
        return named(template, part, *subscripts) if template else part

    entries = node.atoms(Indexed) or ({node} if isinstance(node, Symbol) else set())
    return verbatim.replace(node, {part: dress(part) for part in entries})


def _short(value: Expr | int) -> Expr:
    number = sympy.sympify(value)
    return number if len(str(number)) <= 12 else sympy.Float(number.evalf(6), 6)


def _sides(lhs: Expr, rhs: Expr) -> tuple[str, str]:
    """Both sides with four digits, or as many as it takes to tell them apart."""
    for digits in range(4, 80):
        left, right = _number(lhs, digits), _number(rhs, digits)
        if left != right:
            return left, right
    return _number(lhs, 4), _number(rhs, 4)


def _number(value: Expr, digits: int) -> str:
    if value is sympy.nan:
        return "not a real number"
    shown = mpmath.nstr(value.evalf(digits + 5)._to_mpmath(4 * digits + 20), digits)
    return shown.removesuffix(".0").replace("+inf", "∞").replace("inf", "∞").replace("-", "−")
