"""Numerical values of the formulas in a statement, and of the closed form in a reference."""

import re

import mpmath

mp = mpmath.mp.clone()
mp.dps = 80
_TOKEN = re.compile(r"\\[a-z]+|[0-9]+|\S")
_FUNCTIONS = {r"\ln": "log", r"\arctan": "atan", r"\tan": "tan", r"\cos": "cos"}


def function_of(variable, latex):
    """As a function of the variable and of H, which stands for the harmonic number."""
    tokens = [*reversed(_TOKEN.findall(re.sub(r"\\left|\\right|\\,|(?<=H)_\w", " ", latex)))]
    source = _sum(tokens)
    assert not tokens, f"can't read {latex!r}"
    return eval(f"lambda {variable}, H=None: {source}", {"mp": mp, "e": mp.e})


def agrees(task, value):
    """Whether the reference has this value to 20 digits, and the stored truth is the reference to its last digits."""
    (truth,) = task.metadata["truths"][0]
    with mp.workdps(len(truth) + 20):
        reference = eval(task.reference.partition("return ")[2], {"mp": mp})
        return abs(value / reference - 1) < 1e-20 and abs(mp.mpf(truth) / reference - 1) < mp.mpf(10) ** (
            10 - len(truth)
        )


def _sum(tokens):
    source = ""
    while tokens and tokens[-1] not in ")}":
        if tokens[-1] in "+-":
            source += tokens.pop()
        else:
            source += "*" * (source[-1:] not in "+-") + _raised(tokens, _atom(tokens))
    return source


def _raised(tokens, base):
    return f"{base}**{_atom(tokens)}" if tokens and tokens[-1] == "^" and tokens.pop() else base


def _atom(tokens):
    token = tokens.pop()
    if token in "({":
        source = _sum(tokens)
        assert token + tokens.pop() in ("()", "{}")
        return f"({source})"
    if token in _FUNCTIONS:
        return _raised(tokens, f"mp.{_FUNCTIONS[token]}(@)").replace("@", _atom(tokens))
    if token == r"\frac":
        return f"({_atom(tokens)}/{_atom(tokens)})"
    if token == r"\binom":
        return f"mp.binomial({_atom(tokens)}, {_atom(tokens)})"
    assert token.isalnum(), f"can't read {token!r}"
    return token
