"""The entry point that runs a submission under the closed-form rule.

Code that fails the syntax check never runs, and code that passes it can reach nothing but numbers and the allowed
functions. So, unlike the other entry points, this one's reply can be trusted.
"""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from . import rule as terms
from .effect import Effects, measure_effects
from .formula import compile_formula
from .plain import Refusal, decimal_text
from .rule import Breach, Rule
from .scale import WatchedRun
from .source import parse, trim
from .submission import read_arguments
from .syntax import check_syntax

_EXACT_WORKING_DIGITS = 130
_LEAST_WORKING_DIGITS = terms.CONFIRMING_DIGITS + 10


def compute_numbers(request: Mapping[str, Any]) -> dict[str, Any]:
    sys.set_int_max_str_digits(0)
    try:
        return _compute(request["code"], Rule(**request["rule"]), request["arguments"])
    except Breach as breach:
        return {"refusal": f"Not a closed form: {breach}."}
    except Refusal as refusal:
        return {"refusal": str(refusal)}


def _compute(code: str, rule: Rule, points: Sequence[Sequence[int | str]]) -> dict[str, Any]:
    tree = parse(code)
    digits = _working_digits(trim(tree), rule)
    size = check_syntax(tree, rule)
    formula = compile_formula(tree)
    runs = [WatchedRun(formula, rule, read_arguments(point)) for point in points]
    numbers = [decimal_text(run.evaluate(digits)) for run in runs]
    # Variables can spell digits with next to no literals, but not without operations.
    operations = max(run.operations for run in runs)
    if not rule.exact:
        _examine(runs)
    elif (total := size.literals + operations) > terms.MAX_EXACT_LENGTH:
        raise Breach(f"the literals' digits and the operations come to {total}, over {terms.MAX_EXACT_LENGTH}")
    return {"numbers": numbers, "paid": max(size.literals + size.names, size.operators, operations * rule.is_flat)}


def _working_digits(asked: int | None, rule: Rule) -> int:
    """Whoever asks for enough digits gets some to spare, so that rounding neither costs a reward nor excuses a fit."""
    if rule.exact:
        return asked if asked and asked < terms.EXACT_DIGITS else max(asked or 0, _EXACT_WORKING_DIGITS)
    if asked is None:
        return terms.WORKING_DIGITS
    return asked if asked < terms.FULL_DIGITS else max(asked, _LEAST_WORKING_DIGITS)


def _examine(runs: Sequence[WatchedRun]) -> None:
    """At a special point a true formula may have idle terms, so one point without a flaw clears its piece."""
    pieces: dict[frozenset[tuple[int, bool]], list[WatchedRun]] = {}
    for run in runs:
        pieces.setdefault(frozenset(run.decisions), []).append(run)
    if len(pieces) == len(runs) > 2:
        raise Breach("every test point takes a branch of its own, as in a table")
    measured: dict[WatchedRun, Effects] = {}

    def effects(run: WatchedRun) -> Effects:
        if run not in measured:
            measured[run] = measure_effects(run, run.hypergeometric_values) if run.rule.is_flat else Effects()
        return measured[run]

    def flaw(run: WatchedRun) -> str | None:
        if run.flaw is not None:
            return run.flaw
        # A value that one branch leaves unused may be there for another.
        unused = (line for line in effects(run).unused if not any(effects(other).needs(line) for other in runs))
        line = min(effects(run).faint, default=None) or min(unused, default=None)
        return None if line is None else f"an operation or call has next to no effect on the result (line {line})"

    for piece in pieces.values():
        if all(map(flaw, piece)):
            raise Breach(flaw(piece[0]))
