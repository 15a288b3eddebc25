"""Real episodes on a two-node cluster, while its actors and a node are killed at random.

Half are HorizonMath submissions, which are one-shot jobs, and half are IneqMath episodes, which keep their answer in a
workspace from one turn to the next. Exits 1 unless each ends exactly once, with its right reward or `ungraded`, and no
actor is left. The cluster is on this machine, in a network namespace with nothing but loopback.
"""

import argparse
import asyncio
import contextlib
import os
import random
import signal
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

import gymnasium as gym

import math_gym
from math_gym.sandbox import calls_by_worker
from support.isolation import eventually
from support.ray_sandbox import cluster_of, continue_on_loopback, sandbox_actors

POOL = math_gym.RayPool(actors=2, slots=4)
ENVS = {"HorizonMath": {"family": "log_integrals"}, "IneqMath": {}}
PLAYERS = 12
HANG_SECONDS = 300


def plan(number):
    """The episode's environment, and whether its answer is right."""
    return list(ENVS)[number % 2], number // 2 % 3 > 0


def scripted(env, is_right):
    async def policy(messages, tool_schemas):
        task, benchmark = env.unwrapped.task, env.unwrapped.benchmark
        answer = task.reference if is_right else benchmark.guess(task)
        if benchmark.takes_code:
            return benchmark.submit_action(answer)
        return [
            math_gym.tool_call("create_file", path="draft.txt", content=answer),
            math_gym.tool_call("bash", command="mv draft.txt answer.txt"),
            math_gym.tool_call("submit_answer"),
        ][len(messages) // 2]

    return policy


class Endings(gym.Wrapper):
    """Notes every ending as the environment reports it, under the episode's seed."""

    def __init__(self, env, endings):
        super().__init__(env)
        self.endings = endings

    def reset(self, *, seed, options):
        self.number = seed
        return super().reset(seed=seed, options=options)

    def step(self, action):
        _, reward, terminated, truncated, info = result = super().step(action)
        if terminated or truncated:
            self.endings[self.number].append((info["status"], reward, terminated, truncated))
        return result


def kill_an_actor(rng):
    """One that is serving, so that the kill costs something."""
    serving = {int(worker.rpartition(":")[2]) for worker, calls in calls_by_worker().items() if calls}
    if not (pids := sorted(serving & sandbox_actors().keys())):
        return False
    os.kill(rng.choice(pids), signal.SIGKILL)
    return True


def kill_the_node(cluster):
    (node,) = cluster.worker_nodes
    if node.node_id not in sandbox_actors().values():
        return False
    cluster.remove_node(node, allow_graceful=False)
    return True


async def play(cluster, episodes, kills, rng):
    endings, killed = defaultdict(list), Counter()
    numbers = iter(range(episodes))
    victims = rng.sample(["actor"] * kills + ["node"], kills + 1)
    moments = sorted(rng.sample(range(episodes // 20, episodes * 2 // 3), len(victims)))
    schedule = dict(zip(moments, victims, strict=True))
    killing = asyncio.Lock()

    async def strike(victim):
        async with killing:
            attempt = (lambda: kill_an_actor(rng)) if victim == "actor" else (lambda: kill_the_node(cluster))
            killed[victim] += await asyncio.to_thread(eventually, attempt)
            if not cluster.worker_nodes:
                cluster.add_node(num_cpus=1)  # which works only on the main thread

    async def player(stack):
        envs = {}
        for name, options in ENVS.items():
            env = gym.make(f"math_gym/{name}-v0", split="generated", level=1, executor=POOL, **options)
            envs[name] = stack.enter_context(Endings(env, endings))
        for number in numbers:
            if number in schedule:
                await strike(schedule[number])
            name, is_right = plan(number)
            episode = math_gym.rollout(envs[name], scripted(envs[name], is_right), seed=number)
            await asyncio.wait_for(episode, HANG_SECONDS)

    with contextlib.ExitStack() as stack:
        await asyncio.gather(*(player(stack) for _ in range(PLAYERS)))
    return endings, killed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=2000)
    parser.add_argument("--kills", type=int, default=12, help="of actors")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    continue_on_loopback()
    with cluster_of({"num_cpus": 1}, {"num_cpus": 1}) as cluster:
        started, rng = time.monotonic(), random.Random(arguments.seed)
        endings, killed = asyncio.run(play(cluster, arguments.episodes, arguments.kills, rng))
        print(f"{arguments.episodes} episodes in {time.monotonic() - started:.0f} s; killed: {dict(killed)}")
        problems = [] if eventually(lambda: not sandbox_actors()) else ["an actor outlived the last environment"]
    tally = Counter()
    for number in range(arguments.episodes):
        name, is_right = plan(number)
        graded = ("correct", 1.0, True, False) if is_right else ("incorrect", 0.0, True, False)
        if endings[number] not in ([graded], [("ungraded", 0.0, False, True)]):
            problems.append(f"episode {number} of {name} should have ended as {graded}, not {endings[number]}")
        tally.update((name, ending[0]) for ending in endings[number])
    for (name, status), count in sorted(tally.items()):
        print(f"{name:12} {status:10} {count:5}")
    if killed != Counter(actor=arguments.kills, node=1):
        problems.append("not every kill found a victim")
    if sum(tally[name, "ungraded"] for name in ENVS) > PLAYERS * (arguments.kills + 1):
        problems.append("more episodes were ungraded than were under way at the kills")
    return "\n".join(problems) or 0


if __name__ == "__main__":
    sys.exit(main())
