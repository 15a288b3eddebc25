"""Gymnasium wrappers for math_gym's environments."""

from ._boxed_answer import BoxedAnswer

__all__ = ["BoxedAnswer"]
