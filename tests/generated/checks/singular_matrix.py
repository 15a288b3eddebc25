"""Expand the determinant of the matrix as shown, and count its real roots by Sturm's theorem."""

import re

import sympy
from generated.reading import expression, unsized
from sympy.polys.matrices import DomainMatrix


def confirms(task):
    body = re.search(r"\\begin\{pmatrix\}(.*)\\end\{pmatrix\}", task.problem)[1]
    matrix = sympy.Matrix([[expression(entry) for entry in row.split("&")] for row in body.split(r"\\")])
    (parameter,) = matrix.free_symbols
    assert f"${parameter}$" in task.problem
    assert all(int(rank) == matrix.rows for rank in re.findall(r"less than \$(\d)\$", task.problem))
    exact = DomainMatrix.from_Matrix(matrix)
    determinant = exact.domain.to_sympy(exact.det())
    values = [expression(each) for each in re.fullmatch(r"\\\{(.*)\\\}", unsized(task.reference))[1].split(",")]
    count = sympy.Poly(determinant).sqf_part().count_roots()
    return len(values) == len(set(values)) == count and all(
        value.is_real and determinant.xreplace({parameter: value}).expand() == 0 for value in values
    )
