"""Policies: functions from the messages so far and the tool schemas to the next action."""

import importlib
import os
import sys
from collections.abc import Callable
from typing import Any

from math_gym.episode.env import MathEnv
from math_gym.episode.messages import Message
from math_gym.errors import MathGymError

Policy = Callable[[list[Message], list[dict[str, Any]]], Any]
"""It returns, or awaits, the action's text or the assistant's message."""

BUILT_IN_POLICIES = ("reference", "guess")


def policy_name(policy: str | Policy) -> str:
    return policy if isinstance(policy, str) else getattr(policy, "__name__", type(policy).__name__)


def built_in_policy(name: str, env: MathEnv) -> Policy:
    """These look at the environment's task, as no real policy can. They check the pipeline."""

    async def play(messages: list[Message], tool_schemas: list[dict[str, Any]]) -> str:
        submission = env.task.reference if name == "reference" else env.benchmark.guess(env.task)
        if submission is None:
            raise ValueError(f"Task {env.task.id!r} has no reference: it is an open problem, or asks for a proof.")
        return env.submit_action(submission)

    return play


def import_policy(path: str) -> Policy:
    """The function at `module:function`. The module may be in the current folder."""
    module_name, _, function_name = path.partition(":")
    if not (module_name and function_name):
        raise MathGymError(
            f"A policy is 'reference', 'guess' or 'module:function', not {path!r}. "
            "A language model is given as --model NAME, or math_gym.Model(NAME, URL)."
        )
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        module = importlib.import_module(module_name.removesuffix(".py"))
    except ModuleNotFoundError as error:
        raise MathGymError(f"The policy {path!r} can't be imported: {error}.") from error
    policy: Policy | None = getattr(module, function_name, None)
    if not callable(policy):
        raise MathGymError(f"The module {module_name!r} has no function {function_name!r}.")
    return policy
