"""An exercise whose answer is the number of a step."""

from softmaxbook.proof import Derivation, Result, StepError, display
from softmaxbook.proof.derivation import Step


class FindTheWrongStep(Derivation):
    """A derivation with exactly one false step, whose verdicts the reader uncovers one by one."""

    def _accept(self, result: Result, where: str) -> None:
        if result.verdict != "refuted":
            super()._accept(result, where)

    @property
    def wrong_step(self) -> int:
        """The number of the false step."""
        wrong = [n for n, step in enumerate(self.steps, 1) if step.result.verdict == "refuted"]
        if len(wrong) != 1:
            raise StepError(f"'{self.id}' needs exactly one false step, but has {len(wrong)}.")
        return wrong[0]

    def confirm(self, step: int) -> Result:
        """Return the refutation of the step that the solution blames, and raise if it holds."""
        if step != self.wrong_step:
            raise AssertionError(f"In '{self.id}', step {self.wrong_step} is false, not {step}.")
        return self.steps[step - 1].result

    def _repr_html_(self) -> str:
        chains = [display.chain_html(*chain, _verdict_fold) for chain in display.numbered(self)]
        return display.styled(f'<div class="sb-puzzle">{"".join(chains)}</div>')


def _verdict_fold(step: Step) -> str:
    verdict = step.result.verdict
    label = "This step holds" if verdict == "proved" else "You found it"
    return (
        f'<details data-step-verdict="{verdict}"><summary>Is it this step?</summary>'
        f"{display.verdict_html(step.result, label)}</details>"
    )
