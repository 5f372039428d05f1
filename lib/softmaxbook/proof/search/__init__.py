"""Evaluation at concrete points: the counterexample search, and the values of formulas.

It shares no rule with the prover, so that an unsound rule shows up as a disagreement.

- Evaluating: `program` compiles a tree into `operations`, which run in a `scope` on any
  `arithmetic`: `intervals`, `duals` or `closed_forms`. `evaluation` offers that to the book.
- Searching: `hunt` is the way in. Each of its `trials` chooses `sizes`, draws values (`drawing`),
  moves them to meet the hypotheses (`mending`), and compares the sides (`judging`). A point that
  fails goes to `shrinking` and then to `reporting`.
"""

from softmaxbook.proof.search.evaluation import evaluate, tabulate

__all__ = ["evaluate", "tabulate"]
