"""All integers that satisfy some congruences, as residue classes."""

from dataclasses import dataclass
from math import gcd, lcm

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Polynomial, evaluate

_PRIMES = (7, 11, 13, 17, 19, 23)
_MOST_CLASSES = 4


@dataclass(frozen=True)
class Congruence:
    """polynomial(x) base^x ≡ residue, where the base is prime to the modulus."""

    polynomial: Polynomial
    base: int
    residue: int
    modulus: int

    @classmethod
    def through(cls, root: int, polynomial: Polynomial, modulus: int, base: int = 1) -> "Congruence":
        return cls(polynomial, base, int(evaluate(polynomial, root)) * pow(base, root, modulus) % modulus, modulus)

    def period(self) -> int:
        order = next(power for power in range(1, self.modulus) if pow(self.base, power, self.modulus) == 1)
        return lcm(order, self.modulus if len(self.polynomial) > 1 else 1)

    def holds(self, x: int) -> bool:
        return evaluate(self.polynomial, x) * pow(self.base, x, self.modulus) % self.modulus == self.residue


class ResidueClasses(Family[tuple[Congruence, ...]]):
    """All integers that satisfy one or two congruences, as residue classes to a single modulus.

    The levels go from a linear congruence to moduli with a common factor, a quadratic modulo a prime, and roots that
    are lifted to a prime power. At the top, a discrete logarithm fixes the power in a second, quadratic congruence.
    """

    name = "residue_classes"

    def draw(self, rng: Rng, level: int) -> tuple[Congruence, ...] | None:
        root = rng.integer(1, 10**6)
        if level == 1:
            return (_linear(rng, root, rng.integer(11, 60), rng.integer(2, 6)),)
        if level == 2:
            common = rng.integer(2, 6)
            return tuple(_linear(rng, root, common * each, rng.integer(1, 3)) for each in rng.sample(range(3, 12), 2))
        if level < 5:
            modulus = rng.choice(_PRIMES if level == 3 else (27, 49, 81, 121, 125, 169))
            quadratic = Congruence.through(root, (0, rng.integer(1, min(modulus - 1, 30)), rng.integer(1, 4)), modulus)
            return quadratic, _linear(rng, root, rng.integer(4, 15), rng.integer(1, 3))
        one, other = rng.sample((*_PRIMES, 29, 31), 2)
        logarithm = Congruence.through(root, (rng.integer(1, 6),), one, rng.integer(2, one - 2))
        # The second power must take at most two values on the solutions of the first congruence.
        bases = [each for each in range(2, other - 1) if pow(each, 2 * logarithm.period(), other) == 1]
        if not bases:
            return None
        return logarithm, Congruence.through(root, (rng.integer(1, 9), rng.integer(0, 9), 1), other, rng.choice(bases))

    def solve(self, parameters: tuple[Congruence, ...]) -> Solution | None:
        residues, modulus = [0], 1
        for congruence in parameters:
            wider = lcm(modulus, congruence.period())
            residues = [x for start in residues for x in range(start, wider, modulus) if congruence.holds(x)]
            residues, modulus = _to_least_modulus(sorted(residues), wider)
            if len(residues) > _MOST_CLASSES:
                return None
        # A modulus that is shown would suggest that one congruence settles the matter.
        if any(modulus in (each.modulus, each.residue, each.base, *each.polynomial) for each in parameters):
            return None
        if modulus < 11 or not all(each.residue for each in parameters):
            return None
        return Solution(rf"x \equiv {', '.join(map(str, residues))} \pmod{{{modulus}}}")

    def state(self, parameters: tuple[Congruence, ...], rng: Rng) -> str:
        shown = latex.display(r" \quad \text{and} \quad ".join(map(_written, parameters)) + ".")
        request = rng.choice(
            (
                "Find all integers $x$ such that",
                "Determine all integers $x$ for which",
                "Describe all integers $x$ that satisfy",
                "Characterize all integers $x$ with",
            )
        )
        has_power = any(each.base > 1 for each in parameters)
        note = "A negative power means a power of the modular inverse. " if has_power else ""
        form = rng.choice(("Give the answer as", "Write the answer as", "State the result as"))
        return (
            rf"{request}{shown}{note}{form} one or more residue classes $x \equiv r \pmod{{m}}$, all with the same "
            r"modulus $m$, and with $0 \le r < m$."
        )

    def size(self, parameters: tuple[Congruence, ...]) -> int:
        """The degrees, with a power of a base counted as 2."""
        return sum(len(each.polynomial) - 1 + 2 * (each.base > 1) for each in parameters)


def _linear(rng: Rng, root: int, period: int, factor: int) -> Congruence:
    unit = rng.choice([each for each in range(2, period) if gcd(each, period) == 1])
    return Congruence.through(root, (0, unit * factor), period * factor)


def _to_least_modulus(residues: list[int], modulus: int) -> tuple[list[int], int]:
    """The residues are in order. A shift that keeps them all takes the first to another."""
    for shift in (each - residues[0] for each in residues[1:]):
        if sorted((each + shift) % modulus for each in residues) == residues:
            return [each for each in residues if each < shift], shift
    return residues, modulus


def _written(congruence: Congruence) -> str:
    left = latex.polynomial(congruence.polynomial, "x")
    if congruence.base > 1:
        factor = f"({left})" if len(congruence.polynomial) > 1 else left
        left = ("" if left == "1" else rf"{factor} \cdot ") + f"{congruence.base}^x"
    return rf"{left} \equiv {congruence.residue} \pmod{{{congruence.modulus}}}"
