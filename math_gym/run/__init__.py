"""Playing policies on environments, and showing how they did."""

from math_gym.run._evaluate import evaluate
from math_gym.run._model import Model
from math_gym.run._rollout import rollout
from math_gym.run._scores import read_scores

__all__ = ["Model", "evaluate", "read_scores", "rollout"]
