"""The remainder of a tower of powers."""

from dataclasses import dataclass
from functools import cache
from math import gcd, lcm

from math_gym.episode.generated import Family, Rng, Solution

from ..._algebra import prime_powers

Tower = tuple[int, ...]

_HEIGHTS = {1: (2,), 2: (3,), 3: (3,), 4: (4,), 5: (4, 4)}
# No prime divides a modulus this often, so every exponent lies past the lead-in of its base's powers.
_SMALLEST_ENTRY = 11


@dataclass(frozen=True)
class Towers:
    towers: tuple[Tower, ...]
    """Each from the base up. They are added."""
    modulus: int


class PowerTower(Family[Towers]):
    """A tower of powers is reduced modulo m from the bottom up, each exponent by the period of the powers below it.

    The levels add height, a base that shares a factor with m, and a second tower.
    """

    name = "power_tower"

    def draw(self, rng: Rng, level: int) -> Towers:
        modulus, prime = rng.choice(_moduli(_HEIGHTS[level][0]))
        towers: list[tuple[int, ...]] = []
        for height in _HEIGHTS[level]:
            common = prime if level > 2 and not towers else 1
            base = rng.choice([each for each in range(_SMALLEST_ENTRY, 200) if gcd(each, modulus) == common])
            above = [
                rng.integer(1000, 9999) if level == 1 else rng.integer(_SMALLEST_ENTRY, 99) for _ in range(height - 1)
            ]
            towers.append((base, *above))
        return Towers(tuple(towers), modulus)

    def solve(self, parameters: Towers) -> Solution | None:
        modulus, total = parameters.modulus, 0
        for tower in parameters.towers:
            remainder = _remainder(tower, modulus)
            top_matters = remainder != _remainder((*tower[:-1], tower[-1] + 1), modulus)
            if not top_matters or remainder in (1, modulus - 1, tower[0] % modulus, -tower[0] % modulus):
                return None
            total += remainder
        return Solution(str(total % modulus))

    def state(self, parameters: Towers, rng: Rng) -> str:
        shown, modulus = " + ".join(map(_written, parameters.towers)), parameters.modulus
        verb, name = rng.choice(("Find", "Compute", "Determine")), rng.choice("NMT")
        return rng.choice(
            (
                f"{verb} the remainder when ${shown}$ is divided by ${modulus}$.",
                f"Let ${name} = {shown}$. {verb} the remainder when ${name}$ is divided by ${modulus}$.",
                f"{verb} the least nonnegative integer that is congruent to ${shown}$ modulo ${modulus}$.",
                f"A hoard of ${shown}$ coins is shared equally among ${modulus}$ pirates, each of whom gets as many "
                f"whole coins as possible. {verb} the number of coins left over.",
            )
        )

    def size(self, parameters: Towers) -> int:
        return sum(len(tower) + (gcd(tower[0], parameters.modulus) > 1) for tower in parameters.towers)


def _written(tower: Tower) -> str:
    return str(tower[0]) if len(tower) == 1 else f"{tower[0]}^{{{_written(tower[1:])}}}"


@cache
def _carmichael(modulus: int) -> int:
    powers = prime_powers(modulus).items()
    return lcm(*((p - 1) * p ** (e - 1) // (2 if p == 2 and e > 2 else 1) for p, e in powers))


@cache
def _moduli(height: int) -> list[tuple[int, int]]:
    """Each with its least prime, without which the periods still stay long enough for a tower's top to matter."""
    found = []
    for modulus in range(200, 1001):
        prime, exponent = min(prime_powers(modulus).items())
        period = modulus // prime**exponent
        for _ in range(height - 1):
            period = _carmichael(period)
        if period >= 4:
            found.append((modulus, prime))
    return found


def _remainder(tower: Tower, modulus: int) -> int:
    if len(tower) == 1:
        return tower[0] % modulus
    period = _carmichael(modulus)
    return pow(tower[0], _remainder(tower[1:], period) + _SMALLEST_ENTRY * period, modulus)
