"""Check an identity or an inequality for every size, and print derivations that were checked.

`check` takes plain SymPy. The other names build formulas that keep the order in which they were
typed, for `Derivation` to print; the two kinds mix freely.

- Writing: `formula`, `functions` and `derivation` build trees of the nodes in `written`.
- Checking: `reading` and `normalising` make a `claim`, and `checking` gives it to `prover` and to
  `search`, under a `deadline`.
- Printing: `tex` and `text` print a formula, `breaks` divides it into lines, `wording` gives a
  verdict, and `display` a whole result.
"""

from softmaxbook.proof.checking import check
from softmaxbook.proof.derivation import Definition, Derivation, Mistake, StepError
from softmaxbook.proof.formula import Array, Formula, Name, define, index, scalar, size
from softmaxbook.proof.functions import (
    Eq,
    Max,
    Min,
    Ne,
    Product,
    Sum,
    cases,
    delta,
    diff,
    exp,
    factorial,
    indicator,
    limit,
    log,
    one_of,
    sqrt,
)
from softmaxbook.proof.result import Counterexample, Result

__all__ = [
    "Array",
    "Counterexample",
    "Definition",
    "Derivation",
    "Eq",
    "Formula",
    "Max",
    "Min",
    "Mistake",
    "Name",
    "Ne",
    "Product",
    "Result",
    "StepError",
    "Sum",
    "cases",
    "check",
    "define",
    "delta",
    "diff",
    "exp",
    "factorial",
    "index",
    "indicator",
    "limit",
    "log",
    "one_of",
    "scalar",
    "size",
    "sqrt",
]
