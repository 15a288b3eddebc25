"""The general solution of a linear differential equation, with constant coefficients or of Euler's type."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Polynomial, add, multiply, nonzero


class Mode(NamedTuple):
    """t^degree e^(rate t), times a wave if it has a frequency. In Euler's equation, t is the variable's logarithm."""

    rate: int
    frequency: int = 0
    degree: int = 0
    wave: str = ""


Function = tuple[tuple[Mode, int], ...]


@dataclass(frozen=True)
class Equation:
    basis: tuple[Mode, ...]
    """Of the solutions of the homogeneous equation."""
    particular: Function
    is_euler: bool
    hidden: int | None
    """The order of the derivative whose coefficient must be found from the first solution in the basis."""
    is_driven: bool
    """Whether the right side is given as the solution of a first-order problem."""


class LinearOde(Family[Equation]):
    """The general solution of a linear differential equation of order 2 or 3 with a forcing term.

    The levels add complex and repeated roots, resonance, a coefficient that must be found from a known solution, and
    Euler's equation. At the top, the forcing term is itself the solution of an initial value problem.
    """

    name = "linear_ode"

    def draw(self, rng: Rng, level: int) -> Equation | None:
        first, second, third, other = rng.sample([each for each in range(-6, 7) if each], 4)
        pairs = [[Mode(second), Mode(third)], [Mode(second), Mode(second, degree=1)]]
        pairs.append(_waves(rng.integer(-3, 3), rng.integer(1, 4)))
        basis = pairs[0] if level == 1 else rng.choice(pairs)
        if level > 2:
            basis = [Mode(first), *basis] if level != 4 else rng.choice(([Mode(first), Mode(second)], pairs[1]))
        resonant = [mode._replace(degree=1 + basis[-1].degree * (mode.rate == second)) for mode in basis]
        if level == 1:
            modes = rng.choice(([Mode(other)], [Mode(0, degree=1), Mode(0)]))
        elif level == 2:
            modes = _waves(0, rng.integer(1, 4)) if basis == pairs[1] else [rng.choice(resonant), Mode(0)]
        elif level == 5:
            modes = [resonant[0], Mode(other)]
        else:
            modes = [resonant[1], Mode(rng.choice((0, other)))]
        if any(mode in basis for mode in modes):
            return None
        particular = tuple((mode, nonzero(rng, 6 if level < 3 else 4)) for mode in modes)
        hidden = rng.integer(0, len(basis) - 2) if level in (3, 4) and not basis[1].degree else None
        return Equation(tuple(basis), particular, level > 3, hidden, level == 5)

    def solve(self, parameters: Equation) -> Solution | None:
        free = [(1, f"C_{at} {_written(mode, parameters.is_euler)}") for at, mode in enumerate(parameters.basis, 1)]
        return Solution(f"y = {latex.signed_sum([*free, *_terms(parameters.particular, parameters.is_euler)])}")

    def state(self, parameters: Equation, rng: Rng) -> str:
        is_euler, forcing = parameters.is_euler, _forcing(parameters)
        terms = [
            (1, f"p{name}") if order == parameters.hidden else (coefficient, name)
            for order, coefficient in enumerate(_coefficients(parameters))
            for name in [latex.power("x", order * is_euler) + "y" + "'" * order]
        ]
        right = "u(x)" if parameters.is_driven else latex.signed_sum(_terms(forcing, is_euler))
        shown = latex.display(f"{latex.signed_sum(reversed(terms))} = {right}")
        where = " on $x > 0$" if is_euler else ""
        opening = closing = ""
        if parameters.is_driven:
            (free, start), (forced, weight) = forcing
            left = latex.signed_sum([(1, "xu'"), (-free.rate, "u")])
            source = latex.signed_sum([(weight * (forced.rate - free.rate), _written(forced, True))])
            opening = f"Let $u(x)$ satisfy ${left} = {source}$ for $x > 0$, with $u(1) = {start + weight}$. "
        if parameters.hidden is not None:
            known = _written(parameters.basis[0], is_euler)
            closing = f"Here $p$ is the number for which ${known}$ solves the associated homogeneous equation. "
        question = rng.choice(
            (
                f"Find the general solution{where} of{shown}",
                f"Determine the general real solution{where} of the differential equation{shown}",
                f"Give the general solution $y(x)${where} of the equation{shown}",
                f"Obtain the general solution{where} of the linear equation{shown}",
            )
        )
        constants = latex.listing([f"$C_{at + 1}$" for at in range(len(parameters.basis))])
        form = rng.choice(
            (
                f"Write $y$ as an explicit function of $x$ and arbitrary constants {constants}.",
                f"Express $y$ explicitly in terms of $x$, with arbitrary constants {constants}.",
                f"The answer should give $y$ explicitly in terms of $x$ and arbitrary constants {constants}.",
            )
        )
        return f"{opening}{question}{closing}{form}"

    def size(self, parameters: Equation) -> int:
        """The order, plus the steps that come before the characteristic equation or beside it."""
        steps = (parameters.hidden is not None) + 2 * parameters.is_euler + parameters.is_driven
        return len(parameters.basis) + steps

    def key(self, parameters: Equation) -> str:
        return repr((_characteristic(parameters.basis), sorted(parameters.particular), parameters.is_euler))


def _waves(rate: int, frequency: int) -> list[Mode]:
    return [Mode(rate, frequency, wave=wave) for wave in ("cos", "sin")]


def _characteristic(basis: tuple[Mode, ...]) -> Polynomial:
    real = [(-mode.rate, 1) for mode in basis if not mode.wave]
    paired = [(mode.rate**2 + mode.frequency**2, -2 * mode.rate, 1) for mode in basis if mode.wave == "cos"]
    return multiply(*real, *paired)


def _coefficients(equation: Equation) -> list[int]:
    """Of y, y' and so on. In Euler's equation, x^n y^(n) stands for the falling power r(r - 1)...(r - n + 1)."""
    rest = _characteristic(equation.basis)
    coefficients = list(rest)
    for order in reversed(range(len(rest))) if equation.is_euler else ():
        coefficients[order] = rest[order] if order < len(rest) else 0
        rest = add(rest, multiply((-coefficients[order],), *((-root, 1) for root in range(order))))
    return coefficients


def _forcing(equation: Equation) -> Function:
    """The operator applied to the particular solution, by Horner's rule."""
    total: Counter[Mode] = Counter()
    for coefficient in reversed(_characteristic(equation.basis)):
        previous, total = total, Counter({mode: coefficient * weight for mode, weight in equation.particular})
        for mode, weight in previous.items():
            total[mode] += mode.rate * weight
            if mode.degree:
                total[mode._replace(degree=mode.degree - 1)] += mode.degree * weight
            if mode.wave:
                other, sign = ("sin", -1) if mode.wave == "cos" else ("cos", 1)
                total[mode._replace(wave=other)] += sign * mode.frequency * weight
    terms = [(mode, weight) for mode, weight in total.items() if weight]
    return tuple(sorted(terms, key=lambda term: (term[0].rate != equation.particular[0][0].rate, -term[0].degree)))


def _terms(function: Function, is_euler: bool) -> list[tuple[int, str]]:
    return [(weight, _written(mode, is_euler)) for mode, weight in function]


def _written(mode: Mode, is_euler: bool) -> str:
    t = r"\ln x" if is_euler else "x"
    wave = rf"\{mode.wave}({latex.signed_sum([(mode.frequency, t)])})" if mode.wave else ""
    if is_euler:
        return latex.power("x", mode.rate) + latex.power(f"({t})" if mode.degree > 1 else t, mode.degree) + wave
    growth = f"e^{{{latex.signed_sum([(mode.rate, t)])}}}" if mode.rate else ""
    return latex.power(t, mode.degree) + growth + wave
