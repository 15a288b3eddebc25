"""The integral of a rational function times logarithms or an arctangent, perhaps behind a substitution.

The rational function is drawn as its partial fractions over (0, 1), where each has a classical integral. They are put
over one denominator, and the variable is changed.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import gcd, prod

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Polynomial, Rational, add, multiply, nonzero, sign
from ._classical import APERY, CATALAN, FORMAT, LOG2, ONE, PI, ZERO, Exact
from ._log_integrals import _OPENINGS

_FACTORS = ((0, 1), (1, -1), (1, 1), (1, 0, 1))


@dataclass(frozen=True)
class _Quotient:
    """`scale` times a polynomial, over these powers of x, 1 - x, 1 + x and 1 + x^2."""

    numerator: Polynomial
    powers: tuple[int, ...]
    scale: Rational = 1

    def padded(self, decay: int) -> tuple[Polynomial, int]:
        """The numerator with zeros on top, and the e >= 0 for which the whole then grows as x^(e - decay)."""
        growth = len(self.numerator) - 1 - sum(self.powers) - self.powers[3] + decay
        return self.numerator + (0,) * -growth, max(growth, 0)


_PARTS = {
    "1": _Quotient((1,), (0, 0, 0, 0)),
    "x": _Quotient((0, 1), (0, 0, 0, 0)),
    "1/x": _Quotient((1,), (1, 0, 0, 0)),
    "1/(1-x)": _Quotient((1,), (0, 1, 0, 0)),
    "1/(1+x)": _Quotient((1,), (0, 0, 1, 0)),
    "1/(1+x)^2": _Quotient((1,), (0, 0, 2, 0)),
    "1/(1+x^2)": _Quotient((1,), (0, 0, 0, 1)),
    "x/(1+x^2)": _Quotient((0, 1), (0, 0, 0, 1)),
}

# For each product of functions: its integral from 0 to 1 against each part, where that is classical.
_INTEGRALS: dict[str, dict[str, Exact]] = {
    "ln(x)": {
        "1": -ONE,
        "x": -ONE / 4,
        "1/(1-x)": -(PI**2) / 6,
        "1/(1+x)": -(PI**2) / 12,
        "1/(1+x)^2": -LOG2,
        "1/(1+x^2)": -CATALAN,
        "x/(1+x^2)": -(PI**2) / 48,
    },
    "ln(x) ln(x)": {
        "1": 2 * ONE,
        "x": ONE / 4,
        "1/(1-x)": 2 * APERY,
        "1/(1+x)": 3 * APERY / 2,
        "1/(1+x)^2": PI**2 / 6,
        "1/(1+x^2)": PI**3 / 16,
        "x/(1+x^2)": 3 * APERY / 16,
    },
    "ln(1+x)": {
        "1": 2 * LOG2 - 1,
        "x": ONE / 4,
        "1/x": PI**2 / 12,
        "1/(1+x)": LOG2**2 / 2,
        "1/(1+x)^2": (ONE - LOG2) / 2,
        "1/(1+x^2)": PI * LOG2 / 8,
        "x/(1+x^2)": LOG2**2 / 8 + PI**2 / 96,
    },
    "ln(1-x)": {
        "1": -ONE,
        "x": -3 * ONE / 4,
        "1/x": -(PI**2) / 6,
        "1/(1+x)": LOG2**2 / 2 - PI**2 / 12,
        "1/(1+x)^2": -LOG2 / 2,
        "1/(1+x^2)": PI * LOG2 / 8 - CATALAN,
        "x/(1+x^2)": LOG2**2 / 8 - 5 * PI**2 / 96,
    },
    "ln(1+x^2)": {
        "1": LOG2 + PI / 2 - 2,
        "x": LOG2 - ONE / 2,
        "1/x": PI**2 / 24,
        "1/(1+x)": 3 * LOG2**2 / 4 - PI**2 / 48,
        "1/(1+x)^2": PI / 4 - LOG2,
        "1/(1+x^2)": PI * LOG2 / 2 - CATALAN,
        "x/(1+x^2)": LOG2**2 / 4,
    },
    "atan(x)": {
        "1": PI / 4 - LOG2 / 2,
        "x": PI / 4 - ONE / 2,
        "1/x": CATALAN,
        "1/(1+x)": PI * LOG2 / 8,
        "1/(1+x)^2": LOG2 / 4,
        "1/(1+x^2)": PI**2 / 32,
        "x/(1+x^2)": CATALAN / 2 - PI * LOG2 / 8,
    },
    "ln(x) ln(1+x)": {
        "1": -(PI**2) / 12 - 2 * LOG2 + 2,
        "x": PI**2 / 24 - ONE / 2,
        "1/x": -3 * APERY / 4,
        "1/(1-x)": APERY - PI**2 * LOG2 / 4,
        "1/(1+x)": -APERY / 8,
        "1/(1+x)^2": PI**2 / 12 - LOG2**2 / 2 - LOG2,
        "x/(1+x^2)": PI**2 * LOG2 / 32 - 15 * APERY / 64,
    },
    "ln(x) ln(1-x)": {
        "1": -(PI**2) / 6 + 2,
        "x": -(PI**2) / 12 + 1,
        "1/x": APERY,
        "1/(1-x)": APERY,
        "1/(1+x)": 13 * APERY / 8 - PI**2 * LOG2 / 4,
        "1/(1+x)^2": PI**2 / 24 - LOG2**2 / 2,
        "x/(1+x^2)": 41 * APERY / 64 - 3 * PI**2 * LOG2 / 32,
    },
    "ln(1+x) ln(1+x)": {
        "1": 2 * (LOG2 - 1) ** 2,
        "x": 2 * LOG2 - 5 * ONE / 4,
        "1/x": APERY / 4,
        "1/(1+x)": LOG2**3 / 3,
        "1/(1+x)^2": ONE - LOG2 - LOG2**2 / 2,
        "x/(1+x^2)": LOG2**3 / 24 + PI**2 * LOG2 / 96,
    },
    "ln(1+x) ln(1-x)": {
        "1": LOG2**2 - PI**2 / 6 - 2 * LOG2 + 2,
        "x": ONE / 4 - LOG2,
        "1/x": -5 * APERY / 8,
        "1/(1+x)": LOG2**3 / 3 - PI**2 * LOG2 / 12 + APERY / 8,
        "1/(1+x)^2": PI**2 / 24 - LOG2**2 / 2 - LOG2 / 2,
        "x/(1+x^2)": LOG2**3 / 24 - PI**2 * LOG2 / 48 - 7 * APERY / 64,
    },
    "ln(x) atan(x)": {
        "1": PI**2 / 48 + LOG2 / 2 - PI / 4,
        "x": 3 * ONE / 4 - CATALAN / 2 - PI / 8,
        "1/x": -(PI**3) / 32,
        "1/(1+x)^2": CATALAN / 2 - PI * LOG2 / 8 - PI**2 / 32,
    },
}


def _inverted(quotient: _Quotient, decay: int = 2) -> _Quotient:
    """For x = 1/u, with the factor 1/u^decay. Its 1 - x then stands for u - 1."""
    numerator, excess = quotient.padded(decay)
    return _Quotient(add(numerator[::-1]), (excess, *quotient.powers[1:]))


def _reflected(quotient: _Quotient) -> _Quotient:
    """For x = (1 - u) / (1 + u)."""
    (numerator, excess), (a, b, c, d) = quotient.padded(2), quotient.powers
    last = len(numerator) - 1
    terms = (multiply((each,), *[(1, -1)] * k, *[(1, 1)] * (last - k)) for k, each in enumerate(numerator))
    return _Quotient(add(*terms), (b, a, excess, d), Fraction(2, 2 ** (b + c + d)))


def _without_circle(quotient: _Quotient) -> _Quotient | None:
    """For x = tan u, whose derivative must cancel."""
    return replace(quotient, powers=(*quotient.powers[:3], 0)) if quotient.powers[3] else None


@dataclass(frozen=True)
class _Substitution:
    """Its texts have # for the new variable."""

    limits: str
    apply: Callable[[_Quotient], _Quotient | None]
    """Gives the rational function times the derivative, in terms of what `power` writes."""
    functions: Mapping[str, tuple[int, str]]
    """What each function becomes, as a multiple of a text."""
    power: Callable[[int], str] = lambda exponent: latex.power("#", exponent)
    is_beyond_one: bool = False


