"""Tests each of IneqProof's formal statements against IneqMath's published answer, by a search in floating point.

    python benchmarks/proofs/statements.py [SPLIT...]

It prints each disagreement. The evaluator reads a statement's text, and shares no code with the kernel.
"""

import ast
import operator
import re
import sys
from functools import reduce

import numpy as np

from math_gym.envs.ineqmath import IneqMath
from math_gym.envs.ineqproof import IneqProof, NotUnderstood
from math_gym.envs.ineqproof._formulas import Formula

THOROUGH = {"points": 4000, "rounds": 150}
OPTIONS = dict(zip("ABCDEF", ("<=", ">=", "=", "<", ">", "none"), strict=True))
ROUNDING = 1e-11
"""A gap below this share of the two sides' size may be rounding error."""

OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    "sqrt": np.sqrt,
    "cbrt": np.cbrt,
    "abs": np.abs,
    "root": lambda x, n: np.sign(x) * np.abs(x) ** (1 / n) if n % 2 else x ** (1 / n),
    "max": lambda *values: reduce(np.maximum, values),
    "min": lambda *values: reduce(np.minimum, values),
}


def function(text):
    """From an expression to a function of a dict of arrays."""

    def build(node):
        match node:
            case ast.Constant(value):
                return lambda _: np.float64(value)
            case ast.Name(name):
                return operator.itemgetter(name)
            case ast.BinOp(left, sign, right):
                operation, left, right = OPERATIONS[type(sign)], build(left), build(right)
                return lambda at: operation(left(at), right(at))
            case ast.UnaryOp(sign, operand):
                operation, parts = OPERATIONS[type(sign)], [build(operand)]
            case ast.Call(ast.Name(name), arguments):
                operation, parts = OPERATIONS[name], list(map(build, arguments))
        return lambda at: operation(*(part(at) for part in parts))

    return build(ast.parse(text.replace("^", "**").replace("lambda", "lambda_"), mode="eval").body)


def relation(text):
    """Its larger side, its smaller, and `>`, `>=`, `=`, `!=` or `?`."""
    left, symbol, right = re.split(r" ([<>!]?=|[<>?]) ", text)
    left, right = (right, left) if "<" in symbol else (left, right)
    return function(left), function(right), symbol.replace("<", ">")


