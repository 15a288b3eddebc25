"""Judges IneqProof's generated tasks in floating point, and lists the submissions that take no thought.

Run as a script, with the number of tasks for each family and level, it prints the share that each shortcut wins.
"""

import runpy
import sys
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import scipy.optimize

from math_gym import check_proof
from math_gym.envs.ineqproof.families import FAMILIES
from math_gym.episode.generated import FIRST_TRAINING_SEED, LEVELS

BARE_PROOFS = ("qed", "qed by rest", "qed by squaring", "qed by squaring: rest", "qed by h1*rest", "qed by h1 + rest")
_RELATIONS = {(0, 1): ">=", (-1, 0): "<=", (1, 1): ">", (-1, -1): "<", (0, 0): "=", (-1, 1): "none"}
_ROOM = 1e-9
"""By which a condition may be missed."""


@cache
def _numeric():
    """An evaluator of statements that shares no code with the kernel or with the families."""
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/proofs/statements.py"))


def read(statement):
    return _numeric()["Statement"](statement)


def value(constant):
    return float(_numeric()["function"](constant)({}))


def verdict(task, proof):
    return check_proof(statement=task.metadata["statement"], proof=proof)


def parts(task):
    """The reference's answer, the steps of its proof, and its witnesses."""
    answer, *lines = task.reference.splitlines()
    witnesses = [line for line in lines if line.startswith("witness")]
    return answer.removeprefix("answer "), [line for line in lines if line not in witnesses], witnesses


def _misses(statement, point, room):
    at = statement.at(point)
    gaps = [(left(at) - right(at), symbol) for left, right, symbol in statement.conditions]
    return not all({"=": abs(gap) <= room, ">=": gap >= -room, ">": gap > 0}[symbol] for gap, symbol in gaps)


def least_gaps(statement, sign=1, *, starts, all_equal=False):
    """The local minima of the goal's larger side less its smaller, with C = 0, from one seeded start after another."""
    rng, count = np.random.default_rng(0), len(statement.names)

    def point(free):
        return np.repeat(free, count) if all_equal else free

    def difference(left, right, room=0):
        return lambda free: left(at := statement.at(point(free), C=0)) - right(at) + room

    gap = difference(statement.left, statement.right)
    conditions = [
        {
            "type": "eq" if symbol == "=" else "ineq",
            "fun": difference(left, right, {">": -1e-7, ">=": _ROOM, "=": 0}[symbol]),
        }
        for left, right, symbol in statement.conditions[sum(statement.signed) :]
    ]
    for _ in range(starts):
        signed = statement.signed[: 1 if all_equal else count]
        start = (
            rng.uniform(0.1, 1, len(signed))
            * rng.choice((2, 8))
            * np.where(signed, 1, rng.choice((-1, 1), len(signed)))
        )
        with np.errstate(all="ignore"):
            size = max(1, abs(gap(start)) / 100)
            found = scipy.optimize.minimize(
                lambda free, size=size: sign * gap(free) / size,
                start,
                method="SLSQP",
                bounds=[(1e-7 if each else -1e4, 1e4) for each in signed],
                constraints=conditions,
                options={"ftol": 1e-12, "maxiter": 150},
            ).x
            if not _misses(statement, point(found), 1e-7) and np.isfinite(gap(found)):
                yield sign * gap(found)


def _least(gaps, expected, tolerance):
    """The least of a few local minima, and of more for as long as it is above what is expected."""
    least = np.inf
    for count, gap in enumerate(gaps, start=1):
        least = min(least, gap)
        if count >= 3 and least < expected + tolerance:
            break
    return least


def confirms(task, answer, starts=60):
    """Whether a search that knows neither the proof nor the witness comes to this answer."""
    statement = read(task.metadata["statement"])
    if statement.is_largest is None:
        # The extremes of the difference are whole numbers.
        low, high = (sign * min(least_gaps(statement, sign, starts=4), default=np.nan) for sign in (1, -1))
        return _RELATIONS.get((np.sign(low.round(1)), np.sign(high.round(1)))) == answer
    expected = value(answer) * (1 if statement.is_largest else -1)
    tolerance = (1e-2 if "->" in task.reference else 1e-5) * max(1, abs(expected))
    return abs(_least(least_gaps(statement, starts=starts), expected, tolerance) - expected) < tolerance


def is_tight_at_a_plain_point(task):
    """Whether the constant can be read off where two or more variables are all equal, or where each is 0 or 1."""
    statement = read(task.metadata["statement"])
    expected, count = value(parts(task)[0]) * (1 if statement.is_largest else -1), len(statement.names)
    with np.errstate(all="ignore"):
        points = [each for each in np.array([*product((0.0, 1.0), repeat=count)]) if not _misses(statement, each, 0)]
        gaps = [statement.gap(each, C=0)[0] for each in points]
    gaps += least_gaps(statement, starts=2 * (count > 1), all_equal=True)
    return any(abs(gap - expected) < 1e-7 * max(1, abs(expected)) for gap in gaps)


def shortcuts_that_pay(task):
    """Each bare proof is handed the right answer and witnesses, so no way of guessing those could do better."""
    answer, _, witnesses = parts(task)
    if answer != "none":
        return [each for each in BARE_PROOFS if verdict(task, "\n".join([f"answer {answer}", each, *witnesses])).reward]
    statement = read(task.metadata["statement"])
    grid = np.array([*product((-1.0, 0.0, 0.5, 1.0, 2.0), repeat=len(statement.names))])
    signs = {np.sign(statement.gap(point)[0]) for point in grid if not _misses(statement, point, 0)}
    return ["none, at any two points with coordinates -1, 0, 1/2, 1 or 2"] if signs >= {-1, 1} else []


if __name__ == "__main__":
    count = int(sys.argv[1])
    for family, level in product(FAMILIES, LEVELS):
        tasks = [family.build(level, FIRST_TRAINING_SEED + seed)[0] for seed in range(count)]
        wins = Counter(shortcut for task in tasks for shortcut in shortcuts_that_pay(task))
        plain = sum(task.metadata["type"] == "bound" and is_tight_at_a_plain_point(task) for task in tasks)
        print(f"{family.name} {level}: of {count}, {plain} are tight at a plain point. Shortcuts won: {dict(wins)}")
