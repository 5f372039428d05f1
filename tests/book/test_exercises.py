import numpy as np
import pytest
import sympy

from softmaxbook import special
from softmaxbook.book.exercises import CodeIt, DeriveIt, FindTheWrongStep, derive_it, marking
from softmaxbook.book.notation import sigma
from softmaxbook.book.notation.layer import a, i, k, o, z
from softmaxbook.proof import Result, StepError, Sum, diff, exp, log, scalar

u = scalar("u")
slope = DeriveIt(diff(sigma(u), u))
plain = sympy.Symbol("u", real=True)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (sigma(u) * (1 - sigma(u)), "correct"),
        (exp(-u) / (1 + exp(-u)) ** 2, "correct"),
        (1 / (2 + sympy.exp(plain) + sympy.exp(-plain)), "correct"),
        (sigma(u) * (sigma(u) - 1), "wrong"),
        (0, "wrong"),
        (diff(sigma(u), u), "unfinished"),
        (0 - diff(1 - sigma(u), u), "unfinished"),
        (sigma.prime(u), "unfinished"),
        (0.25 * u, "unfinished"),
        ("sigma(u)", "unfinished"),
        (u > 0, "unfinished"),
        (..., "unanswered"),
    ],
)
def test_derive_it(answer, status):
    mark = slope.mark(answer)
    assert mark.status == status
    assert marking.HEADINGS[status][1] in mark._repr_html_()


def test_a_wrong_formula_gets_a_counterexample():
    assert "With u = 0, the left side is 0.25 and the right side is 0.5" in repr(
        slope.mark(sigma(u))
    )


def test_undecided_is_not_called_wrong(monkeypatch):
    unsure = Result("undecided", u > 0, reason="out of time")
    monkeypatch.setattr(derive_it, "check", lambda *_, **__: unsure)
    assert slope.mark(u).status == "undecided"


def test_a_question_cannot_be_its_own_answer():
    with pytest.raises(ValueError, match="its own answer"):
        DeriveIt(Sum(a(k), k))
    total = DeriveIt(Sum(a(k), k), without=["Sum"])
    assert total.mark(1 * Sum(a(i), i)).status == "unfinished"
    assert total.mark(1).status == "correct"


def test_confirm_fails_for_a_wrong_solution_and_for_a_right_decoy():
    right = sigma(u) * sigma(-u)
    with pytest.raises(AssertionError, match="should be marked correct"):
        slope.confirm(sigma(u), rejects=[0])
    with pytest.raises(AssertionError, match="should be marked wrong"):
        slope.confirm(right, rejects=[right])


def right_loss(z, o):
    return special.cross_entropy([z], [o])[0]


loss = CodeIt(-log(a(o)), [z, o], [([1, 2, 3], 0), ([0, 800], 0), ([45, 0], 0)])


@pytest.mark.parametrize(
    ("function", "status", "words"),
    [
        (right_loss, "correct", "all 3 inputs"),
        (lambda z, o: special.log_softmax(z)[o], "wrong", "z = [1, 2, 3], o = 0"),
        (
            lambda z, o: -np.log(special.softmax(z)[o]),
            "wrong",
            "z = [0, 800], o = 0, it returns inf",
        ),
        (lambda z, o: special.logsumexp(z) - z[o], "wrong", "z = [45, 0]"),
        (lambda z, o: special.cross_entropy([z], [o]), "wrong", "it returns [2.4"),
        (lambda z: z, "wrong", "raises TypeError"),
        (lambda z, o: None, "unanswered", "notebook"),
        (lambda z, o: right_loss(z, o) if len(z) == 3 else None, "wrong", "returns nothing"),
        (lambda z, o: right_loss(z, o) + np.complex128(1j), "wrong", "not real numbers"),
        (lambda z, o: str(right_loss(z, o)), "wrong", "not real numbers"),
        (lambda z, o: (z, o), "wrong", "not real numbers"),
    ],
)
def test_code_it_shows_the_first_failing_input(function, status, words):
    mark = loss.mark(function)
    assert (mark.status, words in mark.detail) == (status, True), mark


def test_code_it_needs_a_case():
    with pytest.raises(ValueError, match="no cases"):
        CodeIt(sigma(u), [u], [])


def test_a_puzzle_has_exactly_one_false_step():
    puzzle = FindTheWrongStep("puzzle", u + u).equals(2 * u, because="add")
    with pytest.raises(StepError, match="exactly one"):
        puzzle.confirm(1)
    puzzle.equals(u**2, because="double").equals(u * u, because="square")
    assert puzzle.confirm(2).verdict == "refuted"
    assert puzzle._repr_html_().count('data-step-verdict="proved"') == 2
    with pytest.raises(AssertionError, match="step 2 is false"):
        puzzle.confirm(3)
