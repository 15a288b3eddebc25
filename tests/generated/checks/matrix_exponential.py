"""The claimed M(t) must satisfy M(0) = I and M' = AM, exactly."""

import re

import sympy
from generated.reading import expression

# Capitals stand for the exponentials (E to H), and for the cosine and sine.
RING, T, C, S, *EXPONENTIALS = sympy.ring("t,C,S,E,F,G,H", sympy.QQ)


def confirms(task):
    matrix = [[int(entry) for entry in row] for row in _rows(task.problem)]
    rates, frequencies = {}, set()

    def exponential(found):
        return rates.setdefault(_multiple(found[1] or ""), "EFGH"[len(rates)])

    def wave(found):
        frequencies.add(_multiple(found[2]))
        return found[1][0].upper()

    text = re.sub(r"\\(cos|sin)\((\d*)t\)", wave, task.reference)
    text = re.sub(r"e\^(?:t|\{(-?\d*)t\})", lambda found: f" {exponential(found)}", text).replace(r"\left", " ")
    text = text.replace(r"\right", " ")
    claimed = [[RING(expression(entry)) for entry in row] for row in _rows(text)]
    (frequency,) = frequencies or {0}
    slopes = [(T, 1), (C, -frequency * S), (S, frequency * C)]
    slopes += [(symbol, rate * symbol) for rate, symbol in zip(rates, EXPONENTIALS, strict=False)]
    indices = range(len(matrix))
    return [len(row) for row in claimed] == [len(row) for row in matrix] and all(
        sum(each for (t, _, sine, *_), each in claimed[i][j].items() if not t and not sine) == int(i == j)
        and sum(claimed[i][j].diff(symbol) * slope for symbol, slope in slopes)
        == sum(matrix[i][k] * claimed[k][j] for k in indices)
        for i in indices
        for j in indices
    )


def near_misses(reference):
    rows = _rows(reference)
    *rest, last = rows[-1]
    wrong = [f"{last} + 1", f"{last} + t", f"-({last})", rf"\frac{{101}}{{100}}({last})"]
    matrices = [[*rows[:-1], [*rest, each]] for each in wrong] + [rows[:-1], [*map(list, zip(*rows, strict=True))]]
    bodies = (r" \\ ".join(map(" & ".join, each)) for each in matrices if each != rows)
    return [rf"\begin{{pmatrix}} {body} \end{{pmatrix}}" for body in bodies]


def _rows(text):
    body = re.search(r"\\begin\{pmatrix\}(.*)\\end\{pmatrix\}", text)[1]
    return [[entry.strip() for entry in row.split("&")] for row in body.split(r"\\")]


def _multiple(digits):
    return int(digits + "1" if digits in ("", "-") else digits)
