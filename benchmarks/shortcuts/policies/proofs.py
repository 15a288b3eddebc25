"""Proofs from fixed templates, with an answer and witnesses that are read off at plain points."""

import re

import numpy as np

from . import PROOF, fixed
from ._inequality import inequality
from .points import BOUND_POINTS, roots_near

_BARE = ("qed", "qed by rest", "qed by amgm({terms}) + rest")
_OTHERS = (
    "qed by amgm({left}) + rest",
    "qed by amgm({terms})",
    "qed by squaring",
    "qed by squaring: rest",
    "qed by h1*rest",
    "qed by h1 + rest",
    "qed by abs({left} - ({right}))",
    "qed by abs({right} - ({left}))",
)
_SMALL = (0, 1, -1, 0.5, 2, -2, 3, -3)


def _exact(value):
    """In the proof language, or None."""
    if not np.isfinite(value) or not (near := roots_near(float(value))):
        return None
    fraction, index = near[0]
    return "-" * int(value < 0) + (str(fraction) if index == 1 else f"root({fraction}, {index})")


def _witness(found, point):
    values = [_exact(each) for each in point]
    return "witness " + ", ".join(map("{} = {}".format, found.names, values)) if all(values) else None


def _terms(side):
    """The side, with a comma for each plus sign outside brackets."""
    return re.sub(
        r" \+ ", lambda at: ", " if side.count("(", 0, at.end()) == side.count(")", 0, at.end()) else at[0], side
    )


def _filled(templates, statement, answer, witnesses):
    left, right = re.split(r" [<>?]=? ", re.sub(r"\bC\b", f"({answer})", statement.rpartition("prove ")[2]))
    steps = [each.format(left=left, right=right, terms=_terms(left)) for each in templates]
    return ["\n".join([f"answer {answer}", step, *witnesses]) for step in steps]


@np.errstate(all="ignore")
def _is_beaten(found, point):
    """Whether an allowed point nearby shows that the bound which is tight at this one is false."""
    steps = np.random.default_rng(0).normal(size=(200, len(point))) * np.geomspace(0.01, 3, 200)[:, None]
    value, others = found.constants(point[None])[0], found.constants(found.within(point + steps, 1e-8))
    return any((value - others) * (1 if found.is_largest else -1) > 1e-6 * (1 + abs(value)))


def _bound_at(choose, templates):
    def submit(statement):
        found = inequality(statement)
        if found.is_largest is None or (point := choose(found)) is None or not found.allows(point[None])[0]:
            return None
        # A point that a search has found is right to only half the digits.
        answer, witness = (
            _exact(found.constants(point[None])[0]),
            _witness(found, point) or _witness(found, point.round(4)),
        )
        if not (answer and witness):
            return None
        # The kernel takes some 20 ms to refuse a template, and no template proves a false bound.
        return _filled(["qed"] if _is_beaten(found, point) else templates, statement, answer, [witness])

    return submit


for _name in ("the best point with equal variables", "the best small whole numbers"):
    fixed(f"a bare proof, tight at {_name}", PROOF)(_bound_at(BOUND_POINTS[_name], _BARE))
    fixed(f"a proof from a template, tight at {_name}", PROOF, is_slow=True)(_bound_at(BOUND_POINTS[_name], _OTHERS))


def _witnesses_by_sign(found):
    """For each sign that the difference of the sides takes at an allowed point with small coordinates, one of them."""
    points = found.grid(_SMALL)
    points = points[found.allows(points)]
    signs = np.sign(found.differences(points))
    return {sign: _witness(found, points[np.argmax(signs == sign)]) for sign in (-1, 0, 1) if sign in signs}


@fixed("none, with witnesses at small numbers", PROOF)
def none_at_fixed_points(statement):
    if (found := inequality(statement)).is_largest is not None:
        return None
    witnesses = _witnesses_by_sign(found)
    return "\n".join(["answer none", *(witnesses[sign] for sign in (-1, 1) if sign in witnesses)])


@fixed("each relation, with a proof from a template", PROOF, is_slow=True)
def each_relation(statement):
    if (found := inequality(statement)).is_largest is not None:
        return None
    witnesses = list(_witnesses_by_sign(found).values())
    answers = {"=": [], "<": [], ">": []} | ({"<=": witnesses, ">=": witnesses} if len(witnesses) == 2 else {})
    return [each for answer in answers for each in _filled(_BARE + _OTHERS, statement, answer, answers[answer])]
