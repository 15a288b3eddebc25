"""Lattice points in a rectangle with round holes, farther apart than farthest-point choices put them."""

from dataclasses import asdict, astuple, dataclass
from functools import lru_cache
from itertools import combinations, product

from math_gym.episode.generated import Family, Rng, Solution

from ._solutions import record_solution

Point = tuple[int, int]

# For each level: the fewest points (up to two more are drawn), the shortest side, and the number of holes.
_LEVELS = {1: (6, 20, 3), 2: (9, 23, 4), 3: (12, 26, 5), 4: (15, 29, 6), 5: (18, 32, 7)}
_GREEDY_RUNS = 40
_SEARCH_STEPS = 6000

_REGIONS = (
    "Call a point $(x, y)$ with integer coordinates *free* if {box}, and it satisfies all of\n\n{holes}",
    "A plate with round holes has a *free* site at each pair of integers $(x, y)$ with {box} for which all of these "
    "hold:\n\n{holes}",
    "Masts may stand only on the *free* points of a field with ponds. These are the integer points $(x, y)$ with {box} "
    "that meet every one of the conditions\n\n{holes}",
)
_REQUESTS = (
    "The best known choice of {count} free points has a least squared distance of {record} between two of them. "
    "Find {count} free points that do better.",
    "Choose {count} free points so that the squared distance between any two is greater than {record}.",
    "A quick search placed {count} free points with all squared distances at least {record}. Place {count} so that "
    "all squared distances exceed {record}.",
    "Spread {count} free points as far apart as you can. The record for the smallest squared distance between two of "
    "them is {record}. Beat it.",
)
_FORMAT = """The metric is the smallest squared Euclidean distance between two of the points. Answer in this form:

```python
def proposed_solution():
    return [[x, y], ...]  # the points, as pairs of integers in any order
```"""


@dataclass(frozen=True)
class Region:
    count: int
    width: int
    height: int
    holes: tuple[tuple[int, int, int], ...]
    """The centre and radius of each. Its rim is not part of a hole."""


class SpreadPoints(Family[Region]):
    """Lattice points in a rectangle with round holes, to be spread farther apart than a greedy search managed.

    The levels go from 6 points to 20, in a larger rectangle with more holes.
    """

    name = "spread_points"

    def draw(self, rng: Rng, level: int) -> Region:
        fewest, side, hole_count = _LEVELS[level]
        width, height = rng.integer(side, side + 16), rng.integer(side, side + 16)
        holes: list[tuple[int, int, int]] = []
        while len(holes) < hole_count:
            x, y, radius = rng.integer(1, width - 1), rng.integer(1, height - 1), rng.integer(3, 7)
            if all((x - a) ** 2 + (y - b) ** 2 > max(radius, other) ** 2 for a, b, other in holes):
                holes.append((x, y, radius))
        return Region(fewest + rng.integer(0, 2), width, height, tuple(sorted(holes)))

    def solve(self, parameters: Region) -> Solution | None:
        baseline = self.baseline(parameters)
        winner = _improve(parameters, baseline, Rng(f"search {self.key(parameters)}"))
        if winner is None:
            return None
        region = {**asdict(parameters), "holes": [list(hole) for hole in parameters.holes]}
        return record_solution([list(point) for point in sorted(winner)], _spread(baseline), region)

    def state(self, parameters: Region, rng: Rng) -> str:
        box = rf"$0 \le x \le {parameters.width}$ and $0 \le y \le {parameters.height}$"
        holes = "\n".join(rf"- $(x - {x})^2 + (y - {y})^2 \ge {radius**2}$" for x, y, radius in parameters.holes)
        request = rng.choice(_REQUESTS).format(count=parameters.count, record=_spread(self.baseline(parameters)))
        return f"{rng.choice(_REGIONS).format(box=box, holes=holes)}\n\n{request}\n\n{_FORMAT}"

    def size(self, parameters: Region) -> int:
        return parameters.count

    def key(self, parameters: Region) -> str:
        return repr(astuple(parameters))

    def baseline(self, parameters: Region) -> list[Point]:
        """The best farthest-point run. Those from the corners are tried too, since a policy tries them first."""
        return list(_best_greedy_run(parameters, self.key(parameters)))


def _sites(region: Region) -> list[Point]:
    return [
        (x, y)
        for x, y in product(range(region.width + 1), range(region.height + 1))
        if all((x - a) ** 2 + (y - b) ** 2 >= radius**2 for a, b, radius in region.holes)
    ]


def _spread(points: list[Point]) -> int:
    return min((x - a) ** 2 + (y - b) ** 2 for (x, y), (a, b) in combinations(points, 2))


@lru_cache(maxsize=1)  # the statement needs it again, straight after the solution
def _best_greedy_run(region: Region, key: str) -> tuple[Point, ...]:
    sites = _sites(region)
    corners = [
        min((abs(x - a) + abs(y - b), (x, y)) for x, y in sites)[1]
        for a, b in product((0, region.width), (0, region.height))
    ]
    starts = [sites[0], *corners, *Rng(f"baseline {key}").sample(sites, _GREEDY_RUNS)]
    best: list[Point] = []
    record = 0
    for start in starts:
        points = [start]
        # A site no farther from the chosen points than the record can't be part of a better run.
        gaps = [(region.width**2 + region.height**2, x, y) for x, y in sites]
        while len(points) < region.count:
            a, b = points[-1]
            gaps = [
                (gap if gap < new else new, x, y)
                for gap, x, y in gaps
                if (new := (x - a) * (x - a) + (y - b) * (y - b)) > record
            ]
            if not gaps:
                break
            points.append(max(gaps)[1:])
        else:
            best, record = points, _spread(points)
    return tuple(best)


def _improve(region: Region, start: list[Point], rng: Rng) -> list[Point] | None:
    """Move one point at a time, never adding to the shortfall of the distances, until all exceed those at the start."""
    sites = _sites(region)
    free, points, goal = set(sites), list(start), _spread(start) + 1

    def shortfall(x: int, y: int, others: list[Point]) -> int:
        return sum(goal - gap for a, b in others if (gap := (x - a) ** 2 + (y - b) ** 2) < goal)

    total = sum(shortfall(x, y, points[:index]) for index, (x, y) in enumerate(points))
    for _ in range(_SEARCH_STEPS):
        x, y = moved = points.pop(rng.integer(0, len(points) - 1))
        target = (x + rng.integer(-2, 2), y + rng.integer(-2, 2)) if rng.integer(0, 7) else rng.choice(sites)
        if target in free and (change := shortfall(*target, points) - shortfall(x, y, points)) <= 0:
            moved, total = target, total + change
        points.append(moved)
        if not total:
            return points
    return None
