"""Each space is held as its orthogonal projector, in floating point, and the eigenvalue is found numerically."""

import re

import numpy as np
from generated.reading import formulas

IDENTITY = np.eye(4)


def confirms(task):
    shown = dict(
        each.split(" = ") for each in next(f for f in formulas(task.problem) if " = " in f).split(r", \qquad ")
    )
    if "U" in shown:
        space = _onto(vectors(shown["U"]))
    else:
        matrix = np.array([re.findall(r"-?\d+", row) for row in shown["A"].split(r"\\")], float)
        if "repeated eigenvalue" in task.problem:
            values = np.linalg.eigvals(matrix)
            repeated, _ = (each for each in values if sum(abs(values - each) < 1e-5) > 1)
            matrix = matrix - repeated.real * IDENTITY
        space = IDENTITY - _onto(matrix)
    if r"U \cap W" in task.problem:
        other = _onto(vectors(shown["W"]))
        space = IDENTITY - _onto(np.vstack([IDENTITY - space, IDENTITY - other]))
        if "orthogonal complement" in task.problem:
            space = other - space
    claimed = vectors(task.reference)
    return len(claimed) == round(space.trace()) and np.allclose(_onto(claimed), space, atol=1e-7, rtol=0)


def vectors(span):
    return [[int(entry) for entry in each.split(", ")] for each in re.findall(r"\((.+?)\)", span)]


def near_misses(reference):
    """A space that is tilted, larger or smaller. No axis lies in an answer."""
    (first, *rest), axis = vectors(reference), [1, 0, 0, 0]
    bases = [[[first[0] + 1, *first[1:]], *rest], [first, *rest, axis], rest]
    return [rf"\operatorname{{span}}\{{{', '.join(str(tuple(v)) for v in each)}\}}" for each in bases if each]


def _onto(rows):
    _, sizes, directions = np.linalg.svd(np.array(rows, float))
    kept = directions[: sum(sizes > 1e-7)]
    return kept.T @ kept
