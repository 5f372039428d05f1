"""The style sheet and script on a sample page, and that the browser tests can see a fault."""

import pytest

from softmaxbook.proof.display import displayed
from tests.site import books, browsing, sample


@pytest.fixture
def first(sample_site):
    return sample_site / "chapters/first.html"


def width(page, selector):
    return page.locator(f"{selector} mjx-math").bounding_box()["width"]


def test_wide_mathematics_is_fitted_on_resize_and_in_a_fold(browser, first):
    with browsing.visit(browser, first) as (page, troubles):
        natural = width(page, "#equation-typed")
        page.set_viewport_size(browsing.PHONE)
        browsing.settle(page)
        assert width(page, "#equation-typed") < 390 < natural
        browsing.open_folds(page)
        assert width(page, "#solution-wide") < 390
        assert browsing.faults(page) + troubles == []
        page.set_viewport_size(browsing.DESKTOP)
        browsing.settle(page)
        assert width(page, "#equation-typed") == pytest.approx(natural)


def test_wide_mathematics_is_fitted_to_the_paper(browser, first):
    with browsing.visit(browser, first) as (page, _):
        page.evaluate(
            """matchMedia("print").addEventListener("change", ({ matches }) => {
                const formula = document.querySelector("#equation-typed mjx-math");
                const widths = [formula, formula.parentElement].map(box => box.offsetWidth);
                if (matches) window.printedWidths = widths;
            })"""
        )
        page.pdf(width="400px", height="800px")
        formula, room = page.evaluate("printedWidths")
        assert 0 < formula <= room < width(page, "#equation-typed")


def test_punctuation_stays_with_its_formula(browser, first):
    with browsing.visit(browser, first) as (page, _):
        lines = page.locator("figure:has(#pair) .caption-text").evaluate(
            """caption => {
                caption.parentElement.style.width = "1px";
                caption.style.overflowWrap = "normal";
                const stop = new Range();
                stop.selectNode(caption.lastChild);
                return [caption.querySelector("mjx-math"), stop].map(e => e.getBoundingClientRect());
            }"""
        )
        formula, stop = lines
        assert stop["top"] < formula["bottom"]


def test_a_line_breaks_between_terms_and_not_within_their_brackets(browser, first):
    with browsing.visit(browser, first) as (page, _):
        same_line = page.evaluate(
            """async html => {
                const line = document.querySelector("article").appendChild(document.createElement("p"));
                line.innerHTML = html;
                await MathJax.typesetPromise([line]);
                await document.fonts.ready;
                const boxes = () =>
                    [...line.querySelectorAll("mjx-math")].map(e => e.getBoundingClientRect());
                // All but the last piece would fit.
                line.style.width = `${boxes()[2].right - boxes()[0].left - 5}px`;
                const [first, second, third] = boxes();
                return [second.top < first.bottom, third.top < second.bottom];
            }""",
            displayed(r"y \log h + y \log(1 - h)"),
        )
        assert same_line == [False, True]


def test_panels_sit_side_by_side_and_wrap_on_a_phone(browser, first):
    with browsing.visit(browser, first) as (page, _):
        left, right = (
            image.bounding_box() for image in page.locator("figure:has(#pair) img").all()
        )
        assert left["y"] == right["y"]
        page.set_viewport_size(browsing.PHONE)
        upper, lower = (
            image.bounding_box() for image in page.locator("figure:has(#pair) img").all()
        )
        assert upper["y"] + upper["height"] <= lower["y"]
        assert upper["width"] / upper["height"] == pytest.approx(4 / 3, rel=0.01)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_both_themes_are_legible(browser, first, theme):
    with browsing.visit(browser, first, theme=theme) as (page, _):
        browsing.open_folds(page)
        assert browsing.faint_text(page) == []
        card = page.locator("figure:has(#pair) .sb-panels")
        assert card.evaluate("e => getComputedStyle(e).backgroundColor") == "rgb(255, 255, 255)"


def test_the_download_button_gives_the_notebook(browser, first, sample_site):
    with browsing.visit(browser, first) as (page, _):
        page.locator(".dropdown-download-buttons > button").click()
        with page.expect_download() as download:
            page.locator("a.btn-download-source-button").click()
        source = sample_site.parents[1] / "chapters/first.ipynb"
        assert download.value.suggested_filename == source.name
        assert download.value.path().read_bytes() == source.read_bytes()


def test_each_kind_of_fault_is_seen(browser, tmp_path):
    html = r"""
        <p id="twin" style="color: #ccc">\frac{a}{b} and {eq}`x`</p><p id="twin"></p>
        <span class="math">no delimiters</span>
        <div style="width: 900px; height: 1px"></div>
        <div style="width: 50px; text-indent: -30px"><span class="math">\(y\)</span></div>
        <img src="absent.png" alt=""><a href="#absent">here</a><a href="absent.html">there</a>
        <script>missing()</script>
    """
    text = f"# Page\n\n$\\nosuchmacro$ and ${{{sample.WIDE} + {sample.WIDE}}}$"
    books.write_book(
        tmp_path, {"page": [sample.prose(text), sample.cell(sample.output("text/html", html))]}
    )
    assert books.build(tmp_path).returncode == 0
    path = tmp_path / "_build/html/chapters/page.html"
    assert books.dead_links(path) == ["#absent", "absent.html"]
    with browsing.visit(browser, path, browsing.PHONE) as (page, troubles):
        # The test answers this request itself, so it never leaves the browser.
        page.route("https://example.invalid/", lambda route: route.fulfill(body=""))
        page.evaluate("fetch('https://example.invalid/').catch(() => {})")
        found = browsing.faults(page) + browsing.faint_text(page) + troubles
    for kind in (
        "bad TeX",
        "unrendered TeX",
        "TeX in plain text",
        "markup in plain text",
        "mathematics shrunk",
        "clipped mathematics",
        "scrolls sideways",
        "image not loaded",
        "no alt text",
        "duplicate id",
        "contrast",
        "script error",
        "outside request",
    ):
        assert any(fault.startswith(kind) for fault in found), kind
