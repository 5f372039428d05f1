"""Textbook TeX: terms in the order written, and only the brackets that a reader needs."""

import re
from dataclasses import dataclass
from enum import IntEnum

import sympy
from sympy import Basic, S
from sympy.core.relational import Relational

from softmaxbook.proof import written
from softmaxbook.proof.as_written import as_written
from softmaxbook.proof.verbatim import replace

RELATIONS = {"==": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}


class Level(IntEnum):
    """How tightly a piece of TeX holds together."""

    SUM = 1
    PRODUCT = 2
    FUNCTION = 3
    POWER = 4
    ATOM = 5


@dataclass(frozen=True)
class Piece:
    tex: str
    level: Level = Level.ATOM
    # A sum, a limit or a bare log would swallow a factor that followed it.
    open_ended: bool = False

    @property
    def signed(self) -> bool:
        return self.tex.startswith("-")

    def within(self, level: Level) -> "Piece":
        """This piece, in brackets unless it holds together at `level`."""
        return self if self.level >= level and not self.signed else Piece(_bracket(self.tex))


def tex(node: Basic) -> str:
    """Return the TeX of an expression or a relation."""
    return _piece(node).tex


def _bracket(inside: str, pair: tuple[str, str] | None = None) -> str:
    # Fixed sizes, unlike \left and \right, let a long line break inside its brackets.
    if r"\begin" in inside:
        sizes = r"\left", r"\right"
    elif re.search(r"\\(sum|prod)", inside):
        sizes = r"\biggl", r"\biggr"
    elif r"\frac" in inside:
        sizes = r"\Bigl", r"\Bigr"
    elif re.search(r"[(^]", inside):
        sizes = r"\bigl", r"\bigr"
    else:
        sizes = "", ""
    nested = re.search(r"\\(big|Big|bigg)l\(", inside)
    opening, closing = pair or (("[", "]") if nested else ("(", ")"))
    return f"{sizes[0]}{opening}{inside}{sizes[1]}{closing}"


def _call(name: str, *operands: Basic) -> Piece:
    return Piece(name + _bracket(", ".join(map(tex, operands)), ("(", ")")), Level.FUNCTION)


def _symbol(name: str) -> str:
    if primed := re.fullmatch(r"(\w+)([′']+)", name):
        return "{" + _symbol(primed[1]) + "'" * len(primed[2]) + "}"
    if re.fullmatch(r"[^\W_]+(_[^\W_]+)?", name):
        letters = sympy.latex(sympy.Symbol(name))
        return re.sub(r"^[A-Za-z]{2,}", lambda word: rf"\mathit{{{word.group()}}}", letters)
    # A name that is more than letters stays text, whatever it holds.
    return r"\mathit{" + "".join(c if c.isalnum() else rf"\unicode{{{ord(c)}}}" for c in name) + "}"


def _subscripts(letter: str, subscripts: tuple[Basic, ...]) -> Piece:
    parts = [tex(subscript) for subscript in subscripts]
    short = all(re.fullmatch(r"[A-Za-z]|\\[a-z]+", part) for part in parts)
    letter = f"{{{letter}}}" if "_" in letter else letter
    return Piece(f"{letter}_{{{(' ' if short else ',').join(parts)}}}")


def _name(node: written.Named) -> Piece:
    def fill(place: re.Match[str]) -> str:
        argument = _piece(node.shown[int(place["call"] or place["bare"]) - 1])
        if place["call"]:
            return _bracket(argument.tex, ("(", ")"))
        before, after = node.template[: place.start()].rstrip(), node.template[place.end() :]
        alone = before.endswith(("(", "{", ",")) and re.match(r"\s*([)},]|\\mid)", after)
        return (
            argument.tex + " " * (not alone)
            if alone or argument.level > Level.SUM
            else _bracket(argument.tex)
        )

    source = re.sub(r"(?<!\{)\(#(?P<call>\d)\)|#(?P<bare>\d)", fill, node.template)
    return Piece(source, _level_of_name(node.template))


