"""What each phrase of plane geometry does to a figure.

In a pattern, `#` is a point, `##` a segment, and so on, `@` is a circle, and `%` is a whole number.
"""

import re

from generated.checks._plane_figure import (
    bisector,
    circumcircle,
    excircle,
    foot,
    incircle,
    mediator,
    meet,
    orthocentre,
    turn,
    unit,
)

RULES = []
MEETS = "(?:meets?|cuts|cross(?:es)?|intersect|hits|reaches)"


def rule(*patterns):
    """The figure and the pattern's groups are the arguments, in the order of the digits that follow a final `/`."""

    def register(action):
        for pattern, _, order in (each.partition("/") for each in patterns):
            pattern = re.sub("#+", lambda found: rf"\b([A-Z]{{{len(found[0])}}})\b", pattern)
            pattern = pattern.replace("@", r"(\\[a-zA-Z]+(?:_\d)?)").replace("%", r"\$(\d+)\$")
            RULES.append((re.compile(pattern.replace("~", "[^.]*?")), [*map(int, order)], action))
        return action

    return register


_KIND = "((?:acute |equilateral )?triangle|trapezoid|convex quadrilateral|equiangular [a-z]+|rectangular)"


@rule(
    rf"^(?:In|An?|[A-Z][a-z ]+ an?) {_KIND} [a-z ]*([A-Z]{{3,}})",
    rf"^(?:Let|Suppose) ([A-Z]{{3,}}) (?:be|is) an? {_KIND}/21",
)
def polygon(f, kind, names):
    f.outline, count = names, len(names)
    corners = [0j, f.length() + 0j]
    if kind.startswith("equiangular"):
        for index in range(1, count - 1):
            corners.append(corners[-1] + f.length() * f.lib.exp(2j * f.lib.pi * index / count))
        f.zeros.append((unit(corners[-1]) * f.lib.exp(2j * f.lib.pi / count)).imag)
    elif kind.startswith("equilateral"):
        corners.append(corners[1] * f.lib.exp(1j * f.lib.pi / 3))
    elif kind == "rectangular":
        up = 1j * f.length()
        corners += [corners[1] + up, up]
    else:
        corners.append(corners[1] + f.length() * f.lib.exp(1j * f.lib.pi * f.share()))
        if kind == "trapezoid":  # its statement names the parallel sides, which `parallel` confirms
            corners.append(corners[2] - f.length())
        elif count == 4:
            corners.append(corners[2] + f.length() * unit(-corners[2]) * f.lib.exp(-1j * f.lib.pi * f.share()))
    f.place(names, *corners)
    f.convex(corners)
    if kind.startswith("acute"):
        f.positives += [f.lib.cos(f.angle(corners[i - 2], corners[i - 1], corners[i])) for i in range(3)]


@rule(r"\$## \\parallel ##\$")
def parallel(f, one, other):
    assert one + other == f.outline


@rule(r"\$## \\perp ##\$")
def perpendicular(f, one, other):
    a, b, c, d = f.at(one + other)
    f.zeros.append(unit((b - a) / (d - c)).real)


@rule("# (?:lies|is marked|is chosen) on ##", "(?:Take|Choose) a point # on ##", "# be a point of ##")
def on_segment(f, name, ends):
    a, b = f.at(ends)
    f.place(name, a + f.share() * (b - a))


@rule("# (?:be|is|for) the midpoint of ##")
def midpoint(f, name, ends):
    f.place(name, sum(f.at(ends)) / 2)


@rule("# [a-z ]+ (?:inside|in the interior of) the triangle")
def inside(f, name):
    a, b, c = f.at(f.outline)
    f.place(name, a + f.share() * (b + f.share() * (c - b) - a))


@rule(rf"bisector of \$\\angle ###\$ {MEETS} ## at #")
def bisects(f, angle, side, name):
    f.place(name, meet(*bisector(*f.at(angle)), *f.at(side)))


@rule("# (?:be|is|for) the foot of the altitude from #")
def altitude(f, name, vertex):
    f.place(name, foot(f.points[vertex], *f.at(f.outline.replace(vertex, ""))))


@rule(f"Lines ## and ## {MEETS} at #")
def lines_cross(f, one, other, name):
    f.place(name, meet(*f.at(one + other)))


@rule(f"Segments ## and ## {MEETS} at #", "# (?:be|is|for) the (?:intersection|common point) of ## and ##/231")
def segments_cross(f, one, other, name):
    lines_cross(f, one, other, name)
    f.between(f.points[name], *f.at(one))
    f.between(f.points[name], *f.at(other))


@rule(f"[Rr]ays ## and ## {MEETS} at #")
def rays_cross(f, one, other, name):
    lines_cross(f, one, other, name)
    f.positives += [((f.points[name] - a) / (b - a)).real for a, b in (f.at(one), f.at(other))]


@rule(f"(?:Ray|extension of) ##(?: beyond [A-Z])? {MEETS} ## at #")
def extended(f, ray, side, name):
    lines_cross(f, ray, side, name)
    f.between(f.points[ray[1]], *f.at(ray[0] + name))
    f.between(f.points[name], *f.at(side))


@rule("# (?:be )?the (incenter|circumcenter|orthocenter|point where the altitudes meet|center of the [a-z]+ed circle)")
def centre(f, name, role):
    corners = f.at(f.outline)
    circle = incircle if re.search("incenter|inscribed", role) else circumcircle if "circum" in role else None
    f.place(name, circle(*corners)[0] if circle else orthocentre(*corners))


@rule("# (?:be )?the center of the excircle opposite #")
def excentre(f, name, vertex):
    f.place(name, excircle(*f.at(vertex + f.outline.replace(vertex, "")))[0])


@rule("three excircles have radii %, %, and %")
def exradii(f, *radii):
    for shift, radius in enumerate(radii):
        f.equate(excircle(*f.at(f.outline[shift:] + f.outline[:shift]))[1], int(radius))


@rule("Its (?:incircle|inscribed circle) touches ## at #")
def incircle_touches(f, side, name):
    f.place(name, foot(incircle(*f.at(f.outline))[0], *f.at(side)))


@rule("[A-Z]{3} (?:lie on|is inscribed in) a circle @", "@ passes through the vertices of")
def circumscribed(f, name):
    corners = f.at(f.outline)
    centre, radius = f.circles[name] = circumcircle(*corners[:3])
    for corner in corners[3:]:
        f.equate(abs(corner - centre), radius)


@rule("@ is inscribed in [A-Z]{4}", "sides of [A-Z]{4} are tangent to a circle @")
def inscribed(f, name):
    corners = f.at(f.outline)
    centre, radius = f.circles[name] = incircle(*corners)
    f.equate(turn(*corners[2:], centre) * abs(centre - corners[2]), radius)


@rule(r"Side ## touches \S+ at #", "The circle touches ## at #")
def side_touches(f, side, name):
    ((centre, _),) = f.circles.values()
    f.place(name, foot(centre, *f.at(side)))


@rule("# (?:lands on|onto) #, and the crease [a-z]+ from # on side ## to # on side ##")
def fold(f, moved, target, *ends):
    for name, side in (ends[:2], ends[2:]):
        f.place(name, meet(*mediator(*f.at(moved + target)), *f.at(side)))
        f.between(f.points[name], *f.at(side))
    f.crease = ends[0] + ends[2]
