"""An environment in the shape that TRL drives: every public method is a tool, and no episode ever ends."""

import asyncio
import copyreg
import inspect
import weakref
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from math_gym._threads import submit
from math_gym.actions import ToolSpec
from math_gym.episode.driver import Driver
from math_gym.episode.messages import CUT_OFF, Message
from math_gym.episode.pool import Env, Envs, close_all
from math_gym.task import Status, Verdict
from math_gym.wrappers.trl._result import Result

_OVER = "The episode is over, and this call was not run."


class _MadeClass(type):
    """The type of the classes that `environment_class` makes. They can't be imported, so `pickle` makes them anew."""


def _reduce(cls: Any) -> Any:
    return (environment_class, (cls._envs,)) if "_envs" in vars(cls) else cls.__qualname__  # a subclass has a name


copyreg.pickle(_MadeClass, _reduce)


def task_names(task_id: Any, split: str | None, ticket: str | None) -> tuple[str, str | None, str | None]:
    """A row's columns, as the pool takes them."""
    if task_id is None:
        raise ValueError("The data set needs a column 'task_id', as math_gym.wrappers.trl.dataset() gives it.")
    return str(task_id), split, ticket


class ToolEnvironment:
    _envs: ClassVar[Envs]

    def __init__(self) -> None:
        self._driver: Driver | None = None
        self._result: Result | None = None
        self._borrowed: list[Env] = []
        self._calls: list[dict[str, Any]] = []
        self._turn: asyncio.Future[list[str]] | None = None
        self._error: Exception | None = None
        self._handed_over = False
        weakref.finalize(self, close_all, self._borrowed)  # TRL never closes an environment

    def reset(self, task_id: str | None = None, split: str | None = None, ticket: str | None = None, **_: Any) -> None:
        """Begin an episode on a row's task. It returns nothing, since the row's prompt already holds the problem."""
        if self._driver is not None:
            self._driver.give_up(Status.UNGRADED, "The trainer began another episode before it scored this one.")
            self._give_back(self._driver)
        self._result, self._error, self._handed_over = None, None, False
        self._driver = self._envs.begin(*task_names(task_id, split, ticket))
        self._borrowed.append(self._driver.env)

    def get_reward(self) -> float | None:
        """End the episode, and return its reward: None if it is `ungraded`, or the reward function has counted it."""
        result = self._finish("")
        return None if self._handed_over else result.reward

    def _hand_over(self, said: Sequence[Message]) -> Result:
        """The last message is played unless it made calls. It may hold a box, or calls that TRL could not read."""
        self._handed_over, last = True, said[-1]
        if "tool_calls" not in last:
            return self._finish(last)
        # TRL runs the calls of a message even if it was cut off.
        was_run = self._driver is not None and self._driver.info["turn"] >= len(said)
        result = self._finish("")
        if was_run and CUT_OFF in last:
            return result._replace(verdict=Verdict(0.0, Status.UNANSWERED, last[CUT_OFF]))
        return result

    def _finish(self, last: str | Message) -> Result:
        if self._error is not None:  # TRL showed it to the model, and went on
            raise self._error
        if self._driver is not None:
            self._result = Result.of(self._driver, self._driver.finish(last))
            self._give_back(self._driver)
        if self._result is None:
            raise RuntimeError("No episode has begun. Call reset() first.")
        return self._result

    def _give_back(self, driver: Driver) -> None:
        self._driver = None
        self._borrowed.clear()
        self._envs.end(driver)

    async def _call(self, name: str, arguments: dict[str, Any]) -> str:
        """TRL starts the calls of a message together. They are gathered into one turn, and run in order."""
        if not self._calls:
            self._turn = asyncio.ensure_future(self._play_gathered(self._turn))
        assert self._turn is not None
        self._calls.append({"name": name, "arguments": arguments})
        place = len(self._calls) - 1
        return (await self._turn)[place]

    async def _play_gathered(self, earlier: asyncio.Future[list[str]] | None) -> list[str]:
        calls, self._calls = self._calls, []
        if earlier is not None and not earlier.done():
            await asyncio.wait([earlier])
        return await asyncio.wrap_future(submit(self._play, calls))

    def _play(self, calls: list[dict[str, Any]]) -> list[str]:
        if self._driver is None or self._driver.verdict is not None or self._error is not None:
            return [_OVER] * len(calls)
        try:
            return [reply["content"] for reply in self._driver.play({"tool_calls": calls})[0]]
        except Exception as error:
            self._error = error
            raise


def environment_class(envs: Envs) -> type:
    """TRL looks for tools on the class, so a mixture has those of all its sources. It logs under the class's name."""
    core = envs.sample
    tools = {spec.name: _method(spec) for source in core.sources for spec in source.tool_specs}
    return _MadeClass(type(core.declared).__name__, (ToolEnvironment,), {**tools, "_envs": envs})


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
