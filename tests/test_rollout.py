"""`math_gym.rollout`. The order of things is forced by events; `PATIENCE` only ends a test that has failed."""

import asyncio
import threading

import gymnasium as gym
import psutil
import pytest

import math_gym
from support.isolation import descendants, eventually, require_namespaces

PATIENCE = 60


def make(**options):
    return gym.make("math_gym/AIME2025-v0", split="generated", level=1, **options)


def right_answer(env):
    async def policy(messages, tool_schemas):
        return math_gym.tool_call("answer", answer=env.unwrapped.task.reference)

    return policy


def play(scenario):
    return asyncio.run(asyncio.wait_for(scenario, PATIENCE))


class Gate(gym.Wrapper):
    """Its steps wait until it is opened."""

    def __init__(self, env):
        super().__init__(env)
        self.reached, self.opened, self.log = threading.Event(), threading.Event(), []

    def wait(self):
        self.reached.set()
        assert self.opened.wait(PATIENCE)

    def reset(self, **arguments):
        self.log.append("reset")
        return super().reset(**arguments)

    def step(self, action):
        self.wait()
        result = super().step(action)
        self.log.append("stepped")
        return result


@pytest.mark.parametrize("slow_part", ["step", "policy"])
def test_quick_episodes_finish_while_slow_ones_wait(slow_part):
    gates = [Gate(make()) for _ in range(40)]  # more than asyncio has threads of its own

    def slow(gate):
        def policy(messages, tool_schemas):
            gate.wait()
            return math_gym.tool_call("answer", answer=gate.unwrapped.task.reference)

        return math_gym.rollout(*((gate, right_answer(gate)) if slow_part == "step" else (gate.env, policy)), seed=0)

    async def scenario():
        waiting = [asyncio.create_task(slow(gate)) for gate in gates]
        for gate in gates:
            await asyncio.to_thread(gate.reached.wait, PATIENCE)
        quick = await asyncio.gather(*(math_gym.rollout(env, right_answer(env), seed=1) for env in (make(), make())))
        assert not any(task.done() for task in waiting)
        for gate in gates:
            gate.opened.set()
        return quick + await asyncio.gather(*waiting)

    assert [episode.reward for episode in play(scenario())] == [1] * 42


def test_a_cancelled_step_ends_before_its_env_is_used_again():
    env = Gate(make())

    async def scenario():
        first = asyncio.create_task(math_gym.rollout(env, right_answer(env), seed=0))
        await asyncio.to_thread(env.reached.wait, PATIENCE)
        with pytest.raises(math_gym.MathGymError, match="another rollout"):
            await math_gym.rollout(env, right_answer(env))
        first.cancel()
        with pytest.raises(asyncio.CancelledError):
            await first
        second = asyncio.create_task(math_gym.rollout(env, right_answer(env), seed=1))
        other = make()
        await math_gym.rollout(other, right_answer(other), seed=1)  # the second has had its chance to start
        env.opened.set()
        return await second

    assert play(scenario()).reward == 1
    assert env.log == ["reset", "stepped", "reset", "stepped"]


def test_cancelling_and_closing_leaves_no_code_running():
    require_namespaces()
    env = make(tools=["python"], executor="local", timeout=600)

    def is_sleeping():
        return any(
            child.info["name"] == "sleep" and child.pid in descendants() for child in psutil.process_iter(["name"])
        )

    async def scenario():
        action = math_gym.tool_call("python", code="import os; os.system('sleep 500')")
        task = asyncio.create_task(math_gym.rollout(env, lambda *_: action, seed=0))
        assert await asyncio.to_thread(eventually, is_sleeping)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    play(scenario())
    env.close()
    assert eventually(lambda: not is_sleeping())
