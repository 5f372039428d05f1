"""Prose, tables and source code that a cell puts on the page."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence

from IPython.display import display

from softmaxbook.proof import Formula
from softmaxbook.proof.tex import tex


def say(markdown: str) -> None:
    """Display a paragraph, so that the numbers in it can come from the cell that computed them."""
    display({"text/markdown": inspect.cleandoc(markdown)}, raw=True)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Display a table. Format its numbers first, to as many digits as every processor agrees on."""
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    cells = ([str(cell).replace("|", r"\|").replace("\n", " ") for cell in line] for line in lines)
    say("\n".join(f"| {' | '.join(line)} |" for line in cells))


def matrix(rows: Iterable[Iterable[Formula]]) -> None:
    """Display formulas as a matrix."""
    lines = (" & ".join(tex(entry.tree) for entry in row) for row in rows)
    say("$$\n\\begin{pmatrix}" + r" \\ ".join(lines) + "\\end{pmatrix}\n$$")


def source(*definitions: Callable[..., object]) -> None:
    """Display library functions or classes as they stand in their files.

    Each docstring is cut to its first line.
    """
    say("```python\n" + "\n\n\n".join(map(_abridged, definitions)) + "\n```")


def _abridged(definition: Callable[..., object]) -> str:
    code = textwrap.dedent(inspect.getsource(definition))
    lines = code.splitlines()
    documented = [
        node
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node)
    ]
    for node in sorted(documented, key=lambda node: -node.lineno):
        docstring, summary = node.body[0], str(ast.get_docstring(node)).splitlines()[0]
        summary = re.sub(r"[,:] :math:`.*`", "", summary)  # The page has just shown the formula.
        short = " " * docstring.col_offset + f'"""{summary}"""'
        lines[docstring.lineno - 1 : docstring.end_lineno] = [short]
    return "\n".join(lines)
