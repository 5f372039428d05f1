from hypothesis import given
from hypothesis import strategies as st

from softmaxbook.proof.breaks import chunks


def test_lines_break_only_outside_groups():
    assert chunks(r"a + \frac{b + c}{d} - e") == ["a", r"{} + \frac{b + c}{d}", "{} - e"]


def test_a_break_within_brackets_is_a_last_resort():
    assert chunks("[a + log(1 - h)] + b") == [["[a", ["{} + log(1", "{} - h)]"]], "{} + b"]
    assert chunks(r"a + \{b - c\}") == ["a", [r"{} + \{b", r"{} - c\}"]]


def test_a_relation_is_the_best_break_unless_little_stands_before_it():
    long = "x" * 70
    assert chunks(f"a + {long} = b") == [["a", f"{{}} + {long}"], "{} = b"]
    assert chunks(f"a = {long} + b") == [f"a = {long}", "{} + b"]


def test_a_long_product_breaks_before_a_bracket_rather_than_in_it():
    long = "x" * 70
    assert chunks(rf"{long}\, \bigl(1 - h\bigr)") == [long, [r"{}\, \bigl(1", r"{} - h\bigr)"]]


def flat(chunk):
    return [chunk] if isinstance(chunk, str) else [piece for part in chunk for piece in flat(part)]


forms = ["A + B", "A - B", "A = B", r"A\, B", "(A)B", "[A]B", r"\frac{A}{B}", r"\left|A\right|B"]
formulas = st.recursive(
    st.sampled_from(["x", "y" * 70]),
    lambda inner: st.builds(
        lambda form, a, b: form.replace("A", a).replace("B", b),
        st.sampled_from(forms),
        inner,
        inner,
    ),
)


@given(formulas)
def test_the_pieces_are_whole_tex_and_make_up_the_formula(source):
    pieces = flat(chunks(source))
    assert "".join(piece.removeprefix("{}") for piece in pieces) == source
    for piece in pieces:
        assert piece.count("{") == piece.count("}")
        assert piece.count(r"\left") == piece.count(r"\right")
