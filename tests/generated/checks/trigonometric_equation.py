"""The roots in one turn are found numerically, as the places where the gap between the sides dips to zero."""

import numpy as np
from generated.checks._numerical import function_of
from generated.reading import formulas

TURN = 2 * np.pi
SAMPLES = 8000


def confirms(task):
    left, right = (
        function_of(side, np) for side in next(each for each in formulas(task.problem) if r"\left" in each).split("=")
    )

    def gap(x):
        return abs(left(x=x) - right(x=x))

    width = TURN / SAMPLES
    grid = (np.arange(SAMPLES) + 0.37) * width
    values = gap(grid)
    dips = grid[(values <= np.roll(values, 1)) & (values < np.roll(values, -1))]
    # Each dip is looked at again on a finer grid, which also parts two roots that lie close together.
    for _ in range(4):
        grid = dips[:, None] + np.linspace(-3 * width, 3 * width, 301)
        values, width = gap(grid), width / 50
        is_dip = (values[:, 1:-1] <= values[:, :-2]) & (values[:, 1:-1] < values[:, 2:])
        dips = np.unique(grid[:, 1:-1][is_dip & ((width > 1e-5) | (values[:, 1:-1] == values.min(1)[:, None]))])
    roots = dips[gap(dips) < 1e-7]
    members = np.concatenate([function_of(each, np)(k=np.arange(-99, 100)) for each in families(task.reference)])
    two_turns = np.concatenate([roots - TURN, roots])
    are_all_found = bool(len(roots)) and abs(two_turns[:, None] - members).min(1).max() < 1e-6
    return are_all_found and gap(members).max() < 1e-7


def families(reference):
    return [each.removeprefix("x = ") for each in reference.partition(r", \quad")[0].split(r" \text{ or } ")]


def near_misses(reference):
    """A family moved, thinned or added, and one left out."""
    first, *rest = families(reference)
    lists = [[rf"{first} + \frac{{\pi}}{{97}}", *rest], [first.replace("k", "(7k)"), *rest], rest]
    lists.append([first, *rest, r"\frac{\pi}{97} + 2k\pi"])
    return [r" \text{ or } ".join(f"x = {x}" for x in each) + r", \quad k \in \mathbb{Z}" for each in lists if each]
