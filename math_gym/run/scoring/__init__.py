"""Responses that were made elsewhere, turned into a run folder."""

from math_gym.run.scoring._peer import DIFFERENCES_FILE, Agreement, Effort
from math_gym.run.scoring._score import Job, Scored, score_files

__all__ = ["DIFFERENCES_FILE", "Agreement", "Effort", "Job", "Scored", "score_files"]
