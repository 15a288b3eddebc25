"""Forks among threads that grade, make environments, draw tasks, step and run code. Each child then does it all.

Every round is a new interpreter, so its first forks fall among the imports and loads of first use. Exits 1 if a child
hangs or fails.
"""

import argparse
import faulthandler
import functools
import itertools
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections import Counter
from contextlib import closing
from pathlib import Path

import gymnasium as gym

import math_gym
from math_gym.sandbox import Job, open_executor

HANG_SECONDS = 60
REST_SECONDS = 0.2
"""The longest pause of a thread that runs code, so that forks meet a pool that is busy, idle or only warm."""


def jobs(folder):
    shared = {}

    def grade(number):
        question = f"Let x > 0 be a mass of {number} kg. " * 20
        assert math_gym.grade(reference=r"\sqrt{x^2}", answer="x", question=question).reward == 1

    def make(number):
        data = folder / f"{os.getpid()}-{threading.get_ident()}-{number % 3}.csv"
        data.write_text(f"problem,answer\nWhat is half of {number}?,{number}/2\n")
        with gym.make("math_gym/Custom-v0", data=str(data)) as env:
            env.reset(seed=0)
            assert env.step(math_gym.tool_call("answer", answer=str(number / 2)))[1] == 1

    def draw(_):
        sampler = shared.get("sampler") or math_gym.Sampler("AIME2025", split="generated")
        assert len(shared.setdefault("sampler", sampler).sample(1)) == 1

    def step(_):
        envs = shared.get("envs") or gym.make_vec("math_gym/AIME2025-v0", num_envs=2, split="generated")
        shared["envs"] = envs
        envs.reset(seed=0)
        assert envs.step([math_gym.tool_call("answer", answer="1")] * 2)[2].all()

    def call_tool(number):
        """A child takes over an environment that may be in mid-call. Closing it leaves the pool warm, or in use."""
        env = shared.get("env") or gym.make("math_gym/IneqMath-v0", split="generated", level=1)
        shared["env"] = env
        env.reset(seed=0)
        assert env.step(math_gym.tool_call("bash", command=f"echo $(({number} + 1))"))[0] == str(number + 1)
        if number % 2:
            env.close()
        time.sleep(rest())

    def run_job(number):
        with closing(open_executor("local", "auto")) as executor:
            assert executor.run(Job(modules={}, entry="builtins:abs", argument=-number)).value == number
        time.sleep(rest())

    def rest():
        return 0 if threading.current_thread() is threading.main_thread() else random.uniform(0, REST_SECONDS)

    return [grade, make, draw, step, call_tool, run_job]


def skip_preload():
    """A child starts its own fork server, which would spend seconds on libraries that this code doesn't use."""
    from math_gym.sandbox.local import _worker

    _worker.Worker = functools.partial(_worker.Worker, preload=False)


def play_round(forks, folder):
    work, stop, endings = jobs(folder), threading.Event(), Counter()

    def keep_doing(job):
        try:
            for number in itertools.takewhile(lambda _: not stop.wait(0.001), itertools.count()):
                job(number)
        except BaseException:
            endings["a thread failed"] += 1
            raise

    threads = [threading.Thread(target=keep_doing, args=[job]) for job in work]
    for thread in threads:
        thread.start()
    for number in range(forks):
        time.sleep(0.003)
        if not (child := os.fork()):
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                skip_preload()
                for job in work:
                    job(number)
                os._exit(0)
            except BaseException:  # noqa: BLE001
                traceback.print_exc()
                os._exit(2)
        endings[{0: "finished", 1: "hung"}.get(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), "failed")] += 1
    stop.set()
    for thread in threads:
        thread.join()
    print(dict(endings), flush=True)
    return set(endings) == {"finished"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--forks", type=int, default=200, help="in each round")
    options = parser.parse_args()
    if options.rounds > 1:
        command = [sys.executable, __file__, "--rounds=1", f"--forks={options.forks}"]
        return max(subprocess.run(command, check=False).returncode != 0 for _ in range(options.rounds))
    warnings.simplefilter("ignore", DeprecationWarning)  # Python's own, about forking among threads
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MATH_GYM_CACHE"] = folder
        return not play_round(options.forks, Path(folder))


if __name__ == "__main__":
    sys.exit(main())
