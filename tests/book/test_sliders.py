import json
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from softmaxbook.book import figures, sliders

WORDS = "</svg> <b>'1.23456' & \"co\""


def draw(height):
    axes = figures.panel(xlabel=WORDS)
    axes.set(ylim=(0, 10))
    axes.plot([0, 1], [0, height])
    return axes, f"{WORDS} {height}"


@pytest.fixture
def page(monkeypatch):
    shown = []
    monkeypatch.setattr(sliders, "display", lambda bundle, raw: shown.append(bundle["text/html"]))
    sliders.slider(draw, range(1, 9), start=2, label=WORDS, caption="", alt=WORDS)
    return BeautifulSoup(shown[0], "html.parser")


def test_each_position_is_a_whole_drawing_and_shares_what_does_not_move(page):
    table = json.loads(page.div["data-table"])
    drawings = ["".join(table["parts"][part] for part in parts) for _, parts in table["frames"]]
    assert len(set(drawings)) == 8
    for drawing in drawings:
        assert WORDS in ElementTree.fromstring(f'<svg xmlns:xlink="x">{drawing}</svg>').itertext()
    assert sum(map(len, table["parts"])) < 2 * len(drawings[0])


@pytest.mark.parametrize("tops", [[1, 1, 1], [1, 90_000, 90_000, 1]])
def test_each_position_is_laid_out_as_it_would_be_alone(monkeypatch, tops):
    monkeypatch.setattr(sliders, "display", lambda bundle, raw: None)

    def places(values):
        panels = []

        def up_to(top):
            panels.append(figures.panel("across", "up"))
            panels[-1].set(ylim=(0, top))
            return panels[-1], ""

        sliders.slider(up_to, values, label="", caption="", alt="")
        return [axes.get_position().bounds for axes in panels]

    assert places(tops) == [places([top])[0] for top in tops]


def test_words_stay_text(page):
    assert page.find("b") is None
    assert (page.output.text, page.svg["aria-label"]) == (f"{WORDS} 3", WORDS)


def test_every_panel_needs_alt_text():
    with pytest.raises(ValueError, match="alt texts"):
        figures.figure(figures.panel(), figures.panel(), caption="", alt="one")
