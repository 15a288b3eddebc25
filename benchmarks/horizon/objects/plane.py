"""Full-size objects in the plane."""

import random
from collections.abc import Callable


def comellas_yebra() -> object:
    """The record Heilbronn configuration."""
    root = (27 + 3 * 57**0.5) ** (1 / 3)
    x = 1 - root / 6 - 1 / root
    y = 2 * x * x - 3 * x + 0.5
    side = [(x, 0), (1 - x, 0), (0.5, y)]
    return [point for a, b in side for point in ([a, b], [1 - b, a], [1 - a, 1 - b], [b, 1 - a])]


def triangles() -> object:
    """Intercepts that make most pairs of edges cross, which is more work than the record."""
    rng = random.Random(0)
    return {"intercepts": [-slope / 256 + rng.random() / 128 for slope in range(128)]}


def drawings() -> object:
    """As many drawings as are allowed. The work depends on the size of the coordinates, not on the crossings."""
    rng = random.Random(0)
    points = [[[rng.getrandbits(256), rng.getrandbits(256)] for _ in range(99)] for _ in range(10)]
    return {"drawings": [{"n": 99, "points": drawing} for drawing in points]}


OBJECTS: dict[str, Callable[[], object]] = {
    "heilbronn_n12": comellas_yebra,
    "keich_thin_triangles_128": triangles,
    "crossing_number_kn": drawings,
}
