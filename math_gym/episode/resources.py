"""The sandbox and the grader as one environment sees them. Each is taken on first use."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from math_gym import grading, sandbox
from math_gym.errors import WorkspaceLost
from math_gym.sandbox import Executor, Job, Limits, RayPool, Result, Workspace
from math_gym.task import Verdict

_TOOL_SECONDS = 60.0
_SUBMISSION_SECONDS = 300.0


class Resources:
    def __init__(
        self,
        *,
        timeout: float | None = None,
        memory_mb: int = 2048,
        executor: str | RayPool = "auto",
        isolation: str = "auto",
        grader: str = "auto",
        judge: grading.Judge | str | None = None,
    ) -> None:
        if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < float("inf")):
            raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}.")
        if not isinstance(memory_mb, int) or memory_mb < 1:
            raise ValueError(f"memory_mb must be a positive integer, not {memory_mb!r}.")
        sandbox.check_options(executor, isolation)
        self._judge = grading.check_options(grader, judge)
        if self._judge is not None:
            grading.prepare_judge(self._judge)
        self.tool_limits = Limits(timeout=timeout or _TOOL_SECONDS, memory_mb=memory_mb)
        self.submission_limits = replace(self.tool_limits, timeout=timeout or _SUBMISSION_SECONDS)
        self._executor_choice = executor
        self._isolation = isolation
        self._grader = grader
        self._seed: int | None = None
        self._executor: Executor | None = None
        self._workspace: Workspace | None = None
        self._workspace_left_behind = False

    def check_answer(self, *, reference: str, answer: str, question: str = "") -> Verdict:
        return grading.grade(
            reference=reference, answer=answer, question=question, grader=self._grader, judge=self._judge
        )

    def run(self, modules: Mapping[str, str], entry: str, argument: Any, limits: Limits | None = None) -> Result:
        """Run a `Job` in a sandbox of its own, by default under the limits on a submission."""
        limits = limits or self.submission_limits
        return self.executor.run(Job(modules=modules, entry=entry, argument=argument, limits=limits, seed=self._seed))

    @property
    def executor(self) -> Executor:
        if self._executor is None:
            self._executor = sandbox.open_executor(self._executor_choice, self._isolation)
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
