"""What can be seen in a statement without understanding it."""

import re
from collections import Counter

BLANK = r"\quad () \quad"
"""Between two sides whose relation is asked for."""
_LETTER = re.compile(r"\\(?:begin|end|text|mathrm|mathbb|operatorname)\{[^{}]*\}|\\[a-zA-Z]+|([a-zA-Z])")


def formulas(statement):
    """What stands between dollar signs, in order, without closing punctuation."""
    return [" ".join(found.split()).rstrip(".,") for _, found in re.findall(r"(?s)(\$\$?)(.+?)\1", statement)]


def numbers(statement):
    return [int(digits) for digits in re.findall("[0-9]+", statement)]


def letters(latex):
    return sorted(set(_LETTER.findall(latex)) - {""})


def substituted(latex, values):
    return _LETTER.sub(lambda found: f"({values[found[1]]})" if found[1] in values else found[0], latex)


def options(statement):
    """The lines such as `(A) ...`, if there are several."""
    found = re.findall(r"(?m)^\([A-Z]\) .+$", statement)
    return found if len(found) > 1 else []


def commonest(items):
    """None if there are no items. A tie goes to the first."""
    counts = Counter(items)
    return max(counts, key=counts.get, default=None)
