"""The families of generated tasks in this style."""

from typing import Any

from math_gym.generated import Family

FAMILIES: tuple[Family[Any], ...] = ()
