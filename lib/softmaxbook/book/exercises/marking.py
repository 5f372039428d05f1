"""A mark, and what every exercise that gives one has in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from softmaxbook.proof import Result, display, wording

Status = Literal["correct", "wrong", "undecided", "unfinished", "unanswered"]
HEADINGS = {
    "correct": ("proved", "Correct"),
    "wrong": ("refuted", "Not right"),
    "undecided": ("undecided", "Undecided"),
    "unfinished": ("undecided", "Not finished"),
    "unanswered": ("undecided", "Not answered yet"),
}


@dataclass(frozen=True, repr=False)
class Mark:
    """A marker's answer: a status, and words or the checker's result to explain it."""

    status: Status
    detail: str | Result

    def __repr__(self) -> str:
        return f"{HEADINGS[self.status][1]}.\n{self.detail}"

    def _repr_html_(self) -> str:
        verdict, heading = HEADINGS[self.status]
        if isinstance(self.detail, str):
            words = f". {display.prose(self.detail)}"
        elif self.status == "correct":
            words = ". Proved" + wording.verdict(self.detail, display.PAGE)
        else:
            words = wording.verdict(self.detail, display.PAGE)
        mark = display.badge(verdict, heading)
        return display.styled(f'<div class="sb-verdict sb-mark">{mark}{words}</div>')


UNANSWERED = Mark("unanswered", "Open the notebook, put your answer in place of ... and run it.")


def is_blank(answer: object) -> bool:
    """Whether the reader has left the placeholder as it was."""
    return answer is ... or answer is None


class Exercise:
    """A question with a marker."""

    def mark(self, answer: Any) -> Mark:
        """Mark an answer. Nothing that a reader hands in raises an exception."""
        raise NotImplementedError

    def confirm(self, solution: Any, rejects: Sequence[Any]) -> Mark:
        """Mark the book's solution, and raise unless it passes and each of `rejects` is wrong."""
        if not rejects:
            raise ValueError("Give at least one plausible wrong answer for the marker to reject.")
        for answer, status in [*((wrong, "wrong") for wrong in rejects), (solution, "correct")]:
            mark = self.mark(answer)
            if mark.status != status:
                raise AssertionError(f"{answer} should be marked {status}, but is:\n{mark}")
        return mark
