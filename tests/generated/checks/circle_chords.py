"""Draw the figure in the complex plane to 120 digits, and recognise the fraction."""

import re
from fractions import Fraction

import mpmath
from generated.reading import fraction_answer


def confirms(task):
    text = re.sub(r"\\overline\{(\w+)\}", r"\1", task.problem).replace("$", "")
    with mpmath.workdps(120):
        c, a, b = (mpmath.mpf(re.search(rf"{side} = (\d+)", text)[1]) for side in ("AB", "BC", "CA"))
        apex = c * mpmath.expj(mpmath.acos((a * a + c * c - b * b) / (2 * a * c)))
        points = {"A": apex, "B": mpmath.mpc(0), "C": mpmath.mpc(a)}
        centre = mpmath.mpc(a / 2, (c * c - a * apex.real) / (2 * apex.imag))
        for sentence in text.split(". ")[1:]:
            _construct(sentence, points, centre)
        start, end = re.search(r"([A-Z])([A-Z])\^2", text).groups()
        value = abs(points[start] - points[end]) ** 2
        exact = Fraction(mpmath.nstr(value, 110)).limit_denominator(10**30)
        assert abs(value * exact.denominator - exact.numerator) < 1e-70
    return fraction_answer(task.problem, exact) == int(task.reference)


def _construct(sentence, points, centre):
    if found := re.search(r"(\w) (?:be|is) the midpoint of (\w)(\w)", sentence):
        points[found[1]] = (points[found[2]] + points[found[3]]) / 2
    elif found := re.search(r"(\w)(\w) : \2(\w) = (\d+) : (\d+)", sentence):
        near, far = int(found[4]), int(found[5])
        points[found[2]] = (far * points[found[1]] + near * points[found[3]]) / (near + far)
    elif found := re.search(r"bisector of \\angle (\w)(\w)(\w) \w+ \1\3 at (\w)", sentence):
        left, vertex, right = (points[name] for name in found.groups()[:3])
        direction = mpmath.sign(left - vertex) + mpmath.sign(right - vertex)
        steps = ((left - vertex) / (right - left)).imag / (direction / (right - left)).imag
        points[found[4]] = vertex + steps * direction
    elif found := re.match(r"(?:Line|Segment) (\w)(\w) .* at (\w)$", sentence):
        start = points[found[1]]
        direction = mpmath.sign(points[found[2]] - start)
        points[found[3]] = start + 2 * ((centre - start) / direction).real * direction
    else:
        assert re.search(r"\^2|remainder", sentence), sentence
