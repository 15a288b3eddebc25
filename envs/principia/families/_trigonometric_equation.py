"""All real solutions of a trigonometric equation. Angles are held as fractions of π."""

from dataclasses import dataclass
from fractions import Fraction
from math import gcd
from typing import NamedTuple

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import nonzero, sign

_HALF = Fraction(1, 2)
# For an angle φ: r cos φ, r sin φ and r, each as a multiple of the root of a whole number
_TRIANGLES = {
    Fraction(1, 6): ((1, 3), (1, 1), (2, 1)),
    Fraction(1, 4): ((1, 1), (1, 1), (1, 2)),
    Fraction(1, 3): ((1, 1), (1, 3), (2, 1)),
}
# Each is as likely as any other, or the answers for the simple ones could be learnt by heart.
_PHASES = [Fraction(top, bottom) for bottom in range(3, 25) for top in range(1, bottom) if gcd(top, bottom) == 1]
_SQUARED_SINES = {Fraction(1, 6): Fraction(1, 4), Fraction(1, 4): _HALF, Fraction(1, 3): Fraction(3, 4)}


class Angle(NamedTuple):
    """`speed` times x, plus `phase` times π."""

    speed: int
    phase: Fraction

    def plus(self, phase: Fraction) -> "Angle":
        return Angle(self.speed, self.phase + phase)


class Progression(NamedTuple):
    start: Fraction
    step: Fraction


@dataclass(frozen=True)
class Equation:
    text: str
    solutions: tuple[Progression, ...]
    steps: int


class TrigonometricEquation(Family[Equation]):
    """All real solutions of a trigonometric equation, as families in an integer k.

    The levels go from one sine or cosine to a sum of the two, waves of different frequencies, and a quadratic in that
    sum with a root to discard. At the top, a bound forces two conditions whose solutions must be intersected.
    """

    name = "trigonometric_equation"

    def draw(self, rng: Rng, level: int) -> Equation | None:
        text, solutions = (_one_wave, _two_waves, _two_speeds, _quadratic, _extremes)[level - 1](rng)
        return Equation(text, tuple(sorted(solutions)), level) if solutions else None

    def solve(self, parameters: Equation) -> Solution | None:
        families = (latex.signed_sum([_of_pi(start), _of_pi(step, "k")]) for start, step in parameters.solutions)
        return Solution(r" \text{ or } ".join(f"x = {each}" for each in families) + r", \quad k \in \mathbb{Z}")

    def state(self, parameters: Equation, rng: Rng) -> str:
        request = rng.choice(
            (
                "Find all real solutions $x$ of",
                "Determine all real numbers $x$ that satisfy",
                "Find all real $x$, in radians, for which",
                "Over the real numbers, find all solutions of the equation",
            )
        )
        form = rng.choice(("Give the answer as", "Write the solutions as", "Express them as"))
        return (
            rf"{request}{latex.display(parameters.text + '.')}{form} one or more families $x = \alpha + k\beta$, where "
            r"$\alpha$ and $\beta$ are rational multiples of $\pi$ with $0 \le \alpha < \beta$, and $k$ runs over all "
            "integers."
        )

    def size(self, parameters: Equation) -> int:
        """The number of ideas that lead from the equation to its solutions."""
        return parameters.steps

    def key(self, parameters: Equation) -> str:
        return parameters.text


def _one_wave(rng: Rng) -> tuple[str, list[Progression]]:
    angle, target, name = _angle(rng), _special(rng), rng.choice(("sin", "cos"))
    text = f"2{_wave(name, angle)} = {_scaled_sine(4, target)}"
    return text, _equal_sines(_as_sine(name, angle), Angle(0, target))


def _two_waves(rng: Rng) -> tuple[str, list[Progression]]:
    angle, shift, target = _angle(rng), _special(rng), _special(rng)
    multiple, radicand = _TRIANGLES[abs(shift)][2]
    text = f"{_harmonic(angle, shift)} = {_scaled_sine(multiple**2 * radicand, target)}"
    return text, _equal_sines(angle.plus(shift), Angle(0, target))


def _two_speeds(rng: Rng) -> tuple[str, list[Progression]]:
    angle, other, shift, name = _angle(rng), _angle(rng), _special(rng), rng.choice(("sin", "cos"))
    right = latex.signed_sum([_times(_TRIANGLES[abs(shift)][2], _wave(name, other))])
    solutions = _equal_sines(angle.plus(shift), _as_sine(name, other)) if angle.speed != other.speed else []
    return f"{_harmonic(angle, shift)} = {right}", solutions


