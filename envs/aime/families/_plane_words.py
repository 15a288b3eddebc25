"""The sentences of plane geometry. Released tasks depend on every character here."""

import re
from collections.abc import Sequence

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Rational

_POINT = re.compile(r"(?<!\\)[A-Z]")
_NEW_CIRCLE = re.compile(r"(\b[Aa] circle) (\$\\[oO]mega(?:_\d)?\$)")
_ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ"
_SHAPES = {3: "triangle", 4: "quadrilateral", 5: "pentagon", 6: "hexagon", 8: "octagon"}

BIG, SMALL, FIRST, SECOND, THIRD = r"$\Omega$", r"$\omega$", r"$\omega_1$", r"$\omega_2$", r"$\omega_3$"
"""The names of circles."""


def lettered(setting: str, subject: str, rng: Rng) -> tuple[str, str]:
    """Letters the figure afresh. A circle that is never mentioned again gets no name."""
    whole = f"{setting}\n{subject}"
    text = _NEW_CIRCLE.sub(lambda found: found[0] if whole.count(found[2]) > 1 else found[1], whole)
    parts = text.split("$")
    letters = _lettering(sorted(set(_POINT.findall(" ".join(parts[1::2])))), rng)
    parts[1::2] = [_POINT.sub(lambda found: letters[found[0]], each) for each in parts[1::2]]
    small, big = rng.choice((("omega", "Omega"), ("gamma", "Gamma"), ("omega", "Gamma"), ("sigma", "Sigma")))
    text = "$".join(parts).replace("omega", small).replace("Omega", big)
    setting, subject = text.split("\n")
    return setting, subject


def _lettering(points: list[str], rng: Rng) -> dict[str, str]:
    """The run of letters from A moves along the alphabet. Any other point keeps its letter if that is still free."""
    run = [point for point, letter in zip(points, _ALPHABET, strict=False) if point == letter]
    start = rng.choice((0, rng.integer(0, len(_ALPHABET) - len(run))))
    letters = dict(zip(run, _ALPHABET[start:], strict=False))
    spare = rng.shuffled(letter for letter in _ALPHABET if letter not in (*points, *letters.values()))
    return letters | {point: spare.pop() if point in letters.values() else point for point in points[len(run) :]}


def _listed(facts: Sequence[str]) -> str:
    return f"<<{latex.listing(facts)};;{latex.listing(facts[::-1])}>>"


def lengths(**values: Rational) -> list[str]:
    return [equal(name, value) for name, value in values.items()]


def equal(formula: str, value: Rational) -> str:
    return f"${formula} = {latex.number(value)}$"


def measures(quantity: str, value: Rational) -> str:
    return f"{quantity} <<is;;equals>> ${latex.number(value)}$"


def given(*facts: str) -> str:
    opening = "<<Suppose;;Assume>><< that;;>>;;<<It is known;;It is given;;We are told;;You are given>> that"
    return f"<<{opening};;{opening};;Moreover,;;Furthermore,>> {_listed(facts)}. "


def figure(kind: str, name: str, *facts: str) -> str:
    """Introduces a polygon, such as an acute triangle. With no facts, more must follow."""
    one = f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
    drawer = (
        "<<Amara;;Bruno;;Chen;;Dalia;;Emil;;Farah;;Goran;;Hana;;Ivo;;Jamal;;Kiri;;Lucia>> <<draws;;sketches;;"
        "constructs>>"
    )
    introduced = f"Let ${name}$ be {one};;Consider {one} ${name}$;;Suppose ${name}$ is {one};;{drawer} {one} ${name}$"
    if not facts:
        return f"<<{introduced};;{one} ${name}$ is <<drawn;;given>>;;Start with {one} ${name}$>>. "
    related = f"<<{introduced}>> <<in which;;such that;;for which>>"
    return (
        f"<<In {kind} ${name}$,;;{related};;{related};;{one} ${name}$ is <<drawn;;chosen>> so that>> {_listed(facts)}. "
    )


