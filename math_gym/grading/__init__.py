"""Is this answer the reference's?"""

from math_gym.grading._grade import can_read, check_options, grade, grade_within
from math_gym.grading._math_verify import stop_idle_workers
from math_gym.grading.judge import Judge, describe_judge, prepare_judge
from math_gym.grading.syntax.spelling import normalise

__all__ = [
    "Judge",
    "can_read",
    "check_options",
    "describe_judge",
    "grade",
    "grade_within",
    "normalise",
    "prepare_judge",
    "stop_idle_workers",
]