def _functions(*texts: str | tuple[int, str]) -> dict[str, tuple[int, str]]:
    pairs = (each if isinstance(each, tuple) else (1, each) for each in texts)
    return dict(zip(("ln(x)", "ln(1+x)", "ln(1-x)", "ln(1+x^2)", "atan(x)"), pairs, strict=False))


def _bracketed(function: str, *arguments: str) -> list[str]:
    return [rf"\{function}\left({each}\right)" for each in arguments]


_SUBSTITUTIONS = {
    "none": _Substitution(
        "_0^1",
        lambda quotient: quotient,
        _functions(r"\ln(#)", r"\ln(1 + #)", r"\ln(1 - #)", r"\ln(1 + #^2)", r"\arctan(#)"),
    ),
    "reciprocal": _Substitution(
        r"_1^{\infty}",
        _inverted,
        _functions(
            (-1, r"\ln(#)"),
            *_bracketed("ln", r"1 + \frac{1}{#}", r"1 - \frac{1}{#}", r"1 + \frac{1}{#^2}"),
            *_bracketed("arctan", r"\frac{1}{#}"),
        ),
        is_beyond_one=True,
    ),
    "exponential": _Substitution(
        r"_0^{\infty}",
        lambda quotient: _inverted(quotient, decay=1),
        _functions((-1, "#"), r"\ln(1 + e^{-#})", r"\ln(1 - e^{-#})", r"\ln(1 + e^{-2#})", r"\arctan(e^{-#})"),
        lambda exponent: {0: "", 1: "e^#"}.get(exponent, f"e^{{{exponent}#}}"),
        is_beyond_one=True,
    ),
    "tangent": _Substitution(
        r"_0^{\pi/4}",
        _without_circle,
        _functions(r"\ln(\tan #)", r"\ln(1 + \tan #)", r"\ln(1 - \tan #)", (-2, r"\ln(\cos #)"), "#"),
        lambda exponent: latex.power(r"\tan", exponent) + " #" if exponent else "",
    ),
    "reflection": _Substitution(
        "_0^1",
        _reflected,
        _functions(*_bracketed("ln", r"\frac{1 - #}{1 + #}", r"\frac{2}{1 + #}", r"\frac{2#}{1 + #}")),
    ),
}