def triangle(*facts: str) -> str:
    return figure("triangle", "ABC", *facts)


def with_sides(a: int, b: int, c: int) -> str:
    return triangle(*lengths(AB=c, BC=a, CA=b))


def segment(ends: str) -> str:
    return rf"<<$\overline{{{ends}}}$;;segment ${ends}$>>"


def length(ends: str) -> str:
    return f"<<${ends}$;;the length ${ends}$;;the distance from ${ends[0]}$ to ${ends[1]}$>>"


def squared(quantity: str) -> str:
    ends = quantity[2:4]
    return f"${ends}^2$" if quantity == length(ends) else f"the square of {quantity}"


def area(name: str) -> str:
    shape = _SHAPES[len(name)]
    return f"the area of <<{shape} ${name}$;;" + (rf"$\triangle {name}$>>" if len(name) == 3 else f"${name}$>>")


def radius(circle: str) -> str:
    return f"the radius of {circle}"


def named(point: str, role: str) -> str:
    return f"<<Let ${point}$ be {role};;Point ${point}$ is {role};;Write ${point}$ for {role}>>. "


def on(point: str, ends: str, *facts: str) -> str:
    side = segment(ends)
    placed = f"<<Point ${point}$ <<lies;;is marked;;is chosen>>;;<<Take;;Choose>> a point ${point}$>> on {side}"
    if not facts:
        return f"<<{placed};;{placed};;Let ${point}$ be a point of {side}>>. "
    return (
        f"<<{placed} so that;;{placed} so that;;Let ${point}$ be a point of {side} such that>> {latex.listing(facts)}. "
    )


def divides(point: str, ends: str, parts: tuple[int, int]) -> str:
    if parts == (1, 1):
        return named(point, f"the midpoint of {segment(ends)}")
    near, far = ends[0] + point, point + ends[1]
    share = f"{near} = {latex.fraction(parts[0], sum(parts))}{ends}"
    quotient = f"{latex.fraction(near, far)} = {latex.fraction(*parts)}"
    return on(point, ends, f"$<<{near} : {far} = {parts[0]} : {parts[1]};;{share};;{quotient}>>$")


def bisector(angle: str, point: str) -> str:
    return (
        rf"The <<;;internal >>bisector of $\angle {angle}$ <<meets;;cuts;;reaches>> {segment(angle[::2])} at "
        f"${point}$. "
    )


def crossing(point: str, one: str, other: str) -> str:
    both = rf"<<$\overline{{{one}}}$ and $\overline{{{other}}}$;;segments ${one}$ and ${other}$>>"
    return (
        f"<<Segments ${one}$ and ${other}$ <<meet;;cross;;intersect>> at ${point}$. "
        f";;{named(point, f'the <<intersection;;common point>> of {both}')}>>"
    )


def extended(ray: str, target: str, point: str) -> str:
    """A ray goes on to a segment."""
    return (
        f"<<Ray ${ray}$;;The extension of ${ray}$ beyond ${ray[1]}$>> <<meets;;hits>> {segment(target)} at ${point}$. "
    )


def again(line: str, circle: str, point: str) -> str:
    return f"Line ${line}$ <<meets;;cuts;;crosses>> {circle} <<again;;a second time;;once more>> at ${point}$. "


def circumcircle(name: str = "ABC") -> str:
    return (
        f"<<The vertices of ${name}$ lie on a circle {BIG};;A circle {BIG} passes through the vertices of ${name}$"
        f";;{_SHAPES[len(name)]} ${name}$ is inscribed in a circle {BIG}>>. "
    )


def chord(ends: str) -> str:
    return f"<<Let ${ends}$ be a chord of a circle {BIG};;A circle {BIG} has a chord ${ends}$>>. "


PERIMETER = "the perimeter of <<triangle $ABC$;;$ABC$>>"
INRADIUS = "the <<inradius;;radius of the incircle;;radius of the inscribed circle>> of triangle $ABC$"
CIRCUMRADIUS = "the <<circumradius;;radius of the circumcircle>> of triangle $ABC$"