class Statement:
    def __init__(self, text):
        self.conditions, self.is_largest = [], None
        for line in text.splitlines():
            word, rest = line.split(" ", 1)
            if word == "find":
                self.is_largest = "largest" in rest
            elif word == "prove":
                self.left, self.right, _ = relation(rest)
            elif ":" in rest:
                self.conditions.append(relation(rest.partition(": ")[2]))
            else:
                names, symbol, _ = rest.rsplit(" ", 2)
                self.conditions += [relation(f"{name} {symbol} 0") for name in names.split(", ")]
        formulas = re.sub(r"(?m)^(given( \w+:)?|prove|find .*)", "", text).replace("lambda", "lambda_")
        self.names = sorted(set(re.findall(r"[A-Za-z]\w*", formulas)) - {"C", *OPERATIONS})
        self.signed = [bool(re.search(rf"(?m)^given [^:\n]*\b{name}\b[^:\n]*$", text)) for name in self.names]
        self.equalities = [(left, right) for left, right, symbol in self.conditions if symbol == "="]

    def at(self, points, **constant):
        return dict(zip(self.names, points.T, strict=True)) | constant

    def gap(self, points, **constant):
        """The goal's larger side less its smaller, and their size."""
        left, right = (side(self.at(points, **constant)) for side in (self.left, self.right))
        return left - right, np.abs(left) + np.abs(right)

    def within(self, points, margin):
        """Move the points onto the equalities, and keep those that meet the strict conditions by the margin."""
        for _ in range(12 if self.equalities else 0):
            points = self._newton_step(points)
        size, at = np.abs(points), self.at(points)
        keep = ((size < 1 / margin) & ((size > 1e-9) | (size == 0))).all(axis=1)
        for left, right, symbol in self.conditions:
            gap, size = left(at) - right(at), np.abs(left(at)) + np.abs(right(at))
            tests = {">": gap > margin, ">=": gap >= 0, "!=": np.abs(gap) > margin, "=": np.abs(gap) <= 1e-14 * size}
            keep &= tests[symbol] & np.isfinite(gap)
        return points[keep]

    def _newton_step(self, points):
        """Each coordinate moves by a factor, so that it keeps its sign."""

        def residuals(points):
            at = self.at(points)
            return np.stack([left(at) - right(at) for left, right in self.equalities], axis=1)

        here = residuals(points)
        slopes = np.stack([(residuals(points * (1 + 1e-7 * e)) - here) / 1e-7 for e in np.eye(len(self.names))], axis=2)
        gram = np.nan_to_num(slopes @ slopes.transpose(0, 2, 1), posinf=0, neginf=0)
        gram = gram * (1 + 1e-12 * np.eye(len(self.equalities))) + 1e-200 * np.eye(len(self.equalities))
        step = (slopes.transpose(0, 2, 1) @ np.linalg.solve(gram, here[..., None]))[..., 0]
        return points * np.exp(-np.clip(step, -2, 2))

    def least(self, objective, *, points, rounds, margin=1e-8):
        """The least value that a seeded random search finds, and where. It is infinite if no point is in the domain."""
        rng, shape = np.random.default_rng(0), (points, len(self.names))
        trial = np.exp(rng.normal(size=shape) * rng.choice([0.3, 1, 2, 6], (points, 1)))
        trial = np.where(rng.random(shape) < 0.2, rng.integers(0, 4, shape), trial)
        trial = np.where(rng.random(shape) < 0.3, trial[:, :1], trial)
        trial *= np.where(self.signed, 1, rng.choice([-1, 1, 1], shape))
        best, shape = trial[:0], (points // 4, len(self.names))
        for _ in range(rounds):
            best = np.concatenate([best, self.within(trial, margin)])
            values = np.nan_to_num(objective(best), nan=np.inf, posinf=np.inf, neginf=np.inf)
            order = np.argsort(values)[: points // 40]
            if not len(best := best[order]):
                return np.inf, {}
            # A step along the line between two good points can follow a narrow valley.
            start, other = best[rng.integers(len(best), size=(2, shape[0]))]
            noise = rng.normal(size=shape) * (rng.random(shape) < 0.7) * 10 ** rng.uniform(-6, 0.5, (shape[0], 1))
            trial = (start + (start - other) * rng.choice([0, 0, -0.5, 1], (shape[0], 1))) * np.exp(noise)
        return values[order[0]], {name: float(f"{value:.6g}") for name, value in self.at(best[0]).items()}


def bound_disagreement(statement, answer, effort):
    def slack(points, is_binding):
        """How far the constant could move before the goal fails at each point."""
        gap, size = statement.gap(points, C=answer)
        slope = (statement.gap(points, C=answer + 1)[0] - gap) * (-1 if statement.is_largest else 1)
        is_counted = (slope > 1e-9 * size) == is_binding
        return np.where(is_counted, (gap + ROUNDING * size) / (slope if is_binding else size), np.inf)

    room, point = statement.least(lambda points: slack(points, True), **effort)
    if room == np.inf:
        return "no point was found that bounds the constant"
    if not -1e-6 < room / max(1, abs(answer)) < 2e-3:
        return f"the best constant found is {answer + (room if statement.is_largest else -room):.6g}, at {point}"
    room, point = statement.least(lambda points: slack(points, False), **effort | {"rounds": 3})
    return f"it fails at {point}" if room < -1e-6 else None


def relation_disagreement(statement, answer, effort):
    def share(points):
        gap, size = statement.gap(points)
        return gap / (size + 1e-3)

    (low, at_low), (high, at_high) = (statement.least(lambda p, s=s: s * share(p), **effort) for s in (1, -1))
    if low == np.inf:
        return "no point was found in the domain"
    found = {(True, True): "none", (True, False): "<", (False, True): ">", (False, False): "="}[
        low < -1e-7, high < -1e-7
    ]
    where = f"the left side is least at {at_low} and greatest at {at_high}"
    if found in ("<", ">"):
        # Near the edge of an open domain, the sides may come as close as they like without meeting.
        closest, point = statement.least(lambda points: np.abs(share(points)), margin=0.02, **effort)
        if closest < 1e-7:
            found, where = f"{found}=", f"the sides are equal at {point}"
    return None if found == answer else f"the relation found is {found}: {where}"


def disagreement(text, published, **effort):
    """What speaks against the published answer, or None."""
    statement = Statement(text)
    with np.errstate(all="ignore"):
        if statement.is_largest is None:
            return relation_disagreement(statement, OPTIONS[published[1]], effort)
        try:
            answer = Formula(published).relations[0].right
        except NotUnderstood as error:
            return f"the published answer can't be read: {error}"
        if answer.names:
            return "the published answer is not a constant"
        return bound_disagreement(statement, function(str(answer))({}), effort)


def disagreements(split, **effort):
    """For each task of the split: its id, the published answer, and what speaks against that or None."""
    published = IneqMath().load(split)
    for task in IneqProof().load(split):
        answer = published.find(task.id).reference
        yield task.id, answer, disagreement(task.metadata["statement"], answer, **effort)


if __name__ == "__main__":
    for split in sys.argv[1:] or ["test"]:
        agreed = []
        for task_id, answer, objection in disagreements(split, **THOROUGH):
            agreed.append(objection is None)
            if objection:
                print(f"{split} {task_id}: published {answer}, but {objection}", flush=True)
        print(f"{split}: {sum(agreed)} of {len(agreed)} statements agree with the published answer.")
