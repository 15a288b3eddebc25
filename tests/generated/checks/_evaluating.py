"""Turns a statement's formulas into functions of their letters, for checks that compute with numbers.

A function takes a dict of the letters' values, in which a sequence or a function is a callable. Its entry `one` sets
the arithmetic: 1.0, an mpf or a Fraction.
"""

import re
from functools import cache, lru_cache
from math import comb, factorial, floor, prod

import mpmath
from generated.endings import asked
from generated.reading import formulas, unsized

_TOKEN = re.compile(r"\\[a-zA-Z]+|[0-9]+|\S")
_CLOSING = {"(": ")", "{": "}", r"\lfloor": r"\rfloor", "|": "|"}
_QUESTION = re.compile(
    r" (?:can be written as|can be expressed as|equals|is) \$[^$]+\$, where .*"
    r"|(?<=\.) (?:Dividing|\w+(?: is)? the remainder when) \$[A-Z]\$ .*"
    r"|(?<=\.) \w+(?: is)? the greatest integer that does not exceed .*| (?:is divided )?by \$1000?\$.*"
)


def confirming(kinds):
    """A `confirms`, from the function that finds the number for each pattern. The first that matches is used."""

    @lru_cache(maxsize=64)
    def answer(problem):
        setting = _QUESTION.sub("", problem)
        find = next(find for pattern, find in kinds.items() if re.search(pattern, setting))
        with mpmath.workdps(60):
            return asked(problem, find(setting))

    return lambda task: answer(task.problem) == int(task.reference)


def wanted(setting):
    """The last formula, which is the one asked for."""
    return formula(formulas(setting)[-1])


def equations(setting):
    """The formulas that are plain equations."""
    return [each for each in formulas(setting) if re.search(" = ", each) and "dots" not in each]


def integers(setting):
    """Those that stand alone."""
    return [int(each) for each in formulas(setting) if re.fullmatch(r"-?\d+", each)]


def precise(**letters):
    return {"one": mpmath.mpf(1), "i": mpmath.mpc(0, 1), **letters}


@cache
def formula(text):
    """An equation gives its left side less its right."""
    if " = " in text:
        left, right = map(formula, text.split(" = "))
        return lambda at: left(at) - right(at)
    tokens = [*reversed(_TOKEN.findall(unsized(text).replace(r"\cdot", "")))]
    read = _sum(tokens, None)
    assert not tokens, f"can't read {text!r}"
    return read


def _sum(tokens, closing):
    terms = []
    while tokens and tokens[-1] != closing:
        sign = -1 if tokens[-1] in "+-" and tokens.pop() == "-" else 1
        terms.append((sign, _product(tokens, closing)))
    return terms[0][1] if [sign for sign, _ in terms] == [1] else lambda at: sum(s * term(at) for s, term in terms)


def _product(tokens, closing):
    factors = [_power(tokens, closing)]
    while tokens and tokens[-1] not in ("+", "-", closing):
        if tokens[-1] == "/":
            tokens.pop()
            factors.append(_quotient(lambda at: 1, _power(tokens, closing)))
        else:
            factors.append(_power(tokens, closing))
    return factors[0] if len(factors) == 1 else lambda at: prod(factor(at) for factor in factors)


def _quotient(top, bottom):
    return lambda at: at["one"] * top(at) / bottom(at)


def _power(tokens, closing):
    base = _atom(tokens, closing)
    if tokens[-1:] != ["^"]:
        return base
    exponent = _script(tokens, "^")

    def value(at):
        power = exponent(at)
        return base(at) ** power if power >= 0 else at["one"] / base(at) ** -power

    return value


def _script(tokens, mark):
    assert tokens.pop() == mark
    assert not re.fullmatch(r"[0-9]{2,}", tokens[-1]), "a long script needs braces"
    return _atom(tokens)


def _library(at):
    return mpmath.fp if isinstance(at["one"], float) else mpmath.mp


def _atom(tokens, closing=None):
    token = tokens.pop()
    if token in _CLOSING:
        inside = _sum(tokens, _CLOSING[token])
        tokens.pop()
        outer = {"|": abs, r"\lfloor": floor}.get(token)
        return (lambda at: outer(inside(at))) if outer else inside
    if token == r"\frac":
        return _quotient(_atom(tokens), _atom(tokens))
    if token in (r"\sqrt", r"\overline"):
        inside = _atom(tokens)
        return lambda at: _library(at).sqrt(inside(at)) if token == r"\sqrt" else inside(at).conjugate()
    if token == r"\log":
        base, inside = _script(tokens, "_"), _atom(tokens)
        return lambda at: _library(at).log(inside(at)) / _library(at).log(base(at))
    if token in (r"\sum", r"\prod"):
        return _repeated(tokens, closing, sum if token == r"\sum" else prod)
    if token == r"\infty":
        return lambda at: None
    if token.isdigit():
        number = int(token)
        return lambda at: number
    assert token.isalpha(), f"can't read {token!r}"
    if tokens[-1:] == ["_"] or (token in "fPQ" and tokens[-1:] == ["("]):
        argument = _script(tokens, "_") if tokens[-1] == "_" else _atom(tokens)
        return lambda at: at[token](argument(at))
    return lambda at: at[token]


def _repeated(tokens, closing, combine):
    _, _, index, _ = (tokens.pop() for _ in "_{k=")
    first = _sum(tokens, "}")
    tokens.pop()
    last, term = _script(tokens, "^"), _product(tokens, closing)

    def value(at):
        if last(at) is None:
            return at.get("infinite", _limit)(lambda k: term({**at, index: k}), first(at))
        return combine(term({**at, index: k}) for k in range(first(at), last(at) + 1))

    return value


def _limit(term, first):
    """Adds the terms until they vanish. If they shrink only as a power, Richardson's extrapolation finishes."""
    with mpmath.workdps(200):
        sums, terms, least = [0], [], mpmath.mpf(10) ** -58
        for k in range(first, first + 2000):
            terms.append(mpmath.mpmathify(term(k)))
            sums.append(sums[-1] + terms[-1])
            if len(terms) > 10 and all(abs(each) < least for each in terms[-4:]):
                return sums[-1]
            if len(terms) == 300 and abs(terms[-1]) > abs(terms[-101]) / 100:
                weights = {n: (-1) ** n * comb(50, n - 250) * n**50 for n in range(250, 301)}
                return sum(sums[n] * weight for n, weight in weights.items()) / factorial(50)
    raise AssertionError("the series does not converge")
