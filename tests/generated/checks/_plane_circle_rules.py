"""What each phrase about chords, tangents and touching circles does to a figure."""

from itertools import combinations

from generated.checks._plane_figure import bisector, foot, turn, unit
from generated.checks._plane_rules import MEETS, on_segment, rule


@rule("## be a chord of a circle @", "@ has a chord ##/21")
def chord(f, ends, circle):
    f.place(ends, f.on_circle(circle), f.on_circle(circle))


@rule(f"Line ## {MEETS} @ (?:again|a second time|once more) at #")
def again(f, line, circle, name):
    start, through = f.at(line)
    f.place(name, 2 * foot(f.circles[circle][0], start, through) - start)


@rule(f"Line ## {MEETS} @ at # and #")
def secant(f, line, circle, *names):
    _cut(f, *f.at(line), circle, names)


@rule(f"line that touches @ and @ at their common point {MEETS} @ at # and #")
def tangent_cuts(f, one, other, circle, *names):
    (c, r), (d, _) = f.circles[one], f.circles[other]
    contact = c + r * unit(d - c)
    _cut(f, contact, contact + 1j * (d - c), circle, names)


def _cut(f, a, b, circle, names):
    centre, radius = f.circles[circle]
    middle = foot(centre, a, b)
    half = unit(b - a) * (radius**2 - abs(middle - centre) ** 2) ** 0.5
    f.place(names, middle - half, middle + half)


@rule("A point # of the circle")
def on_circle(f, name):
    f.place(name, f.on_circle(*f.circles))


@rule("Two more chords, ## and ##, [a-z]+ through #")
def chords_through(f, one, other, point):
    (circle,) = f.circles
    for start, end in (one, other):
        f.place(start, f.on_circle(circle))
        again(f, start + point, circle, end)


@rule(f"circle @, chords ## and ## {MEETS} at #", f"Chords ## and ## of a circle @ {MEETS} at #/3124")
def chords_cross(f, circle, one, other, name):
    chord(f, one, circle)
    on_segment(f, name, one)
    f.place(other[0], f.on_circle(circle))
    again(f, other[0] + name, circle, other[1])


@rule("point # outside a circle @, ~ at # and then #, and another at # and then #")
def two_secants(f, name, circle, *ends):
    centre, radius = f.circle(circle)
    f.place(name, centre + radius + f.length())
    for near, far in (ends[:2], ends[2:]):
        f.place(near, f.on_circle(circle))
        again(f, near + name, circle, far)
        f.between(f.points[near], *f.at(name + far))


@rule("(?=.*parallel)(?:Two parallel chords of a|A) circle @~ lengths % and %, ~%")
def parallel_chords(f, circle, *sizes):
    centre, _ = f.circle(circle)
    one, other = (f.on_circle(circle) - centre for _ in range(2))
    for measured, size in zip((2 * one.real, 2 * other.real, (one - other).imag), sizes, strict=True):
        f.equate(abs(measured), int(size))


@rule("# (?:be|is|for) the midpoint of one of the arcs ##")
def arc_midpoint(f, name, ends):
    ((centre, radius),), (a, b) = f.circles.values(), f.at(ends)
    f.place(name, centre + 1j * radius * unit(b - a))  # either arc, since the ends are free


@rule("@ (?:of|has) radius %")
def has_radius(f, name, radius):
    f.equate(f.circle(name)[1], int(radius))


@rule("@ and @ have radii % and %")
def have_radii(f, one, other, r, s):
    has_radius(f, one, r)
    has_radius(f, other, s)


@rule("@, @, and @ have radii %, %, and %")
def three_radii(f, *found):
    for name, radius in zip(found[:3], found[3:], strict=True):
        has_radius(f, name, radius)


@rule("centers lie on a line in that order, and the middle circle [a-z ]+ the other two externally")
def in_a_row(f):
    (a, x), (b, y), (c, z) = f.circles.values()
    f.zeros.append(turn(a, b, c))
    f.between(b, a, c)
    f.equate(abs(a - b), x + y)
    f.equate(abs(c - b), z + y)


@rule("@ is externally tangent to all three")
def touches_all(f, name):
    ((c, r), *others), radius = f.circles.values(), f.length()
    centre = c + (r + radius) * f.direction()
    f.zeros += [(abs(d - centre) - radius) / s - 1 for d, s in others]
    f.circles[name] = (centre, radius)


