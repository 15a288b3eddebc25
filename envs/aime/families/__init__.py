"""The families of generated tasks in the AIME's style."""

from typing import Any

from math_gym.generated import Family

from ._cevian_areas import CevianAreas
from ._root_sums import RootSums

FAMILIES: tuple[Family[Any], ...] = (RootSums(), CevianAreas())
