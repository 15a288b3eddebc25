"""For verifiers: a taskset of any environment's tasks, and the `Env` that plays them.

verifiers finds a taskset only in a top-level module, so examples/math_gym_verifiers.py exports these two classes.
"""

import asyncio
import dataclasses
from collections.abc import Iterator
from typing import Any

from math_gym.episode.driver import Driver
from math_gym.episode.messages import CUT_OFF
from math_gym.episode.pool import Envs
from math_gym.episode.ticket import Ticket
from math_gym.errors import InfrastructureError
from math_gym.task import Status
from math_gym.wrappers._extras import require
from math_gym.wrappers._labels import OUT_OF_TOKENS, Result
from math_gym.wrappers._prompts import prompts

require("verifiers", "verifiers")

import verifiers.v1 as vf  # noqa: E402

__all__ = ["MathGymEnv", "MathGymTaskset"]


class _TasksetConfig(vf.TasksetConfig):
    environment: str = "AIME2025"
    """The name of a math_gym environment."""
    keywords: dict[str, Any] = {}  # noqa: RUF012
    """Keywords of `gym.make`, such as `split`, `prompt` and `tools`."""
    size: int | None = None
    """How many tasks. By default all of a finite split, or at least 1,000 of an endless one or a weighted mixture."""
    seed: int = 0
    """Decides which tasks are drawn from an endless split or a mixture."""


class _EnvConfig(vf.EnvConfig):
    # verifiers' own defaults would give the model a shell, on a machine in its makers' cloud.
    player: vf.AgentConfig = vf.AgentConfig(harness={"id": "null"}, runtime={"type": "subprocess"})


class _Data(vf.TaskData):
    ticket: str


class _Task(vf.Task[_Data]):
    pass


class MathGymTaskset(vf.Taskset[_Task, _TasksetConfig]):
    """The tasks of the environment that `--env.taskset.environment` and `--env.taskset.keywords` name."""

    def load(self) -> Iterator[_Task]:
        """Yield each task's prompt and ticket. They hold no reference answer."""
        config = self.config
        for env, (opening,) in prompts(config.environment, config.size, config.seed, None, dict(config.keywords)):
            data = _Data(id=env.task.id, name=env.task.id, prompt=opening["content"], ticket=Ticket.of(env).dumps())
            yield _Task(data, config.task)


class MathGymEnv(vf.Env[_EnvConfig]):
    """Plays each task with the agent `player`. An `ungraded` episode is an error of its trace, and has no reward.

    Args:
        config: verifiers' settings under `--env`.
    """

    def __init__(self, config: _EnvConfig) -> None:
        super().__init__(config)
        self._envs = Envs(config.taskset.environment, True, config.taskset.keywords)

    async def run(self, task: _Task, agents: vf.Agents) -> None:
        """Play one episode, and record its reward and metrics on the trace.

        Args:
            task: One of `MathGymTaskset`'s.
            agents: The episode's agents.
        """
        driver = await asyncio.to_thread(self._envs.begin, task.data.id, ticket=task.data.ticket)
        try:
            _stop_at(agents.player, driver.core.stop_strings)
            episode = _Episode(task, driver)
            async with agents.player.interaction(episode) as interaction:
                segment = await interaction.turn()
                while driver.verdict is None and not (segment.terminated or episode.failure):
                    segment = await interaction.turn(driver.messages[-1]["content"])
                if episode.failure:
                    raise episode.failure
                if not interaction.trace.errors:
                    await asyncio.to_thread(_record, driver, interaction.trace)
        finally:
            self._envs.end(driver)


class _Episode(_Task):
    """A task in play. Only its hooks are told why a reply ended, and are asked for the results of parsed calls."""

    def __init__(self, task: _Task, driver: Driver) -> None:
        super().__init__(task.data, task.config)
        self._driver = driver
        self.failure: Exception | None = None

    @vf.stop
    async def episode_over(self, response: vf.Response) -> bool:
        try:
            await asyncio.to_thread(self._play, response)
        except Exception as error:  # noqa: BLE001 - `run` raises it. From here, the harness would sample again
            self.failure = error
        return self.failure is not None or self._driver.verdict is not None

    @vf.intercept
    async def tool_result(self, request: vf.Request) -> vf.Request | None:
        *earlier, last = request.messages
        if not isinstance(last, vf.ToolMessage):
            return None
        outputs = {each.get("tool_call_id"): each["content"] for each in self._driver.messages}
        answered = last.model_copy(update={"content": outputs[last.tool_call_id]})
        return request.model_copy(update={"messages": [*earlier, answered]})

    def _play(self, response: vf.Response) -> None:
        if response.finish_reason is None:  # what verifiers makes of any other reason, such as "content_filter"
            self._driver.give_up(Status.UNGRADED, "The model's server gave up on a reply.")
        else:
            is_cut_off = response.finish_reason == "length"
            self._driver.play(response.message.model_dump() | {CUT_OFF: is_cut_off and OUT_OF_TOKENS})


def _stop_at(agent: vf.Agent, stop_strings: list[str]) -> None:
    """Each episode has an agent of its own, so the tasks of a mixture may differ in this. A user's `stop` wins."""
    if stop_strings and "stop" not in agent.ctx.sampling.model_extra:
        agent.ctx = dataclasses.replace(
            agent.ctx, sampling=agent.ctx.sampling.model_copy(update={"stop": stop_strings})
        )


def _record(driver: Driver, trace: vf.Trace) -> None:
    driver.give_up(Status.UNANSWERED, f"verifiers ended the episode: {trace.stop_condition or 'the context is full'}.")
    result = Result.of(driver)
    trace.record_metrics(result.metrics_by_source())
    trace.info["math_gym"] = driver.info | {"source": result.source}
    if result.is_ungraded:
        raise InfrastructureError(result.verdict.reason)
    trace.record_reward("math_gym", result.verdict.reward)
