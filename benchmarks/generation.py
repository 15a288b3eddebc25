"""How long a `reset` takes on each family's training tasks, over all five levels.

The yardstick is one SHA-256 of a short text.
"""

import hashlib
import statistics
import time
import timeit

import gymnasium as gym

from math_gym.episode import lineup, registry
from math_gym.episode.benchmark import declaration
from math_gym.episode.generated import FIRST_TRAINING_SEED, LEVELS

SECONDS_FOR_A_FAMILY = 1.0


def milliseconds_of(env, family):
    times, seed = [], FIRST_TRAINING_SEED
    while sum(times) < SECONDS_FOR_A_FAMILY * 1000 and len(times) < 500:
        for level in LEVELS:
            started = time.process_time()
            env.reset(options={"task_id": family.task_id(level, seed)})
            times.append((time.process_time() - started) * 1000)
        seed += 1
    return times


if __name__ == "__main__":
    families = {
        family.name: (name, family)
        for name in registry.benchmark_names()
        for family in lineup.newest(declaration(name).families)
    }
    yardstick = timeit.timeit(lambda: hashlib.sha256(b"task").digest(), number=100_000, timer=time.process_time) / 100
    print("| family | median, ms | 95th percentile, ms | tasks a second | hashes' worth |\n" + "| --- " * 5 + "|")
    medians = {}
    for name, (benchmark, family) in families.items():
        with gym.make(registry.env_id(benchmark), split="generated") as env:
            times = milliseconds_of(env, family)
        median = medians[name] = statistics.median(times)
        slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
        rate = 1000 / statistics.mean(times)
        print(f"| `{name}` | {median:.2f} | {slow:.1f} | {rate:,.0f} | {median / yardstick:,.0f} |")
    slowest = max(medians, key=medians.get)
    print(f"\nThe median of {len(medians)} families takes {statistics.median(medians.values()):.2f} ms of CPU time.")
    print(f"The slowest, {slowest}, takes {medians[slowest]:.1f} ms at the median.")
