"""The first observation: the problem, the rules of submission, and any correction."""

from decimal import Decimal

from math_gym.limits import MAX_CODE_BYTES, MAX_RESULT_BYTES, MIB
from math_gym.sandbox import Limits
from math_gym.task import Task

from ._constructions import VALIDATOR_LIMITS, validator_of
from ._digits import required_digits
from ._errata import NOTES
from ._modes import is_function, is_generated, is_numeric
from ._records import Record
from ._rules import rule_for
from .harness import rule as allowed
from .harness.rule import FULL_DIGITS, Rule


def write_prompt(task: Task, limits: Limits, how_to_submit: str, *, closed_form: bool, partial_credit: bool) -> str:
    points = [
        f"{how_to_submit} Python source that defines `proposed_solution` with the signature shown. "
        "Only its return value counts.",
        f"Limits: {limits.timeout:g} s, {limits.memory_mb} MB of memory, {MAX_CODE_BYTES // MIB} MiB of code, and no "
        "network. mpmath, numpy, scipy, networkx and sympy are installed.",
    ]
    if is_numeric(task):
        points += _numeric(task, partial_credit)
        if closed_form:
            points += _closed_form(rule_for(task))
    else:
        points += _construction(task)
    parts = [task.problem.rstrip(), "\n".join(["**Submission**", *(f"- {point}" for point in points)])]
    if task.id in NOTES:
        parts.append(f"**Correction to the problem:** {NOTES[task.id]}")
    return "\n\n".join(parts)


def _numeric(task: Task, partial_credit: bool) -> list[str]:
    if is_generated(task):
        digits, partial_credit = allowed.EXACT_DIGITS, False
    else:
        digits = max(required_digits(Decimal(truth)) for truth in task.metadata["truths"][0])
    where = " at each of several test points" if is_function(task) else ""
    fewer = "earn partial credit" if partial_credit else "score 0"
    return [
        f"Return one real mpmath number. Full credit takes {digits} correct significant digits{where}; fewer {fewer}.",
        f"`mp.dps` starts at {allowed.WORKING_DIGITS} or more. `1/3` is a 16-digit float, so write `mp.mpf(1)/3`.",
    ]


def _closed_form(rule: Rule) -> list[str]:
    syntax = (
        "imports from mpmath, `def` and `lambda` without recursion, assignments, `return`, `+ - * / **`, lists, "
        f"tuples, calls, `.real`, `.imag`, `abs`, `mp.dps = N` up to {allowed.MAX_PRECISION}, and strings that are "
        "decimal numbers or fractions"
    )
    if rule.branches:
        syntax += "; also `if`, `< <= > >=`, `and`, `or`, `int`, `min` and `max`, but no table of cases"
    if rule.finite_sums:
        syntax += "; also subscripts, `sum`, and loops and comprehensions over a `range` of at most 4n + 8 turns"
    derivatives = "" if rule.zeta_derivatives else " Derivatives of `zeta`, `altzeta` and `dirichlet` are not allowed."
    points = [
        "The code must be one finite formula: no quadrature, solver, series (however it is written), fitted number or "
        "restated definition. A breach of this or of the following points scores 0.",
        f"Allowed syntax: {syntax}. Nothing else is. The highest precision that is set holds throughout, and "
        "`print`, `assert` and a `__main__` block are not run.",
        f"Allowed names from mpmath: {' '.join(rule.names())}. The coefficients of `dirichlet` must be 0 or "
        f"have modulus 1.{derivatives}",
    ]
    size = f"Leading and trailing zeros don't count, and exponents end at {allowed.MAX_EXPONENT}."
    if rule.exact:
        return [
            *points,
            f"All numeric literals together may have {allowed.MAX_EXACT_LITERALS} digits. {size} Those digits, the "
            f"operations and calls that run, and the items of list arguments may come to {allowed.MAX_EXACT_LENGTH}.",
        ]
    points.append(
        f"A literal may have {allowed.MAX_LITERAL} digits, and the distinct literals of {allowed.LONG_LITERAL} or more "
        f"digits may have {allowed.MAX_LONG_LITERALS} together. {size}"
    )
    if rule.finite_sums:
        points.append(
            f"At most {allowed.STEPS_IN_SUMS} (n + 2)^3 operations and calls may run. No term of a sum may be below "
            f"{allowed.MIN_SCALE_IN_SUMS:g} of another, unless it is 0."
        )
    else:
        points.append(
            f"At most {allowed.MAX_STEPS} operations and calls may run, and each must affect the result: no unused "
            f"values and no tiny corrections. In a sum or difference, neither term nor the result may be below "
            f"{allowed.MIN_SCALE:g} of the larger term, unless it is 0. No limits in disguise: no nonzero value below "
            f"{allowed.MIN_MAGNITUDE:g}, none that misses modulus 1 or an axis by less than {allowed.MIN_SCALE:g}, and "
            f"no argument of a special function that misses an integer by so little or is over "
            f"{1 / allowed.MIN_SCALE:g}."
        )
    return [
        *points,
        "The formula must be exact. One that is shown to be an approximation can't score 1, and is a fit if it "
        "matches no more digits than it spends on literals, names and operations.",
        f"Short of {FULL_DIGITS} digits, nothing is earned by digits that the problem prints, or by as many digits as "
        "the formula spends on literals, names and operations.",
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
