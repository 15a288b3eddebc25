"""Reads a named distribution, and the numbers in a statement."""

import re

from generated.reading import expression, unsized


def law(reference):
    name, listed = re.fullmatch(r"\\operatorname\{(\w+)\}\((.+)\)", unsized(reference)).groups()
    return name, [expression(each) for each in listed.split(", ")]


def numbers(problem, pattern):
    """The formulas in the first passage that matches, or none."""
    found = re.search(pattern, problem)
    return [expression(each) for each in re.findall(r"\$(.+?)\$", found[0])] if found else []


def near_misses(reference):
    """Each parameter changed, the two swapped, and another family."""
    name, values = law(reference)
    lists = [[*values[:at], value + 1, *values[at + 1 :]] for at, value in enumerate(values)]
    lists += [values[::-1], [*values[:-1], 1 / values[-1]]]
    other = {"Poisson": "Exponential", "Exponential": "Poisson", "Gamma": "Beta"}.get(name, "Gamma")
    misses = [(other, values), *((name, each) for each in lists if each != values)]
    written = [(name, [rf"\frac{{{value.p}}}{{{value.q}}}" for value in each]) for name, each in misses]
    return [rf"\operatorname{{{name}}}({', '.join(each)})" for name, each in written]
