"""Gymnasium wrappers for math_gym's environments."""

from ._boxed_answer import BoxedAnswer
from ._curriculum import Curriculum

__all__ = ["BoxedAnswer", "Curriculum"]
