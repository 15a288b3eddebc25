"""How a fraction is asked for as an integer from 0 to 999."""

from fractions import Fraction

from math_gym.episode.generated import Rng, Solution


def fraction_solution(value: Fraction) -> Solution | None:
    """None for an integer, which would read oddly as m/n."""
    return None if value.denominator == 1 else Solution(str((abs(value.numerator) + value.denominator) % 1000))


def ask_for_fraction(value: Fraction, rng: Rng) -> str:
    """The rest of a sentence whose subject is the value, and the question.

    It asks for a remainder even where the sum is small, so that the wording says nothing of the answer.
    """
    top, bottom = rng.choice((("m", "n"), ("p", "q")))
    verb = rng.choice(("can be written as", "can be expressed as", "equals"))
    coprime = rng.choice(("relatively prime positive integers", "positive integers with no common prime factor"))
    question = rng.choice(
        (
            f"Find the remainder when ${top} + {bottom}$ is divided by $1000$.",
            f"What is the remainder when ${top} + {bottom}$ is divided by $1000$?",
        )
    )
    shown = rf"{'-' if value < 0 else ''}\frac{{{top}}}{{{bottom}}}"
    return f"{verb} ${shown}$, where ${top}$ and ${bottom}$ are {coprime}. {question}"
