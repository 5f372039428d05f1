from markdown_it import MarkdownIt

from softmaxbook.book import page


def test_a_table_keeps_each_value_in_its_cell(monkeypatch):
    said = []
    monkeypatch.setattr(page, "say", said.append)
    page.table(["name", "value"], [["a|b", "two\nlines"]])
    tokens = MarkdownIt().enable("table").parse(said[0])
    cells = [token.content for token in tokens if token.type == "inline"]
    assert cells == ["name", "value", "a|b", "two lines"]
