"""What is left after many jobs, and what an open workspace costs. Prints Markdown, and fails if anything leaks."""

import argparse
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium as gym
import psutil

import math_gym
from math_gym.sandbox import Job, open_executor

JOB = Job(
    modules={"job.py": "def main(text): open('file', 'w').write(text); return text"}, entry="job:main", argument="x"
)
ALLOWED_GROWTH_MB = 5


def family():
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def memory_mb():
    """Proportional, so that a page shared by forks counts once."""
    return sum(process.memory_full_info().pss for process in family()) / 2**20


def cpu_seconds():
    """From the scheduler, since `cpu_times` counts in ticks that are too coarse for one idle process."""
    return sum(int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) for process in family()[1:]) / 1e9


def available_mb():
    return psutil.virtual_memory().available / 2**20


def run_jobs(executor, count):
    return all(executor.run(JOB).value == "x" for _ in range(count))


def after_jobs(tier, counts):
    executor, done, rows = open_executor("local", tier), 0, []
    print(f"| `{tier}`: jobs | memory, MB | file descriptors | processes | temporary files |\n" + "| --- " * 5 + "|")
    for count in counts:
        # Two loops, since a future for each job would be this script's own growth.
        with ThreadPoolExecutor(2) as threads:
            assert all(threads.map(run_jobs, [executor] * 2, [(count - done) // 2] * 2))
        done = count
        time.sleep(1)
        files = sum(len(folders) + len(names) for _, folders, names in os.walk(tempfile.gettempdir()))
        # The host's and the server's own, which are all that could grow: the other processes are a new spare's.
        lasting = family()[:2]
        private = sum(process.memory_info().rss for process in lasting) / 2**20
        rows.append((private, sum(process.num_fds() for process in family()), len(family()), files))
        print(f"| {count:,} | {private:.0f} | " + " | ".join(map(str, rows[-1][1:])) + " |", flush=True)
    executor.close()
    return rows[-1][0] - rows[0][0] < ALLOWED_GROWTH_MB and rows[-1][1:] == rows[0][1:]


def open_workspaces(tier, count):
    options = {"split": "generated", "tools": ["python"], "executor": "local", "isolation": tier}
    with gym.make("math_gym/IneqMath-v0", **options) as first:  # starts the server, which is not each workspace's cost
        first.reset()
        first.step(math_gym.tool_call("bash", command="true"))
        print(f"\n`{tier}`: the host, the server and one workspace take {memory_mb():.0f} MB.\n")
        print(f"| {count} episodes | MB each, in processes | MB each, with the kernel's | idle CPU, % of a core |")
        print("| --- " * 4 + "|")
        own, available = memory_mb(), available_mb()
        envs = gym.make_vec("math_gym/IneqMath-v0", count, **options)
        envs.reset(seed=0)
        for stage, action in (
            ("reset, with no tool used", ""),
            ("after bash", math_gym.tool_call("bash", command="echo 1 > answer.txt")),
            ("after a sympy cell too", math_gym.tool_call("python", code="import sympy; sympy.factor(120)")),
        ):
            assert set(envs.step([action] * count)[4]["status"]) == {"pending"}
            time.sleep(5)
            before = cpu_seconds()
            time.sleep(6)
            idle = (cpu_seconds() - before) / 6
            each = (memory_mb() - own) / count, (available - available_mb()) / count
            print(f"| {stage} | {each[0]:.2f} | {each[1]:.1f} | {idle * 100:.0f} |", flush=True)
        envs.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tier", default="namespaces")
    parser.add_argument("--jobs", type=int, default=20_000, help="0 to skip")
    parser.add_argument("--workspaces", type=int, default=256, help="0 to skip")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        os.chmod(tempfile.tempdir, 0o755)
        is_flat = not options.jobs or after_jobs(options.tier, (options.jobs // 10, options.jobs))
        if options.workspaces:
            open_workspaces(options.tier, options.workspaces)
    sys.exit(0 if is_flat else "Something grew.")


if __name__ == "__main__":
    main()
