"""Integer solutions of polynomial equations."""

import math
from functools import partial

from . import _read as read
from ._frame import Invalid, validator
from ._integer_expressions import MAX_BITS, integer_expression

_CUBE_DIGITS = 1000
_CUBE_LIMITS = f"{_CUBE_DIGITS} digits for each integer"


@validator("sum_three_cubes_114", target=114, limits=_CUBE_LIMITS)
@validator("sum_three_cubes_390", target=390, limits=_CUBE_LIMITS)
@validator("sum_three_cubes_627", target=627, limits=_CUBE_LIMITS)
@validator("sum_three_cubes_primitive_192", target=192, primitive=True, limits=_CUBE_LIMITS)
def sum_of_three_cubes(answer: object, *, target: int, primitive: bool = False) -> None:
    read_root = partial(read.big_integer, digits=_CUBE_DIGITS)
    if isinstance(answer, dict):
        roots = [read_root(read.field(answer, name), name) for name in "xyz"]
    else:
        roots = read.items(answer, "[x, y, z]", 3, read_root)
    if (total := sum(root**3 for root in roots)) != target:
        raise Invalid(f"the cubes sum to {read.show(total)}, not {target}")
    if primitive and (divisor := math.gcd(*roots)) != 1:
        raise Invalid(f"the solution is not primitive: x, y and z share the factor {divisor}")


@validator("euler_sum_of_powers_k6", power=6, limits=f"{MAX_BITS} bits for each integer")
def sum_of_like_powers(answer: object, *, power: int) -> None:
    count = power - 1
    if isinstance(answer, dict):
        left, right = read.field(answer, "a", "lhs"), read.field(answer, "b")
    elif isinstance(answer, list) and len(answer) == 2:
        left, right = answer
    elif isinstance(answer, list) and len(answer) == count + 1:
        left, right = answer[:-1], answer[-1]
    else:
        raise Invalid(f"expected a dict, a pair or a list of {count + 1} integers, not {read.show(answer)}")
    if sum(term**power for term in _terms(left, count)) != (root := _positive(right, "b")) ** power:
        raise Invalid(f"the powers of the terms do not sum to b**{power}, where b is {read.show(root)}")


def _positive(value: object, what: str) -> int:
    return integer_expression(value, what, low=1)


def _terms(value: object, count: int) -> list[int]:
    if not isinstance(value, dict):
        return read.items(value, "a", count, _positive)
    if len(value) > count:
        raise Invalid(f"a must have {count} terms, but has {len(value)} keys")
    terms = []
    for term, times in value.items():
        terms += [_positive(term, "a term")] * integer_expression(times, "a multiplicity", low=1, high=count)
    if len(terms) != count:
        raise Invalid(f"a must have {count} terms, not {len(terms)}")
    return terms
