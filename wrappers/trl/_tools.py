"""An environment in the shape that TRL drives: every public method is a tool, and no episode ever ends."""

import asyncio
import inspect
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ClassVar

from math_gym.actions import ToolSpec
from math_gym.episode.messages import assistant_message, message_action, replies
from math_gym.episode.pool import Env, Envs, close_all, last_step
from math_gym.task import Status, Verdict

_OVER = "The episode is over, and this call was not run."


class ToolEnvironment:
    _envs: ClassVar[Envs]

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="math_gym-trl")
        self._borrowed: list[Env] = []
        self._calls: list[dict[str, Any]] = []
        self._turn: asyncio.Future[list[str]] | None = None
        self._verdict: Verdict | None = None
        self._error: Exception | None = None
        self._handed_over = False
        weakref.finalize(self, close_all, self._borrowed)  # TRL never closes an environment

    def reset(self, task_id: str | None = None, split: str | None = None, **_: Any) -> None:
        """Returns nothing, since the row's prompt already holds the problem."""
        if task_id is None:
            raise ValueError("The data set needs a column 'task_id', as math_gym.wrappers.trl.dataset() gives it.")
        while self._borrowed:
            self._borrowed[-1].close()  # its episode was never scored
            self._envs.give_back(self._borrowed.pop())
        self._verdict, self._error, self._handed_over = None, None, False
        self._borrowed.append(self._envs.take(str(task_id), split))
        self._borrowed[0].reset(seed=0, options={"task_id": str(task_id)})

    def get_reward(self) -> float | None:
        verdict = self._finish("")
        return None if self._handed_over or verdict.status is Status.UNGRADED else verdict.reward

    def _hand_over(self, closing_text: str) -> Verdict:
        self._handed_over = True
        return self._finish(closing_text)

    def _finish(self, action: str) -> Verdict:
        if self._error is not None:  # TRL showed it to the model, and went on
            raise self._error
        if self._verdict is None:
            if not self._borrowed:
                raise RuntimeError("No episode has begun. Call reset() first.")
            self._verdict = last_step(self._borrowed[0], action)
        while self._borrowed:
            self._envs.give_back(self._borrowed.pop())
        return self._verdict

    async def _call(self, name: str, arguments: dict[str, Any]) -> str:
        """TRL starts the calls of a message together. They are gathered into one turn, and run in order."""
        if not self._calls:
            self._turn = asyncio.ensure_future(self._play_gathered())
        assert self._turn is not None
        self._calls.append({"name": name, "arguments": arguments})
        place = len(self._calls) - 1
        return (await self._turn)[place]

    async def _play_gathered(self) -> list[str]:
        calls, self._calls = self._calls, []
        return await asyncio.wrap_future(self._thread.submit(self._play, calls))

    def _play(self, calls: list[dict[str, Any]]) -> list[str]:
        if self._verdict is not None or self._error is not None:
            return [_OVER] * len(calls)
        env, message = self._borrowed[0], assistant_message({"tool_calls": calls})
        try:
            observation, reward, _, _, info = env.step(message_action(message, env.get_wrapper_attr("tool_specs")))
        except Exception as error:
            self._error = error
            raise
        if info["status"] != Status.PENDING:
            self._verdict = Verdict(float(reward), Status(info["status"]), info["reason"])
        return [reply["content"] for reply in replies(message, observation, env.get_wrapper_attr("outputs"))]


def environment_class(envs: Envs) -> type[ToolEnvironment]:
    """TRL looks for tools on the class, and logs the reward under its name."""
    tools = {spec.name: _method(spec) for spec in envs.sample.get_wrapper_attr("tool_specs")}
    return type(type(envs.sample.get_wrapper_attr("benchmark")).__name__, (ToolEnvironment,), {**tools, "_envs": envs})


def _method(spec: ToolSpec) -> Callable[..., Any]:
    names = [parameter.name for parameter in spec.parameters]

    # It takes any arguments, so that a bad call gets our advice and not a TypeError.
    async def method(self: ToolEnvironment, /, *values: Any, **arguments: Any) -> str:
        return await self._call(spec.name, dict(zip(names, values, strict=False)) | arguments)

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter("self", kind), *(inspect.Parameter(name, kind, annotation=str) for name in names)]
    described = "".join(f"\n    {parameter.name}: {parameter.description}" for parameter in spec.parameters)
    method.__name__ = method.__qualname__ = spec.name
    method.__doc__ = f"{spec.description}\n\nArgs:{described}" if names else spec.description
    method.__annotations__ = dict.fromkeys(names, str)
    method.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return method
