"""Reads a problem of plane geometry as a construction with conditions, and solves for the figure from many starts.

Every figure that is found must give the same number, which is then refined to 50 digits. No theorem is used.
"""

import re
from functools import cache
from itertools import pairwise
from math import prod

import mpmath
import numpy as np
from generated.checks import _plane_circle_rules  # noqa: F401 (it adds to RULES)
from generated.checks import _plane_figure as geometry
from generated.checks._plane_figure import Figure
from generated.checks._plane_rules import RULES
from generated.endings import asked
from generated.reading import expression

_CIRCLE = r"\\(?:[oO]mega|[gG]amma|[sS]igma)(?:_\d)?"
_SHAPE = r"(?:triangle |quadrilateral |hexagon |octagon )?"
_QUANTITIES = {
    rf"area of {_SHAPE}\$(?:\\triangle )?(\w+)\$(?: before the fold)?": r"area;\1",
    rf"perimeter of {_SHAPE}\$(\w+)\$": r"perimeter;\1",
    r"(?:inradius|radius of the (?:incircle|inscribed circle)) of triangle \$(\w+)\$": r"inradius;\1",
    r"(?:circumradius|radius of the circumcircle) of triangle \$(\w+)\$": r"circumradius;\1",
    r"(?:exradius|radius of the excircle) opposite \$(\w)\$": r"exradius;\1",
    rf"radius of (?:\$({_CIRCLE})\$|the circle)": r"radius;\1",
    rf"distance between the centers of \$({_CIRCLE})\$ and \$({_CIRCLE})\$": r"distance;\1;\2",
    rf"distance from \$(\w)\$ to (?:the center of )?\$(\w|{_CIRCLE})\$": r"distance;\1;\2",
    r"length \$(\w)(\w)\$": r"distance;\1;\2",
    rf"length of a tangent from \$(\w)\$ to \$({_CIRCLE})\$": r"tangent;\1;\2",
    "length of the crease": "crease;",
}
_ATOM = re.compile(r"<[^>]+>|\\(?:cos|tan) (?:\\angle )?[A-Z]+|\\angle [A-Z]+|[A-Z]{2}|\^\\circ")
_QUESTION = re.compile(
    r"(?:(?:Find|What is|Compute|Determine|Let \$\w\$ be) |(?<=\. )(?=\$[^$]+\$ (?:can be|equals|is) ))\$([^$=]+)\$"
)
_MOST_UNKNOWNS = 16


def confirms(task):
    return _answer(task.problem) == int(task.reference)


@cache
def _answer(problem):
    steps, wanted = _read(problem)
    scale = np.mean([int(each) for each in re.findall(r"(?<== )\d+(?=\$)|(?<=\$)\d+(?=\$)", problem)]).item()

    def build(unknowns):
        figure = Figure(unknowns, scale)
        for action, arguments in steps:
            action(figure, *arguments)
        return figure

    rng = np.random.default_rng(0)
    with np.errstate(all="ignore"):
        count = build(rng.normal(size=(_MOST_UNKNOWNS, 1))).used
        for starts, rounds in ((40, 30), (300, 60), (3000, 150)):
            tries, inverses = _search(build, rng.normal(size=(count, starts)), rounds)
            figure = build(tries)
            found = np.flatnonzero(figure.is_proper() & (np.abs(figure.zeros).max(axis=0, initial=0) < 1e-12))
            if len(found) >= 4:
                break
        assert len(found), "there is no such figure"
        values = (wanted(figure) + 0 * tries[0])[found]
    assert np.ptp(values) < 1e-5 * values[0], f"the figure is ambiguous: {sorted(values)}"
    best = min(found, key=lambda index: np.abs(inverses[index]).max())
    with mpmath.workdps(70):
        unknowns = np.array([*map(mpmath.mpf, tries[:, best])])
        for _ in range(40):
            figure = build(unknowns)
            if max(map(abs, figure.zeros)) < 1e-58:
                return asked(problem, wanted(figure))
            unknowns = unknowns - inverses[best] @ np.array(figure.zeros)
    raise AssertionError("the figure can't be refined")


def _search(build, tries, rounds):
    """Gauss and Newton's method with short steps, on each column. Also gives the last inverse Jacobians."""
    nudges = 1e-7 * np.eye(len(tries), len(tries) + 1, 1)[:, :, None]
    for _ in range(rounds):
        nudged = tries[:, None, :] + nudges
        zeros = np.nan_to_num(np.broadcast_arrays(*build(nudged).zeros, nudged[0])[:-1], posinf=0, neginf=0)
        slopes = ((zeros[:, 1:] - zeros[:, :1]) / 1e-7).transpose(2, 0, 1)
        square = slopes @ slopes.mT
        damping = 1e-14 * (1 + np.trace(square, axis1=1, axis2=2))[:, None, None] * np.eye(len(zeros))
        inverses = np.linalg.solve(square + damping, slopes).mT
        step = np.einsum("sue,es->us", inverses, zeros[:, 0])
        tries = np.clip(tries - step / np.maximum(1, np.abs(step).max(axis=0)), -12, 12)
    return tries, inverses


