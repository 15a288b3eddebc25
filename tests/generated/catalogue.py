"""Every family of every registered benchmark, and samples of its tasks.

Run as a script, this prints the digests of all families. With `--add`, it stores those that are not yet stored.
"""

import hashlib
import json
import os
import sys
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import gymnasium as gym
from gymnasium.envs.registration import load_env_creator

from math_gym.episode import lineup, registry
from math_gym.episode.generated import FIRST_TRAINING_SEED, LEVELS, Family

FULL = os.environ.get("MATH_GYM_TEST_FULL") == "1"
DIGESTS = Path(__file__).with_name("digests.json")


@dataclass(frozen=True)
class Entry:
    family: Family
    env_id: str
    takes_code: bool
    takes_proof: bool

    def __str__(self):
        return lineup.label(self.family)

    @property
    def is_construction(self):
        """Such a task takes a search to draw, and has no single answer."""
        return self.family.name in ("sidon_subset", "spread_points")

    @property
    def is_relation(self):
        """The answer is one of a few options."""
        return not self.takes_code and training(self, 1, 1)[0][0].metadata.get("type") == "relation"

    def answer(self, task):
        """The reference, or the answer that a proof begins with."""
        return task.reference.partition("\n")[0].removeprefix("answer ") if self.takes_proof else task.reference


def _entries():
    found = {}
    for env_id in map(registry.env_id, registry.benchmark_names()):
        benchmark = load_env_creator(gym.spec(env_id).kwargs["benchmark"])
        for family in benchmark.families:
            found.setdefault(type(family), Entry(family, env_id, benchmark.takes_code, benchmark.takes_proof))
    return list(found.values())


ENTRIES = _entries()
NEWEST = [entry for entry in ENTRIES if entry.family in lineup.newest(each.family for each in ENTRIES)]
"""The versions that the splits serve."""


@cache
def built(entry, level, seed):
    return entry.family.build(level, seed)


def training(entry, level, count):
    """The first training tasks, each with its parameters."""
    return [built(entry, level, FIRST_TRAINING_SEED + seed) for seed in range(count)]


def held_out(entry, level, count):
    return [built(entry, level, seed) for seed in range(count)]


def sample(entry, level):
    """The tasks on which the rules against gaming are tested."""
    if entry.is_construction:
        return training(entry, level, 100 if FULL else 3)
    return training(entry, level, 1000 if FULL else 20 if entry.takes_proof and not entry.is_relation else 60)


def allowance(share, count):
    """The most that a share of the sample may come to. A slice gets three standard deviations of room."""
    return share * count + (0 if FULL else 3 * (share * (1 - share) * count) ** 0.5)


def digest(entry):
    """Of 20 tasks, metadata included: at each level, one that is held out and three that are not."""
    tasks = [task for level in LEVELS for task, _ in held_out(entry, level, 1) + training(entry, level, 3)]
    return hashlib.sha256(json.dumps([asdict(task) for task in tasks], sort_keys=True).encode()).hexdigest()


if __name__ == "__main__":
    digests = {str(entry): digest(entry) for entry in ENTRIES}
    if sys.argv[1:] == ["--add"]:
        DIGESTS.write_text(json.dumps(digests | json.loads(DIGESTS.read_text()), indent=2, sort_keys=True) + "\n")
    else:
        print(json.dumps(digests))
