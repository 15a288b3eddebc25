"""The runner's own cost on AIME 2025 with a built-in policy, beside a bare loop that logs the same. For Linux.

Usage: python benchmarks/runner.py [EPISODES ...]

Each figure comes from a new process, and leaves out imports and loading the data.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gymnasium as gym

import math_gym

TASKS = 30


def bare_loop(samples: int, folder: str) -> None:
    env = gym.make("math_gym/AIME2025-v0")
    with open(f"{folder}/bare.jsonl", "w", buffering=1) as log:
        for episode in range(TASKS * samples):
            prompt, _ = env.reset(options={"index": episode // samples})
            action = math_gym.tool_call("answer", answer=env.unwrapped.task.reference)
            print(json.dumps([prompt, action, *env.step(action)]), file=log)


def runner(samples: int, folder: str) -> None:
    score = math_gym.evaluate("aime2025", "reference", split="test", samples=samples, out=f"{folder}/{samples}")
    assert score.total == TASKS * samples


WAYS = {"bare loop": bare_loop, "runner": runner, "resuming it": runner}


def measure(way: str, samples: int, folder: str) -> None:
    WAYS[way](1, folder)
    start = time.process_time()
    WAYS[way](samples, folder)
    milliseconds = 1000 * (time.process_time() - start) / (TASKS * samples)
    print(milliseconds, int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000)


def main(sizes: list[int]) -> None:
    print("| episodes | | CPU, ms an episode | times the bare loop's | peak memory, MB |\n" + "| --- " * 5 + "|")
    for size in sizes:
        samples, costs = -(-size // TASKS), {}
        with tempfile.TemporaryDirectory() as folder:
            for way in WAYS:
                command = [sys.executable, __file__, way, str(samples), folder]
                costs[way], peak = map(float, subprocess.check_output(command).split())
                ratio = costs[way] / costs["bare loop"]
                print(f"| {TASKS * samples:,} | {way} | {costs[way]:.2f} | {ratio:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] and sys.argv[1] in WAYS:
        measure(sys.argv[1], int(sys.argv[2]), sys.argv[3])
    else:
        main([int(size) for size in sys.argv[1:]] or [10_000, 100_000])
