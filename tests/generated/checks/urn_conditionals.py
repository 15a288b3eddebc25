"""Walk the whole tree of draws, and test each sequence against the words."""

import operator
import re
from fractions import Fraction

from generated.reading import fraction_answer

_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_COMPARISONS = {"at least": operator.ge, "at most": operator.le, "exactly": operator.eq}


def confirms(task):
    opening, drawing, rest = task.problem.split(". ", 2)
    stock = {colour: int(count) for count, colour in re.findall(r"\$(\d+)\$ (\w+)", opening)}
    draws = _NUMBERS[re.search(r"(\w+) of them", drawing)[1].lower()]
    *given, asked = (_test(clause, stock) for clause in rest.split("$")[0].split(" that ")[1:])
    assert given
    paths = [((), 1)]
    for _ in range(draws):
        paths = [
            ((*path, colour), ways * left)
            for path, ways in paths
            for colour in stock
            if (left := stock[colour] - path.count(colour))
        ]
    for condition in given:
        paths = [(path, ways) for path, ways in paths if condition(path)]
    value = Fraction(sum(ways for path, ways in paths if asked(path)), sum(ways for _, ways in paths))
    return fraction_answer(task.problem, value) == int(task.reference)


def _test(clause, stock):
    if re.match(r"at least one \w+ of each color", clause):
        return lambda path: set(path) == set(stock)
    if found := re.match(r"(at least|at most|exactly) (\w+) (\w+)", clause):
        return lambda path: _COMPARISONS[found[1]](path.count(found[3]), _NUMBERS[found[2]])
    if found := re.match(r"more (\w+) \w+ than (\w+)", clause):
        return lambda path: path.count(found[1]) > path.count(found[2])
    if found := re.match(r"the first and last \w+ drawn have (the same|different)", clause):
        return lambda path: (path[0] == path[-1]) == (found[1] == "the same")
    found = re.match(r"the (first|last) \w+ drawn is (not )?(\w+)", clause)
    return lambda path: (path[0 if found[1] == "first" else -1] == found[3]) != bool(found[2])
