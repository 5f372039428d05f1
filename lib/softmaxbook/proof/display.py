"""Results and derivations as HTML for a page or a notebook, and as text for a terminal."""

import html
import re
from collections.abc import Callable, Iterator
from importlib.resources import files
from typing import TYPE_CHECKING

from sympy import Basic, Eq

from softmaxbook.proof import wording
from softmaxbook.proof.breaks import Chunk, chunks
from softmaxbook.proof.tex import RELATIONS, tex
from softmaxbook.proof.text import text

if TYPE_CHECKING:
    from softmaxbook.proof.derivation import Chain, Definition, Derivation, Labelled, Mistake, Step
    from softmaxbook.proof.result import Result

MARKS = {"proved": "✓", "refuted": "✗", "undecided": "?"}
# A first line with more visible symbols than this stands on a line of its own.
LONGEST_BESIDE = 9


def math(source: str) -> str:
    """Return HTML for TeX in a line of text."""
    return rf'<span class="math">\({html.escape(source, quote=False)}\)</span>'


def displayed(source: str) -> str:
    """Return HTML for full-size TeX, in pieces between which a long line can break."""
    return _breakable(chunks(source), r"\displaystyle ")


def _breakable(chunk: Chunk, style: str = "") -> str:
    if isinstance(chunk, str):
        return math(style + chunk)
    # A browser moves a group to the next line whole, and breaks it only if it is wider than that.
    parts = "<wbr>".join(_breakable(part, style) for part in chunk)
    return f'<span class="sb-group">{parts}</span>'


def reference(id: str) -> str:
    """Return HTML that the book turns into a link to the equation called `id`."""
    return f'<span class="sb-ref">({html.escape(id)})</span>'


def prose(words: str) -> str:
    r"""Return HTML for plain text, in which only \(…\) and {eq}`…` mean anything."""
    parts = re.split(r"\\\((.*?)\\\)|\{eq\}`([\w-]+)`", words)
    kinds = (_escape, math, reference)
    return "".join(kinds[place % 3](part) for place, part in enumerate(parts) if part)


def styled(markup: str) -> str:
    """Put the style sheet in front of `markup`, since a notebook has no other."""
    sheet = files("softmaxbook.proof").joinpath("results.css").read_text(encoding="utf-8")
    return f"<style>{' '.join(sheet.split())}</style>\n{markup}"


def badge(verdict: str, label: str = "") -> str:
    """Return the mark of a verdict, with its name or another `label`."""
    return f'<b class="sb-{verdict}">{MARKS[verdict]} {label or verdict.capitalize()}</b>'


def _escape(words: str) -> str:
    # MathJax finds no pair of dollar signs or backslashes across elements.
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(words))


PAGE = wording.Style(lambda node: _breakable(chunks(tex(node))), _escape)
TERMINAL = wording.Style(lambda node: text(node, 1), str)


def result_text(result: "Result") -> str:
    verdict = result.verdict.capitalize() + wording.verdict(result, TERMINAL)
    return f"  {text(result.statement)}\n{verdict}"


def verdict_html(result: "Result", label: str = "") -> str:
    """Return the verdict on one claim, as a paragraph."""
    return _note(badge(result.verdict, label) + wording.verdict(result, PAGE))


def result_html(result: "Result") -> str:
    body = _equation(result.statement) + verdict_html(result)
    return styled(f'<div class="sb-check sb-is-{result.verdict}">{body}</div>')


def derivation_text(derivation: "Derivation") -> str:
    lines = [derivation.title]
    for chain, steps in numbered(derivation):
        lines.append(f"  {text(chain.start)}")
        for number, step in steps:
            sign = step.relation.replace("==", "=")
            lines.append(f"  {sign} {text(step.line)}    [{number}: {step.reason}]")
        if _verdict(chain) == "proved":
            lines.append("Proved" + wording.proved([s.result for s in chain.steps], TERMINAL))
    return "\n".join(lines)


def chain_html(
    chain: "Chain", steps: list[tuple[int, "Step"]], after: Callable[["Step"], str] | None = None
) -> str:
    """Return the lines of a chain, each followed by `after(step)`."""
    start = tex(chain.start)
    visible = re.sub(r"\\(frac|[bB]igg?[lr]|,)|[{}^_\s]", "", start)
    beside = len(re.findall(r"\\[A-Za-z]+|.", visible)) <= LONGEST_BESIDE
    rows = [f'<div class="sb-start">{displayed(start)}</div>']
    for number, step in steps:
        line = displayed(f"{{}}{RELATIONS[step.relation]} {tex(step.line)}")
        reason = f'{prose(step.reason)}&nbsp;<span class="sb-count">{number}</span>'
        rows.append(
            f'<div class="sb-step"><div class="sb-line">{line}</div>'
            f'<div class="sb-reason">{reason}</div>{after(step) if after else ""}</div>'
        )
    return f'<div class="sb-chain{" sb-beside" * beside}">\n' + "\n".join(rows) + "\n</div>"


def derivation_html(derivation: "Derivation") -> str:
    blocks = []
    for chain, steps in numbered(derivation):
        blocks.append(chain_html(chain, steps))
        if _verdict(chain) == "proved":
            results = [step.result for step in chain.steps]
            blocks.append(_note(badge("proved") + wording.proved(results, PAGE)))
    complete = all(_verdict(chain) == "proved" for chain in derivation.chains)
    statement = r",\quad ".join(_statement(chain) for chain in derivation.chains)
    return _box(derivation, "proved" if complete else "undecided", statement, "\n".join(blocks))


def mistake_html(mistake: "Mistake") -> str:
    result = mistake.result
    body = _equation(result.statement) + verdict_html(result, "False")
    body += f'<div class="sb-why">{prose(mistake.because)}</div>'
    return _box(mistake, result.verdict, tex(result.statement), body)


def definition_html(definition: "Definition") -> str:
    equations = [Eq(part, part.meaning, evaluate=False) for part in definition.quantities]
    statement = html.escape(r",\quad ".join(map(tex, equations)))
    return styled(
        f'<div class="sb-definition" id="{definition.id}" data-statement="{statement}">'
        f"<div>{''.join(map(_equation, equations))}</div>{_number(definition)}</div>"
    )


def numbered(derivation: "Derivation") -> Iterator[tuple["Chain", list[tuple[int, "Step"]]]]:
    first = 1
    for chain in derivation.chains:
        yield chain, list(enumerate(chain.steps, first))
        first += len(chain.steps)


def _verdict(chain: "Chain") -> str:
    verdicts = {step.result.verdict for step in chain.steps}
    return "proved" if verdicts == {"proved"} else "undecided"


def _statement(chain: "Chain") -> str:
    hypotheses = r" \text{ and } ".join(map(tex, chain.given))
    return tex(chain.statement) + (rf" \text{{ if }} {hypotheses}" if hypotheses else "")


def _equation(relation: Basic) -> str:
    return f'<div class="sb-equation">{displayed(tex(relation))}</div>'


def _note(markup: str) -> str:
    return f'<div class="sb-verdict">{markup}</div>'


def _number(item: "Labelled") -> str:
    return f'<span class="sb-number">({item.id})</span>'


def _box(item: "Labelled", verdict: str, statement: str, body: str) -> str:
    return styled(
        f'<div class="sb-result" id="{item.id}" data-result="{item.id}" data-verdict="{verdict}"'
        f' data-title="{html.escape(item.title)}" data-statement="{html.escape(statement)}">\n'
        f'<div class="sb-heading"><b>{_escape(item.title)}</b>{_number(item)}</div>\n{body}\n</div>'
    )
