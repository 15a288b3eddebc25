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

from math_gym.errors import MathGymError
from math_gym.records import Episode, Message
from math_gym.run._policies import Policy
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

    `policy(messages, tool_schemas)` returns the next action. It may be `async`; if not, it runs on a thread.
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
    tool_schemas = env.get_wrapper_attr("tool_schemas")
    observation, info = await _in_env(env, env.reset, seed=seed, options=options)
    messages: list[Message] = [{"role": "user", "content": observation}]
    total, ended = 0.0, False
    while not ended:
        action = await _next_action(policy, [dict(message) for message in messages], tool_schemas)
        observation, reward, terminated, truncated, info = await _in_env(env, env.step, action)
        messages += [{"role": "assistant", "content": action}, {"role": "user", "content": observation}]
        total += float(reward)
        ended = terminated or truncated
    return Episode(
        env=env.spec.id if env.spec else type(env.get_wrapper_attr("benchmark")).__name__,
        task_id=info["task_id"],
        policy=getattr(policy, "__name__", type(policy).__name__),
        reward=total,
        # Still pending if a wrapper, such as TimeLimit, cut the episode short.
        status=Status.UNANSWERED if info["status"] == Status.PENDING else Status(info["status"]),
        reason=info["reason"],
        answer=info["answer"],
        messages=messages,
    )


async def _next_action(policy: Policy, messages: list[Message], tool_schemas: list[dict[str, Any]]) -> str:
    call = partial(policy, messages, tool_schemas)
    action = call() if inspect.iscoroutinefunction(policy) else await _on_thread(call)
    text = await action if inspect.isawaitable(action) else action
    if not isinstance(text, str):
        raise MathGymError(f"A policy returns a str, not {type(text).__name__}. For a message, return its JSON.")
    return text
