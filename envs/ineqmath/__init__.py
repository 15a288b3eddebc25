"""IneqMath: find the best constant in an inequality, or the relation between two sides, in a workspace."""

from ._benchmark import IneqMath

__all__ = ["IneqMath"]
