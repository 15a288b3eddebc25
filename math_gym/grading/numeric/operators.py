"""Tells which names stand for matrices, operators or group elements, whose products depend on the order."""

import itertools

from flint import fmpq

from math_gym.grading._question import Question
from math_gym.grading.numeric.matrices import Grid
from math_gym.grading.syntax.nodes import Node, Symbol, is_operation

_SPINS = ("sigma", "gamma", "tau", "L", "J", "S")
_MULTIPLICATION_BY = {
    "i": ((0, -1, 0, 0), (1, 0, 0, 0), (0, 0, 0, -1), (0, 0, 1, 0)),
    "j": ((0, 0, -1, 0), (0, 0, 0, 1), (1, 0, 0, 0), (0, -1, 0, 0)),
    "k": ((0, 0, 0, -1), (0, 0, -1, 0), (0, 1, 0, 0), (1, 0, 0, 0)),
}
QUATERNIONS = {name: Grid([list(map(fmpq, row)) for row in rows]) for name, rows in _MULTIPLICATION_BY.items()}


def operator_names(reference: Node, answer: Node, question: Question) -> set[str]:
    """Those that the notation, the question or the reference itself shows not to commute."""
    products = [_factors(node) for node in reference.walk() if is_operation(node, "*")]
    names = _shown_by_order(products, question)
    if _is_a_word(reference) and question.is_about("words in a group"):
        names |= reference.symbols
    for factors in products + [_factors(node) for node in answer.walk() if is_operation(node, "*")]:
        if (
            len(factors) > 1
            and len(operators := {name for name in factors if _is_operator(name, factors, question)}) > 1
        ):
            names |= operators
    if (capitals := (reference.symbols | answer.symbols) & set("ABCDPQ")) and question.is_about("matrices"):
        names |= set() if question.is_physical else capitals
    return names


def _factors(product: Node) -> list[str]:
    """The names that are multiplied, in order, each perhaps under a power."""
    names = []
    for factor in product.args:
        base = factor.args[0] if is_operation(factor, "^", "transpose") else factor
        names += _factors(base) if is_operation(base, "*") else [base.tag] if type(base) is Symbol else []
    return [name for name in names if name not in ("pi", "e", "i")]


def _shown_by_order(products: list[list[str]], question: Question) -> set[str]:
    """Nobody writes `XY - YX` or `a b a⁻¹` of numbers."""
    names: set[str] = set()
    for factors in products:
        runs = [name for name, _ in itertools.groupby(factors)]
        if len(set(runs)) < len(runs) and not question.is_physical:  # in physics, a factor may just be repeated
            names.update(runs)
    for one, other in itertools.combinations(products[:20], 2):
        if one != other and sorted(one) == sorted(other):
            names.update(one)
    return names


def _is_a_word(node: Node) -> bool:
    return is_operation(node, "*") and len(_factors(node)) == len(node.args)


def _is_operator(name: str, factors: list[str], question: Question) -> bool:
    accent, _, plain = name.rpartition(":")
    if (accent in ("vec", "hat") and plain[:1].isupper()) or name.endswith("†") or f"{name}†" in factors:
        return True
    is_capital = len(Symbol(name).letter) == 1 and plain[:1].isupper() and not question.is_physical
    if question.is_about("operators"):
        return is_capital or accent == "hat" or ("_" in name and Symbol(name).letter in _SPINS) or name in ("x", "p")
    return is_capital and question.is_about("matrices")
