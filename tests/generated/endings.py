"""Reads how an AIME-style statement asks for its number. It shares nothing with the code that writes the question."""

import re
from fractions import Fraction
from itertools import permutations

import mpmath
import sympy
from generated.reading import expression

_ASKS = r"(?:Find|What is|Compute|Determine) "
_FORM = re.compile(r"\$([^$]+)\$, where (?:(?!\. ).)*positive integer(?:(?!\. ).)*\. " + _ASKS + r"([^$]*)\$([^$]+)\$")


def asked(problem, value):
    """The integer that the statement asks for if `value` is the number that it describes, or None if it can't be.

    `value` is an int, a Fraction, an exact sympy number, or an mpf good to 50 digits, whose exact value is found.
    """
    if found := re.search(r"\. " + _ASKS + r"the greatest integer that does not exceed \$(\d*)[a-z]\$[.?]$", problem):
        return int(sympy.floor(_exact(value) * int(found[1] or 1)))
    value = _exact(value)
    if (forms := list(_FORM.finditer(problem))) and re.fullmatch(
        r"( is divided by \$1000\$)?[.?]", problem[forms[-1].end() :]
    ):
        form, remainder, wanted = forms[-1].groups()
        total = _from_form(expression(form), expression(wanted), value)
        return total % 1000 if remainder and total is not None else total
    ending = problem[[*re.finditer(_ASKS, problem)][-1].end() :]
    if ending.startswith("the square of ") and not value.is_rational:
        value = sympy.expand(value**2)
    if re.search(r"(?:" + _ASKS + r"|Let \$[A-Z]\$ be )the absolute value of ", problem):
        value = abs(value)
    if not value.is_Integer or value < 0:
        return None
    if re.search(r"by \$100\$ gives the quotient \$(\w)\$ and the remainder \$(\w)\$\. \D+\$\1 \+ \2\$.$", problem):
        return int(value // 100 + value % 100)
    return int(value % 1000 if re.search(r"^the remainder when .+ is divided by \$1000\$.$", ending) else value)


def _from_form(form, wanted, value):
    """Fills the form's letters with the integers of the value's simplest form."""
    top, bottom = sympy.together(value).as_numer_denom()
    whole, rest = sympy.expand(top).as_coeff_Add()
    multiple, root = rest.as_coeff_Mul()
    numbers = [abs(whole)] * bool(whole) + [each for each in (abs(multiple), root**2, bottom) if each > 1]
    letters = sorted(form.free_symbols, key=str)
    for chosen in permutations(numbers) if len(numbers) == len(letters) else ():
        filled = dict(zip(letters, chosen, strict=True))
        if sympy.expand(form.xreplace(filled) - value) == 0:
            return int(wanted.subs(filled))
    return None


def _exact(value):
    if isinstance(value, int | Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    if isinstance(value, sympy.Expr) and not value.has(sympy.Float):
        return sympy.expand(sympy.radsimp(value))
    with mpmath.workdps(50):
        value = mpmath.mpf(value)
        fraction = Fraction(mpmath.nstr(value, 50)).limit_denominator(10**18)
        if abs(value * fraction.denominator - fraction.numerator) < 1e-44 * max(1, abs(value)) * fraction.denominator:
            return _exact(fraction)
        relation = mpmath.pslq([value**2, value, 1], tol=1e-42, maxcoeff=10**13, maxsteps=10_000)
        assert relation, f"{value} is neither a fraction nor a surd"
        a, b, c = map(sympy.Integer, relation)
        roots = [sympy.expand((-b + side * sympy.sqrt(b * b - 4 * a * c)) / (2 * a)) for side in (1, -1)]
        return min(roots, key=lambda root: abs(root.evalf(50) - value))
