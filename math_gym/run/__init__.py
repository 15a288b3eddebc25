"""Playing policies on environments, and showing how they did."""

from math_gym.run._policies import BUILT_IN_POLICIES
from math_gym.run._rollout import rollout
from math_gym.run._runner import Run, Settings
from math_gym.run._scores import Scores

__all__ = ["BUILT_IN_POLICIES", "Run", "Scores", "Settings", "rollout"]
