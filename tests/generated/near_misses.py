"""Wrong answers that lie close to a reference, by the reference's shape."""

import re

from generated.reading import expression, unsized

_FLIPPED = {"(": "[", "[": "(", ")": "]", "]": ")"}
OPTIONS = (r"(A) $\leq$", r"(B) $\geq$", "(C) $=$", "(D) $<$", "(E) $>$", "(F) None of the above")
_OTHER_SIGNS = {
    "<": (">", r"\leq"),
    ">": ("<", r"\geq"),
    r"\leq": (r"\geq", "<"),
    r"\geq": (r"\leq", ">"),
    r"\le": (r"\geq", "<"),
    r"\ge": (r"\leq", ">"),
}


def near_misses(reference):
    text = unsized(reference)
    if reference in OPTIONS:
        return [option for option in OPTIONS if option != reference]
    if text.isdigit():
        return [str(miss) for miss in (int(text) + 1, int(text) - 1, -int(text), int(text + "1")) if miss != int(text)]
    if text.startswith("C = "):
        return [f"C = {miss}" for miss in _numbers_near(text.removeprefix("C = "))]
    if found := re.fullmatch(r"\\\{(.*)\\\}", text):
        first, *rest = found[1].split(", ")
        lists = [rest, [first, *rest, "97"], *([miss, *rest] for miss in _numbers_near(first))]
        return [rf"\{{{', '.join(each)}\}}" for each in lists]
    if found := re.fullmatch(r"(.*\\begin\{(\w*matrix|cases)\})(.+)(\\end\{\2\})", text, re.DOTALL):
        rows = [[cell.strip() for cell in row.split("&")] for row in found[3].split(r"\\")]
        tables = _pieces_near(rows) if found[2] == "cases" else _matrices_near(rows)
        return [" ".join((found[1], r" \\ ".join(map(" & ".join, table)), found[4])) for table in tables]
    if found := re.fullmatch(r"(.+?) (<|>|\\[lg]eq?) (.+)", text):
        left, sign, right = found.groups()
        return [f"{text} + 1", f"{text} - 1", *(f"{left} {other} {right}" for other in _OTHER_SIGNS[sign])]
    if " = " in text:
        left, right = text.split(" = ", 1)
        return [f"{left} = {miss}" for miss in _formulas_near(right)]
    if found := re.fullmatch(r"([(\[])(.+), (.+)([)\]])", text):
        opening, lower, upper, closing = found.groups()
        misses = []
        if "infty" not in lower:
            misses += [_FLIPPED[opening] + text[1:], *(f"{opening}{m}, {upper}{closing}" for m in _numbers_near(lower))]
        if "infty" not in upper:
            misses += [
                text[:-1] + _FLIPPED[closing],
                *(f"{opening}{lower}, {m}{closing}" for m in _numbers_near(upper)),
            ]
        return misses
    return _formulas_near(text)


def _formulas_near(formula):
    scaled = [] if formula == "0" else [f"-({formula})", rf"\frac{{101({formula})}}{{100}}"]
    return [f"{formula} + 1", f"{formula} - 1", *scaled]


def _matrices_near(rows):
    (first, *rest), *others = rows
    misses = [[[miss, *rest], *others] for miss in _formulas_near(first)]
    transpose = [list(column) for column in zip(*rows, strict=True)]
    return misses if transpose == rows else [*misses, transpose]


def _pieces_near(rows):
    """The first piece that is not zero gets another value."""
    index = next(index for index, (value, _) in enumerate(rows) if value.rstrip(",") != "0")
    value, condition = rows[index]
    return [[*rows[:index], [miss, condition], *rows[index + 1 :]] for miss in _formulas_near(value.rstrip(","))]


def _numbers_near(number):
    return [miss for miss in _formulas_near(number) if expression(miss) != expression(number)]
