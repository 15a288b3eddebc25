"""Each checker in a process of its own, which times it and can be killed. Linux only."""

import contextlib
import logging
import multiprocessing
import os
import re
import resource
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from sets import Pair

KILL_AFTER_SECONDS = 20
_MARKED_OR_PROSE = re.compile(r"\\boxed|(?<!\\)\$|\\\(|(?<!\\)\\\[|(?<![\\A-Za-z])[A-Za-z]{3,} +[A-Za-z]{2,}")
# In none of the sets. They load what a checker loads on first use.
_WARM_UP = [
    Pair("formula", r"\frac{\sqrt{q+17}}{13}", r"\frac{1}{13}(17+q)^{1/2}"),
    Pair("sentence", "7919", "So the answer is 7907."),
    Pair("units", r"17\,\text{km}", r"17000\,\text{m}"),
]
Check = Callable[[Pair], str]


@dataclass(frozen=True)
class Outcome:
    status: str
    cpu_seconds: float
    wall_seconds: float

    @property
    def accepted(self) -> bool:
        return self.status == "correct"


def load_grade() -> Check:
    from math_gym import grade

    return lambda pair: grade(reference=pair.reference, answer=pair.answer, question=pair.question).status.value


def load_math_verify() -> Check:
    """Its most accurate setting on these sets: bare LaTeX boxed, sentences left to it, sets compared with relations."""
    from math_verify import parse, parser, verify

    logging.disable()

    def check(pair: Pair) -> str:
        for cached in (parser.parse_latex_cached, parser.parse_expr_cached, parser.extract_latex):
            cached.cache_clear()
        reference, answer = (
            parse(text if _MARKED_OR_PROSE.search(text) else f"\\boxed{{{text.strip()}}}")
            for text in (pair.reference, pair.answer)
        )
        return "correct" if verify(reference, answer, allow_set_relation_comp=True) else "incorrect"

    return check


LOADERS = {"grade": load_grade, "math-verify": load_math_verify}


class Checker:
    """A call that overruns or ends its process counts as a rejection, and the next gets a new process."""

    def __init__(self, name: str, *, warm: bool = True, memory_bytes: int | None = None) -> None:
        self._settings = name, warm, memory_bytes
        self.start_up_seconds = self._start()

    def _start(self) -> float:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, *self._settings), daemon=True)
        self._process.start()
        far_end.close()
        return self._pipe.recv()

    def check(self, pairs: list[Pair]) -> list[Outcome]:
        """In one go, since a process that is woken for each pair finds the CPU's caches cold."""
        if self._pipe.closed:
            self._start()
        cpu = _cpu_of(self._process.pid)
        self._pipe.send(pairs)
        outcomes: list[Outcome] = []
        while len(outcomes) < len(pairs):
            began = time.perf_counter()
            while not self._pipe.poll() and time.perf_counter() - began < KILL_AFTER_SECONDS:
                time.sleep(0.02)
            status = "crashed" if self._pipe.poll() else "killed"
            if self._pipe.poll():
                with contextlib.suppress(EOFError):
                    outcomes.append(self._pipe.recv())
                    continue
            spent = _cpu_of(self._process.pid) - cpu - sum(outcome.cpu_seconds for outcome in outcomes)
            outcomes.append(Outcome(status, max(spent, 0), time.perf_counter() - began))
            self.close()
            return outcomes + self.check(pairs[len(outcomes) :])
        return outcomes

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(pipe: Connection, name: str, warm: bool, memory_bytes: int | None) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads spin, and reserve address space
    if memory_bytes:
        resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    began = time.process_time()
    check = LOADERS[name]()
    for pair in _WARM_UP if warm else ():
        check(pair)
    pipe.send(time.process_time() - began + _cpu_of_children())
    while True:
        for pair in pipe.recv():
            children, wall, cpu = _cpu_of_children(), time.perf_counter(), time.process_time()
            status = check(pair)
            cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
            pipe.send(Outcome(status, cpu + _cpu_of_children() - children, wall))


def _cpu_of(pid: int) -> float:
    # The id that clock_getcpuclockid gives. /proc counts in ticks of 10 ms, which is longer than most pairs take.
    return time.clock_gettime(~pid << 3 | 2)


def _cpu_of_children() -> float:
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    running = Path("/proc/thread-self/children").read_text().split()
    return ended.ru_utime + ended.ru_stime + sum(_cpu_of(int(pid)) for pid in running)
