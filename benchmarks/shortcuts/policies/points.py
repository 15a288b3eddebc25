"""A constant or a relation that is read off at one point."""

import zlib
from fractions import Fraction

import numpy as np
import scipy.optimize

from . import ANSWER, fitted, fixed
from ._inequality import inequality
from ._tree import table, tree


def roots_near(value):
    """Fractions, each with the index of a root that brings it to the size of the value. The plainest is first."""
    powers = ((abs(value) ** index, index) for index in range(1, 7))
    near = ((Fraction(power).limit_denominator(10**4), power, index) for power, index in powers)
    return [(fraction, index) for fraction, power, index in near if abs(fraction - power) <= 1e-11 * max(power, 1)][:2]


def _bound_at(choose):
    def submit(statement):
        found = inequality(statement)
        if found is None or found.is_largest is None or (point := choose(found)) is None:
            return None
        if not np.isfinite(value := float(found.constants(point[None])[0])):
            return None
        sign = "-" * (value < 0)
        exact = [
            f"{sign}{each}" if index == 1 else f"{sign}({each})^{{1/{index}}}" for each, index in roots_near(value)
        ]
        return exact or f"{value:.12f}"

    return submit


BOUND_POINTS = {
    "all ones": lambda found: found.diagonal([1])[0],
    "all zeros": lambda found: found.diagonal([0])[0],
    # With one variable, the best of these points is the whole problem.
    "the best point with equal variables": lambda found: found.equal_point() if len(found.names) > 1 else None,
    "the best small whole numbers": lambda found: found.tightest(found.grid(range(-3, 4))),
}
for _name, _choose in BOUND_POINTS.items():
    fixed(f"the constant at {_name}", ANSWER)(_bound_at(_choose))


def _random(found, statement, reach, count=1):
    rng = np.random.default_rng(zlib.crc32(statement.encode()))
    return rng.uniform(np.where(found.signed, 0, -reach), reach, (count, len(found.names)))


def _allowed(found, statement):
    """A random point that meets the conditions, near where they have most room, or else one that doesn't."""
    points = _random(found, statement, 1, 400)
    if not any(found.signed) and found.conditions:
        points += scipy.optimize.minimize(lambda point: -min(found.slacks(point[None]))[0], points[0]).x
    return points[[np.argmax(found.allows(points))]]


def _signs(found, point):
    return str(np.sign(found.differences(point)[0])), found.allows(point)[0]


def _values(found, point):
    gap, slack = found.differences(point)[0], min((each[0] for each in found.slacks(point)), default=0)
    return tuple(np.nan_to_num([np.sign(gap), gap, abs(gap), slack]).tolist())


def _relation_at(choose, observe, classifier):
    """What is observed at the point is mapped to the option that went with it in the examples."""

    def outcome(statement):
        found = inequality(statement)
        return observe(found, choose(found, statement)) if found and found.is_largest is None else None

    def fit(examples):
        rows = [(seen, reference) for statement, reference in examples if (seen := outcome(statement))]
        if not rows:
            return None
        predict = classifier(rows)
        return lambda statement: (seen := outcome(statement)) and predict(seen)

    return fit


_RELATION_POINTS = {
    "all ones": lambda found, _: found.diagonal([1]),
    "all zeros": lambda found, _: found.diagonal([0]),
    "a random point with equal variables": lambda found, text: found.diagonal(_random(found, text, 10)[:, 0]),
    "a random point within 3": lambda found, text: _random(found, text, 3),
    "a random point within 10": lambda found, text: _random(found, text, 10),
}
for _name, _choose in _RELATION_POINTS.items():
    fitted(f"the relation by the sign at {_name}", ANSWER)(_relation_at(_choose, _signs, table))
    fitted(f"the relation by the values at {_name}", ANSWER, is_slow=True)(_relation_at(_choose, _values, tree))

# Where the conditions hold, `<`, `=` and `>` each fix the sign. So logic alone pays for three options of the six.
fitted("the relation by the sign at a point found to meet the conditions", ANSWER, is_slow=True, is_limited=False)(
    _relation_at(_allowed, _signs, table)
)
