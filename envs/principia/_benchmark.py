"""The declaration."""

from math_gym.episode.benchmark import Benchmark, answer_tool
from math_gym.sandbox import Limits
from math_gym.task import Task, TaskSet

from ._load import load_test, load_training
from .families import FAMILIES


class PrincipiaBench(Benchmark):
    """Problems whose answers are mathematical objects, such as equations, sets and matrices."""

    splits = ("test", "train", "train_numerical")
    families = FAMILIES
    submit_tool = answer_tool("submit")

    def load(self, split: str) -> TaskSet:
        return load_test() if split == "test" else load_training(numerical=split == "train_numerical")

    def prompt(self, task: Task, limits: Limits) -> str:
        return f"{task.problem}\n\nGive the final answer as one mathematical object, in LaTeX."

    def plain_prompt(self, task: Task, limits: Limits) -> str:
        return task.problem

    def guess(self, task: Task) -> str:
        # A reference may be any object, so it can't be nudged. This is a constant whose prime it does not mention.
        denominator = "29" if "23" in (task.reference or "") else "23"
        return rf"\frac{{17\pi}}{{{denominator}}}"