def _level_of_name(template: str) -> Level:
    outline, groups = template, 1
    while groups:
        outline, groups = re.subn(
            r"\{[^{}]*\}|\([^()]*\)|\[[^][]*\]|(?<=\\lVert).*\\rVert", "", outline
        )
    if re.search("[+-]", outline):
        return Level.SUM
    letters = re.findall(r"\\[A-Za-z]+|\w", re.sub(r"[_^](\\top|\w(?=\W|$))?", " ", outline))
    if len(letters) > 1:
        return Level.PRODUCT
    return Level.POWER if "^" in outline else Level.ATOM


def _product(left: Piece, right: Piece) -> Piece:
    if left.level < Level.PRODUCT or left.open_ended:
        left = Piece(_bracket(left.tex))
    right = right.within(Level.PRODUCT)
    numeral = re.match(r"\d|\\t?frac\{\d+\}\{\d", right.tex)
    joint = r" \cdot " if numeral else r"\, "
    return Piece(left.tex + joint + right.tex, Level.PRODUCT, right.open_ended)


def _fraction(top: Basic, bottom: Basic) -> Piece:
    if isinstance(negated := as_written(top), written.Negative):
        return Piece(
            "-" + _fraction(negated.args[0], bottom).within(Level.PRODUCT).tex, Level.PRODUCT
        )
    return Piece(rf"\frac{{{tex(top)}}}{{{tex(bottom)}}}", Level.POWER)


def _prefix(operator: str, operand: Basic, level: Level = Level.PRODUCT) -> Piece:
    return Piece(f"{operator} {_piece(operand).within(level).tex}", Level.PRODUCT, open_ended=True)


def _logarithm(operand: Basic, base: Basic | None = None) -> Piece:
    name = r"\log" if base is None else rf"\log_{{{tex(base)}}}"
    inside = _piece(operand)
    if isinstance(as_written(operand), written.Series):
        return _prefix(name, operand)
    if inside.level >= Level.POWER and not inside.signed:
        return Piece(f"{name} {inside.tex}", Level.FUNCTION, open_ended=True)
    return _call(name, operand)


def _series(node: written.Series) -> Piece:
    term, index, first, last = node.args
    taken = {getattr(free, "name", None) for free in term.free_symbols - {index}}
    if isinstance(index, sympy.Dummy) and index.name in taken:
        # The bound index and a free one would look the same.
        renamed = written.named(_symbol(index.name) + "'", index)
        term, index = replace(term, {index: renamed}), renamed
    sign = r"\sum" if isinstance(node, written.SumOver) else r"\prod"
    return _prefix(f"{sign}_{{{tex(index)}={tex(first)}}}^{{{tex(last)}}}", term)


def _derivative(body: Basic, *variables: Basic) -> Piece:
    ordinary = isinstance(variables[0], sympy.Symbol) and body.free_symbols <= {variables[0]}
    d = "d" if ordinary else r"\partial"
    top = d if len(variables) == 1 else f"{d}^{len(variables)}"
    bottom = r"\,".join(f"{d} {_piece(variable).within(Level.POWER).tex}" for variable in variables)
    if len(variables) == 2 and variables[0] == variables[1]:
        bottom = f"{d} {_piece(variables[0]).within(Level.ATOM).tex}^2"
    inside = _piece(body)
    simple = isinstance(body, written.Named | sympy.Indexed | sympy.Symbol)
    if simple and inside.level >= Level.POWER and len(inside.tex) < 24:
        return Piece(rf"\frac{{{top} {inside.tex}}}{{{bottom}}}", Level.POWER)
    bare = isinstance(as_written(body), written.Series)
    return _prefix(rf"\frac{{{top}}}{{{bottom}}}", body, Level.PRODUCT if bare else Level.FUNCTION)


def _cases(branches: tuple[Basic, ...]) -> Piece:
    rows = [
        tex(value)
        + " & "
        + (r"\text{otherwise}" if when is S.true else rf"\text{{if }} {tex(when)}")
        for value, when in branches
    ]
    return Piece(r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Level.PRODUCT, True)


