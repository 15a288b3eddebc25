"""A sandboxed call beside a new, unsandboxed interpreter that runs the same code, in one run. Prints Markdown, in ms.

Every sandboxed call is the first of its episode. CPU time is that of this process, all its descendants and the kernel's
threads, so it includes making the next spare and taking the used sandbox down. Latency runs from asking for a sandbox
to having the result, after a pause such as a model's turn would give. The peers take turns, in rounds.
"""

import argparse
import contextlib
import os
import shlex
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

import psutil

from math_gym.sandbox import Job, Limits, Outcome, open_executor, probe_tiers

IMPORTS = "import numpy, scipy.linalg, scipy.optimize, sympy, networkx"
MPMATH = """
from mpmath import mp
mp.dps = 110
print(mp.gamma(mp.mpf(1) / 4) ** 4 / (4 * mp.pi**3) + mp.zeta(3) * mp.log(2))
"""
SYMPY = "import sympy as sp; x, y = sp.symbols('x y'); print(sp.integrate(x * sp.sin(x), x))"
MORE_SYMPY = f"""{SYMPY}
print(sp.solve(x**2 - 5 * x + 6, x))
print(sp.factor(x**3 - y**3))
print(sp.simplify((x**2 - 1) / (x - 1) + sp.sin(y) ** 2 + sp.cos(y) ** 2))
"""


class Row(NamedTuple):
    name: str
    kind: str
    code: str
    flags: tuple[str, ...] = ()
    """For the new interpreter."""


JOBS = [Row("a trivial job", "job", "pass"), Row("an mpmath job", "job", MPMATH), Row("a sympy job", "job", SYMPY)]
OTHERS = [
    Row("a trivial job, against `python -S`", "job", "pass", ("-S",)),
    Row("a sympy job with four operations", "job", MORE_SYMPY),
    Row("`python` tool: trivial", "python", "pass"),
    Row("`python` tool: mpmath", "python", MPMATH),
    Row("`python` tool: sympy", "python", SYMPY),
    Row("`python` tool: import the five libraries", "python", IMPORTS),
    Row('bash: `python -c "import sympy"`', "bash", "import sympy"),
    Row("bash: the same, in a pipeline", "pipeline", "import sympy"),
]
TIMED_JOB = "from time import process_time as now\nstart = now()\n{}\ndef main(_): return now() - start"
PAUSE_SECONDS = 0.06
ROUND_SECONDS = 0.8
KERNEL_THREAD_PARENT = 2
# As in a sandbox: the libraries use one thread, and their bytecode is cached.
PEER_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
PEER_ENVIRONMENT |= dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Call(NamedTuple):
    output: str
    latency: float
    code: float = 0.0
    """The CPU time of a job's own lines."""


class Cost(NamedTuple):
    """Of one call, in seconds."""

    latency: float
    code: float
    processes: float
    kernel_threads: float

    @property
    def cpu(self):
        return self.processes + self.kernel_threads


def run_seconds(process):
    return int(Path(f"/proc/{process.pid}/schedstat").read_text().split()[0]) / 1e9


def children_seconds():
    """Those that were reaped, and the fork servers with all that they reaped. A spare counts when it ends."""
    reaped = sum(os.times()[2:4])
    return reaped + sum(run_seconds(each) + sum(each.cpu_times()[2:4]) for each in psutil.Process().children())


def kernel_thread_seconds():
    """They take namespaces down. A container doesn't show them."""
    found = {}
    for process in psutil.process_iter():
        with contextlib.suppress(OSError, psutil.Error):
            if process.ppid() == KERNEL_THREAD_PARENT and not process.cmdline():
                found[process.pid] = run_seconds(process)
    return found


def cold(row):
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, *row.flags, "-c", row.code], env=PEER_ENVIRONMENT, text=True)
    return Call(output, time.perf_counter() - started)


def sandboxed(executor, row):
    started = time.perf_counter()
    if row.kind == "job":
        result = executor.run(Job(modules={"job.py": TIMED_JOB.format(row.code)}, entry="job:main", seed=1))
        latency = time.perf_counter() - started
    else:
        workspace = executor.open_workspace(Limits(), seed=1)
        command = f"python -c {shlex.quote(row.code)}" + (" | cat" if row.kind == "pipeline" else "")
        result = workspace.python(row.code) if row.kind == "python" else workspace.bash(command)
        latency = time.perf_counter() - started
        workspace.close()
    assert result.outcome is Outcome.OK, result
    return Call(result.output, latency, result.value or 0.0)


def measure_round(call, expected):
    kernel, children, own = kernel_thread_seconds(), children_seconds(), time.process_time()
    calls, deadline = [], time.monotonic() + ROUND_SECONDS
    while time.monotonic() < deadline:
        calls.append(call())
        time.sleep(PAUSE_SECONDS)
    processes = time.process_time() - own + children_seconds() - children
    threads = sum(seconds - kernel.get(pid, 0) for pid, seconds in kernel_thread_seconds().items())
    outputs, latencies, code = zip(*calls, strict=True)
    assert set(outputs) == {expected}
    return Cost(statistics.median(latencies), statistics.mean(code), processes / len(calls), threads / len(calls))


def measure(peers, rounds):
    (expected,) = {call().output for call in peers * 2}  # which starts the servers and the spares, and caches bytecode
    time.sleep(1)
    for costs in zip(*([measure_round(call, expected) for call in peers] for _ in range(rounds)), strict=True):
        latency, code, processes, kernel_threads = zip(*costs, strict=True)
        # Kernel threads work for every program on the machine, so the quietest round is the nearest to our share.
        yield Cost(statistics.median(latency), statistics.mean(code), statistics.mean(processes), min(kernel_threads))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--jobs-only", action="store_true", help="only the three jobs")
    options = parser.parse_args()
    executors = {tier: open_executor("local", tier) for tier, problem in probe_tiers().items() if problem is None}
    tiers = "".join(f" `{tier}` | latency |" for tier in executors)
    print(f"| call | new interpreter |{tiers} the code itself |\n|" + " --- |" * (3 + 2 * len(executors)))
    for row in JOBS if options.jobs_only else JOBS + OTHERS:
        peers = [partial(cold, row), *(partial(sandboxed, executor, row) for executor in executors.values())]
        new, *ours = measure(peers, options.rounds)
        cells = [row.name, f"{new.cpu * 1000:.0f}"]
        for cost in ours:
            cells += [f"{cost.cpu * 1000:.1f} ({new.cpu / cost.cpu:.1f}×)", f"{cost.latency * 1000:.1f}"]
        cells.append(f"{ours[0].code * 1000:.1f}" if row.kind == "job" else "")
        print("| " + " | ".join(cells) + " |", flush=True)
    for executor in executors.values():
        executor.close()


if __name__ == "__main__":
    main()
