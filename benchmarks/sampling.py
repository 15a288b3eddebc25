"""The share of GRPO groups with mixed rewards, with `Sampler` and with uniform draws, and the sampler's speed.

The policy is simulated. It solves a task with the chance 1 / (1 + exp(difficulty - skill)). As in GRPO, one that learns
gains only from a group whose rewards differ: a little on every task, and more on that one. Every step is counted, from
the first, when the sampler knows nothing.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import math_gym

GROUPS = 64
MILLION = 1_000_000


@dataclass
class Population:
    """Tasks of a file, whose difficulties have a normal distribution."""

    title: str
    size: int
    mean: float
    deviation: float
    group: int = 8
    gain: float = 0.0
    own_gain: float = 0.0
    lag: int = 0

    def begin(self, folder, seed):
        self.difficulty = np.random.default_rng([seed, 1]).normal(self.mean, self.deviation, self.size)
        return math_gym.Sampler("Custom", data=tasks_file(folder, self.size), seed=seed)

    def uniform(self, rng):
        while True:
            yield from (str(index + 1) for index in rng.permutation(self.size))

    def difficulties(self, task_ids, rng):
        return self.difficulty[np.array(task_ids, int) - 1]

    def learn(self, task_ids):
        self.difficulty -= self.gain * len(task_ids)
        np.subtract.at(self.difficulty, np.array(task_ids, int) - 1, self.own_gain)


@dataclass
class Families:
    """Generated tasks. Each family has a skill, each level is 3 harder, and a task has its own difficulty too."""

    title: str
    first_skills: tuple[float, ...]
    gain: float
    group: int = 8
    lag: int = 0

    def begin(self, folder, seed):
        self.skills = dict(zip(("root_sums", "floor_sums", "cevian_areas"), self.first_skills, strict=True))
        return math_gym.Sampler("AIME2025", split="generated", family=list(self.skills), seed=seed)

    def uniform(self, rng):
        while True:
            yield f"{rng.choice(list(self.skills))}-v1-{rng.integers(1, 6)}-{rng.integers(10**5, 2**63)}"

    def difficulties(self, task_ids, rng):
        parts = [task_id.split("-") for task_id in task_ids]
        return [3 * int(level) - self.skills[family] + rng.normal(0, 0.9) for family, _, level, _ in parts]

    def learn(self, task_ids):
        for task_id in task_ids:
            self.skills[task_id.partition("-")[0]] += self.gain


POPULATIONS = [
    Population("2,000 tasks, most too easy or too hard", 2000, 0, 7),
    Population("17,000 of the same", 17_000, 0, 7),
    Population("1,000,000 of the same", MILLION, 0, 7),
    Population("17,000 of the same, in groups of 4", 17_000, 0, 7, group=4),
    Population("17,000 of the same, with rewards 8 steps late", 17_000, 0, 7, lag=8),
    Population("17,000, most too hard", 17_000, 6, 3),
    Population("17,000, most too hard, and the policy learns", 17_000, 6, 3, gain=1e-4, own_gain=0.1),
    Population("17,000, too easy or too hard, and it learns", 17_000, 0, 7, gain=1e-4, own_gain=0.1),
    Population("the same, and it learns a task by heart in a few groups", 17_000, 0, 7, gain=1e-4, own_gain=1),
    Population("17,000 that already suit the policy", 17_000, 0, 2),
    Families("3 generated families, and the policy learns", (1.5, 4.5, 7.5), gain=1e-3),
    Families("the same, but two are far too hard", (-6, -6, 7.5), gain=1e-4),
]


def tasks_file(folder, size, own_ids=False):
    path = Path(folder) / f"{size}-{own_ids}.parquet"
    if not path.exists():
        columns = {"problem": [f"What is {n} + 1?" for n in range(size)], "answer": [str(n + 1) for n in range(size)]}
        pq.write_table(pa.table(columns | ({"id": [f"sum-{n}" for n in range(size)]} if own_ids else {})), path)
    return path


def train(population, folder, seed, steps, steered):
    """The share of mixed groups, how many tasks were drawn, and how often the commonest was."""
    sampler, rng = population.begin(folder, seed), np.random.default_rng([seed, 2])
    uniform, draws, mixed, waiting = population.uniform(rng), Counter(), 0, []
    for _ in range(steps):
        task_ids = sampler.sample(GROUPS) if steered else [next(uniform) for _ in range(GROUPS)]
        chances = 1 / (1 + np.exp(population.difficulties(task_ids, rng)))
        rewards = rng.random((GROUPS, population.group)) < chances[:, None]
        waiting.append((task_ids, rewards))
        if steered and len(waiting) > population.lag:
            sampler.update(*waiting.pop(0))
        taught = [task_id for task_id, group in zip(task_ids, rewards, strict=True) if group.any() and not group.all()]
        population.learn(taught)
        mixed += len(taught)
        draws.update(task_ids)
    return mixed / (steps * GROUPS), len(draws), max(draws.values())


def shares(folder, steps, seeds):
    print("| tasks | uniform | `Sampler` | ratio | tasks seen | most draws of one |\n" + "| --- " * 6 + "|")
    for population in POPULATIONS:
        (base, could, _), (share, seen, most) = (
            np.mean([train(population, folder, seed, steps, steered) for seed in range(seeds)], axis=0)
            for steered in (False, True)
        )
        figures = f"{base:.0%} | {share:.0%} | {share / base:.1f} | {seen:,.0f} of {could:,.0f} | {most:.0f}"
        print(f"| {population.title} | {figures} |", flush=True)


def timed(function, *args, **keywords):
    """The result, and the CPU time in seconds."""
    start = time.process_time()
    return function(*args, **keywords), time.process_time() - start


def speed(folder, own_ids):
    """The peer is NumPy's weighted choice, which is what a sampler with one weight for each task would call."""
    path, rng = tasks_file(folder, MILLION, own_ids), np.random.default_rng(0)
    sampler = math_gym.Sampler("Custom", data=path)
    print(f"\nA million tasks, {'with ids of their own' if own_ids else 'numbered'}")

    def turn(n):
        rewards = rng.random((n, 8)) < rng.choice([0, 0.5, 1], (n, 1))
        return timed(lambda: sampler.update(sampler.sample(n), rewards))[1]

    def measure(when):
        weights = np.full(MILLION, 1 / MILLION)
        for n, repeats in ((1, 2000), (GROUPS, 200)):
            ours = statistics.mean(turn(n) for _ in range(repeats))
            peer = statistics.mean(timed(rng.choice, MILLION, n, replace=False, p=weights)[1] for _ in range(20))
            print(f"{when}: {ours * 1e3:.2f} ms to draw and update {n}, {peer / ours:.0f} times as fast as the peer")
        text, saving = timed(lambda: json.dumps(sampler.state_dict()))
        _, loading = timed(lambda: sampler.load_state_dict(json.loads(text)))
        print(f"{when}: the state has {len(text) / 1e6:.2f} MB, saved in {saving:.2f} s and loaded in {loading:.2f} s")

    measure("at the start")
    if not own_ids:
        turn(MILLION)
        measure("with every task played")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["shares", "speed"])
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "speed":
            shares(folder, options.steps, options.seeds)
        if options.only != "shares":
            speed(folder, own_ids=False)
            speed(folder, own_ids=True)
