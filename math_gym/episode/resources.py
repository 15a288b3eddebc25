"""The sandbox and the grader as one environment sees them. Each is taken on first use."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

from math_gym import grading, sandbox
from math_gym.episode.settings import Keywords, Settings, submission_seconds, tool_seconds
from math_gym.errors import WorkspaceLost
from math_gym.sandbox import Executor, Job, Limits, Result, Workspace
from math_gym.task import Verdict

_MESSAGE_CHARACTERS = 1_000


class Resources:
    """What a benchmark's `grade` may use: the answer checker, and a sandbox to run code in.

    Args:
        settings: The environment's settings. Without them, they are made of `keywords`.
        keywords: Keywords of `gym.make`.
    """

    def __init__(self, settings: Settings | None = None, /, **keywords: Unpack[Keywords]) -> None:
        self._settings = settings = settings or Settings.of(keywords)
        if settings.judge is not None:
            grading.prepare_judge(settings.judge)
        # The rest of what a turn shows is left for the sentence that says how the code ended.
        output_chars = settings.max_output_chars - min(settings.max_output_chars // 4, _MESSAGE_CHARACTERS)
        self.tool_limits = Limits(
            timeout=tool_seconds(settings), memory_mb=settings.memory_mb, output_chars=output_chars
        )
        self.submission_limits = replace(self.tool_limits, timeout=submission_seconds(settings))
        self._seed: int | None = None
        self._executor: Executor | None = None
        self._workspace: Workspace | None = None
        self._workspace_left_behind = False

    def check_answer(
        self, *, reference: str, answer: str, question: str = "", tolerance: float | None = None
    ) -> Verdict:
        """Compare an answer with the reference, as `math_gym.grade` does, by the environment's grader and judge.

        Args:
            reference: The right answer.
            answer: The policy's answer.
            question: The problem, which tells what was asked for.
            tolerance: By default the checker decides whether a decimal reference was rounded. With 0 it is exact. With
                a share such as 0.01, a reference that is a lone number takes any value within that share of it, and a
                decimal also takes one within 5% that rounds to it. math-verify and a judge are not told.
        """
        grader, judge = self._settings.grader, self._settings.judge
        return grading.grade_within(tolerance, reference, answer, question, grader, judge)

    def run(self, modules: Mapping[str, str], entry: str, argument: Any, limits: Limits | None = None) -> Result:
        """Call a function in a new sandbox, and return how the call ended.

        Args:
            modules: The source of each Python file that the sandbox gets, by its file name.
            entry: The function to call, as `"module:function"`.
            argument: JSON data that the function is given.
            limits: The time and memory that it may use. By default, those of a submission.
        """
        limits = limits or self.submission_limits
        return self.executor.run(Job(modules=modules, entry=entry, argument=argument, limits=limits, seed=self._seed))

    @property
    def executor(self) -> Executor:
        if self._executor is None:
            self._executor = sandbox.open_executor(self._settings.executor, self._settings.isolation)
        return self._executor

    @property
    def workspace(self) -> Workspace:
        """The current episode's workspace."""
        if self._workspace_left_behind:
            raise WorkspaceLost(
                "The environment was copied in mid-episode, and its workspace stayed with the original."
            )
        if self._workspace is None:
            self._workspace = self.executor.open_workspace(self.tool_limits, self._seed)
        return self._workspace

    def begin_episode(self, seed: int) -> None:
        self.end_episode()
        self._seed = seed

    def end_episode(self) -> None:
        workspace, self._workspace = self._workspace, None
        self._workspace_left_behind = False
        if workspace is not None:
            workspace.close()

    def close(self) -> None:
        self.end_episode()
        executor, self._executor = self._executor, None
        if executor is not None:
            executor.close()
        grading.stop_idle_workers()

    def __getstate__(self) -> dict[str, Any]:
        left_behind = self._workspace_left_behind or self._workspace is not None
        return {**self.__dict__, "_executor": None, "_workspace": None, "_workspace_left_behind": left_behind}
