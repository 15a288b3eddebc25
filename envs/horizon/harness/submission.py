"""Entry points that run a submission as ordinary Python. What it raises is left for the sandbox to report."""

import ast
import json
import re
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any

from mpmath import mp

from .plain import Refusal, decimal_text, to_plain
from .rule import WORKING_DIGITS

FILE_NAME = "<submission>"
_SOLUTION = "proposed_solution"
_FENCE = re.compile(r"^[ \t]*```.*\n?", re.MULTILINE)


def compute_numbers(request: Mapping[str, Any]) -> dict[str, Any]:
    try:
        solution = _define(request["code"])
        digits = mp.dps  # the code may have set it at its top level
        numbers = []
        for arguments in request["arguments"]:
            values = _read_arguments(arguments)
            mp.dps = digits
            numbers.append(decimal_text(solution(*values)))
    except Refusal as refusal:
        return {"refusal": str(refusal)}
    return {"numbers": numbers}


def build_object(request: Mapping[str, Any]) -> dict[str, Any]:
    try:
        plain = to_plain(_define(request["code"])(), request["max_bytes"])
    except Refusal as refusal:
        return {"refusal": str(refusal)}
    return {"json": json.dumps(plain, separators=(",", ":"))}


def parse(code: str) -> ast.Module:
    """Text that is not Python as it stands may be indented, or hold the solution in a Markdown fence."""
    try:
        return ast.parse(code, FILE_NAME)
    except SyntaxError:
        blocks = [block for block in _FENCE.split(code)[1::2] if _SOLUTION in block]
        defining = [block for block in blocks if f"def {_SOLUTION}" in block]
        return ast.parse(textwrap.dedent((defining or blocks or [code])[-1]), FILE_NAME)


def _read_arguments(arguments: Sequence[int | str]) -> list[Any]:
    with mp.workdps(WORKING_DIGITS):
        return [mp.mpf(argument) if isinstance(argument, str) else argument for argument in arguments]


def find_solution(namespace: Mapping[str, Any]) -> Callable[..., Any]:
    solution: Callable[..., Any] | None = namespace.get(_SOLUTION)
    if not callable(solution):
        raise Refusal("The code does not define a function `proposed_solution`.")
    return solution


def _define(code: str) -> Callable[..., Any]:
    sys.set_int_max_str_digits(0)
    mp.dps = WORKING_DIGITS
    # A real module, since dataclasses and multiprocessing look their classes and functions up by its name.
    module = sys.modules["submission"] = ModuleType("submission")
    vars(module)["mp"] = mp
    exec(compile(parse(code), FILE_NAME, "exec"), vars(module))
    return find_solution(vars(module))
