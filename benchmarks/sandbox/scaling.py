"""Two Ray actors against one, with one slot each, on CPU-bound jobs. Needs two idle cores. Exits 1 below the target.

The cluster is two nodes on this machine, in a network namespace with nothing but loopback.
"""

import argparse
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))

from math_gym.sandbox import Job, RayPool, calls_by_worker, open_executor
from support.ray_sandbox import cluster_of, continue_on_loopback, sandbox_actors

TARGET = 1.7
TERMS = 4_000_000
JOB = Job(modules={"job.py": "def main(n): return sum(i * i for i in range(n))"}, entry="job:main", argument=TERMS)


def seconds_for(executor, jobs):
    started = time.perf_counter()
    with ThreadPoolExecutor(jobs) as threads:
        values = {result.value for result in threads.map(executor.run, [JOB] * jobs)}
    assert values == {(TERMS - 1) * TERMS * (2 * TERMS - 1) // 6}
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=16)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    continue_on_loopback()
    with cluster_of({"num_cpus": 1}, {"num_cpus": 1}):
        two = open_executor(RayPool(actors=2, slots=1), "auto")
        seconds_for(two, 8)
        nodes = sandbox_actors()
        served = {nodes[int(worker.rpartition(":")[2])]: calls for worker, calls in calls_by_worker().items() if calls}
        one = open_executor(RayPool(actors=1, slots=1), "auto")
        seconds_for(one, 2)
        rounds = [[seconds_for(pool, arguments.jobs) for pool in (one, two)] for _ in range(arguments.rounds)]
        one.close()
        two.close()
    ratios = [alone / paired for alone, paired in rounds]
    alone, paired = map(statistics.median, zip(*rounds, strict=True))
    print(f"{arguments.jobs} jobs: one actor {alone:.2f} s, two actors {paired:.2f} s")
    print(f"speed-up: {statistics.median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")
    print(f"of 8 jobs, each node ran: {sorted(served.values())}")
    return statistics.median(ratios) < TARGET or len(served) != 2


if __name__ == "__main__":
    sys.exit(main())
