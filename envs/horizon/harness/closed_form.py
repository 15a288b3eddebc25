"""The entry point that runs a submission under the closed-form rule.

Code that fails the syntax check never runs, and code that passes it can reach nothing but numbers and the allowed
functions. So, unlike the other entry points, this one's reply can be trusted.
"""

import ast
import sys
from collections.abc import Mapping, Sequence
from types import CodeType
from typing import Any

from mpmath import mp

from .formula import EXACT_WORKING_DIGITS, Run, compile_formula
from .plain import Refusal, decimal_text
from .rule import HYPERGEOMETRIC, MIN_SCALE, WORKING_DIGITS, Breach, Rule
from .submission import FILE_NAME, read_arguments
from .syntax import check_syntax

_RERUN_DIGITS = 30
_NUDGE = 1 + 2.0**-10
_LEAST_EFFECT = 1e-9


def compute_numbers(request: Mapping[str, Any]) -> dict[str, Any]:
    sys.set_int_max_str_digits(0)
    try:
        return _compute(request["code"], Rule(**request["rule"]), request["arguments"])
    except Breach as breach:
        return {"refusal": f"Not a closed form: {breach}."}
    except Refusal as refusal:
        return {"refusal": str(refusal)}


def _compute(code: str, rule: Rule, points: Sequence[Sequence[int | str]]) -> dict[str, Any]:
    tree = ast.parse(code, FILE_NAME)
    paid = check_syntax(tree, rule)
    formula = compile_formula(tree)
    numbers = []
    # At a special point a true formula may have idle terms, so one point without a flaw clears it.
    flaw, cleared = None, not rule.examines_steps
    for point in points:
        arguments = read_arguments(point)
        run = Run(formula, rule, arguments) if cleared else _WatchedRun(formula, rule, arguments)
        numbers.append(decimal_text(run.evaluate(EXACT_WORKING_DIGITS if rule.exact else WORKING_DIGITS)))
        # Variables can spell digits with next to no literals, but not without operations.
        paid = max(paid, run.operations)
        if isinstance(run, _WatchedRun):
            flaw = run.lopsided_sum or _idle_step(formula, rule, arguments, run.hypergeometric_values)
            cleared = flaw is None
    if not cleared:
        raise Breach(flaw)
    return {"numbers": numbers, "paid": paid}


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | complex) or hasattr(value, "_mpf_") or hasattr(value, "_mpc_")


class _WatchedRun(Run):
    """The run that gives the result. It looks out for tiny corrections and for heavy cancellation."""

    def __init__(self, formula: CodeType, rule: Rule, arguments: Sequence[Any]) -> None:
        super().__init__(formula, rule, arguments)
        self.lopsided_sum: str | None = None
        self.hypergeometric_values: list[Any] = []

    def binary(self, line: int, name: str, left: Any, right: Any) -> Any:
        value = super().binary(line, name, left, right)
        if name in ("Add", "Sub") and _is_number(value) and self.lopsided_sum is None:
            sizes = [mp.fabs(number) for number in (left, right, value)]
            if 0 < min(sizes) < MIN_SCALE * max(sizes[:2]):
                self.lopsided_sum = f"a term or result of a sum is below {MIN_SCALE:g} of its larger term (line {line})"
        return value

    def call_library(self, name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        value = super().call_library(name, arguments, keywords)
        if name in HYPERGEOMETRIC:
            self.hypergeometric_values.append(value)
        return value


class _Moved(Exception):
    """A nudge reached the arguments of a hypergeometric function, which is too slow to evaluate again."""


class _Rerun(Run):
    """A quick run, in which the value of one step may be nudged."""

    def __init__(
        self,
        formula: CodeType,
        rule: Rule,
        arguments: Sequence[Any],
        *,
        known: dict[str, Any],
        recorded: Sequence[Any] = (),
        nudged: int | None = None,
    ) -> None:
        super().__init__(formula, rule, arguments)
        self.nonzero_steps: dict[int, int] = {}  # from a step's number to its line
        self._known = known
        self._recorded = iter(recorded)
        self._nudged = nudged

    def set_precision(self, unit: str, amount: int) -> None:
        """A re-run keeps its own precision."""

    def step(self, line: int, value: Any) -> Any:
        super().step(line, value)
        if _is_number(value) and value != 0:
            self.nonzero_steps[self.steps] = line
        return value * mp.mpf(_NUDGE) if self.steps == self._nudged else value

    def call_library(self, name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        key = repr((name, arguments, keywords))
        if name in HYPERGEOMETRIC and (value := next(self._recorded, None)) is not None:
            self._known[key] = value
        if key not in self._known:
            if name in HYPERGEOMETRIC and self._nudged is not None:
                raise _Moved
            self._known[key] = super().call_library(name, arguments, keywords)
        return self._known[key]


def _idle_step(formula: CodeType, rule: Rule, arguments: Sequence[Any], recorded: Sequence[Any]) -> str | None:
    """Describe the first step that the result hardly depends on, as the deep digits of a number in disguise are."""
    known: dict[str, Any] = {}
    plain = _Rerun(formula, rule, arguments, known=known, recorded=recorded)
    result = mp.convert(plain.evaluate(_RERUN_DIGITS))
    for step, line in plain.nonzero_steps.items():
        try:
            moved = mp.convert(_Rerun(formula, rule, arguments, known=known, nudged=step).evaluate(_RERUN_DIGITS))
        except Exception:  # noqa: BLE001 - whatever a nudge breaks, the step mattered
            continue
        if abs(moved - result) < _LEAST_EFFECT * abs(result):
            return f"an operation or call has next to no effect on the result (line {line})"
    return None
