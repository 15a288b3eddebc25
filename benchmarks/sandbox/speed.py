"""A sandboxed call beside a new, unsandboxed interpreter for the same code, in one run. Prints Markdown.

Every sandboxed call is the first of its episode. Latency runs from asking for a sandbox to having the result, after a
pause such as a model's turn would give. CPU time is the whole machine's, so it counts the set-up, the tear-down and the
kernel's share, and needs a machine that is otherwise idle.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import time

from math_gym.sandbox import Job, Limits, Outcome, open_executor, probe_tiers

IMPORTS = "import numpy, scipy.linalg, scipy.optimize, sympy, networkx"
SYMPY = "import sympy as sp; x, y = sp.symbols('x y')"
SYMPY_WORK = {
    "solve": "print(sp.solve(x**2 - 5 * x + 6, x))",
    "factor": "print(sp.factor(x**3 - y**3))",
    "simplify": "print(sp.simplify((x**2 - 1) / (x - 1) + sp.sin(y) ** 2 + sp.cos(y) ** 2))",
    "integrate": "print(sp.integrate(x * sp.sin(x), x))",
}
CLOSED_FORM = """
from mpmath import mp
mp.dps = 110
print(mp.gamma(mp.mpf(1) / 4) ** 4 / (4 * mp.pi**3) + mp.zeta(3) * mp.log(2))
"""
ROWS = [
    ("`python` tool: import the five libraries", "python", IMPORTS),
    *((f"`python` tool: sympy's `{name}`", "python", f"{SYMPY}; {code}") for name, code in SYMPY_WORK.items()),
    ("`python` tool: those four in one call", "python", "; ".join([SYMPY, *SYMPY_WORK.values()])),
    ("`python` tool: an mpmath closed form at 110 digits", "python", CLOSED_FORM),
    ("a job: the same closed form", "job", CLOSED_FORM),
    ('bash: `python -c "import sympy"`', "bash", "import sympy"),
    ("bash: the same, in a pipeline", "pipeline", "import sympy"),
    ("`python` tool: `pass`", "python", "pass"),
    ("a job: `pass`", "job", "pass"),
]
PAUSE_SECONDS = 0.06
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def busy_seconds():
    """From idle time, which the kernel measures exactly, where it only samples the rest."""
    with open("/proc/stat") as stat:
        _, _, _, _, idle, waiting, _, _, stolen, *_ = stat.readline().split()
    return time.monotonic() * os.cpu_count() - (int(idle) + int(waiting) + int(stolen)) / os.sysconf("SC_CLK_TCK")


def cold(code):
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | ONE_THREAD, text=True)
    return time.perf_counter() - started, output


def sandboxed(executor, kind, code):
    started = time.perf_counter()
    if kind == "job":
        result = executor.run(Job(modules={"job.py": f"{code}\ndef main(_): pass"}, entry="job:main", seed=1))
        latency = time.perf_counter() - started
    else:
        workspace = executor.open_workspace(Limits(), seed=1)
        command = f"python -c {shlex.quote(code)}" + (" | cat" if kind == "pipeline" else "")
        result = workspace.python(code) if kind == "python" else workspace.bash(command)
        latency = time.perf_counter() - started
        workspace.close()
    assert result.outcome is Outcome.OK, result
    return latency, result.output


def measure(call, repeats):
    """The median latency, the mean CPU time and the output."""
    _, output = call()
    time.sleep(PAUSE_SECONDS)
    before, latencies = busy_seconds(), []
    for _ in range(repeats):
        latencies.append(call()[0])
        time.sleep(PAUSE_SECONDS)
    return statistics.median(latencies), (busy_seconds() - before) / repeats, output


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=30)
    repeats = parser.parse_args().repeats
    executors = {tier: open_executor("local", tier) for tier, problem in probe_tiers().items() if problem is None}
    print("| call | new interpreter: latency, CPU |" + "".join(f" `{tier}`: latency | CPU |" for tier in executors))
    print("| --- | --- |" + " --- | --- |" * len(executors))
    for name, kind, code in ROWS:
        cold_latency, cold_cpu, expected = measure(lambda: cold(code), max(repeats // 3, 3))  # noqa: B023
        cells = [name, f"{cold_latency * 1000:.0f} ms, {cold_cpu * 1000:.0f} ms"]
        for executor in executors.values():
            latency, cpu, output = measure(lambda: sandboxed(executor, kind, code), repeats)  # noqa: B023
            assert output == expected
            cells += [
                f"{ours * 1000:.1f} ms ({theirs / ours:.1f}×)"
                for ours, theirs in ((latency, cold_latency), (cpu, cold_cpu))
            ]
        print("| " + " | ".join(cells) + " |", flush=True)
    for executor in executors.values():
        executor.close()


if __name__ == "__main__":
    main()
