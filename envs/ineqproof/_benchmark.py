"""The declaration: IneqMath's problems with their formal statements, and the kernel as the grader."""

from collections.abc import Mapping

from math_gym.actions import ToolSpec, bare_code
from math_gym.data import check_fingerprint
from math_gym.episode.benchmark import Benchmark
from math_gym.episode.resources import Resources
from math_gym.episode.tools import PROOF, Tool
from math_gym.errors import DataError
from math_gym.proofs import GUIDE, check_proof, is_proof
from math_gym.sandbox import Limits, Outcome, Result
from math_gym.task import Task, TaskSet, Verdict

from ..ineqmath import IneqMath
from ._phrases import read_statement
from ._terms import NotUnderstood
from .families import FAMILIES


def _statement(task: Task) -> str:
    if not isinstance(statement := task.metadata.get("statement"), str):
        raise ValueError(f"Task {task.id!r} can't be posed by IneqProof, since its metadata has no 'statement'.")
    return statement


def _verdict(task: Task, proof: str) -> Verdict:
    return check_proof(statement=_statement(task), proof=bare_code(proof))


def _check(task: Task, proof: str) -> Result:
    """The tool has done its work even if the proof is wrong."""
    return Result(Outcome.OK, output=_verdict(task, proof).reason)


class IneqProof(Benchmark):
    """IneqMath's problems, where the reward is for the answer, its proof, and a witness that it is sharp.

    A program checks the proof against the task's formal statement, `metadata["statement"]`, and consults no reference.
    """

    splits = ("test", "train")
    families = FAMILIES
    split_notes = {"test": "12 of 100 left out"}  # noqa: RUF012
    submit_tool = ToolSpec("submit_proof", "Submit the proof. This ends the episode.", (PROOF,))
    tools = (
        Tool(
            ToolSpec(
                "check_proof", "Check a proof without submitting it, and see the first fault. Once a turn.", (PROOF,)
            ),
            _check,
            needs_sandbox=False,
            once_a_turn=True,
        ),
    )
    takes_proof = True

    def load(self, split: str) -> TaskSet:
        tasks, _ = _read(split)
        if not tasks:
            raise DataError(f"Cannot load IneqProof's {split} split: none of its problems is understood.")
        rows = [(task.id, task.problem, _statement(task)) for task in tasks]
        return TaskSet(tasks, check_fingerprint("IneqProof", rows, None))

    def left_out(self, split: str) -> Mapping[str, str]:
        return _read(split)[1]

    def prompt(self, task: Task, limits: Limits) -> str:
        return f"{task.problem}\n\nThe formal statement:\n\n```text\n{_statement(task)}\n```\n\n{GUIDE.strip()}"

    def is_solution(self, code: str) -> bool:
        return is_proof(code)

    def grade(self, task: Task, submission: str, resources: Resources) -> Verdict:
        return _verdict(task, submission)

    def guess(self, task: Task) -> str:
        return f"answer {'>=' if '?' in _statement(task) else 1}\nqed by 0"


def _read(split: str) -> tuple[list[Task], dict[str, str]]:
    """The tasks, and why each other problem is left out. The published answers and solutions are not carried over."""
    tasks, left_out = [], {}
    held_out = {} if split == "test" else {_statement(task): task.id for task in _read("test")[0]}
    for task in IneqMath().load(split):
        try:
            statement = read_statement(task.problem)
        except NotUnderstood as reason:
            left_out[task.id] = str(reason)
            continue
        if statement in held_out:
            left_out[task.id] = f"it is test problem {held_out[statement]}"
        else:
            kind = "relation" if "?" in statement else "bound"
            tasks.append(Task(task.id, task.problem, None, {"type": kind, "statement": statement}))
    return tasks, left_out
