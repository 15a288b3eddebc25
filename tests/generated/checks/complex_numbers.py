"""Build each configuration numerically from its conditions, or run through the cases."""

import cmath
import re

import mpmath
import sympy
from generated.checks._evaluating import confirming, equations, formula, precise, wanted
from generated.checks._solving import agreed, least, roots, solutions
from generated.reading import expression, formulas


def _number(text):
    return mpmath.mpc(formula(text)(precise()))


def _at(one, **letters):
    return {"one": one, "i": one * 1j, **letters}


def _unknown_numbers(setting):
    """With two of them, only moduli are given, so w is turned to the real axis."""
    conditions, pair = [*map(formula, equations(setting))], "|w|" in setting

    def at(point, one):
        return _at(one, z=point[0] + 1j * point[1], w=point[-1])

    found = solutions(lambda point, one: [each(at(point, one)) for each in conditions], 2 + pair, 15)
    return agreed([wanted(setting)(at(point, mpmath.mpf(1))) for point in found])


def _polygon(setting):
    names, first, second = re.search(r"\$(ABC\w*)\$.* \$A\$ at \$(.+?)\$ and \$B\$ at \$(.+?)\$", setting).groups()
    assert {"triangle": 3, "quare ": 4, "hexagon": 6}[re.search("triangle|quare |hexagon", setting)[0]] == len(names)
    turn = mpmath.expjpi(mpmath.mpf(2) / len(names))
    centre = (_number(second) - turn * _number(first)) / (1 - turn)
    place = names.index(re.search(r"\$O(\w)\^2\$", setting)[1])
    return abs(centre + (_number(first) - centre) * turn**place) ** 2


def _circle(equation):
    """The centre and radius of the circle through three points of the locus, on which more of them must lie."""
    condition = formula(equation)
    found = solutions(lambda point, one: [condition(_at(one, z=point[0] + 1j * point[1]))], 2, 30, count=5)
    points = [mpmath.mpc(*point) for point in found]
    a, b, c = max(zip(points, points[1:], points[2:], strict=False), key=lambda p: abs(p[0] - p[1]) * abs(p[1] - p[2]))
    ratio = (c - a) / (b - a)
    centre = a + (b - a) * (ratio - abs(ratio) ** 2) / (2j * ratio.imag)
    return centre, agreed([abs(point - centre) for point in points])


def _on_circle(setting):
    shown = equations(setting)
    centre, radius = _circle(next(each for each in shown if "|" in each))
    if r"K\pi" in setting:
        return radius**2
    image = formula(next((each[4:] for each in shown if each.startswith("w = ")), "z"))
    sign, target = -1 if re.search("(greatest|largest|maximum) ", setting) else 1, wanted(setting)

    def height(angle, one):
        z = complex(centre) + float(radius) * cmath.exp(1j * angle[0])
        z = z if isinstance(one, float) else centre + radius * mpmath.expj(angle[0])
        return sign * target(_at(one, z=z, w=image(_at(one, z=z))))

    return sign * least(height, [min((k / 60 for k in range(380)), key=lambda angle: height([angle], 1.0))])


def _polynomial(setting):
    shown = next(each for each in formulas(setting) if each.startswith("z^")).removesuffix(" = 0")
    found = roots([int(each) for each in sympy.Poly(expression(shown)).all_coeffs()], mpmath.mpf(1))
    assert f"z_{len(found)}$" in setting
    return wanted(setting)(precise(z=lambda k: found[k - 1]))


def _powers(setting):
    rows, columns = map(int, re.findall(r"[jk] \\le (\d+)", setting))
    shown, ray = re.search(r"\$([^$]+\^k\}?)\$ is ([\w ]+)\.", setting).groups()
    first, second = (formula(shown)(_at(1.0, j=j, k=1 - j)) for j in (1, 0))
    targets = {"a positive real number": [1], "a negative real number": [-1], "real": [1, -1]}
    targets = (targets | {"purely imaginary": [1j, -1j]})[ray]
    turned = [(second / abs(second)) ** k for k in range(1, columns + 1)]
    starts = [(first / abs(first)) ** j for j in range(1, rows + 1)]
    return sum(abs(u * v - target) < 1e-6 for u in starts for v in turned for target in targets)


def _rotations(setting):
    turns = [
        (mpmath.expjpi(mpmath.mpf(angle) / (180 if counter else -180)), _number(centre))
        for angle, counter, centre in re.findall(r"\$(\d+)\^\\circ\$ (counter)?clockwise about \$(.+?)\$", setting)
    ]
    z = _number(formulas(setting)[0])
    for turn, centre in turns * int(re.search(r"\$(\d+)\$ moves", setting)[1]):
        z = centre + (z - centre) * turn
    return abs(z) ** 2


def _unity(setting):
    term = formula(next(each for each in formulas(setting) if r"\frac" in each))
    order = int(re.search(r"\$z\^\{(\d+)\} = 1\$", setting)[1])
    return sum(term(precise(z=z)) for z in mpmath.unitroots(order)[1:])


def _triangle(setting):
    radius = _number(re.search(r"(?:modulus|absolute value) \$(.+?)\$", setting)[1]).real
    conditions = [*map(formula, equations(setting))]

    def corners(angles, one):
        turn, size = (cmath.exp, float(radius)) if isinstance(one, float) else (mpmath.exp, radius)
        return {name: size * turn(1j * angle) for name, angle in zip("abc", angles, strict=True)}

    values = []
    for angles in solutions(lambda point, one: [each(_at(one, **corners(point, one))) for each in conditions], 3, 6):
        a, b, c = corners(angles, mpmath.mpf(1)).values()
        area = abs(((b - a) * (c - a).conjugate()).imag) / 2
        values.append(area if "he area" in setting else abs((a - b) * (b - c) * (c - a)))
    return agreed(values)


confirms = confirming(
    {
        r"\$ABC": _polygon,
        r"\$abc = ": _triangle,
        "aligned": _powers,
        "clockwise about": _rotations,
        "of the results": _unity,
        "z_k": _polynomial,
        r"K\\pi|value of \$\|[^^]*$": _on_circle,
        "": _unknown_numbers,
    }
)
