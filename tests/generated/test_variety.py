"""AIME-style tasks are nearly as varied as the contest's. Run as a script, this prints the figures."""

import re
import statistics
import zlib
from functools import cache

import gymnasium as gym

import math_gym  # noqa: F401

_MODULO_1000 = re.compile(r"(divided by|modulo)[^.?]*\b1000\b|last three digits")
_SIZE = 90


@cache
def drawn(seed, family=None):
    """As many problems as the three contests have, drawn as a trainer draws them."""
    with gym.make("math_gym/AIME2025-v0", split="generated", family=family) as env:
        problems = []
        for count in range(_SIZE):
            env.reset(seed=None if count else seed)
            problems.append(env.unwrapped.task.problem)
    return problems


@cache
def real():
    envs = [gym.make(f"math_gym/AIME{year}-v0") for year in (2024, 2025, 2026)]
    return [task.problem for env in envs for task in env.unwrapped.tasks]


def compression(problems):
    text = "\n".join(problems).encode()
    return len(text) / len(zlib.compress(text, 9))


def share_modulo_1000(problems):
    return statistics.mean(bool(_MODULO_1000.search(problem)) for problem in problems)


def test_few_tasks_ask_for_a_remainder_modulo_1000():
    assert share_modulo_1000(drawn(0, "floor_sums-v1")) == 1
    assert share_modulo_1000([problem for seed in range(5) for problem in drawn(seed)]) <= 0.3


def test_tasks_compress_little_better_than_real_ones(mirror):
    assert max(compression(drawn(seed)) for seed in range(5)) <= 1.3 * compression(real())


if __name__ == "__main__":
    draws = [drawn(seed) for seed in range(50)]
    ratios = [compression(problems) / compression(real()) for problems in draws]
    share = statistics.mean(map(share_modulo_1000, draws))
    print(f"Remainders modulo 1000: {share:.1%}, against {share_modulo_1000(real()):.1%} of the real problems.")
    print(f"Compression over the real problems': median {statistics.median(ratios):.2f}, highest {max(ratios):.2f}.")
