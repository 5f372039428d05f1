"""Where a long formula may break into lines, and which of those places are best."""

import re
from itertools import pairwise

# A piece of TeX, or parts between which a line breaks before it breaks within any of them.
Chunk = str | list["Chunk"]

TOKEN = re.compile(
    r"(?P<open>\{|\\begin|\\left\b)|(?P<close>\}|\\end|\\right\b)"
    r"|(?P<into>[(\[]|\\\{)|(?P<out>[)\]]|\\\})"
    r"|(?P<relation> (?:[=<>]|\\[lgn]e) )|(?P<term> [+-] )"
    r"|(?P<factor>\\, (?=(?:\\[bB]igg?l)?[(\[]|\\sum|\\prod))"
)
BEST_FIRST = ("relation", "term", "factor")
# Less TeX than this before a relation or a factor would look lost on a line of its own.
SHORTEST_LINE = 40


def chunks(source: str) -> Chunk:
    """Split TeX outside its groups, nested so that the fewest brackets are broken open."""
    ranks: dict[int, tuple[int, int]] = {}
    groups = brackets = 0
    for token in TOKEN.finditer(source):
        kind, place = token.lastgroup, token.start()
        groups += (kind == "open") - (kind == "close")
        brackets += (kind == "into") - (kind == "out")
        if groups == 0 and kind in BEST_FIRST and (kind == "term" or place > SHORTEST_LINE):
            ranks[place] = brackets, BEST_FIRST.index(kind)

    def split(start: int, end: int) -> Chunk:
        inside = {place: rank for place, rank in ranks.items() if start < place < end}
        if not inside:
            # The empty group keeps a leading sign spaced as an operator.
            return "{}" * (start > 0) + source[start:end]
        best = min(inside.values())
        cuts = [place for place, rank in inside.items() if rank == best]
        return [split(*ends) for ends in pairwise([start, *cuts, end])]

    return split(0, len(source))
