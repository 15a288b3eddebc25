"""HorizonMath: open problems, answered with code that returns a number or an object."""

from ._benchmark import HorizonMath

__all__ = ["HorizonMath"]