@dataclass(frozen=True)
class _Level:
    products: Sequence[str]
    substitutions: Sequence[str]
    parts: Sequence[str] = tuple(_PARTS)


_POWERS = ("ln(x)", "ln(x) ln(x)")
_LEVELS = {
    1: _Level(_POWERS, ["none"], ["1", "x", "1/(1-x)", "1/(1+x)"]),
    2: _Level(_POWERS, ["none", "reciprocal"], [part for part in _PARTS if part != "x"]),
    3: _Level(_POWERS, ["exponential", "tangent", "reflection"]),
    4: _Level(("ln(1+x)", "ln(1-x)", "ln(1+x^2)", "atan(x)"), tuple(_SUBSTITUTIONS)),
    5: _Level([each for each in _INTEGRALS if " " in each and each not in _POWERS], tuple(_SUBSTITUTIONS)),
}


@dataclass(frozen=True)
class Integral:
    product: str
    parts: tuple[tuple[str, int], ...]
    """Each with its coefficient. They have no common factor, and the first is positive."""
    substitution: str

    def shown(self) -> _Quotient | None:
        """The rational function in the new variable, with the scale that the statement leaves out."""
        substitution = _SUBSTITUTIONS[self.substitution]
        powers = tuple(map(max, zip(*(_PARTS[part].powers for part, _ in self.parts), strict=True)))
        terms = []
        for part, coefficient in self.parts:
            counts = zip(_FACTORS, powers, _PARTS[part].powers, strict=True)
            missing = (factor for factor, common, own in counts for _ in range(common - own))
            terms.append(multiply((coefficient,), _PARTS[part].numerator, *missing))
        quotient, functions = substitution.apply(_Quotient(add(*terms), powers)), self.product.split()
        if quotient is None or not all(each in substitution.functions for each in functions):
            return None
        content = gcd(*quotient.numerator) * sign(quotient.numerator[-1])
        scale = quotient.scale * content * prod(substitution.functions[each][0] for each in functions)
        return _Quotient(tuple(each // content for each in quotient.numerator), quotient.powers, scale)


class LogIntegrals(Family[Integral]):
    """An integral with logarithms, in terms of pi, log 2 and a few other classical constants.

    Level 1 expands a geometric series against a power of ln x, and level 2 adds double and complex poles. Level 3 hides
    the same integrals behind an exponential, trigonometric or fractional substitution. Level 4 takes other logarithms
    or an arctangent, and level 5 a product of two such functions, most often behind a substitution too.
    """

    name = "log_integrals"
    version = 2

    def draw(self, rng: Rng, level: int) -> Integral | None:
        settings = _LEVELS[level]
        product = rng.choice(settings.products)
        parts = sorted(rng.sample([part for part in settings.parts if part in _INTEGRALS[product]], 3))
        coefficients = [rng.integer(1, 9), nonzero(rng, 9), nonzero(rng, 9)]
        if gcd(*coefficients) > 1:
            return None
        return Integral(product, tuple(zip(parts, coefficients, strict=True)), rng.choice(settings.substitutions))

    def solve(self, parameters: Integral) -> Solution | None:
        if (shown := parameters.shown()) is None:
            return None
        integrals = _INTEGRALS[parameters.product]
        total = sum((coefficient * integrals[part] for part, coefficient in parameters.parts), ZERO)
        return (total / shown.scale).solution()

    def state(self, parameters: Integral, rng: Rng) -> str:
        substitution, shown = _SUBSTITUTIONS[parameters.substitution], parameters.shown()
        assert shown is not None
        power = substitution.power
        above = latex.signed_sum([(each, power(k)) for k, each in enumerate(shown.numerator)][::-1])
        difference = f"{power(1)} - 1" if substitution.is_beyond_one else f"1 - {power(1)}"
        sums = (difference, f"1 + {power(1)}", f"1 + {power(2)}")
        factors = [latex.power(f"({each})", k) for each, k in zip(sums, shown.powers[1:], strict=True) if k]
        lone = power(shown.powers[0])
        below = " ".join([*factors, lone] if "tan" in lone else [lone, *factors]).strip()
        if not lone and sum(shown.powers) == 1:
            below = below[1:-1]
        rational = latex.fraction(above, below) if below else f"({above})"
        texts = [substitution.functions[each][1] for each in parameters.product.split()]
        if texts[1:] == texts[:1]:
            texts = ["#^2" if texts[0] == "#" else texts[0].replace(r"\ln", r"\ln^2")]
        integrand = r" \, ".join([rational, *sorted(texts, key=lambda text: text != "#")])
        integral = rf"\int{substitution.limits} {integrand} \, d#".replace("#", rng.choice("xtuy"))
        return f"{rng.choice(_OPENINGS).format(integral=integral)}\n\n{FORMAT}"

    def size(self, parameters: Integral) -> int:
        """A step for each pole, function and substitution, and one more for a function other than ln x."""
        poles = sum("/" in part for part, _ in parameters.parts)
        functions = sum(1 if each == "ln(x)" else 2 for each in parameters.product.split())
        return poles + functions + (parameters.substitution != "none")
