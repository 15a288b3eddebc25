"""The taskset `math-gym-verifiers`, for `vf-eval`. Put this folder on PYTHONPATH, as docs/other-trainers.md shows.

verifiers imports a taskset by the name of a top-level module, and takes its classes from `__all__`.
"""

from math_gym.wrappers.verifiers import MathGymEnv, MathGymTaskset

__all__ = ["MathGymEnv", "MathGymTaskset"]