@rule(
    "two circles that touch @ and @ externally and @ internally, let @ be the (smaller|larger)",
    "two circles that touch @ and @ externally and @ internally, the (smaller|larger) is @/12354",
)
def two_in_the_gaps(f, one, other, big, name, size):
    for each in (name, "the other"):
        touch_inside(f, each, big)
        for c, r in (f.circles[one], f.circles[other]):
            f.equate(abs(c - f.circles[each][0]), r + f.circles[each][1])
    f.positives.append((f.circles[name][1] / f.circles["the other"][1] - 1) * (1 if size == "larger" else -1))


@rule("Circles @ and @ lie outside each other")
def apart(f, *names):
    (c, r), (d, s) = map(f.circle, names)
    f.positives.append(abs(c - d) / (r + s) - 1)


@rule(
    "(?:They|two circles) (?:are externally tangent|touch externally|are tangent to each other externally)(?: at #)?",
    "The three (?:inner )?circles (?:touch each other|are pairwise) externally",
)
def touch_externally(f, name=None):
    touching = [each for key, each in f.circles.items() if "_" in key or len(f.circles) == 2]
    for (c, r), (d, s) in combinations(touching, 2):
        f.equate(abs(c - d), r + s)
    if name:
        f.place(name, c + r * unit(d - c))


@rule("centers #, #, and # have radii %, %, and %, and [a-z ]+ external")
def three_touching(f, *found):
    for index, (name, radius) in enumerate(zip(found[:3], found[3:], strict=True)):
        has_radius(f, f"_{index}", radius)
        f.place(name, f.circles[f"_{index}"][0])
    touch_externally(f)


@rule(r"@ lies inside @ and touches it(?: at #)?", "@ touches @ from the inside(?: at #)?")
def touch_inside(f, small, big, name=None):
    (d, s), (c, r) = f.circle(big), f.circle(small)
    f.equate(abs(c - d) + r, s)
    if name:
        f.place(name, d + s * unit(c - d))


@rule("Circles @, @, and @ lie inside a circle @ and touch it at #, #, and #, respectively")
def three_inside(f, *found):
    centre, radius = f.circle(found[3])
    for circle, name in zip(found[:3], found[4:], strict=True):
        f.place(name, f.on_circle(found[3]))
        share = f.share()
        f.circles[circle] = (centre + (1 - share) * (f.points[name] - centre), share * radius)


@rule(f"(?:Circles @ and @|two circles) {MEETS} at # and #")
def circles_cross(f, one, other, *names):
    one, other = (one, other) if one else f.circles
    point, (c, _), (d, s) = f.on_circle(one), f.circle(one), f.circle(other)
    f.equate(abs(point - d), s)
    f.place(names, point, 2 * foot(point, c, d) - point)


@rule("common (external|internal) tangents? [a-z]+ @ at # and @ at #")
def common_tangent(f, kind, one, start, other, end):
    (c, r), (d, s), normal = f.circles[one], f.circles[other], f.direction()
    a, b = c + r * normal, d + (s if kind == "external" else -s) * normal
    f.zeros.append(((b - a) / normal).real / (r + s))
    f.place(start + end, a, b)


@rule("tangents from a point # to a circle @~ at # and #")
def two_tangents(f, name, circle, *ends):
    (centre, radius), normal = f.circle(circle), f.lib.exp(0.5j * f.lib.pi * f.share())
    f.place([name, *ends], centre + radius / normal.real, centre + radius * normal, centre + radius / normal)


@rule("(larger |smaller |)circle @ is tangent to rays ## and ##")
def in_angle(f, size, name, one, other):
    vertex, along = bisector(*f.at(one[::-1] + other[1]))
    centre = vertex + f.length() * unit(along - vertex)
    radius = abs(centre - foot(centre, *f.at(one)))
    if size:
        ((_, first),) = f.circles.values()
        f.positives.append((radius / first - 1) * (1 if size == "larger " else -1))
    f.circles[name] = (centre, radius)


@rule("Circles @ and @, on opposite sides of the chord, touch it at # and #, respectively. Each of ~ internally ~@")
def across_chord(f, one, other, first, second, big):
    across = 1j * unit(f.points[first] - f.points[second])
    for name, point, side in ((one, first, 1), (other, second, -1)):
        radius = f.length()
        f.circles[name] = (f.points[point] + side * radius * across, radius)
        touch_inside(f, name, big)
