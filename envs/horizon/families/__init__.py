"""The families of generated tasks in this style."""

from typing import Any

from math_gym.generated import Family

from ._log_integrals import LogIntegrals
from ._sidon_subset import SidonSubset

FAMILIES: tuple[Family[Any], ...] = (LogIntegrals(), SidonSubset())
