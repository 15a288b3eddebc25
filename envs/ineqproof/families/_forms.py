"""Polynomials whose values can be chosen freely, from which the families build sums of squares."""

from collections.abc import Sequence

from math_gym.episode.generated import Rng

from ..._algebra import Rational, nonzero
from ._expressions import Expression, Operand, total


def triangular_forms(
    rng: Rng, point: dict[Expression, Rational], *, crossed: bool, curved: bool = False
) -> list[Expression]:
    """Each is one variable plus a polynomial in the later ones, and vanishes at the point.

    If they are `curved`, the first has a term of degree 2.
    """
    letters, forms = list(point), []
    for place, letter in enumerate(letters):
        later = letters[place + 1 :] if crossed else []
        terms = [each * (rng.integer(-2, 2) if index else nonzero(rng, 3)) for index, each in enumerate(later)]
        if curved and not place:
            terms = [later[0] * later[-1] * nonzero(rng, 2)]
        form = letter + total(terms)
        forms.append(form - form.at(point))
    return forms


def point_where(
    letters: Sequence[Expression], forms: Sequence[Expression], values: Sequence[Rational]
) -> dict[Expression, Rational]:
    """Where triangular forms take these values."""
    point = dict.fromkeys(letters, values[0])
    for letter, form, value in reversed(list(zip(letters, forms, values, strict=True))):
        point[letter] += value - form.at(point)
    return point


def squares(weights: Sequence[Rational], forms: Sequence[Operand]) -> Expression:
    return total(form**2 * weight for weight, form in zip(weights, forms, strict=True))
