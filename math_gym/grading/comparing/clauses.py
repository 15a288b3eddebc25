"""Compares answers that carry a clause: `for all n`, `where k ∈ Z`, `where γ = 1/√(1 - v²)`."""

import re

from math_gym.grading.comparing import shapes
from math_gym.grading.comparing.findings import Comparer, Finding, all_of, unknown
from math_gym.grading.comparing.regions import compare_lattices
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Collection, Node, Qualified, Relation, Symbol

_ANOTHER_CASE = re.compile(r"\b(?:or|otherwise|else|unless|except|but|not|maybe|however)\b")
_INTEGER = re.compile(
    r"\b(?:(?:any|some|all|every|an|arbitrary) )*integers? ([a-z])\b|\b([a-z]) is (?:an|any) integer\b"
)


def compare_qualified(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    expected, given = _main(reference, answer), _main(answer, reference)
    counters = _counter(reference), _counter(answer)
    if counters[1] is not None and counters[1] not in expected.symbols:
        candidates = [counters[0]] if counters[0] else sorted((expected.symbols - given.symbols) & set("kmn"))
        if len(candidates) == 1:
            given = given.substitute({counters[1]: Symbol(candidates[0])})
    finding = comparer.compare(expected, given)
    if not finding.is_equal:
        if finding.is_equal is None or not (counters[0] and counters[1]):
            return finding
        values = [pair[1] if (pair := shapes.assignment(side)) else side for side in (expected, given)]
        if any(type(value) is Collection or shapes.is_region(value) for value in values):
            return unknown("The rules can't tell whether two families of values are the same.")
        return compare_lattices(comparer, values[0], values[1], counters[0])
    if type(answer) is not Qualified or answer.tag == reference.tag != "where" or (counters[0] and counters[1]):
        return finding
    if _ANOTHER_CASE.search(answer.tag):
        return unknown("The clause after the answer may offer another.")
    if type(reference) is Qualified and given is answer.args[0] and expected is reference.args[0]:
        if len(reference.args) == len(answer.args) == 2:
            return all_of([comparer.compare(reference.args[1], answer.args[1])], finding.reason)
        if not all(side.tag.startswith(("for all", "for every", "for any")) for side in (reference, answer)):
            return unknown("The values agree, but the rules can't compare the clauses after them.")
    return finding


def _main(node: Node, other: Node) -> Node:
    """The answer without its clause, with the clause's definitions put in unless the other side uses them too."""
    if type(node) is not Qualified:
        return node
    main = node.args[0]
    if len(node.args) == 2 and node.tag.startswith(("where", "with")):
        clause = node.args[1]
        for item in clause.args if type(clause) is Collection else (clause,):
            pair = shapes.assignment(item)
            if pair and pair[0].tag in main.symbols - other.symbols and nodes.ELLIPSIS not in clause.args:
                main = main.substitute({pair[0].tag: pair[1]})
    return main


def _counter(node: Node) -> str | None:
    """The variable that the clause lets run through all the integers."""
    if type(node) is not Qualified:
        return None
    clause = node.args[-1]
    if len(node.args) == 2 and type(clause) is Relation and clause.tag == "∈" and clause.args[1] == nodes.Special("Z"):
        return clause.args[0].tag
    match = _INTEGER.search(node.tag)
    return match and (match[1] or match[2]) if not re.search("positive|negative|odd|even", node.tag) else None
