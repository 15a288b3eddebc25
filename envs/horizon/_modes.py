"""How a problem is scored, under the data set's own names. The third mode, `new_construction`, has no record."""

from math_gym.task import Task

NUMERIC = "ground_truth_computable"
RECORD = "benchmark_best_known"


def is_numeric(task: Task) -> bool:
    return bool(task.metadata["mode"] == NUMERIC)


def is_function(task: Task) -> bool:
    """Whether a numeric problem has test points. A constant is one call without arguments."""
    return bool(task.metadata["arguments"][0])


def is_generated(task: Task) -> bool:
    return "family" in task.metadata
