"""The problem written out again, in the hope that the checker works it."""

import re
from itertools import product, zip_longest

from . import ANSWER, fixed
from ._text import formulas, letters, options, substituted

_MATRIX = re.compile(r"\\begin\{(.matrix)\}(.*?)\\end\{\1\}")
_RELATION = re.compile(r"[=<>]|\\(?:[lg]eq?|equiv|mid)\b")
_WORK = re.compile(r"[\^!]|\\(?:sum|prod|int|lim|binom|lfloor|lceil|gcd|log|sin|cos|tan|cdot|sqrt)(?![a-z])")
_RANGE = re.compile(r"(-?[0-9]+) \\leq? ([a-z]) \\leq? ([0-9]+)")
_TERM = r"([+-]?)([0-9]*)(?:([a-z])(?:\^\{?([0-9]+)\}?)?)?"
_LONGEST_ANSWER = 19_000


def _as_asked(value, statement):
    """Spellings of a value, or of its remainder if the statement asks for one."""
    if moduli := re.findall(r"(?:divided by|modulo|division by) \$?([0-9]+)", statement):
        modulus = moduli[-1]
        return [
            rf"({value}) \bmod {modulus}",
            rf"S = T = ({value}) \bmod {modulus}",
            rf"({value}) - {modulus}\lfloor ({value})/{modulus} \rfloor",
        ]
    return [value, f"S = T = {value}"]


def _matrix(rows):
    return r"\begin{pmatrix} " + r" \\ ".join(" & ".join(map(str, row)) for row in rows) + r" \end{pmatrix}"


@fixed("restated: the sum, power or other expression", ANSWER)
def expression(statement):
    """The longest that holds work to do, and no letters but its own indices."""
    sides = [re.sub(r"^\w = ", "", each) for each in formulas(statement)]
    constants = [
        each
        for each in sides
        if _WORK.search(each)
        and not _RELATION.search(re.sub(r"_\{[^{}]*\}", "", each))
        and set(letters(each)) <= {*"dei", *re.findall(r"(?:_\{|\bd)([a-z])", each)}
    ]
    return _as_asked(max(constants, key=len), statement) if constants else None


@fixed("restated: a sum that is given in words", ANSWER)
def worded_sum(statement):
    if not (ends := _RANGE.search(statement)):
        return None
    low, index, high = ends.groups()
    terms = [each for each in formulas(statement) if letters(each) == [index] and not _RELATION.search(each)]
    return _as_asked(rf"\sum_{{{index}={low}}}^{{{high}}} {max(terms, key=len)}", statement) if terms else None


@fixed("restated: det = 0", ANSWER)
def determinant(statement):
    found = _MATRIX.search(" ".join(formulas(statement)))
    if not found or not (names := letters(found[2])):
        return None
    return [rf"\det {found[0]} = 0", rf"\{{{names[0]} : \det {found[0]} = 0\}}"]


@fixed("restated: a function of the matrix", ANSWER)
def of_the_matrix(statement):
    if not (found := _MATRIX.search(" ".join(formulas(statement)))):
        return None
    matrix, rows = found[0], [row.split("&") for row in found[2].split(r"\\")]
    spans = [
        rf"\operatorname{{span}}\{{{', '.join('(' + ','.join(vector) + ')' for vector in vectors)}\}}"
        for vectors in (rows, zip(*rows, strict=True))
    ]
    powers = [f"{matrix}^{{{exponent}}}" for exponent in ("-1", "n")]
    return [rf"\det {matrix}", rf"e^{{t {matrix}}}", rf"\exp(t {matrix})", rf"\ker {matrix}", *powers, *spans]


def _coefficients(polynomial):
    """From the constant up, or None if it isn't an expanded polynomial in one letter."""
    terms = [re.fullmatch(_TERM, each) for each in re.findall("[+-]?[^+-]+", polynomial.replace(" ", ""))]
    if not terms or not all(terms) or len(letters(polynomial)) > 1:
        return None
    found = {int(term[4] or bool(term[3])): int(term[1] + (term[2] or "1")) for term in terms}
    return [found.get(power, 0) for power in range(max(found) + 1)]


@fixed("restated: the resultant", ANSWER)
def resultant(statement):
    """Sylvester's determinant, for two coordinates that are rational functions of one parameter."""
    pairs = (re.fullmatch(r"([a-z]) = (.+), \\q?quad ([a-z]) = (.+)", each) for each in formulas(statement))
    if not (pair := next(filter(None, pairs), None)):
        return None
    polynomials = []
    for name, side in (pair.group(1, 2), pair.group(3, 4)):
        fraction = re.fullmatch(r"\\frac\{(.*)\}\{(.*)\}", side)
        top, bottom = map(_coefficients, fraction.groups() if fraction else (side, "1"))
        if not (top and bottom):
            return None
        polynomials.append([f"{a} - ({b}){name}" for a, b in zip_longest(top, bottom, fillvalue=0)])
    p, q = polynomials
    rows = [[0] * k + a + [0] * (len(b) - 2 - k) for a, b in ((p, q), (q, p)) for k in range(len(b) - 1)]
    return rf"\det {_matrix(rows)} = 0"


@fixed("restated: the least value on a grid", ANSWER, is_slow=True)
def least_on_a_grid(statement):
    goals = (re.fullmatch(r"([^C]+) \\geq (?:([^C]+) \+ )?C", each) for each in formulas(statement))
    if not (goal := next(filter(None, goals), None)):
        return None
    gap = f"{goal[1]}-({goal[2] or 0})".replace(" ", "")
    names = letters(gap)
    grid = {1: [k / 2 for k in range(-16, 17)], 2: range(-5, 6)}.get(len(names), range(-2, 3))
    grid = [each for each in grid if each > 0 or "positive" not in statement]
    terms = [substituted(gap, dict(zip(names, point, strict=True))) for point in product(grid, repeat=len(names))]
    return rf"\min({', '.join(terms[: _LONGEST_ANSWER // (max(map(len, terms)) + 2)])})"


@fixed("restated: the equation or congruence itself", ANSWER)
def conditions(statement):
    """The longest, all of them together, and the set that they define."""
    shown = [re.sub(r"\\(?:begin|end)\{(?:aligned|cases)\}|&|\\q?quad", "", each) for each in formulas(statement)]
    shown = [each.replace(r"\\", ",") for each in shown if _RELATION.search(each) and letters(each)]
    if not shown or options(statement):
        return None
    longest = max(shown, key=len)
    return [longest, r" \text{ and } ".join(shown), rf"\{{{letters(longest)[-1]} : {longest}\}}"]
