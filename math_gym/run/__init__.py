"""Playing policies on environments, and showing how they did."""

from math_gym.run._evaluate import evaluate
from math_gym.run._model import Model
from math_gym.run._rollout import rollout
from math_gym.run._scores import Score, read_scores
from math_gym.run.records import Episode

__all__ = ["Episode", "Model", "Score", "evaluate", "read_scores", "rollout"]
