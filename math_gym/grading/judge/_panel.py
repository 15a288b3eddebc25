"""The votes on a pair, and what equal judges share in a process: a client, a cache and the requests under way."""

import logging
import os
import threading
import warnings
from collections import Counter, OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, as_completed

from math_gym import _forks
from math_gym._threads import submit
from math_gym.errors import JudgeWarning
from math_gym.grading.judge._client import Client, Options
from math_gym.grading.judge._prompt import Prompt
from math_gym.llm import Failure
from math_gym.task import Status, Verdict

_CACHED_VERDICTS = 50_000


class Panel:
    def __init__(self, options: Options, client: Client) -> None:
        self._options = options
        self._client = client
        self._has_answered = False
        self._has_warned = False
        self._logged: set[str] = set()
        self._lock = threading.Lock()
        self._cache: OrderedDict[str, Future[Verdict]] = OrderedDict()

    def prepare(self) -> None:
        """Raises if the endpoint refuses the judge. An outage only warns, so that a worker can start during one."""
        if not self._has_warned and (outage := self._outage()) is not None:
            self._has_warned = True
            warnings.warn(f"{outage.reason} Until it does, answers that need it are ungraded.", JudgeWarning, 2)

    def decide(self, prompt: Prompt) -> Verdict:
        return self._outage() or self._once(prompt.digest, lambda: self._vote(prompt))

    def _outage(self) -> Verdict | None:
        """None once the endpoint has answered a trial request."""
        if self._has_answered:
            return None
        verdict = self._once("trial", self._try_out)
        return verdict if verdict.status is Status.UNGRADED else None

    def _try_out(self) -> Verdict:
        try:
            is_accepted = self._client.try_out()
        except Failure as failure:
            return self._ungraded(failure.in_full)  # the trial holds no reference for the server to quote
        if not is_accepted:
            warnings.warn(
                f"The judge {self._options.model!r} did not accept 2 for 2, so it may reject every answer. "
                "Raise its max_tokens, or choose another model.",
                JudgeWarning,
                stacklevel=2,
            )
        self._has_answered = True
        return Verdict.correct("The endpoint answers.")

    def _once(self, key: str, work: Callable[[], Verdict]) -> Verdict:
        """The cached verdict, that of the thread which is already at this work, or else the work's."""
        ours: Future[Verdict] = Future()
        with self._lock:
            future = self._cache.setdefault(key, ours)
            self._cache.move_to_end(key)
            if len(self._cache) > _CACHED_VERDICTS:
                self._cache.popitem(last=False)
        if future is ours:
            try:
                ours.set_result(work())
            except BaseException as error:  # noqa: BLE001 (it is raised below, in every thread that waits)
                ours.set_exception(error)
            if ours.exception() is not None or ours.result().status is Status.UNGRADED:
                with self._lock:
                    self._cache.pop(key, None)
        return future.result()

    def _vote(self, prompt: Prompt) -> Verdict:
        votes = self._options.votes
        majority = votes // 2 + 1
        cast: Counter[bool | None] = Counter()
        failures: list[Failure] = []
        is_settled = threading.Event()  # ends the retries of votes that no longer matter
        try:
            for reply in as_completed([submit(self._client.ask, prompt, is_settled) for _ in range(votes)]):
                try:
                    cast[prompt.read(reply.result())] += 1
                except Failure as failure:
                    failures.append(failure)
                if cast[True] >= majority or cast[False] + cast[None] > votes - majority:
                    is_settled.set()
            if not is_settled.is_set():
                self._log(failures[0])
                return self._ungraded(failures[0].summary)
        finally:
            is_settled.set()
        # Counts alone, since the judge's own words may quote the reference.
        counts = {"for": cast[True], "against": cast[False], "without a verdict": cast[None], "missing": len(failures)}
        tally = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
        if cast[True] >= majority:
            return Verdict.correct(f"The judge accepts it. Votes: {tally}.")
        return Verdict.incorrect(f"The judge does not accept it. Votes: {tally}.")

    def _log(self, failure: Failure) -> None:
        """The server's words may quote the reference, so they go in the log, once for each kind, and in no reason."""
        if failure.summary not in self._logged:
            self._logged.add(failure.summary)
            logging.getLogger("math_gym").warning("The judge's endpoint failed (%s).", failure.in_full)

    def _ungraded(self, failure: str) -> Verdict:
        return Verdict(0.0, Status.UNGRADED, f"The judge {self._options.model!r} does not answer ({failure}).")


class _Shared:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.panels: dict[tuple[Options, str | None, str | None], Panel] = {}
        self.slots: dict[tuple[str | None, int], threading.Semaphore] = {}


_shared = _Shared()
# A child must use neither its parent's connections nor locks that threads of the parent held.
_forks.in_child(_shared.__init__)  # type: ignore[misc]


def shared_panel(options: Options, api_key: str | None) -> Panel:
    url = options.base_url or os.environ.get("OPENAI_BASE_URL")
    with _shared.lock:
        if (key := (options, url, api_key)) not in _shared.panels:
            slots = _shared.slots.setdefault((url, options.concurrency), threading.Semaphore(options.concurrency))
            _shared.panels[key] = Panel(options, Client(options, api_key, slots))
        return _shared.panels[key]
