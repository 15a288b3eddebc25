"""The math-verify library, in worker processes.

Its own timeouts are signals: they raise in a thread, and can't stop one long native operation. A worker can be killed.
"""

import atexit
import contextlib
import json
import os
import selectors
import signal
import subprocess
import sys
import threading
from pathlib import Path

from math_gym import _forks
from math_gym._forks import starting_process
from math_gym.errors import MathGymError
from math_gym.task import Verdict

_CPU_SECONDS = 5.0
"""For one pair. CPU time, so that a busy machine doesn't change a verdict."""
_SILENCE_SECONDS = 300.0
_OUT_OF_TIME = 1 if sys.platform == "win32" else -signal.SIGPROF


class _Worker:
    def __init__(self) -> None:
        # subprocess, since the daemonic workers of AsyncVectorEnv may not use multiprocessing.
        with starting_process:
            self._process = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("_math_verify_worker.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
                start_new_session=True,
            )
        if self._receive() != "ready":
            self.stop()
            raise MathGymError("The math-verify worker did not start. Its error is on stderr.")

    def ask(self, request: dict[str, object]) -> str:
        """The worker's one-word reply, or "" if it has died."""
        assert self._process.stdin is not None
        try:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        except BrokenPipeError:
            return ""
        return self._receive()

    def stop(self) -> int:
        """End the process, and give its exit status."""
        self._process.kill()
        for pipe in (self._process.stdin, self._process.stdout):
            assert pipe is not None
            with contextlib.suppress(BrokenPipeError):
                pipe.close()
        return self._process.wait()

    def _receive(self) -> str:
        assert self._process.stdout is not None
        if sys.platform == "win32":  # which can't select on a pipe
            return self._process.stdout.readline().decode().strip()
        with selectors.DefaultSelector() as selector:
            selector.register(self._process.stdout, selectors.EVENT_READ)
            return self._process.stdout.readline().decode().strip() if selector.select(_SILENCE_SECONDS) else ""


class _Pool:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._idle: list[_Worker] = []
        self._slots = threading.Semaphore(min(os.cpu_count() or 1, 8))

    def ask(self, request: dict[str, object]) -> str:
        with self._slots:
            try:
                worker, is_fresh = self._idle.pop(), False
            except IndexError:
                worker, is_fresh = _Worker(), True
            while True:
                reply = ""
                try:
                    reply = worker.ask(request)
                finally:
                    status = None if reply else worker.stop()
                if reply:
                    self._idle.append(worker)
                    return reply
                if is_fresh or status == _OUT_OF_TIME:
                    return "costly"
                # It may have been killed while idle, which is not this answer's doing.
                worker, is_fresh = _Worker(), True

    def stop_idle(self) -> None:
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().stop()


_pool = _Pool()
_forks.in_child(_pool.forget)


@atexit.register
def stop_idle_workers() -> None:
    _pool.stop_idle()


def compare(reference: str, answer: str) -> Verdict:
    reply = _pool.ask({"reference": reference, "answer": answer, "cpu_seconds": _CPU_SECONDS})
    return {
        "equal": Verdict.correct("math-verify finds the answer equal to the reference."),
        "different": Verdict.incorrect("math-verify does not find the answer equal to the reference."),
        "unread_answer": Verdict.incorrect("math-verify finds no mathematics in the answer."),
        "unread_reference": Verdict.undecided("math-verify can't read the reference."),
        "costly": Verdict.undecided("math-verify ran out of time or memory on this answer."),
    }[reply]
