"""Is this answer the reference's?"""

from math_gym.grading._grade import check_options, grade
from math_gym.grading._math_verify import stop_idle_workers

__all__ = ["check_options", "grade", "stop_idle_workers"]
