"""The families of generated tasks in IneqMath's style."""

from typing import Any

from math_gym.generated import Family

from ._am_gm import AmGm
from ._cauchy_schwarz import CauchySchwarz

FAMILIES: tuple[Family[Any], ...] = (AmGm(), CauchySchwarz())
