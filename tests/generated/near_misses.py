"""Wrong answers that lie close to a reference, by the reference's shape."""

import re

from generated.reading import expression, unsized

_FLIPPED = {"(": "[", "[": "(", ")": "]", "]": ")"}


def near_misses(reference):
    text = unsized(reference)
    if text.isdigit():
        return [str(miss) for miss in (int(text) + 1, int(text) - 1, -int(text), int(text + "1")) if miss != int(text)]
    if text.startswith("C = "):
        return [f"C = {miss}" for miss in _numbers_near(text.removeprefix("C = "))]
    if found := re.fullmatch(r"\\\{(.*)\\\}", text):
        first, *rest = found[1].split(", ")
        lists = [rest, [first, *rest, "97"], *([miss, *rest] for miss in _numbers_near(first))]
        return [rf"\{{{', '.join(each)}\}}" for each in lists]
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
    raise ValueError(f"Teach near_misses the shape of {reference!r}.")


def _numbers_near(number):
    misses = [f"{number} + 1", f"{number} - 1", f"-({number})", rf"\frac{{101({number})}}{{100}}"]
    return [miss for miss in misses if expression(miss) != expression(number)]
