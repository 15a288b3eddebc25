"""Integer solutions of polynomial equations."""

import math
from functools import partial

from . import _read as read
from ._frame import Invalid, validator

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
