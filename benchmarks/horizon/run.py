"""Time every HorizonMath validator on an object of record size, and print a Markdown table.

    python benchmarks/horizon/run.py [ID ...]

Each object is built once, and checked in a fresh process. The yardstick is `json.loads` of the same object. The exit
status is 1 if a check takes over 60 s of CPU or 2 GB, fails, or has no object.
"""

import json
import multiprocessing
import resource
import runpy
import sys
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from math_gym.envs.horizon import HorizonMath
from math_gym.envs.horizon.validators import Invalid, Uncertified, catalogue

MAX_SECONDS = 60
MAX_MEGABYTES = 2048


@dataclass(frozen=True)
class Measurement:
    result: str
    seconds: float
    megabytes: float
    reading_seconds: float


def find_objects() -> dict[str, Callable[[], object]]:
    folder = Path(__file__).parent / "objects"
    sys.path.insert(0, str(folder))  # for helpers that the files share
    found = (runpy.run_path(str(path))["OBJECTS"] for path in sorted(folder.glob("[!_]*.py")))
    return {problem: build for objects in found for problem, build in objects.items()}


def measure(problem: str, text: str) -> Measurement:
    sys.set_int_max_str_digits(0)
    check, answer = catalogue()[problem], json.loads(text)
    start = time.process_time()
    try:
        result = "valid, not certified" if isinstance(check(answer), Uncertified) else "valid"
    except Invalid as refusal:
        result = type(refusal).__name__.lower()
    seconds = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    repeats = 1 + 10**5 // len(text)
    reading = timeit.timeit(lambda: json.loads(text), timer=time.process_time, number=repeats) / repeats
    return Measurement(result, seconds, megabytes, reading)


def main() -> int:
    sys.set_int_max_str_digits(0)
    # A process inherits the peak memory of its parent, so the parent is a server that has built no object.
    context = multiprocessing.get_context("forkserver")
    with ProcessPoolExecutor(1, context) as pool:
        pool.submit(int).result()
    objects = find_objects()
    generated = tuple(family.name for family in HorizonMath.families)
    problems = sys.argv[1:] or sorted(name for name in catalogue() if not name.startswith(generated))
    faults = [f"{problem} has no object" for problem in problems if problem not in objects]
    print("| problem | JSON, kB | result | CPU, s | peak, MB | `json.loads`, ms | ratio |\n" + "| --- " * 7 + "|")
    for problem in filter(objects.__contains__, problems):
        text = json.dumps(objects[problem]())
        with ProcessPoolExecutor(1, context) as pool:
            future = pool.submit(measure, problem, text)
        if (error := future.exception()) is not None:
            faults.append(f"{problem} failed: {error!r}")
            continue
        found = future.result()
        print(
            f"| `{problem}` | {len(text) / 1000:,.1f} | {found.result} | {found.seconds:.3f} | {found.megabytes:.0f} "
            f"| {1000 * found.reading_seconds:.3f} | {found.seconds / found.reading_seconds:,.0f} |",
            flush=True,
        )
        if found.seconds > MAX_SECONDS or found.megabytes > MAX_MEGABYTES:
            faults.append(f"{problem} is over {MAX_SECONDS} s or {MAX_MEGABYTES} MB")
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
