"""How fast each family makes training tasks, over all five levels. The yardstick is one SHA-256 of a short text."""

import hashlib
import statistics
import time
import timeit

from gymnasium import spec
from gymnasium.envs.registration import load_env_creator

from math_gym.episode import registry
from math_gym.episode.generated import FIRST_TRAINING_SEED, LEVELS

SECONDS_FOR_A_FAMILY = 1.0


def milliseconds_of(family):
    times, seed = [], FIRST_TRAINING_SEED
    while sum(times) < SECONDS_FOR_A_FAMILY * 1000 and len(times) < 500:
        for level in LEVELS:
            started = time.process_time()
            family.build(level, seed)
            times.append((time.process_time() - started) * 1000)
        seed += 1
    return times


if __name__ == "__main__":
    benchmarks = (
        load_env_creator(spec(registry.env_id(name)).kwargs["benchmark"]) for name in registry.benchmark_names()
    )
    families = {family.name: family for benchmark in benchmarks for family in benchmark.families}
    yardstick = timeit.timeit(lambda: hashlib.sha256(b"task").digest(), number=100_000, timer=time.process_time) / 100
    print("| family | median, ms | 95th percentile, ms | tasks a second | hashes' worth |\n" + "| --- " * 5 + "|")
    medians = []
    for name, family in families.items():
        times = milliseconds_of(family)
        medians.append(statistics.median(times))
        slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
        rate = 1000 / statistics.mean(times)
        print(f"| `{name}` | {medians[-1]:.2f} | {slow:.1f} | {rate:,.0f} | {medians[-1] / yardstick:,.0f} |")
    print(f"\nThe median of {len(medians)} families takes {statistics.median(medians):.2f} ms of CPU time a task.")
