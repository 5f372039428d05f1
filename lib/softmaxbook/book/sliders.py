"""Figures with a slider, which work on a static page.

Matplotlib draws every position of the slider as SVG. The page keeps each distinct fragment of those
drawings once, and its script only joins the fragments of the position that is chosen.
"""

import html
import io
import json
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

import matplotlib as mpl
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from softmaxbook.book.figures import PIXELS_PER_INCH, canvas_of
from softmaxbook.book.page import say

Value = TypeVar("Value")

ON_INPUT = """
const box = this.closest('.sb-slider');
box.table ??= JSON.parse(box.dataset.table);
const [reading, parts] = box.table.frames[this.value];
box.querySelector('svg').innerHTML = parts.map(part => box.table.parts[part]).join('');
box.querySelector('output').textContent = reading;
this.setAttribute('aria-valuetext', reading);
"""


def slider(
    draw: Callable[[Value], tuple[Axes, str]],
    values: Sequence[Value],
    *,
    start: int = 0,
    label: str,
    caption: str,
    alt: str,
) -> None:
    """Display a numbered figure that the reader moves through `values`.

    Parameters
    ----------
    draw
        Takes a value, and returns a new `panel` and a sentence that reads off what it shows.
        Fix the limits of the axes, so that they stay still.
    values
        The slider's positions.
    start
        The position that the page opens at, and that the PDF shows.
    label, caption, alt
        What the slider sets, the figure's point in Markdown, and a description of the picture.
    """
    parts: dict[str, int] = {}
    frames = []
    last = None
    for value in values:
        axes, reading = draw(value)
        if last is not None:
            _keep_layout(last, axes)
        view, fragments = _svg(canvas_of(axes), salt=label + alt)
        last = axes
        frames.append((reading, [parts.setdefault(part, len(parts)) for part in fragments]))
    pool = list(parts)
    reading, still = frames[start]
    table = html.escape(json.dumps({"parts": pool, "frames": frames}, separators=(",", ":")), False)
    width = round(float(view.split()[2]) / 72 * PIXELS_PER_INCH)
    markup = (
        f"<div class=\"sb-slider\" data-table='{table.replace(chr(39), '&#39;')}'"
        f' style="width:{width}px;max-width:100%;margin:auto">'
        f'<svg viewBox="{view}" role="img" aria-label="{html.escape(alt)}" style="width:100%">'
        f"{''.join(pool[part] for part in still)}</svg>"
        f'<label style="display:flex;gap:.8em;align-items:center">{html.escape(label)}'
        f'<input type="range" min="0" max="{len(frames) - 1}" value="{start % len(frames)}"'
        f' autocomplete="off" aria-valuetext="{html.escape(reading)}" style="flex:1;min-width:0"'
        f' oninput="{html.escape(" ".join(ON_INPUT.split()))}"></label>'
        f'<output style="display:block;min-height:3em">{html.escape(reading)}</output></div>'
    )
    display({"text/html": markup, "text/plain": "<slider>"}, raw=True)
    say(caption)


def _keep_layout(last: Axes, axes: Axes) -> None:
    """Put a panel where the last one was, if their frames match: laying out is slow."""

    def frame(panel: Axes) -> tuple[object, ...]:
        words = panel.get_title(), panel.get_xlabel(), panel.get_ylabel()
        return words, panel.get_xlim(), panel.get_ylim()

    if frame(axes) == frame(last) and canvas_of(axes).axes == [axes]:
        canvas_of(axes).set_layout_engine("none")
        axes.set_position(last.get_position(original=True))


def _svg(canvas: Figure, salt: str) -> tuple[str, list[str]]:
    """Return the view box of a drawing, and its contents cut at the start of each artist."""
    drawing = io.StringIO()
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": salt}):
        FigureCanvasSVG(canvas).print_svg(drawing)  # savefig would draw everything twice.
    source = " ".join(drawing.getvalue().split())
    view = source.partition('viewBox="')[2].partition('"')[0]
    # The first <defs> holds a style rule that would apply to the whole page.
    body = source.partition("</defs>")[2].removesuffix("</svg>")
    body = re.sub(r"(\.\d\d)\d+(?![^<>]*</t)", r"\1", body).replace("> <", "><")
    body = re.sub(r"font-family: [^;\"]*", "font-family: DejaVu Sans, Verdana, sans-serif", body)
    first, *artists = re.split(r'<g id="[^"]*"', body)
    return view, [first, *("<g" + artist for artist in artists)]
