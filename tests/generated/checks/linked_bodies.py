"""Solve every body's force and torque balances at several exact values of the symbols, which also tests the units."""

import re

import sympy
from generated.reading import expression
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

GYRATION = {
    "solid cylinder": QQ(1, 2),
    "hollow cylinder": QQ(1),
    "solid sphere": QQ(2, 5),
    "spherical shell": QQ(2, 3),
    "disc": QQ(1, 2),
    "thin ring": QQ(1),
}
SHAPE = f"({'|'.join(GYRATION)}|block)"
LETTERS = {r"\sin\alpha": "p", r"\sin\theta": "s", r"\cos\theta": "c", r"\mu": "u"}
POINTS = [
    {"M": QQ(101), "m": QQ(7), "g": QQ(49, 5), "p": QQ(20, 29), "s": QQ(5, 13), "c": QQ(12, 13), "u": QQ(3, 11)},
    {"M": QQ(59, 3), "m": QQ(2, 17), "g": QQ(31), "p": QQ(9, 41), "s": QQ(15, 17), "c": QQ(8, 17), "u": QQ(4, 19)},
]
RADIUS = QQ(3, 7)


def confirms(task):
    text = task.reference
    for command, letter in LETTERS.items():
        assert command not in text or "$\\" + command.rpartition("\\")[2] + "$" in task.problem.partition("terms of")[2]
        text = text.replace(command, f" {letter} ")
    formula = expression(text)
    return all(
        formula.xreplace({sympy.Symbol(name): QQ.to_sympy(each) for name, each in point.items()})
        == QQ.to_sympy(wanted(task.problem, **point))
        for point in POINTS
    )


def near_misses(reference):
    top, bottom = re.fullmatch(r"\\frac\{(.*)\}\{(.*)\}", reference).groups()
    misses = [
        f"-{reference}",
        rf"\frac{{101({top})}}{{100({bottom})}}",
        rf"\frac{{{top}}}{{{bottom} + m}}",
        reference.replace("g", ""),
        reference.replace(r"\sin\theta", r"\cos\theta"),
        reference.translate(str.maketrans("M", "m")),
    ]
    return [miss for miss in misses if miss != reference]


def wanted(problem, M, m, g, p, s, c, u):
    """Each equation maps unknowns to coefficients, and has its right-hand side under the key 1."""

    def count(digits):
        return int(digits or 1)

    mass = count(re.search(r"\$A\$ of mass \$(\d*)M\$", problem)[1]) * M
    equations = [{"a": mass, "T": 1, 1: mass * g * (p if "frictionless ramp" in problem else 1)}]
    pull, string = "T", "a"  # the tension and the acceleration of the string that reaches the fixed pulley
    if found := re.search(rf"movable pulley, a [a-z -]*?{SHAPE} of mass \$(\d*)m\$", problem):
        mass = count(found[2]) * m
        pull, string = "rising", "rising strand"
        equations += [
            {"a": mass, "T": -1, "ceiling": 1, pull: 1, 1: mass * g},
            {"roll": GYRATION[found[1]] * mass * RADIUS**2, "ceiling": -RADIUS, pull: RADIUS},
            {"a": 1, "roll": -RADIUS},
            {string: 1, "a": -1, "roll": -RADIUS},
        ]
    near, far, inertia = RADIUS, RADIUS, 0
    if drums := re.findall(r"drum of radius \$(\d*)r\$", problem):
        near, far = (count(each) * RADIUS for each in drums)
        inertia = count(re.search(r"inertia of \$(\d*)mr\^2\$", problem)[1]) * m * RADIUS**2
    elif found := re.search(rf"fixed axle, a [a-z -]*?{SHAPE} of mass \$(\d*)m\$", problem):
        inertia = GYRATION[found[1]] * count(found[2]) * m * RADIUS**2
    else:
        assert "light pulley" in problem
    equations += [{"spin": inertia, pull: -near, "pull B": far}, {string: 1, "spin": -near}]

    sine, cosine = (1, 0) if "hangs freely" in problem else (0, 1) if "horizontal table" in problem else (s, c)
    loads = re.findall(rf"{SHAPE} \$([BC])\$ of mass \$(\d*)m\$", problem)
    arm = RADIUS if "wrapped around $B$" in problem else 0
    equations.append({"b": 1, "spin": -far, **({"turn B": arm} if arm else {})})
    for shape, name, digits in loads:
        mass, friction, turn = count(digits) * m, f"friction {name}", f"turn {name}"
        towing = {"pull C": 1} if name == "B" and len(loads) > 1 else {}
        equations.append({"b": mass, f"pull {name}": -1, friction: 1, **towing, 1: -mass * g * sine})
        if shape == "block":
            rough = f"kinetic friction between ${name}$" in problem
            equations.append({friction: 1, 1: u * mass * g * cosine if rough else 0})
        else:
            torques = {friction: -RADIUS, f"pull {name}": -arm if name == "B" else 0}
            equations += [{turn: GYRATION[shape] * mass * RADIUS**2, **torques}, {"b": 1, turn: -RADIUS}]

    unknowns = list(dict.fromkeys(name for equation in equations for name in equation if name != 1))
    rows = [[QQ.convert(equation.get(name, 0)) for name in (*unknowns, 1)] for equation in equations]
    solved, pivots = DomainMatrix(rows, (len(rows), len(unknowns) + 1), QQ).rref()
    assert list(pivots) == list(range(len(unknowns)))
    return solved.to_list()[unknowns.index("T" if "the tension in" in problem else "a")][-1]
