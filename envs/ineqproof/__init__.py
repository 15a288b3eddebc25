"""IneqProof: IneqMath's problems, where the reward is for a proof that a program checks."""

from ._phrases import read_statement
from ._terms import NotUnderstood

__all__ = ["NotUnderstood", "read_statement"]