def _quadratic(rng: Rng) -> tuple[str, list[Progression]]:
    """(2w - p)(cw - d) = 0, where w = (sin u ± cos u)/√2, so that 2w² = 1 ± sin 2u. The root d/c is out of range."""
    angle, side, p, c = _angle(rng), rng.choice((-1, 1)), nonzero(rng, 2), rng.integer(1, 3)
    d = rng.choice((-1, 1)) * (c + rng.integer(1, 4))
    weights = 2 * c * side, -(2 * d + p * c), -2 * (c + p * d)
    double, single, constant = (each // (side * gcd(*weights)) for each in weights)
    terms = [
        (double, _wave("sin", Angle(2 * angle.speed, 2 * angle.phase))),
        (single, rf"\sqrt{{2}}\left({_harmonic(angle, Fraction(side, 4))}\right)"),
    ]
    target = Angle(0, sign(p) * (_HALF if abs(p) == 2 else Fraction(1, 6)))
    return f"{latex.signed_sum(terms)} = {constant}", _equal_sines(angle.plus(Fraction(side, 4)), target)


def _extremes(rng: Rng) -> tuple[str, list[Progression]]:
    """A product of two waves equals the product of their amplitudes, so both are at a crest or both at a trough."""
    common, denominator = rng.integer(1, 3), rng.integer(5, 24)
    speeds = [common * each for each in rng.sample(range(2, 8), 2)]
    root, shift = Fraction(rng.integer(1, 2 * denominator - 1), denominator * common), _special(rng)
    crests = [Angle(speed, _HALF - speed * root) for speed in speeds]
    name = rng.choice(("sin", "cos"))
    angle, other = (
        Angle(each.speed, (each.phase + 1) % 2 - 1)
        for each in (crests[0].plus(-shift), crests[1].plus(-_HALF if name == "cos" else Fraction(0)))
    )
    amplitude = latex.signed_sum([_times(_TRIANGLES[abs(shift)][2], "")])
    # The two have their troughs together too, half way between the crests, unless a reduced speed is even.
    divisor = gcd(*speeds)
    step = Fraction(1 if all(speed // divisor % 2 for speed in speeds) else 2, divisor)
    text = rf"\left({_harmonic(angle, shift)}\right){_wave(name, other)} = {amplitude}"
    return text, [Progression(root % step, step)] if root % step and angle.phase % 1 and other.phase % 1 else []


def _equal_sines(one: Angle, other: Angle) -> list[Progression]:
    """Where the angles are equal or supplementary. Their speeds differ."""
    cases = (one.speed - other.speed, other.phase - one.phase), (one.speed + other.speed, 1 - other.phase - one.phase)
    found = [Progression(gap / speed % Fraction(2, abs(speed)), Fraction(2, abs(speed))) for speed, gap in cases]
    wide, fine = found
    is_within = wide.step % fine.step == 0 and (wide.start - fine.start) % fine.step == 0
    return [fine] if is_within else found


def _angle(rng: Rng) -> Angle:
    return Angle(rng.integer(1, 12), rng.choice((-1, 1)) * rng.choice(_PHASES))


def _special(rng: Rng) -> Fraction:
    return rng.choice((-1, 1)) * rng.choice(list(_TRIANGLES))


def _as_sine(name: str, angle: Angle) -> Angle:
    return angle.plus(_HALF) if name == "cos" else angle


def _of_pi(multiple: Fraction, letter: str = "") -> tuple[int, str]:
    above = latex.signed_sum([(abs(multiple.numerator), rf"{letter}\pi")])
    return sign(multiple), latex.fraction(above, multiple.denominator)


def _wave(name: str, angle: Angle) -> str:
    return rf"\{name}\left({latex.signed_sum([(angle.speed, 'x'), _of_pi(angle.phase)])}\right)"


def _times(weight: tuple[int, int], factor: str, direction: int = 1) -> tuple[int, str]:
    multiple, radicand = weight
    return direction * multiple, (rf"\sqrt{{{radicand}}}" if radicand > 1 else "") + factor


def _harmonic(angle: Angle, shift: Fraction) -> str:
    """A multiple of sin(angle + shift), expanded."""
    along, across, _ = _TRIANGLES[abs(shift)]
    return latex.signed_sum([_times(along, _wave("sin", angle)), _times(across, _wave("cos", angle), sign(shift))])


def _scaled_sine(squared_amplitude: int, angle: Fraction) -> str:
    square = squared_amplitude * _SQUARED_SINES[abs(angle)]
    root = latex.radical(Fraction(1, square.denominator), square.numerator * square.denominator)
    return ("-" if angle < 0 else "") + root
