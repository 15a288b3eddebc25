"""A figure in the complex plane, built from free numbers: either arrays of floats, for many tries at once, or mpfs."""

from itertools import combinations

import mpmath
import numpy as np


class Figure:
    """Each method that places something takes the freedom that it needs from `unknowns`."""

    def __init__(self, unknowns, scale):
        self.lib = mpmath if isinstance(unknowns[0], mpmath.mpf) else np
        self._unknowns, self._scale = unknowns, scale
        self.used = 0
        self.points, self.circles = {}, {}
        self.outline = ""
        """The vertices of the polygon that the statement opens with."""
        self.crease = ""
        self.zeros, self.positives = [], []
        """What must vanish, and what must be positive, for the figure to be the one described."""

    def free(self):
        self.used += 1
        return self._unknowns[self.used - 1]

    def length(self):
        return self._scale * self.lib.exp(self.free())

    def share(self):
        return 1 / (1 + self.lib.exp(self.free()))

    def direction(self):
        return self.lib.exp(2j * self.free())

    def anywhere(self):
        return self._scale * (self.free() + 1j * self.free())

    def at(self, names):
        return [self.points[name] for name in names]

    def place(self, names, *points):
        assert self.points.keys().isdisjoint(names), f"{names} is defined twice"
        self.points.update(zip(names, points, strict=True))

    def circle(self, name):
        """Its centre and radius. A new name is a free circle."""
        if name not in self.circles:
            self.circles[name] = (self.anywhere() if self.circles or self.points else 0j, self.length())
        return self.circles[name]

    def on_circle(self, name):
        centre, radius = self.circle(name)
        return centre + radius * self.direction()

    def equate(self, left, right):
        self.zeros.append((left - right) / (abs(left) + abs(right)))

    def between(self, point, start, end):
        share = ((point - start) / (end - start)).real
        self.positives += [share, 1 - share]

    def convex(self, corners):
        edges = zip(corners, [*corners[1:], corners[0]], strict=True)
        self.positives += [turn(a, b, c) for a, b in edges for c in corners if c is not a and c is not b]

    def angle(self, left, vertex, right):
        quotient = (left - vertex) / (right - vertex)
        return abs(np.angle(quotient) if self.lib is np else mpmath.arg(quotient))

    def is_proper(self):
        """Whether each try keeps its conditions, and its points and circles apart."""
        gaps = [abs(one - other) for one, other in combinations(self.points.values(), 2)]
        gaps += [abs(c - d) + abs(r - s) for (c, r), (d, s) in combinations(self.circles.values(), 2)]
        margins = [*self.positives, *(gap / self._scale for gap in gaps)]
        return np.all(np.broadcast_arrays(*(margin > 1e-6 for margin in margins), self._unknowns[0] < np.inf), axis=0)


def unit(vector):
    return vector / abs(vector)


def turn(a, b, c):
    """The sine of the turn from AB to AC."""
    return unit((c - a) / (b - a)).imag


def area(*corners):
    return abs(sum((corners[i - 1].conjugate() * corner).imag for i, corner in enumerate(corners))) / 2


def foot(point, a, b):
    return a + ((point - a) / (b - a)).real * (b - a)


def meet(a, b, c, d):
    """Of lines AB and CD."""
    return a + (b - a) * ((c - a) / (d - c)).imag / ((b - a) / (d - c)).imag


def bisector(left, vertex, right):
    """Two points of the line."""
    return vertex, vertex + unit(left - vertex) + unit(right - vertex)


def mediator(a, b):
    """Two points of the perpendicular bisector."""
    return (a + b) / 2, (a + b) / 2 + 1j * (b - a)


def circumcircle(a, b, c):
    centre = meet(*mediator(a, b), *mediator(b, c))
    return centre, abs(centre - a)


def incircle(a, b, *others):
    """The circle that touches side AB of a polygon, and the two sides next to it."""
    centre = meet(*bisector(others[-1], a, b), *bisector(a, b, others[0]))
    return centre, abs(centre - foot(centre, a, b))


def excircle(a, b, c):
    """The one opposite A."""
    centre = meet(*bisector(b, a, c), *bisector(2 * b - a, b, c))
    return centre, abs(centre - foot(centre, a, b))


def orthocentre(a, b, c):
    return meet(a, a + 1j * (c - b), b, b + 1j * (c - a))
