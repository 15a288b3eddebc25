"""The entry point that runs a submission under the closed-form rule.

The code can reach nothing but numbers and the allowed functions. So, unlike the other entry points' replies, this
one's can be trusted.
"""

import math
from collections.abc import Mapping
from typing import Any

from mpmath import mp

from .formula import counting_steps, define
from .plain import Refusal, decimal_text
from .rule import Breach, Rule
from .term import GUARD_DIGITS, Priced, Term, arguments, lift


def compute_numbers(request: Mapping[str, Any]) -> dict[str, Any]:
    mp.dps = 2 * request["digits"] + GUARD_DIGITS  # so that a nudge lies beyond the digits that count
    rule = Rule(**request["rule"])
    try:
        with counting_steps(rule.max_steps):
            solution = define(request["code"], rule)
            trees = [solution(*arguments(point, texts)) for point, texts in enumerate(request["arguments"])]
        results = list(map(_work_out, trees))
        return {"numbers": [decimal_text(result.value) for result in results], "price": _price(results)}
    except Breach as breach:
        return {"refusal": f"Not a closed form: {breach}."}
    except NameError as error:
        return {"refusal": f"Not a closed form: the name `{error.name}` is undefined or not allowed."}
    except RecursionError:
        return {"refusal": "Not a closed form: it is nested too deeply."}
    except Refusal as refusal:
        return {"refusal": str(refusal)}


def _work_out(result: Any) -> Priced:
    if isinstance(result, bool) or not isinstance(result, Term | int | float | complex | str):
        raise Refusal(f"The result must be a real number, not a value of type {type(result).__name__}.")
    return lift(result).priced


def _price(results: list[Priced]) -> int:
    """Each different tree, which of them each point takes, and at every point the extremity, as a limit serves all."""
    if any(result.points - {point} for point, result in enumerate(results)):
        raise Breach("it keeps an argument from one call for another")
    trees = {result.shape: result.length for result in results}
    choices = len(results) * math.log10(len(trees))
    return math.ceil(sum(trees.values()) + choices + sum(result.extremity for result in results))