def _read(problem):
    """The steps of the construction, then the conditions, and last a function that measures what is asked."""
    text = re.sub(r"\\overline\{(\w+)\}", r"\1", problem).replace("segment $", "$").replace("segments $", "$")
    text = re.sub(r"[Tt]he (?:value of|quantity|number) (?=\$)", "", text)
    # The rules know circles by name.
    text = text.replace("Three circles have", r"Circles $\omega_1$, $\omega_2$, and $\omega_3$ have")
    spare = iter("789")
    text = re.sub(r"\b[Aa] circle\b(?! \$)", lambda found: rf"{found[0]} $\omega_{next(spare)}$", text)
    for phrase, quantity in _QUANTITIES.items():
        text = re.sub(f"[Tt]he {phrase}", f"$<{quantity}>$", text)
    text = re.sub(r"(>)\$ (?:is|equals) \$(\d+\$)", r"\1 = \2", text)
    text = re.sub(r"[Tt]he square of \$([^$]+)\$", r"$(\1)^2$", text)
    question = _QUESTION.search(text)
    text = re.sub(rf"\$([A-Z]+|{_CIRCLE})\$", r"\1", text[: question.start()])
    found = [(match, order, action) for pattern, order, action in RULES for match in pattern.finditer(text)]
    found.sort(key=lambda each: each[0].start())
    steps = [(action, [match[index] for index in order] or match.groups()) for match, order, action in found]
    read = [match.span() for match, _, _ in found]
    for formula in re.finditer(r"\$([^$]+)\$", text):
        if "=" in formula[1]:
            steps += [(_equate, pair) for pair in _equations(formula[1])]
        else:
            assert any(start <= formula.start() < end for start, end in read), f"{formula[0]} was not read"
    return steps, _compile(question[1])


def _equate(figure, left, right):
    figure.equate(left(figure), right(figure))


def _equations(formula):
    sides = [side.split(" : ") for side in formula.split(" = ")]
    if len(sides[0]) > 1:
        sides = [[rf"\frac{{{term}}}{{{number}}}"] for term, number in zip(*sides, strict=True)]
    return pairwise(_compile(side) for (side,) in sides)


def _compile(formula):
    """A function of the figure."""
    atoms = _ATOM.findall(formula)
    letters = iter("abcdefgh")
    tree = expression(_ATOM.sub(lambda _: f" {next(letters)} ", formula).replace(r"\cdot", ""))

    def compiled(node):
        if node.is_Symbol:
            return lambda f: _measure(f, atoms["abcdefgh".index(node.name)])
        if node.is_Rational:
            return lambda f: node.p / node.q if f.lib is np else mpmath.mpf(node.p) / node.q
        parts = [*map(compiled, node.args)]
        combine = sum if node.is_Add else prod if node.is_Mul else lambda pair: pair[0] ** pair[1]
        return lambda f: combine([part(f) for part in parts])

    return compiled(tree)


def _measure(f, atom):
    if atom == r"^\circ":
        return f.lib.pi / 180
    if atom.startswith("\\"):
        function, *_, names = atom.split()
        if len(names) == 1:
            names = names.join(f.outline.replace(names, ""))
        angle = f.angle(*f.at(names))
        return angle if function == r"\angle" else getattr(f.lib, function[1:])(angle)
    kind, name, *other = atom.strip("<>").split(";") if "<" in atom else ("distance", *atom)
    if kind == "crease":
        return _measure(f, f.crease)
    if kind in ("distance", "tangent"):
        start, end = (f.points[each] if each in f.points else f.circles[each][0] for each in (name, *other))
        return abs(start - end) if kind == "distance" else (abs(start - end) ** 2 - f.circles[other[0]][1] ** 2) ** 0.5
    if kind == "radius":
        (circle,) = [name] if name else f.circles
        return f.circles[circle][1]
    corners = f.at(name + f.outline.replace(name, "") if kind == "exradius" else name)
    if kind == "perimeter":
        return sum(abs(corners[i - 1] - corner) for i, corner in enumerate(corners))
    circles = {"inradius": geometry.incircle, "circumradius": geometry.circumcircle, "exradius": geometry.excircle}
    return geometry.area(*corners) if kind == "area" else circles[kind](*corners)[1]
