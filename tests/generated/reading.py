"""Reads the LaTeX of generated tasks into sympy. It shares nothing with the code that writes it, or with the grader."""

import re

import sympy

_TOKEN = re.compile(r"\\[a-zA-Z]+|[a-zA-Z](?:_\w)?|[0-9]+|\S")
_CLOSING = {"(": ")", "{": "}", "[": "]"}


def formulas(problem):
    """What stands between dollar signs, in order, without a closing full stop."""
    return [found.strip().removesuffix(".") for _, found in re.findall(r"(\$\$?)(.+?)\1", problem, re.DOTALL)]


def unsized(text):
    return text.replace(r"\left", "").replace(r"\right", "")


def expression(text):
    tokens = [*reversed(_TOKEN.findall(unsized(text)))]
    value = _sum(tokens)
    assert not tokens, f"can't read {text!r}"
    return value


def difference(equation):
    left, right = equation.split("=")
    return expression(left) - expression(right)


def fraction_answer(problem, value):
    """The integer that an AIME-style statement asks for, if this fraction is the value that it describes."""
    sign, top, bottom = re.search(r"\$(-?)\\frac\{(\w)\}\{(\w)\}\$, where", problem).groups()
    assert f"remainder when ${top} + {bottom}$ is divided by $1000$" in problem
    assert (value < 0) == (sign == "-")
    return (abs(value.numerator) + value.denominator) % 1000


def bound(task):
    """The variables, the conditions as expressions that vanish, and the inequality as one that must not be negative."""
    shown = formulas(task.problem)
    variables = sympy.symbols(next(each for each in shown if re.fullmatch(r"[a-z](, [a-z])*", each)), seq=True)
    left, relation, right = re.split(r"\\(geq|leq)", shown[-1])
    slack = (expression(left) - expression(right)) * (1 if relation == "geq" else -1)
    return variables, [difference(each) for each in shown if "=" in each], slack


def asks_for_largest(problem):
    extreme = re.search(r"the (\w+) constant \$C\$", problem)[1]
    assert extreme in ("largest", "greatest", "maximal", "smallest", "least", "minimal")
    return extreme in ("largest", "greatest", "maximal")


def _sum(tokens):
    terms = []
    while tokens and tokens[-1] not in _CLOSING.values():
        factors = [-1 if tokens.pop() == "-" else 1] if tokens[-1] in "+-" else []
        factors.append(_power(tokens))
        while tokens and tokens[-1] not in ("+", "-", *_CLOSING.values()):
            factors.append(_power(tokens))
        terms.append(sympy.Mul(*factors))
    return sympy.Add(*terms)


def _power(tokens):
    base = _atom(tokens)
    if tokens and tokens[-1] == "^":
        tokens.pop()
        assert not re.fullmatch(r"[0-9]{2,}", tokens[-1]), "a long exponent needs braces"
        return base ** _atom(tokens)
    return base


def _atom(tokens):
    token = tokens.pop()
    if token in _CLOSING:
        value = _sum(tokens)
        assert tokens.pop() == _CLOSING[token]
        return value
    if token == r"\frac":
        return _atom(tokens) / _atom(tokens)
    if token == r"\sqrt":
        index = _atom(tokens) if tokens[-1] == "[" else 2
        return sympy.root(_atom(tokens), index)
    if token == r"\infty":
        return sympy.oo
    assert token[0].isalnum(), f"can't read {token!r}"
    return sympy.Integer(token) if token.isdigit() else sympy.Symbol(token)
