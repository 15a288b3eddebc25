import dataclasses

import pytest
import sympy

from math_gym.envs.horizon.validators import Invalid, catalogue

# A counterexample in dimension 3, with determinant -2.
MAP = [
    "(1+x1*x2)**3*x3 + x2**2*(1+x1*x2)*(4+3*x1*x2)",
    "x2 + 3*x1*(1+x1*x2)**2*x3 + 3*x1*x2**2*(4+3*x1*x2)",
    "2*x1 - 3*x1**2*x2 - x1**3*x3",
]
P, Q = [0, 0, "-1/4"], [1, "-3/2", "13/2"]
TERMS = [sympy.Poly(text, *sympy.symbols("x1:4")).terms() for text in MAP]
BY_NAME = [{"x1**{}*x2**{}*x3**{}".format(*key): int(value) for key, value in terms} for terms in TERMS]
BY_TUPLE = [{key: int(value) for key, value in terms} for terms in TERMS]
POINTS = {"x": [0, 0], "y": [1, 0]}


@pytest.mark.parametrize(
    "answer",
    [
        {"polynomials": MAP, "x": P, "y": Q, "dimension": 3},
        {"coeffs": BY_NAME, "x1": P, "x2": Q, "form": "general"},
        {"coefficients": MAP, "point1": P, "point2": Q},
        {"polynomials": [f"(sqrt(2)+I)*({f})" for f in MAP], "points": [[0, 0, "(I/2)**2"], Q]},
    ],
)
def test_a_counterexample_in_dimension_3(answer):
    assert catalogue()["complex_jacobian"](answer, dimension=3) is None
    with pytest.raises(Invalid, match=r"2 items|must be 2"):
        catalogue()["complex_jacobian"](answer)


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ({"polynomials": ["x1+x2**2", "x2"]}, "f1 has different"),
        ({"polynomials": ["x2", "x1/10**999"]}, "f2 has different"),
        ({"polynomials": ["x1**2-x1", "x2"]}, "not constant"),
        ({"polynomials": ["x1-x1**2", "x2/10**999"]}, "not constant"),
        ({"polynomials": ["x2", 0]}, "is 0"),
        ({"polynomials": ["(sqrt(2)*sqrt(3)-sqrt(6))*x1", "x2"]}, "is 0"),
        ({"polynomials": ["x1", "x2"], "x": ["sqrt(2*I)", 0], "y": ["1+1*I", "0/3"]}, "same"),
        ({"polynomials": ["x1", "x2"], "y": ["x1", 0]}, "holds a variable"),
        ({"polynomials": ["x1", "x2"], "y": [float("nan"), 0]}, "exact expression"),
        ({"polynomials": ["x1", "x2"], "y": [True, 0]}, "exact expression"),
        ({"polynomials": ["x1", "x2"], "points": [[0, 0], [2, 2]]}, "conflict"),
        ({"polynomials": ["x1**2", "x2/x1"]}, "divides by a variable"),
        ({"polynomials": ["x1**2", "x2*x1**-1"]}, "divides by a variable"),
        ({"polynomials": ["sqrt(x1**2)", "x2"]}, "root of a variable"),
        ({"polynomials": ["x1", "x3"]}, "unknown name"),
        ({"polynomials": ["x1+x2**201", "x2"]}, "degree 200"),
        ({"polynomials": ["(x1*x2)**9999", "x2"]}, "limit"),
        ({"polynomials": [{"x1+1": 1}, "x2"]}, "not a monomial"),
        ({"polynomials": [{"x1": 1, "[1,0]": 1}, "x2"]}, "repeats"),
        ({"polynomials": [{"[1,0,0]": 1}, "x2"]}, "2 exponents"),
        ({"H": ["x2**3", 0]}, "f1 has different"),
        ({"H": ["-x1**3", 0]}, "not constant"),
        ({"form": "bcw", "coeffs": ["x2**2", 0]}, "homogeneous"),
        ({"A": [[0, "I"], [0, 0]]}, "f1 has different"),
        ({"matrix": [[-1, 0], [0, 0]]}, "not constant"),
        ({"A": [[0, 0], [0, 0]], "H": [0, 0]}, "conflicts"),
        ({"form": [], "H": [0, 0]}, "form must be"),
    ],
)
def test_maps_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        catalogue()["complex_jacobian"](POINTS | answer)


def test_the_analogue_earns_1_with_tuples_as_keys(problems, grade, returning):
    task = problems["complex_jacobian"]
    analogue = dataclasses.replace(task, metadata={**task.metadata, "parameters": {"dimension": 3}})
    assert grade(analogue, returning({"coeffs": BY_TUPLE, "x": [0j, *P[1:]], "y": Q})).reward == 1
