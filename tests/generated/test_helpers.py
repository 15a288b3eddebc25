"""The arithmetic and the LaTeX that families share, against sympy."""

import math

import sympy
from generated.reading import expression
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym.envs import _latex as latex
from math_gym.envs._algebra import Surd, add, determinant, dot, real_roots, solve_linear

small = st.integers(-4, 4)
fractions = st.fractions(-20, 20, max_denominator=9)
squares = st.integers(1, 4).flatmap(lambda n: st.lists(st.lists(small, min_size=n, max_size=n), min_size=n, max_size=n))
quick = settings(max_examples=50)


@quick
@given(squares)
def test_determinant(matrix):
    assert determinant(matrix) == sympy.Matrix(matrix).det()


@quick
@given(st.lists(st.lists(small, min_size=4, max_size=4), min_size=1, max_size=4))
def test_solve_linear(augmented):
    matrix, values = [row[:-1] for row in augmented], [row[-1] for row in augmented]
    solution = solve_linear(matrix, values)
    if sympy.Matrix(matrix).rank() < sympy.Matrix(augmented).rank():
        assert solution is None
    else:
        assert [dot(row, solution) for row in matrix] == values


@quick
@given(fractions, fractions, st.integers(0, 60), fractions)
def test_surds_are_written_ordered_and_rounded_exactly(rational, multiple, radicand, other):
    surd, value = Surd.of(rational, multiple, radicand), rational + multiple * sympy.sqrt(radicand)
    assert (expression(latex.surd(surd)) - value).expand() == 0
    assert math.floor(surd) == sympy.floor(value)
    assert (surd < Surd.of(other)) == bool(value < other)


@quick
@given(st.lists(small, min_size=3, max_size=3).filter(any))
def test_real_roots(coefficients):
    expected = sympy.Poly(coefficients[::-1], sympy.Symbol("x")).real_roots()
    found = [expression(latex.surd(root)).expand() for root in real_roots(add(tuple(coefficients)))]
    assert found == list(dict.fromkeys(root.expand() for root in expected))


@quick
@given(st.lists(small, max_size=13))
def test_a_polynomial_reads_back(coefficients):
    expected = sum(each * sympy.Symbol("x") ** power for power, each in enumerate(coefficients))
    assert expression(latex.polynomial(add(tuple(coefficients)), "x")) == expected
