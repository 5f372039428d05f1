"""The door: from the arguments of `check` to a `Claim`, or to an error that names the cause."""

from collections.abc import Collection, Iterable, Iterator

from sympy import And, Basic, Eq, Expr, Idx, Indexed, Product, S, Sum, Symbol, SympifyError, sympify
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom

from softmaxbook.proof.claim import Claim, Hypothesis, free_indices, nodes
from softmaxbook.proof.normalising import Normaliser, refuse_malformed
from softmaxbook.proof.written import unfold


def expression_of(value: object, argument: str) -> Basic:
    """`value` as a SymPy object. Text is never parsed."""
    if isinstance(value, bool):
        raise TypeError(
            f"{argument} is the bool {value}, which is what == and != give: "
            "write Eq(a, b) or Ne(a, b)"
        )
    try:
        tree = sympify(value, strict=True)
    except SympifyError:
        tree = None
    if not isinstance(tree, Basic):
        raise TypeError(f"{argument} must be a SymPy expression, not a {type(value).__name__}")
    return tree


def statement_of(lhs: object, rhs: object) -> Relational:
    """The relation that is claimed, with its sides as they were written."""
    if rhs is not None:
        return Eq(_side(lhs, "lhs"), _side(rhs, "rhs"), evaluate=False)
    statement = expression_of(lhs, "the claim")
    if isinstance(statement, BooleanAtom):
        raise TypeError(
            f"SymPy has already evaluated the claim to {statement}: keep the relation "
            "unevaluated, as in Le(a, b, evaluate=False), or pass an equality as check(a, b)"
        )
    if not isinstance(statement, Relational):
        raise TypeError("check needs two expressions, or one relation: <=, >=, <, > or Eq")
    if statement.rel_op == "!=":
        raise ValueError("Ne cannot be checked, only <=, >=, <, > and Eq: claim < or > instead")
    _side(statement.lhs, "the left side")
    _side(statement.rhs, "the right side")
    return statement


def _side(value: object, argument: str) -> Expr:
    side = expression_of(value, argument)
    if side.is_Matrix:
        refuse_malformed(side)
    if not isinstance(side, Expr):
        raise TypeError(
            f"{argument} must be an expression with a value, not a {type(side).__name__}. "
            "Hypotheses go in given=[...]"
        )
    return side


def hypotheses_of(given: object) -> tuple[Boolean, ...]:
    """The hypotheses as they were written; one relation stands for a list of one."""
    if not isinstance(given, Iterable) or isinstance(given, (str, Expr)):
        given = [given]
    hypotheses = []
    for position, value in enumerate(given):
        hypothesis = expression_of(value, f"given[{position}]")
        if not isinstance(hypothesis, Boolean) or isinstance(hypothesis, Expr):
            raise TypeError(
                f"given[{position}] must be a relation, such as Eq(a, b) or a < b, not {hypothesis}"
            )
        hypotheses.append(hypothesis)
    return tuple(hypotheses)


def indices_of(indices: object, argument: str) -> tuple[Idx, ...]:
    """Some indices; one index stands for a list of one."""
    if not isinstance(indices, Iterable):
        indices = [indices]
    trees = tuple(expression_of(index, argument) for index in indices)
    if not all(isinstance(tree, Idx) for tree in trees) or len(set(trees)) < len(trees):
        raise TypeError(f"{argument} must hold different indices, each an Idx, not {trees}")
    return trees


def read(
    statement: Relational, given: Iterable[Boolean], fixed: Collection[Idx] = ()
) -> tuple[Claim, dict[Basic, Basic]]:
    """The claim, and the user's own variable for each one that had to be replaced."""
    normalise = Normaliser()
    lhs, rhs = map(normalise, statement.args)
    relations = [part for each in given for part in _conjuncts(normalise(each))]
    _refuse_unranged_subscripts([lhs, rhs], relations)

    particular = {*free_indices(lhs), *free_indices(rhs)}
    particular.update(index for each in fixed for index in free_indices(normalise(each)))
    general = general_indices(relations, particular)
    hypotheses = tuple(
        Hypothesis(relation, tuple(index for index in free_indices(relation) if index in general))
        for relation in relations
    )
    originals = {new: old for old, new in normalise.variables.items() if new != old}
    return Claim(lhs, statement.rel_op, rhs, hypotheses), originals


def general_indices(given: Iterable[Boolean], particular: Iterable[Idx]) -> set[Idx]:
    """The indices that mean "for every value": the subscripts in hypotheses, but for `particular`."""
    entries = (entry for hypothesis in given for entry in unfold(hypothesis).atoms(Indexed))
    return {index for entry in entries for index in entry.atoms(Idx)} - set(particular)


def _conjuncts(relation: Boolean) -> Iterator[Boolean]:
    if isinstance(relation, And):
        for part in relation.args:
            yield from _conjuncts(part)
    elif relation is not S.true:
        yield relation


def _refuse_unranged_subscripts(sides: list[Expr], relations: list[Boolean]) -> None:
    """Refuse a subscript that is neither bound, nor a size, nor limited by a hypothesis."""
    everything = [node for tree in (*sides, *relations) for node in nodes(tree)]
    ranges = [
        each for node in everything if isinstance(node, (Sum, Product)) for each in node.limits
    ]
    ranges += [node.args[1] for node in everything if isinstance(node, Idx)]
    limited = {node for tree in (*ranges, *relations) for node in nodes(tree)}
    for entry in everything:
        for node in nodes(entry) if isinstance(entry, Indexed) else ():
            if isinstance(node, Symbol) and not node.is_positive and node not in limited:
                raise ValueError(
                    f"the index {node} has no range, and no sum binds it: "
                    f"write Idx('{node}', (1, K)), with a size K"
                )
