"""IneqProof: IneqMath's problems, where the reward is for a proof that a program checks."""

from ._benchmark import IneqProof
from ._phrases import read_statement
from ._terms import NotUnderstood

__all__ = ["IneqProof", "NotUnderstood", "read_statement"]