def _alternatives(node: sympy.Or) -> Piece:
    subjects = {part.lhs if isinstance(part, sympy.Eq) else None for part in node.args}
    if len(subjects) == 1 and None not in subjects:
        values = sorted((part.rhs for part in node.args), key=sympy.default_sort_key)
        return Piece(rf"{tex(subjects.pop())} \in \{{{', '.join(map(tex, values))}\}}")
    return Piece(r" \text{ or } ".join(map(tex, node.args)), Level.SUM)


def _piece(node: Basic) -> Piece:
    node = as_written(node)
    parts = node.args
    match node:
        case written.Named():
            return _name(node)
        case written.Plus():
            return Piece(f"{tex(parts[0])} + {_piece(parts[1]).within(Level.SUM).tex}", Level.SUM)
        case written.Minus():
            return Piece(
                f"{tex(parts[0])} - {_piece(parts[1]).within(Level.PRODUCT).tex}", Level.SUM
            )
        case written.Negative():
            inside = _piece(parts[0]).within(Level.PRODUCT)
            return Piece("-" + inside.tex, Level.PRODUCT, inside.open_ended)
        case written.Times():
            return _product(*map(_piece, parts))
        case written.Over():
            return _fraction(*parts)
        case written.Power() if parts[1] is S.Half:
            return Piece(rf"\sqrt{{{tex(parts[0])}}}", Level.POWER)
        case written.Power():
            return Piece(
                f"{_piece(parts[0]).within(Level.ATOM).tex}^{{{tex(parts[1])}}}", Level.POWER
            )
        case written.Exp():
            power = tex(parts[0])
            crowded = re.search(r"\\(frac|sum|prod|log|begin)", power) or len(power) > 70
            return _call(r"\exp", parts[0]) if crowded else Piece(f"e^{{{power}}}", Level.POWER)
        case written.Log():
            return _logarithm(*parts)
        case written.Absolute():
            return Piece(rf"\left|{tex(parts[0])}\right|")
        case written.Factorial():
            return Piece(_piece(parts[0]).within(Level.ATOM).tex + "!", Level.POWER)
        case written.Largest() | written.Least():
            return _call(r"\max" if isinstance(node, written.Largest) else r"\min", *parts)
        case written.Delta():
            return _subscripts(r"\delta", parts)
        case written.Indicator():
            return Piece(rf"\mathbf{{1}}\{{{tex(parts[0])}\}}")
        case written.Cases():
            return _cases(parts)
        case written.Series():
            return _series(node)
        case written.Tends():
            body, variable, point, side = parts
            mark = "" if side.name == "+-" or point.is_infinite else f"^{{{side.name}}}"
            return _prefix(rf"\lim_{{{tex(variable)} \to {tex(point)}{mark}}}", body)
        case written.Slope():
            slope = _derivative(*parts).tex
            return Piece(rf"\left.{slope}\right|_{{{tex(parts[1])}=0}}", Level.PRODUCT, True)
        case written.Partial():
            return _derivative(*parts)
        case sympy.Indexed():
            return _subscripts(_symbol(node.base.name), node.indices)
        case sympy.Symbol() | sympy.Idx() | sympy.IndexedBase():
            return Piece(_symbol(node.name))
        case Relational():
            return Piece(f"{tex(node.lhs)} {RELATIONS[node.rel_op]} {tex(node.rhs)}", Level.SUM)
        case sympy.Or():
            return _alternatives(node)
        case sympy.And():
            both = (_bracket(tex(p)) if isinstance(p, sympy.Or) else tex(p) for p in parts)
            return Piece(r" \text{ and } ".join(both), Level.SUM)
        case sympy.binomial():
            return Piece(rf"\binom{{{tex(parts[0])}}}{{{tex(parts[1])}}}")
        case sympy.Function():
            return _call(rf"\operatorname{{{_symbol(type(node).__name__)}}}", *parts)
    return Piece(sympy.latex(node), Level.ATOM if node.is_Atom else Level.SUM)
