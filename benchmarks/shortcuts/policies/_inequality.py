"""Reads an inequality, so that it can be evaluated in floating point, and finds the plain points to try."""

import runpy
from functools import lru_cache
from itertools import product
from pathlib import Path

import numpy as np

from math_gym.envs.ineqproof import NotUnderstood
from math_gym.envs.ineqproof._formulas import Formula

from ._text import BLANK, formulas

_Statement = runpy.run_path(str(Path(__file__).parents[2] / "proofs/statements.py"))["Statement"]


class Inequality(_Statement):
    """Each method takes an array with a row for each point."""

    @np.errstate(all="ignore")
    def slacks(self, points):
        """For each condition, its larger side less its smaller."""
        at = self.at(points)
        return [left(at) - right(at) for left, right, _ in self.conditions]

    def allows(self, points):
        allowed = np.ones(len(points), dtype=bool)
        for slack, (*_, symbol) in zip(self.slacks(points), self.conditions, strict=True):
            allowed &= {"=": abs(slack) < 1e-9, ">=": slack > -1e-9, ">": slack > 0, "!=": slack != 0}[symbol]
        return allowed

    @np.errstate(all="ignore")
    def differences(self, points):
        """The left side less the right, with rounding errors taken for zero."""
        gap, size = self.gap(points)
        return np.where(abs(gap) <= 1e-11 * size, 0, gap)

    @np.errstate(all="ignore")
    def constants(self, points):
        """The C that makes the sides equal."""
        without, with_one = (self.gap(points, C=each)[0] for each in (0.0, 1.0))
        return without / (without - with_one)

    def tightest(self, points):
        """The allowed point that bounds C best, or None."""
        points = points[self.allows(points) & np.isfinite(self.constants(points))]
        return points[np.argmin(self.constants(points) * (1 if self.is_largest else -1))] if len(points) else None

    def diagonal(self, values):
        return np.outer(values, np.ones(len(self.names)))

    def grid(self, values):
        return np.array([*product(values, repeat=len(self.names))], dtype=float)

    def equal_point(self):
        """Where the variables are all equal: on the equality that is given, or else where C is bounded best."""
        values = np.geomspace(1e-3, 1e3, 301)
        values = np.concatenate([-values[::-1], values]) if not any(self.signed) else values
        equalities = [index for index, (*_, symbol) in enumerate(self.conditions) if symbol == "="]
        if equalities:
            signs = np.sign(self.slacks(self.diagonal(values))[equalities[0]])
            crossings = np.flatnonzero(signs[:-1] != signs[1:])
            return self.tightest(self.diagonal([self._root(equalities[0], *values[at : at + 2]) for at in crossings]))
        for _ in range(5):
            if (best := self.tightest(self.diagonal(values))) is None:
                return None
            place = np.searchsorted(values, best[0])
            values = np.linspace(values[max(place - 1, 0)], values[min(place + 1, len(values) - 1)], 101)
        return best

    def _root(self, condition, low, high):
        for _ in range(6):
            values = np.linspace(low, high, 501)
            signs = np.sign(self.slacks(self.diagonal(values))[condition])
            place = np.argmax(signs[:-1] != signs[1:])
            low, high = values[place : place + 2]
        return low


@lru_cache(4096)
def inequality(statement):
    """From a formal statement, or from a problem that asks for a constant C or for a relation. Otherwise None."""
    if statement.startswith(("given ", "find ", "prove ")):
        return Inequality(statement)
    if BLANK not in statement and "constant $C$" not in statement:
        return None
    try:
        relations = [
            relation for each in formulas(statement.split("Options:")[0]) for relation in Formula(each).relations
        ]
    except NotUnderstood:
        return None
    goals = [each for each in relations if each.symbol == "?" or "C" in each.names]
    if len(goals) != 1:
        return None
    (goal,) = goals
    lines = [f"given {', '.join(sorted(goal.names - {'C'}))} > 0"] if "positive real" in statement else []
    lines += [f"given h: {each.left} {each.symbol} {each.right}" for each in relations if each is not goal]
    if goal.symbol != "?":
        is_largest = any(f"{word} constant" in statement for word in ("largest", "greatest", "maximal"))
        lines.append(f"find {'largest' if is_largest else 'smallest'} C")
    return Inequality("\n".join([*lines, f"prove {goal.left} {goal.symbol} {goal.right}"]))
