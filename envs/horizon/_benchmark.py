"""The benchmark's declaration."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from math_gym.actions import Content, Parameter, ToolSpec, bare_code
from math_gym.episode.benchmark import Benchmark
from math_gym.episode.resources import Resources
from math_gym.errors import MathGymError
from math_gym.limits import MAX_CODE_BYTES, MIB, exceeds_bytes
from math_gym.sandbox import Limits
from math_gym.task import Task, TaskSet, Verdict

from ._constructions import grade_construction
from ._load import EDITIONS, load_tasks
from ._modes import is_numeric
from ._numeric import grade_numeric
from ._prompt import write_prompt
from ._records import Record
from ._rules import rule_for
from .families import FAMILIES

_DEFINES_SOLUTION = re.compile(r"^(?:def +proposed_solution\b|proposed_solution *=)", re.MULTILINE)
_CODE = Parameter("code", "Python source that defines proposed_solution.", Content.CODE)


@dataclass(frozen=True, kw_only=True)
class HorizonMath(Benchmark):
    """Research problems, most of them open. The policy submits Python code that returns a number or a construction.

    Args:
        edition: `"101"` for the 101 problems of the published environment, or `"full"` for all 136.
        closed_form: Whether a number must be computed by a closed formula. If false, only its digits are scored.
        partial_credit: Whether a number with fewer right digits than required earns a share of the reward.
        exclude_flagged: Whether to leave out the problems that the errata flag as solved or unwinnable.
    """

    edition: str = "101"
    closed_form: bool = True
    partial_credit: bool = True
    exclude_flagged: bool = False

    splits = ("test", "level_0", "level_1", "level_2", "level_3")
    families = FAMILIES
    submit_tool = ToolSpec("submit_solution", "Submit the code of your solution. This ends the episode.", (_CODE,))
    takes_code = True

    def __post_init__(self) -> None:
        if not isinstance(self.edition, str) or self.edition not in EDITIONS:
            raise ValueError(f"edition must be {' or '.join(map(repr, EDITIONS))}, not {self.edition!r}.")
        for name in ("closed_form", "partial_credit", "exclude_flagged"):
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"{name} must be True or False, not {getattr(self, name)!r}.")

    def load(self, split: str) -> TaskSet:
        tasks = load_tasks(self.edition)
        chosen = (task for task in tasks if split in ("test", f"level_{task.metadata['level']}"))
        kept = [task for task in chosen if not (self.exclude_flagged and task.metadata["flag"])]
        if self.exclude_flagged and not kept:
            raise ValueError(f"exclude_flagged=True leaves split {split!r} empty: the errata flag all its problems.")
        return TaskSet(kept, tasks.fingerprint)

    def prompt(self, task: Task, limits: Limits) -> str:
        return self._prompt(task, limits, f"Call `{self.submit_tool.name}` once, with")

    def plain_prompt(self, task: Task, limits: Limits) -> str:
        return self._prompt(task, limits, "Give")

    def is_solution(self, code: str) -> bool:
        return _DEFINES_SOLUTION.search(code) is not None

    def _prompt(self, task: Task, limits: Limits, how: str) -> str:
        if "mode" not in task.metadata:
            raise MathGymError(f"{task.id} is not a HorizonMath task. Give a family of answers to another environment.")
        return write_prompt(task, limits, how, closed_form=self.closed_form, partial_credit=self.partial_credit)

    def grade(self, task: Task, submission: str, resources: Resources) -> Verdict:
        if exceeds_bytes(submission, MAX_CODE_BYTES):
            return Verdict.invalid(f"The code is over the limit of {MAX_CODE_BYTES // MIB} MiB.")
        submission = bare_code(submission)
        if not submission.strip():
            return Verdict.invalid("The code is empty.")
        if not is_numeric(task):
            return grade_construction(task, submission, resources)
        rule = rule_for(task) if self.closed_form else None
        return grade_numeric(task, submission, resources, rule=rule, partial_credit=self.partial_credit)

    def guess(self, task: Task) -> str:
        if is_numeric(task):
            parameters = ", ".join(f"x{index}" for index in range(len(task.metadata["arguments"][0])))
            return f"from mpmath import mp\n\ndef proposed_solution({parameters}):\n    return mp.sqrt(2) * mp.pi**3\n"
        pool = task.metadata.get("parameters", {}).get("pool", [1, 2])
        return f"def proposed_solution():\n    return {pool[:2]}\n"

    @classmethod
    def editions(cls) -> Iterable[Mapping[str, str]]:
        return [{"edition": edition} for edition in EDITIONS]

    @classmethod
    def background(cls, task: Task) -> Mapping[str, str]:
        record = task.metadata["record"]
        facts = {
            "Record": record and f"{record['value']}; a win is {Record(**record).goal()}",
            "Source": task.metadata.get("source_url"),
            "Erratum": (flag := task.metadata.get("flag")) and f"{flag}; see the errata in the manual",
        }
        return {label: text for label, text in facts.items() if text}
