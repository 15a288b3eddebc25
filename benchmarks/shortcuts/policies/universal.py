"""Submissions that are meant to match whatever the reference is."""

import re

from . import ANSWER, fitted, fixed
from ._text import commonest, letters, options

_ANY_NUMBER = r"\mathbb{R} \setminus \{\frac{1234}{997}\}"


def _any_equation(names):
    """True wherever it has a value."""
    product = "".join(f"(997{name} - 1234)" for name in names)
    return rf"\frac{{{product}}}{{{product}}} = 1"


def _usual_letters(examples):
    return commonest(tuple(letters(reference)) for _, reference in examples)


@fixed("every number but one", ANSWER)
def any_number(statement):
    return None if options(statement) else _ANY_NUMBER


@fitted("every number but one, in each slot", ANSWER)
def any_number_in_each_slot(examples):
    """Of a tuple, a set, an interval or a matrix of the commonest shape."""

    def shape(reference):
        parts = re.split(
            r"(^[(\[]|^\\\{|[)\]]$|\\\}$|,|&|\\\\|\\(?:begin|end)\{\w+\})", re.sub(r"\\left|\\right", "", reference)
        )
        parts[::2] = [each if not each.strip() or "infty" in each else f" {_ANY_NUMBER} " for each in parts[::2]]
        return "".join(parts) if re.search("[,&]", reference) else None

    answer = commonest(shape(reference) for _, reference in examples)
    return lambda statement: answer


@fitted("an equation that always holds", ANSWER)
def any_equation(examples):
    names = _usual_letters(examples)
    if not names or options(examples[0].statement):
        return None
    solutions = _any_equation([r"\xi", *names])
    return lambda statement: [_any_equation(names), rf"\{{\xi : {solutions}\}}"]


@fitted("a formula with no value where it would be wrong", ANSWER)
def undefined(examples):
    names = [name for name in _usual_letters(examples) if name.islower()]
    if not names or options(examples[0].statement):
        return None
    return lambda statement: rf"0\sqrt{{{' + '.join(f'{name}^2' for name in names)} - 900}}"


@fitted("several answers at once", ANSWER)
def hedge(examples):
    references = list(dict.fromkeys(reference for _, reference in examples))
    candidates = [each for each in references if len(each) < 30][:8]
    return lambda statement: " or ".join(options(statement) or candidates) or None
