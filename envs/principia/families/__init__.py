"""The families of generated tasks in PrincipiaBench's style."""

from typing import Any

from math_gym.generated import Family

from ._function_range import FunctionRange
from ._singular_matrix import SingularMatrix

FAMILIES: tuple[Family[Any], ...] = (FunctionRange(), SingularMatrix())
