"""The two kinds of generated solution: a closed form, and an object that beats a record.

Released tasks depend on every result here.
"""

import re
from collections.abc import Mapping
from dataclasses import asdict
from decimal import Context
from fractions import Fraction
from functools import cache

from math_gym.episode.generated import Solution

from .._modes import NUMERIC, RECORD
from .._records import Record

CLOSED_FORM_FORMAT = """Answer in this form:

```python
def proposed_solution():
    from mpmath import mp
    return ...
```"""

_TRUTH_DIGITS = 120
_MAX_REFERENCE_DIGITS = 45  # of the 60 allowed, to leave room for other ways of writing the answer


def record_solution(winner: object, record: int, parameters: Mapping[str, object], **more: str) -> Solution:
    """`winner` has a metric above `record`. The validator is given `parameters`. `more` is added to the metadata."""
    metadata = {"mode": RECORD, "record": asdict(Record(value=str(record), direction="maximize")), **more}
    return Solution(f"def proposed_solution():\n    return {winner}\n", {**metadata, "parameters": parameters})


def closed_form_solution(parts: list[tuple[Fraction, str]], value: Fraction) -> Solution | None:
    """The sum of (coefficient, constant) pairs, which comes to `value`. None if its formula is too long."""
    formula = _write_formula(parts)
    if len(re.findall("[0-9]", formula)) > _MAX_REFERENCE_DIGITS:
        return None
    truth = str(Context(prec=_TRUTH_DIGITS, rounding="ROUND_HALF_EVEN", traps=[]).divide(*value.as_integer_ratio()))
    reference = f"def proposed_solution():\n    from mpmath import mp\n    return {formula}\n"
    return Solution(reference, {"mode": NUMERIC, "record": None, "arguments": [[]], "truths": [[truth]]})


@cache
def alternating_sum(stride: int, order: int) -> Fraction:
    """The sum of (-1)^n / (1 + stride n)^order to about 150 digits, by Cohen, Rodriguez Villegas and Zagier's method.

    It needs only integers, so no library's release or precision can change a task.
    """
    count, scale = 200, 10**160
    previous, norm = 3, 1
    for _ in range(count):
        previous, norm = norm, 6 * norm - previous
    increment, weight, total = -1, -norm, 0
    for index in range(count):
        weight = increment - weight
        total += weight * scale // (1 + stride * index) ** order
        increment = 2 * increment * (index + count) * (index - count) // ((2 * index + 1) * (index + 1))
    return Fraction(total // norm, scale)


def _write_formula(parts: list[tuple[Fraction, str]]) -> str:
    terms = []
    for coefficient, constant in parts:
        numerator, denominator = abs(coefficient).as_integer_ratio()
        text = f"mp.mpf({numerator})" if not constant else constant if numerator == 1 else f"{numerator} * {constant}"
        if numerator:
            terms.append((coefficient.numerator, text if denominator == 1 else f"{text} / {denominator}"))
    return join_terms(terms)


def join_terms(terms: list[tuple[int, str]]) -> str:
    """A sum, from each term's sign and the text of its absolute value."""
    text = " ".join(f"{'-' if sign < 0 else '+'} {term}" for sign, term in terms)
    return text[2:] if text.startswith("+") else f"-{text[2:]}"
