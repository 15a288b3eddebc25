"""Reads the LaTeX of a formula with waves, exponentials and logarithms as a Python function of its variables."""

import re

import mpmath
from generated.reading import unsized

_TOKEN = re.compile(r"\\[a-z]+|[a-zA-Z](?:_\d)?|[0-9]+|\S")
_FUNCTIONS = {r"\sin": "sin", r"\cos": "cos", r"\ln": "log", r"\sqrt": "sqrt"}


def function_of(text, library=mpmath):
    """It takes the variables by name. The library is mpmath or numpy."""
    tokens = _TOKEN.findall(unsized(text))

    def evaluated(**values):
        return _sum(tokens[::-1], {"e": +library.e, r"\pi": +library.pi, **values}, library)

    return evaluated


def _sum(tokens, values, library):
    total = 0
    while tokens and tokens[-1] not in ")}":
        term = (-1 if tokens.pop() == "-" else 1) if tokens[-1] in "+-" else 1
        while tokens and tokens[-1] not in "+-)}":
            factor = _atom(tokens, values, library)
            if tokens[-1:] == ["^"]:
                tokens.pop()
                factor = factor ** _atom(tokens, values, library)
            term = term * factor
        total = total + term
    return total


def _atom(tokens, values, library):
    token = tokens.pop()
    if token in "({":
        value = _sum(tokens, values, library)
        assert tokens.pop() in ")}"
        return value
    if token == r"\frac":
        return _atom(tokens, values, library) / _atom(tokens, values, library)
    if token in _FUNCTIONS:
        return getattr(library, _FUNCTIONS[token])(_atom(tokens, values, library))
    return int(token) if token.isdigit() else values[token]
