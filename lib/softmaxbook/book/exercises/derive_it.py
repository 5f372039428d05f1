"""An exercise whose answer is a formula."""

import re
from collections.abc import Iterable, Sequence

from sympy import Derivative, Limit
from sympy.logic.boolalg import Boolean

from softmaxbook.book.exercises.marking import UNANSWERED, Exercise, Mark, Status, is_blank
from softmaxbook.proof import Formula, check, wording
from softmaxbook.proof.derivation import TIME_LIMIT
from softmaxbook.proof.formula import Operand, tree
from softmaxbook.proof.text import text
from softmaxbook.proof.written import unfold


class DeriveIt(Exercise):
    """Ask for a formula that is equal to `question`, with no derivative or limit left in it.

    `without` lists other words that an answer may not use, such as ``"Sum"``, ``"log"`` or ``"z"``.
    They have to rule out the question itself.
    """

    def __init__(
        self, question: Formula, given: Iterable[Boolean] = (), without: Sequence[str] = ()
    ) -> None:
        self.question, self.given, self.without = question, tuple(given), without
        if not self._left_to_do(question):
            raise ValueError(
                f"{question} would pass as its own answer. Rule it out with `without`."
            )

    def mark(self, answer: Operand) -> Mark:
        if is_blank(answer):
            return UNANSWERED
        try:
            if left := self._left_to_do(answer):
                return Mark("unfinished", f"Your answer still uses {left}.")
            fixed = wording.free_indices(self.question.tree)
            result = check(self.question, answer, self.given, fixed=fixed, time_limit=TIME_LIMIT)
        except (TypeError, ValueError) as error:
            return Mark("unfinished", str(error))
        statuses: dict[str, Status] = {"proved": "correct", "refuted": "wrong"}
        return Mark(statuses.get(result.verdict, "undecided"), result)

    def _left_to_do(self, answer: Operand) -> str:
        if unfold(tree(answer)).has(Derivative, Limit):
            return "a derivative or a limit: work it out"
        used = re.findall(r"[^\W_]+", text(tree(answer)))
        return " and ".join(word for word in self.without if word in used)
