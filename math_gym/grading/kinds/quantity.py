"""A value with a unit. A bare number may stand for a quantity in the reference's unit."""

import math
import re
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any

from flint import fmpq

from math_gym.grading._findings import Finding, any_of, different, unknown
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.kinds._shapes import is_formula, value_of
from math_gym.grading.numeric.probing import compare_expressions, printed_tolerance
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Node, Quantity, Symbol, is_operation, operation
from math_gym.grading.syntax.tokens import LETTER, Token, tokenize
from math_gym.grading.syntax.units import read_unit

_PURE_NUMBERS = ("deg:1", "percent:1", "rad:1")
_PINT_NAMES = {"deg": "degree", "AU": "au", "h": "hour", "in": "inch", "G": "gauss", "M": "molar", "B": "byte"}
_IN_A_UNIT = re.compile(
    r"\b(?:in (?:units of )?|[Hh]ow many )\$?(?:\\[a-z]+\{ ?)?"
    r"((?:square |cubic )?[A-Za-z]+(?:(?:/| per )[a-z]+)?(?:\^[0-9])?)"
)
_REMARK = re.compile(r"remark: (?:in )?([a-z][a-z /]{1,40})")
_ORDINALS = ("st", "nd", "rd", "th")


def compare_quantities(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """At least one is a `Quantity`."""
    if not any(_is_marked(side) for side in (reference, answer)):
        plain = [side.args[1] if type(side) is Quantity else side for side in (reference, answer)]
        as_products = partial(compare_expressions, comparer.numbers, comparer.question, *plain)
        if not all(_may_be_unit(comparer, side) for side in (reference, answer)):
            return as_products()
        # Against a number the letters are only a unit, or an answer could hold one guess in each reading.
        if reference.symbols and (finding := as_products()).is_equal:
            return finding
    reference, answer = _with_unit_letter(reference), _with_unit_letter(answer)
    if type(reference) is Quantity and type(answer) is Quantity:
        return _both_with_units(comparer, reference, answer)
    if type(reference) is Quantity:
        findings = [comparer.compare(reference.args[0], answer)]
        if reference.tag in _PURE_NUMBERS:
            findings.append(compare_expressions(comparer.numbers, comparer.question, reference, answer))
        return any_of(findings)
    if answer.tag in _PURE_NUMBERS:
        finding = compare_expressions(comparer.numbers, comparer.question, reference, answer)
        if finding.is_equal or (answer.tag == "deg:1" and Symbol("pi") in reference.walk()):
            return finding
        if answer.tag == "percent:1" and not comparer.question.is_about("a percentage"):
            return finding
    elif (asked := _unit_asked_for(comparer, answer.tag)) is not None:
        return _both_with_units(comparer, Quantity(asked, (reference,)), answer)
    return comparer.compare(reference, answer.args[0])


def _unit_asked_for(comparer: Comparer, given: str) -> str | None:
    """The unit of a bare reference, if the question says "in metres" or the like and the answer's converts to it."""
    for name in reversed(_IN_A_UNIT.findall(comparer.question.request or comparer.question.text)):
        unit = read_unit(tokenize(f"\\text{{{name}}}")[:-1])
        if unit is not None and (unit == given or not isinstance(_conversion(given, unit), str)):
            return unit
    return None


def with_remark_as_unit(comparer: Comparer, reference: Node, answer: Node) -> Node:
    """`45 (hours)` as 45 hours, where the reference has a unit or the question asks for one."""
    if type(answer) is not nodes.Qualified or len(answer.args) > 1 or not (remark := _REMARK.fullmatch(answer.tag)):
        return answer
    main = answer.args[0]
    value, expected = value_of(main), value_of(reference)
    unit = read_unit(tokenize(f"\\text{{{remark[1]}}}")[:-1])
    if unit is None or value.symbols or type(value) is Quantity or not is_formula(value):
        return answer
    if type(expected) is Quantity:
        conversion = _conversion(unit, expected.tag)
        is_unit = not isinstance(conversion, str) or (conversion != "unknown" and remark[1] != "min")  # a minimum
    else:
        is_unit = _unit_asked_for(comparer, unit) is not None
    if not is_unit:
        return answer
    measured = Quantity(unit, (value,))
    return measured if value is main else main.map(lambda part: measured if part is value else part)


def _is_marked(node: Node) -> bool:
    return type(node) is Quantity and len(node.args) == 1


def _may_be_unit(comparer: Comparer, node: Node) -> bool:
    """`5 m` may be five metres, unless the question has a variable m. `\\frac{1}{2} m` is a formula."""
    if type(node) is not Quantity:
        return not node.symbols
    is_symbolic = any(is_operation(each, "/", "sqrt") or each.tag == "pi" for each in node.args[0].walk())
    is_variable = any(comparer.question.names(name, in_formulas=True) for name in node.symbols)
    return not is_variable and not (is_symbolic and len(node.symbols) < 3 and ":-" not in node.tag)


def _with_unit_letter(node: Node) -> Node:
    """`5m` as metres, which it is when the other side has a unit."""
    if is_operation(node, "*") and type(letter := node.args[-1]) is Symbol and node.symbols == {letter.tag}:
        value = operation("*", *node.args[:-1]) if len(node.args) > 2 else node.args[0]
        if not value.symbols and (unit := read_unit([Token(LETTER, letter.tag)])) is not None:
            return Quantity(unit, (value,))
    return node


def _both_with_units(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    expected, given = reference.args[0], answer.args[0]
    if reference.tag == answer.tag:
        return comparer.compare(expected, given)
    if reference.tag in _PURE_NUMBERS and answer.tag in _PURE_NUMBERS:
        pure = (Quantity(side.tag, side.args[:1]) for side in (reference, answer))
        return compare_expressions(comparer.numbers, comparer.question, *pure)
    conversion = _conversion(answer.tag, reference.tag)
    if conversion == "unknown":
        finding = comparer.compare(expected, given)
        names = [{part.partition(":")[0] for part in side.tag.split()} - {*_ORDINALS} for side in (reference, answer)]
        if finding.is_equal and (names[0] < names[1] or names[1] < names[0]):
            return finding  # `5 red balls` and `5 balls`
        return unknown("The rules can't convert between these units.") if finding.is_equal else finding
    if isinstance(conversion, str):
        return different("Its unit measures another kind of quantity.")
    factor, offset = (nodes.Number(str(each), fmpq(*each.as_integer_ratio())) for each in conversion)
    converted = operation("+", operation("*", factor, given), offset)
    finding = compare_expressions(comparer.numbers, comparer.question, expected, converted)
    if finding.is_equal is False and printed_tolerance(expected) is None and conversion[0].denominator > 10**9:
        # The factor is a measured or an irrational one, so nothing can be exact.
        ratio = operation("/", converted, expected)
        return compare_expressions(comparer.numbers, comparer.question, _NEARLY_ONE, ratio)
    return finding


_NEARLY_ONE = nodes.Number("1.000000000", fmpq(1), fmpq(1, 10**9))


@cache
def _registry() -> Any:
    import pint  # slow to load, and needed only when two units differ

    registry: Any = pint.UnitRegistry(autoconvert_offset_to_baseunit=True)
    registry.define("dollar = [currency]")
    registry.define("cent = dollar / 100")
    return registry


@lru_cache(maxsize=1024)
def _conversion(source: str, target: str) -> tuple[Fraction, Fraction] | str:
    """The factor and the offset, or "unknown" or "incompatible"."""
    import pint

    def unit(tag: str) -> Any:
        powers = [part.split(":") for part in tag.split()]
        # The names are letters and the powers small integers, so pint's parser gets nothing else.
        return _registry().parse_units("*".join(f"{_PINT_NAMES.get(name, name)}**{power}" for name, power in powers))

    try:
        zero, one = (_registry().Quantity(value, unit(source)).to(unit(target)).magnitude for value in (0.0, 1.0))
    except (pint.DimensionalityError, pint.OffsetUnitCalculusError):
        return "incompatible"
    except (pint.PintError, ValueError, OverflowError, AssertionError):  # as for `nan`, or a power of decibels
        return "unknown"
    if not math.isfinite(one - zero):  # a logarithmic unit
        return "unknown"
    return _simplest(one - zero), _simplest(zero)


def _simplest(value: float) -> Fraction:
    """The exact ratio that a float stands for: 5/18 for km/h to m/s, and 10^-9 for nm to m."""
    rounded = Fraction(f"{value:.12g}")
    small = rounded.limit_denominator(20_000)
    return small if small and abs(small / rounded - 1) < Fraction(1, 10**11) else rounded


KIND = Kind(
    name="a quantity",
    claims=lambda reference, _: type(reference) is Quantity,
    admits=is_formula,
    compare=compare_quantities,
    evaluates=True,
    is_plain=True,
)
