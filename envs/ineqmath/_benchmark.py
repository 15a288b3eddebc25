"""The declaration: the data set's dev and training files, and an answer that is submitted as a file."""

from collections.abc import Mapping

from math_gym import grading
from math_gym.actions import ToolCall, ToolSpec, tool_call
from math_gym.data import (
    HubFile,
    Row,
    check_fingerprint,
    discover,
    files_of_split,
    open_tasks,
    read_rows,
    restore_latex,
    unusable,
)
from math_gym.episode.benchmark import Benchmark
from math_gym.episode.resources import Resources
from math_gym.episode.tools import BASH, CREATE_FILE, STR_REPLACE, VIEW
from math_gym.errors import DataError
from math_gym.limits import MAX_ANSWER_CHARACTERS
from math_gym.sandbox import Limits, Outcome
from math_gym.task import Task, TaskSet, Verdict

from .families import FAMILIES

# The data set's test file has no answers.
_DEV = HubFile("AI4Math/IneqMath", "json/dev.json", "3c7c32c786eb77117f3476d7f6d9af8419fa6ecc")
_FINGERPRINT = "a7d156e84dcfdd2e"
_ANSWER_FILE = "/app/answer.txt"
_OPTIONS = (r"(A) $\leq$", r"(B) $\geq$", "(C) $=$", "(D) $<$", "(E) $>$", "(F) None of the above")
_TOO_LONG = f"answer.txt is over the limit of {MAX_ANSWER_CHARACTERS:,} characters."
_FORMS = {
    "bound": "the exact value of the constant, in the form `C = <value>`",
    "relation": "one option, in the form `(<letter>) <symbol>`",
}


class IneqMath(Benchmark):
    """Inequality problems that ask for the best constant, or for the relation between two sides.

    The policy has a shell and file tools, and submits its answer in the file `answer.txt`.
    """

    splits = ("test", "train")
    families = FAMILIES
    submit_tool = ToolSpec("submit_answer", "Submit what answer.txt holds. This ends the episode.", ())
    tools = (BASH, VIEW, CREATE_FILE, STR_REPLACE)

    def load(self, split: str) -> TaskSet:
        if split == "train":
            return _load_training()
        tasks = [_task(row) for row in read_rows(_DEV, ("data_id", "type", "problem", "answer"))]
        if len({task.id for task in tasks}) < len(tasks):
            raise unusable(_DEV, "a data_id is repeated")
        rows = [(task.id, task.metadata["type"], task.problem, task.reference) for task in tasks]
        return TaskSet(tasks, check_fingerprint("IneqMath", rows, _FINGERPRINT))

    def prompt(self, task: Task, limits: Limits) -> str:
        return (
            f"{task.problem}\n\nReason step by step. Then write your final answer alone to `answer.txt` in the working "
            f"directory that you start in, and call submit_answer. "
            f"The answer is {_FORMS[_kind(task)]}."
        )

    def plain_prompt(self, task: Task, limits: Limits) -> str:
        return task.problem

    def read_submission(self, call: ToolCall, resources: Resources) -> str | Verdict:
        file = resources.workspace.read(_ANSWER_FILE, 4 * MAX_ANSWER_CHARACTERS)
        if file.outcome is not Outcome.OK or not isinstance(file.value, str):
            if file.outcome is Outcome.LIMIT:
                return Verdict.invalid(f"answer.txt is too long, or reading it met a limit. {file.message}")
            return Verdict.invalid(f"answer.txt could not be read. {file.message}".strip())
        if len(file.value) > MAX_ANSWER_CHARACTERS:
            return Verdict.invalid(_TOO_LONG)
        return file.value.removeprefix("\ufeff").strip() or Verdict.invalid("answer.txt is empty.")

    def grade(self, task: Task, submission: str, resources: Resources) -> Verdict:
        if _kind(task) == "relation":  # by exact choice, whichever grader the bounds have
            return _grade_choice(task.reference or "", submission)
        return super().grade(task, submission, resources)

    @classmethod
    def same_answer(cls, first: str, second: str, groups: Mapping[str, str]) -> bool:
        if groups.get("type") != "relation":
            return super().same_answer(first, second, groups)
        return any(_grade_choice(each, first).reward and _grade_choice(each, second).reward for each in _OPTIONS)

    def submit_action(self, submission: str) -> str:
        write = tool_call(CREATE_FILE.spec.name, path=_ANSWER_FILE, content=submission)
        return f"{write}\n{tool_call(self.submit_tool.name)}"

    def guess(self, task: Task) -> str:
        if _kind(task) == "relation":
            return _OPTIONS[task.reference == _OPTIONS[0]]
        value = (task.reference or "").removeprefix("C = ")
        return f"C = {int(value) + 1}" if value.isdecimal() else f"C = {value} + 1"


def _grade_choice(option: str, submission: str) -> Verdict:
    return grading.grade(reference=option, answer=submission, question=" ".join(_OPTIONS))


def _kind(task: Task) -> str:
    """By the reference, since a user's family may give no type."""
    return "relation" if task.reference in _OPTIONS or task.metadata.get("type") == "relation" else "bound"


def _load_training() -> TaskSet:
    files = discover(_DEV.repo, lambda paths: files_of_split(paths, "train"))
    tasks = open_tasks(files, finish=_training_task)
    for _ in tasks:  # so that a bad row is reported now, and not hours into training
        pass
    return tasks


def _training_task(task: Task) -> Task:
    if (reference := _reference(task.metadata.get("type", ""), task.reference or "")) is None:
        raise DataError(f"Cannot load IneqMath's train split: {task.metadata['where']} is not a bound or a relation.")
    return Task(task.id, task.problem, reference, task.metadata)


def _task(row: Row) -> Task:
    task_id, kind = str(row["data_id"]), str(row["type"])
    problem = restore_latex(str(row["problem"])).replace("\r\n", "\n").strip()
    if not problem or (reference := _reference(kind, str(row["answer"]))) is None:
        raise unusable(_DEV, f"row {task_id!r} is not a bound or relation problem with an answer")
    return Task(task_id, problem, reference, {"type": kind})


def _reference(kind: str, answer: str) -> str | None:
    if kind == "relation":
        return next((option for option in _OPTIONS if answer.strip().startswith(option[:3])), None)
    # Dollar signs go one by one, since a pair may be unclosed.
    value = restore_latex(answer).replace("$", "").strip().removeprefix("C").lstrip().removeprefix("=").strip()
    return f"C = {value}" if kind == "bound" and value else None
