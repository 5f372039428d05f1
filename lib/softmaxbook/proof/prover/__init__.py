"""Prove a claim for every size. `attempt` is the way in.

1. `hypotheses` turns what is given into `facts`.
2. `from_sympy` turns each side into a polynomial in atoms (`polynomials`), and on the way proves
   that it is real (`domain`). The normal forms of `rational`, `elementary`, `indicators`, `sums`
   and `products` make most true equalities cancel there and then. They ask only `signs`, the quick
   test, and `totality` keeps them defined at every point.
3. What is left goes to `goals`, which uses the `equations` among the facts, splits `cases`, and
   tries the `rules`. Those are general mathematics: none knows a particular claim.
4. `to_sympy` writes out the conditions, and the remainder if there is no proof.
"""

from softmaxbook.proof.prover.attempt import STEPS, Attempt, prove

__all__ = ["STEPS", "Attempt", "prove"]
