"""A language model that decides what the rules can't."""

from math_gym.grading.judge._screen import is_hedge
from math_gym.grading.judge._settings import Judge, as_judge, ask_judge, describe_judge, prepare_judge

__all__ = ["Judge", "as_judge", "ask_judge", "describe_judge", "is_hedge", "prepare_judge"]
