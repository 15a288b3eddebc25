"""One episode, played without blocking the event loop."""

import asyncio
import inspect
import weakref
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from os import register_at_fork
from typing import Any, TypeVar

import gymnasium as gym

from math_gym.episode.core import core_of
from math_gym.episode.env import MathEnv
from math_gym.episode.messages import Message, assistant_message, message_action, replies
from math_gym.errors import InfrastructureError, MathGymError
from math_gym.run._policies import Policy, policy_name
from math_gym.run._wire import CUT_OFF
from math_gym.run.records import Episode, ending, groups_of
from math_gym.task import Status

Result = TypeVar("Result")

_playing: weakref.WeakSet[gym.Env[Any, Any]] = weakref.WeakSet()
_abandoned: weakref.WeakKeyDictionary[gym.Env[Any, Any], Future[Any]] = weakref.WeakKeyDictionary()
"""The `reset` or `step` that a cancelled rollout left running, since a thread can't be stopped."""


@cache
def _threads() -> ThreadPoolExecutor:
    # asyncio's own pool has a few threads a core, and ours mostly wait. They start only when needed.
    return ThreadPoolExecutor(max_workers=4096, thread_name_prefix="math_gym-rollout")


register_at_fork(after_in_child=_threads.cache_clear)
register_at_fork(after_in_child=_abandoned.clear)


async def _on_thread(function: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
    return await asyncio.get_running_loop().run_in_executor(_threads(), partial(function, *args, **kwargs))


async def _in_env(env: gym.Env[str, str], method: Callable[..., Result], *args: Any, **kwargs: Any) -> Result:
    call = _threads().submit(method, *args, **kwargs)
    try:
        return await asyncio.wrap_future(call)
    except asyncio.CancelledError:
        _abandoned[env.unwrapped] = call
        raise


async def rollout(
    env: gym.Env[str, str], policy: Policy, *, seed: int | None = None, options: dict[str, Any] | None = None
) -> Episode:
    """Reset `env` with `seed` and `options`, and play one episode. Give each concurrent rollout its own env.

    `policy(messages, tool_schemas)` returns the next action, as text or as the assistant's message. It may be `async`;
    if not, it runs on a thread.

    Cancelling returns at once. A step that was under way goes on until it ends or `env` is closed, and the next rollout
    on `env` waits for it.
    """
    if isinstance(env, gym.vector.VectorEnv):
        raise TypeError("rollout plays one environment, from gym.make. Gather several rollouts for several.")
    core = env.unwrapped
    if core in _playing:
        raise MathGymError("This env is in another rollout. Give each concurrent rollout its own.")
    _playing.add(core)
    try:
        if (call := _abandoned.get(core)) is not None:
            if not call.done():
                await _on_thread(call.exception)
            del _abandoned[core]
        return await _play(env, policy, seed, options)
    finally:
        _playing.discard(core)


async def _play(env: gym.Env[str, str], policy: Policy, seed: int | None, options: dict[str, Any] | None) -> Episode:
    core = core_of(env, "rollout")
    tool_schemas = core.tool_schemas
    observation, info = await _in_env(env, env.reset, seed=seed, options=options)
    messages: list[Message] = [{"role": "user", "content": observation}]
    total, ended, cut_off = 0.0, False, False
    while not ended:
        try:
            message = await _next_message(policy, [dict(each) for each in messages], tool_schemas)
        except InfrastructureError as error:
            info = await _give_up(core, Status.UNGRADED, str(error))
            break
        messages.append(message)
        if cut_off := CUT_OFF in message:
            info = await _give_up(core, Status.UNANSWERED, message[CUT_OFF])
            break
        action = message_action(message, core.tool_specs)
        observation, reward, terminated, truncated, info = await _in_env(env, env.step, action)
        messages += replies(message, observation, core.outputs)
        total += float(reward)
        ended = terminated or truncated
    return Episode(
        env=env.spec.id if env.spec else core.env_id,
        task_id=info["task_id"],
        policy=policy_name(policy),
        reward=total,
        status=ending(info["status"]),
        reason=info["reason"],
        answer=info["answer"],
        groups=groups_of(core.task),
        cut_off=cut_off,
        messages=messages,
    )


async def _give_up(core: MathEnv, status: Status, reason: str) -> dict[str, Any]:
    """End the episode with no submission, which frees its workspace."""
    core.skip_to_last_turn()
    *_, info = await _in_env(core, core.step, "")
    return info | {"status": status, "reason": reason}


async def _next_message(policy: Policy, messages: list[Message], tool_schemas: list[dict[str, Any]]) -> Message:
    call = partial(policy, messages, tool_schemas)
    is_async = inspect.iscoroutinefunction(policy) or inspect.iscoroutinefunction(type(policy).__call__)
    given = call() if is_async else await _on_thread(call)
    if inspect.isawaitable(given):
        given = await given
    try:
        message: Message = assistant_message(given, turn=len(messages))
    except TypeError as error:
        raise MathGymError(f"A policy returns a str or a chat message, not {type(given).__name__}.") from error
    return message | {CUT_OFF: str(given[CUT_OFF])} if isinstance(given, dict) and given.get(CUT_OFF) else message
