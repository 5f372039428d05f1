"""Plain text for a terminal and for error messages, in the order that a formula was written."""

import re

import sympy
from sympy import Basic
from sympy.core.relational import Relational

from softmaxbook.proof import written
from softmaxbook.proof.as_written import as_written

# The sign, how tightly it binds, and how tightly its left and right operands have to.
_INFIX: dict[type, tuple[str, int, int, int]] = {
    written.Plus: (" + ", 1, 1, 1),
    written.Minus: (" - ", 1, 1, 2),
    written.Times: ("*", 2, 2, 2),
    written.Over: ("/", 2, 2, 3),
    written.Power: ("**", 3, 4, 4),
}
_CALLS: dict[type, str] = {
    written.Absolute: "abs",
    written.Largest: "Max",
    written.Least: "Min",
    written.Partial: "diff",
    written.Tends: "limit",
}
# How the TeX of a name reads as text. The last pattern drops what is only typography.
_SPELLINGS = {
    r"\\lVert ?| ?\\rVert|\\\|": "‖",
    r"\^(\\top|\{\\top\})": "ᵀ",
    r"\\mid\b": "|",
    r"\\(math[a-z]+|operatorname|text|[bB]igg?[lr]|[,;!])|[\\{}]": "",
}


def text(node: Basic, tightness: int = 0) -> str:
    """Return `node` as text, in brackets if it binds less tightly than `tightness`."""
    node = as_written(node)
    parts = node.args
    if type(node) in _INFIX:
        sign, own, left, right = _INFIX[type(node)]
        second = text(parts[1], right)
        result = text(parts[0], left) + sign + (f"({second})" if second[0] == "-" else second)
        return result if own >= tightness else f"({result})"
    match node:
        case written.Negative():
            return f"-{text(parts[0], 2)}" if tightness <= 2 else f"(-{text(parts[0], 2)})"
        case written.Named():
            if node.is_variable:
                return text(node.meaning)
            name = node.template
            for pattern, plain in _SPELLINGS.items():
                name = re.sub(pattern, plain, name)
            return re.sub(r"#(\d)", lambda place: text(node.shown[int(place[1]) - 1]), name)
        case written.Series():
            name = "Sum" if isinstance(node, written.SumOver) else "Product"
            return f"{name}({text(parts[0])}, {text(sympy.Tuple(*parts[1:]))})"
        case written.Written() | sympy.Function():
            name = _CALLS.get(type(node), type(node).__name__.lower())
            return name + text(sympy.Tuple(*parts))
        case sympy.Tuple():
            return f"({', '.join(map(text, parts))})"
        case sympy.Indexed():
            return f"{node.base.name}[{', '.join(map(text, node.indices))}]"
        case sympy.Symbol() | sympy.Idx():
            return str(node.name)
        case Relational():
            return f"{text(node.lhs)} {node.rel_op.replace('==', '=')} {text(node.rhs)}"
        case sympy.Or() | sympy.And():
            result = f" {type(node).__name__.lower()} ".join(text(part, 1) for part in parts)
            return f"({result})" if tightness else result
    return str(node)
