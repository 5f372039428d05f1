"""Spotting claims on which exact algebra would build astronomically large integers.

One such integer operation cannot be interrupted, so it must not be started.
"""

from sympy import Basic, Indexed, Mul, Pow, Rational, Symbol, exp, factorial, log

from softmaxbook.proof.claim import Claim

MAX_BITS = 2**18


def is_explosive(claim: Claim) -> bool:
    """Whether rewriting the claim could produce an integer of more than `MAX_BITS` bits."""
    relations = [hypothesis.relation for hypothesis in claim.given]
    # An equation among the hypotheses may put its numbers in the place of any variable.
    variable_bits = max((_bits(each, 0) for each in relations if each.is_Equality), default=0)
    return any(_bits(tree, variable_bits) > MAX_BITS for tree in (claim.lhs, claim.rhs, *relations))


def _bits(tree: Basic, variable_bits: int) -> int:
    """A rough bound on the length of the numerators that the tree can give rise to."""
    if isinstance(tree, Rational):
        return max(abs(tree.p) - 1, 0).bit_length()
    if isinstance(tree, (Symbol, Indexed)):
        return variable_bits
    parts = [_bits(arg, variable_bits) for arg in tree.args]
    longest = max(parts, default=0)
    if longest > MAX_BITS:
        return longest
    if isinstance(tree, Pow):
        return max(parts[0], 1) << min(parts[1], 64) if parts[1] else parts[0]
    if isinstance(tree, factorial) or (isinstance(tree, exp) and tree.has(log)):
        return longest << min(longest, 64)
    if isinstance(tree, exp):
        return 0
    return sum(parts) if isinstance(tree, Mul) else longest
