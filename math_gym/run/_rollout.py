"""One episode, played without blocking the event loop."""

import asyncio
import inspect
import time
import weakref
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

import gymnasium as gym

from math_gym._forks import in_child
from math_gym._threads import submit
from math_gym.episode.driver import Driver, final_verdict
from math_gym.episode.env import MathEnv
from math_gym.episode.messages import FINISH_REASON, USAGE, Message, assistant_message, without_notes
from math_gym.errors import InfrastructureError, MathGymError
from math_gym.run._model import Model
from math_gym.run._policies import Policy, policy_name
from math_gym.run.records import TOKENS, Episode, groups_of, text_hash
from math_gym.task import Status

_playing: weakref.WeakSet[gym.Env[Any, Any]] = weakref.WeakSet()
_abandoned: weakref.WeakKeyDictionary[gym.Env[Any, Any], Future[Any]] = weakref.WeakKeyDictionary()
"""The `reset` or `step` that a cancelled rollout left running, since a thread can't be stopped."""
reply_notes: weakref.WeakKeyDictionary[gym.Env[Any, Any], Message] = weakref.WeakKeyDictionary()
"""The usage and finish reason of the reply that is being played, for a recorder that is given only its text."""


in_child(_abandoned.clear)


async def _on_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    return await asyncio.wrap_future(submit(function, *arguments))


async def _in_env(driver: Driver, method: Callable[..., object], *arguments: Any) -> None:
    call = submit(method, *arguments)
    try:
        await asyncio.wrap_future(call)
    except asyncio.CancelledError:
        _abandoned[driver.core] = call
        raise


async def rollout(
    env: gym.Env[str, str], policy: Policy, *, seed: int | None = None, options: dict[str, Any] | None = None
) -> Episode:
    """Play one episode with a policy, without blocking the event loop.

    If the policy's reply is cut off, the episode ends as `unanswered`. If its endpoint fails, it ends as `ungraded`.
    The wrappers of `env` see either ending as a last step with an empty action.

    Cancelling returns at once. A step that was under way goes on until it ends or `env` is closed, and the next rollout
    on `env` waits for it.

    Args:
        env: An environment from `gym.make`, under any wrappers that keep actions and observations as text. Give each
            concurrent rollout its own.
        policy: A `Model`, or a function `policy(messages, tool_schemas)` that returns the next action, as text or as
            the assistant's message. It may be `async`; if not, it runs on a thread.
        seed: Passed to `env.reset`.
        options: Passed to `env.reset`, such as `{"task_id": "2025-I-1"}`.

    Returns:
        The finished episode, with its reward, status and messages.
    """
    if isinstance(env, gym.vector.VectorEnv):
        raise TypeError("rollout plays one environment, from gym.make. Gather several rollouts for several.")
    driver = Driver(env)
    core = driver.core
    if core in _playing:
        raise MathGymError("This env is in another rollout. Give each concurrent rollout its own.")
    _playing.add(core)
    try:
        if (call := _abandoned.get(core)) is not None:
            if not call.done():
                await _on_thread(call.exception)
            del _abandoned[core]
        started = time.monotonic()
        await _in_env(driver, driver.reset, seed, options)
        while driver.verdict is None:
            try:
                message = await _next_message(policy, [dict(each) for each in driver.messages], core)
            except InfrastructureError as error:
                await _in_env(driver, driver.give_up, Status.UNGRADED, str(error))
            else:
                reply_notes[core] = {key: message[key] for key in (USAGE, FINISH_REASON) if key in message}
                await _in_env(driver, driver.play, message)
        env_id = env.spec.id if env.spec else core.env_id
        seconds = time.monotonic() - started
        return finished_episode(core, env_id, policy_name(policy), driver.reward, driver.info, driver.messages, seconds)
    finally:
        _playing.discard(core)
        reply_notes.pop(core, None)


def finished_episode(
    core: MathEnv,
    env_id: str,
    policy: str,
    reward: float,
    info: dict[str, Any],
    messages: list[Message],
    seconds: float | None,
) -> Episode:
    """The record of the episode that `core` has just ended, from its total reward and its last `info`."""
    return Episode(
        env=env_id,
        task_id=info["task_id"],
        policy=policy,
        **vars(final_verdict(reward, info)),
        answer=info["answer"],
        groups=groups_of(core.task),
        cut_off=bool(core.interruption and core.interruption.cut_off),
        reference=None if core.task.reference is None else str(core.task.reference),
        seconds=None if seconds is None else round(seconds, 3),
        problem_hash=text_hash(core.task.problem),
        **of_messages(messages),
    )


def of_messages(messages: list[Message]) -> dict[str, Any]:
    """The fields of an `Episode` that its messages decide."""
    replies = [message for message in messages if message.get("role") == "assistant"]
    finish_reason = replies[-1].get(FINISH_REASON) if replies else None
    usages = [usage for reply in replies if (usage := reply.get(USAGE)) and isinstance(usage, Mapping)]
    return {
        "messages": messages,
        "finish_reason": None if finish_reason is None else str(finish_reason),
        **{kind: _tokens(usages, kind) if usages else None for kind in TOKENS},
    }


def _tokens(usages: list[Mapping[str, Any]], kind: str) -> int | None:
    """Over the replies that have a count. One that a full context refused has none."""
    known = [usage[kind] for usage in usages if type(usage.get(kind)) is int]
    return sum(known) if known else None


async def _next_message(policy: Policy, messages: list[Message], core: MathEnv) -> Message:
    tool_schemas = core.tool_schemas
    if isinstance(policy, Model) and core.is_plain:
        # A server would write the tools into the prompt, which the user has asked to be plain.
        offered = tool_schemas if policy.settings["tool_calls"] == "native" else []
        return await policy(messages, offered, core.stop_strings if core.turns_left > 1 else [])
    if not isinstance(policy, Model):  # a user's policy may send them straight on to a server
        messages = list(map(without_notes, messages))
    is_async = inspect.iscoroutinefunction(policy) or inspect.iscoroutinefunction(type(policy).__call__)
    given = policy(messages, tool_schemas) if is_async else await _on_thread(policy, messages, tool_schemas)
    if inspect.isawaitable(given):
        given = await given
    try:
        return assistant_message(given, turn=len(messages))
    except TypeError as error:
        raise MathGymError(f"A policy returns a str or a chat message, not {type(given).__name__}.") from error
