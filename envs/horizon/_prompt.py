"""The first observation: the problem, the rules of submission, and any correction."""

from decimal import Decimal

from math_gym.limits import MAX_CODE_BYTES, MAX_RESULT_BYTES, MIB
from math_gym.sandbox import Limits
from math_gym.task import Task

from ._constructions import VALIDATOR_LIMITS, validator_of
from ._digits import required_digits
from ._errata import NOTES
from ._modes import is_function, is_generated, is_numeric
from ._numeric import EXACT_DIGITS, highest_price
from ._records import Record
from ._rules import rule_for
from .harness.rule import MARGIN, ORDINARY_DIGITS, WORKING_DIGITS

_INSTALLED = " mpmath, numpy, scipy, networkx and sympy are installed."
_PRECISION = f"`mp.dps` starts at {WORKING_DIGITS} or more. `1/3` is a 16-digit float, so write `mp.mpf(1)/3`."


def write_prompt(task: Task, limits: Limits, how_to_submit: str, *, closed_form: bool, partial_credit: bool) -> str:
    points = [
        f"{how_to_submit} Python source that defines `proposed_solution` with the signature shown. "
        "Only its return value counts.",
        f"Limits: {limits.timeout:g} s, {limits.memory_mb} MB of memory, {MAX_CODE_BYTES // MIB} MiB of code, and no "
        "network." + ("" if closed_form and is_numeric(task) else _INSTALLED),
    ]
    if is_numeric(task):
        points += [_numeric(task, partial_credit), *(_closed_form(task) if closed_form else [_PRECISION])]
    else:
        points += _construction(task)
    parts = [task.problem.rstrip(), "\n".join(["**Submission**", *(f"- {point}" for point in points)])]
    if task.id in NOTES:
        parts.append(f"**Correction to the problem:** {NOTES[task.id]}")
    return "\n\n".join(parts)


def _numeric(task: Task, partial_credit: bool) -> str:
    if is_generated(task):
        digits, partial_credit = EXACT_DIGITS, False
    else:
        digits = max(required_digits(Decimal(truth)) for truth in task.metadata["truths"][0])
    where = " at each of several test points" if is_function(task) else ""
    fewer = "earn partial credit" if partial_credit else "score 0"
    return (
        f"Return one real mpmath number. Full credit takes {digits} correct significant digits{where}; fewer {fewer}."
    )


def _closed_form(task: Task) -> list[str]:
    rule = rule_for(task)
    derivatives = "" if rule.zeta_derivatives else ", with no derivative of a zeta or L-function"
    terms = f"only digits beyond its price plus {MARGIN} earn anything"
    if rule.max_steps:
        terms = (
            f"is checked to more digits than that. Derive it first, since only {rule.max_steps:,} instructions may run"
        )
    return [
        "The result must be one exact formula, made of numbers, arithmetic and these names from mpmath"
        f"{derivatives}: {' '.join(rule.names)}. Write fractions as `mp.mpf(1)/3`.",
        "It is written out in full, with variables, loops and your own functions expanded, and priced in digits: 1 to "
        "4 for each operation, name or small number, 2 for each digit of a longer numerator or denominator, and 2 for "
        f"each order of magnitude past {ORDINARY_DIGITS} by which a value is large or near an integer, or a step "
        f"magnifies or damps a change. It may cost {highest_price(task)} at most, and {terms}. Fits, limits and "
        "truncated series score 0.",
    ]


def _construction(task: Task) -> list[str]:
    points = [
        "Any method may be used. Integers must be integers, not floats or booleans. Real numbers must be finite and "
        'are read exactly; strings such as "2/3" and "0.125" are welcome.',
        f"The result may take {MAX_RESULT_BYTES // MIB} MiB as JSON, and its check {VALIDATOR_LIMITS.timeout:g} s.",
    ]
    if limits := validator_of(task).limits:
        points.append(f"Size limit: {limits}.")
    if (record := task.metadata["record"]) is None:
        return [*points, "A valid object scores 1, and anything else 0."]
    goal = Record(**record).goal()
    return [*points, f"The metric is recomputed from the object. It scores 1 if it is {goal}. A tie scores 0."]
