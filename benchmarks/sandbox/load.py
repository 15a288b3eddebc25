"""Submissions on a machine whose CPUs other processes oversubscribe. Exits 1 if the load changes a verdict.

Right submissions compute for a third of their limit, and must earn 1. Those that loop for ever must be `invalid`.
"""

import argparse
import os
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym

import math_gym  # noqa: F401 (it registers the environments)

SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(100_000))"


def submit(seed, preamble, options):
    task = {"split": "generated", "family": "sidon_subset", "level": 1}
    with gym.make("math_gym/HorizonMath-v0", **task, timeout=options.timeout, isolation=options.isolation) as env:
        env.reset(seed=seed)
        action = env.unwrapped.benchmark.submit_action(preamble + env.unwrapped.task.reference)
        return env.step(action)[4]["status"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--submissions", type=int, default=200, help="of each kind")
    parser.add_argument("--load", type=int, default=8, help="busy processes for each CPU")
    parser.add_argument("--at-once", type=int, default=16)
    parser.add_argument("--timeout", type=float, default=1.0)
    parser.add_argument("--isolation", default="auto")
    options = parser.parse_args()
    third = (
        f"import time\nstart = time.process_time()\nwhile time.process_time() - start < {options.timeout / 3}: pass\n"
    )
    count = options.load * len(os.sched_getaffinity(0))
    others = [subprocess.Popen([sys.executable, "-S", "-c", SPIN], start_new_session=True) for _ in range(count)]
    sound = True
    try:
        for preamble, expected in ((third, "correct"), ("while True: pass\n", "invalid")):
            started = time.monotonic()
            with ThreadPoolExecutor(options.at_once) as threads:
                verdicts = [threads.submit(submit, seed, preamble, options) for seed in range(options.submissions)]
            statuses = Counter(str(verdict.result()) for verdict in verdicts)
            print(f"{dict(statuses)}, of which all should be {expected}, in {time.monotonic() - started:.0f} s")
            sound &= set(statuses) == {expected}
    finally:
        for other in others:
            other.kill()
            other.wait()
    sys.exit(not sound)


if __name__ == "__main__":
    main()
