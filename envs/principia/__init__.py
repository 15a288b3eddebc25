"""PrincipiaBench: problems whose answers are mathematical objects, such as equations, sets and matrices."""

from ._benchmark import PrincipiaBench

__all__ = ["PrincipiaBench"]
