"""Each way of asking for a number names one integer from 0 to 999, which a separate reader of the question finds."""

import re
from fractions import Fraction

import mpmath
import pytest
import sympy
from generated.endings import asked

from math_gym.envs._algebra import Surd
from math_gym.envs.aime.families._contest import ContestFamily
from math_gym.episode.generated import Rng


class Given(ContestFamily):
    name = "given"

    def __init__(self, setting="A point moves.", subject="the length of its path"):
        self.words = setting, subject

    def draw(self, rng, level):
        def rational():
            return Fraction(rng.integer(-(10**level), 3 * 10**level), rng.choice((1, rng.integer(1, 4**level))))

        return Surd.of(rng.choice((0, rational(), rational())), rng.choice((0, 1, rational())), rng.integer(2, 30))

    def value(self, parameters):
        return parameters

    def pose(self, parameters, rng):
        return self.words


@pytest.mark.parametrize("subject", ["the length of its path", "$x^2$"])
def test_the_question_names_the_reference(subject):
    family, rng = Given(subject=subject), Rng(subject)
    for count in range(150):
        number = family.draw(rng, 1 + count % 4)
        problem, reference = family.state(number, rng), int(family.solve(number).reference)
        value = number.rational + number.multiple * sympy.sqrt(number.radicand)
        assert 0 <= reference <= 999, problem
        assert asked(problem, value) == reference, problem
        if count % 4 < 2:
            with mpmath.workdps(60):
                assert asked(problem, mpmath.mpf(value.evalf(60))) == reference, problem


@pytest.mark.parametrize(
    ("value", "shown", "answer"),
    [
        (417, "the length of its path", 417),
        (-417, "the absolute value of", 417),
        (10**9 + 7, "is divided by $1000$", 7),
        (Fraction(35, 12), r"\frac", 47),
        (Fraction(3, 14), "100", 314),
        (Surd.of(0, 3, 5), "the square of", 45),
        (Surd.of(0, 30, 12), r"\sqrt", 63),
        (Surd.of(Fraction(-1, 2), Fraction(3, 4), 5), "no prime divides all of", 14),
    ],
)
def test_worked_examples(value, shown, answer):
    assert shown in Given().state(value, Rng("example"))
    assert Given().solve(value).reference == str(answer)


def test_the_question_takes_no_letter_that_the_problem_uses():
    problem = Given("Let $m + p = a$ and $u = n$.", "$q$").state(Fraction(35, 12), Rng("letters"))
    assert set(re.search(r"\\frac\{(\w)\}\{(\w)\}", problem).groups()).isdisjoint("mpaunq")
