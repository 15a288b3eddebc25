import pytest

from math_gym.envs.horizon.validators import Invalid, catalogue

# A nonagon of Danzer's kind: each vertex has three others at one distance.
NONAGON = [
    [f"{x}*sqrt(3)/{scale}", f"{y}/{scale}"]
    for scale, orbit in [
        (1, [(-1, -1), (1, -1), (0, 2)]),
        (10927, [(-8991, -26503), (17747, -235), (-8756, 26738)]),
        (18529, [(-10753, -44665), (27709, 6203), (-16956, 38462)]),
    ]
    for x, y in orbit
]
HEPTAGON = [[f"cos({2 * k}*pi/7)", f"sin({2 * k}*pi/7)"] for k in range(7)]
SQUARE = [[0, 0], [2, 0], [2, 2], [0, 2]]


def check(answer, equidistant):
    return catalogue()["erdos_97"](answer, equidistant=equidistant)


@pytest.mark.parametrize(
    ("answer", "equidistant"),
    [
        (NONAGON, 3),
        ({"vertices": [[f"({x})*cbrt(2)/10**300" for x in point] for point in NONAGON]}, 3),
        ({"coordinates": HEPTAGON, "cyclic_order": [2, 1, 0, 6, 5, 4, 3]}, 2),
        ({"points": SQUARE, "quadruples": [[0, 1]] * 4}, 2),
        ({"points": [["I*I+1", 0], *SQUARE[1:]], "equidistant_quadruples": {"0": [1, 3]}}, 2),
    ],
)
def test_polygons_with_fewer_equidistant_vertices(answer, equidistant):
    assert check(answer, equidistant) is None
    with pytest.raises(Invalid, match="other points at one distance"):
        check(answer if equidistant == 3 else HEPTAGON, equidistant + 1)


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([], "3 to 200"),
        ([*SQUARE, ["sqrt(2)*sqrt(8)/2", 0]], "repeats"),
        ([*SQUARE, [1, 0]], "point 4 is no corner"),
        ([*SQUARE, [1, 1]], "point 4 is no corner"),
        ([[0, 0], [1, 1], [2, 2]], "no corner"),
        ([["1/10**900", 0], *SQUARE[1:]], "one distance"),
        ([[0, 0], ["1/10**900", 0], [0, "2/10**900"]], "one distance"),
        ([["I/10**900", 0], *SQUARE[1:]], "not real"),
        ([[0.0, 0], *SQUARE[1:]], "exact expression"),
        ([["0.0", 0], *SQUARE[1:]], "exact expression"),
        ([[False, 0], *SQUARE[1:]], "exact expression"),
        ([["oo", 0], *SQUARE[1:]], "unknown name"),
        ([[*point, 0] for point in SQUARE], "2 items"),
        ({"points": HEPTAGON, "cyclic_order": [0, 2, 4, 6, 1, 3, 5]}, "cross"),
        ({"points": SQUARE, "cyclic_order": [0, 1, 0, 1]}, "repeats"),
        ({"points": SQUARE, "quadruples": [[0, 4]] * 4}, "at most 3"),
        ({"points": [[0, 0], [1, 0], [0, 2]], "quadruples": [[1, 1]] * 3}, "one distance"),
        ({"points": SQUARE, "vertices": HEPTAGON}, "conflict"),
    ],
)
def test_polygons_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        check(answer, 2)


def test_the_real_problem_needs_four():
    with pytest.raises(Invalid, match="no 4 other"):
        catalogue()["erdos_97"](NONAGON)
