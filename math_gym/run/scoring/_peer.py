"""Where math-verify, given the same whole responses, would decide otherwise."""

import itertools
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, NamedTuple

from math_gym._threads import run_all
from math_gym.grading import _math_verify
from math_gym.run.records import Episode
from math_gym.task import Status, Verdict

DIFFERENCES_FILE = "math-verify-differences.jsonl"
_BATCH = 256
_EXAMPLES = 3


class Effort(NamedTuple):
    whole: int | None
    """The most responses of which all are compared. None stands for any number."""
    sample: int
    """How many are drawn if there are more."""


@dataclass
class Agreement:
    comparable: int = 0
    """The graded responses to tasks that have a reference."""
    compared: int = 0
    only_ours: int = 0
    """Correct here, and not by math-verify."""
    only_theirs: int = 0
    examples: list[dict[str, Any]] = field(default_factory=list)


class Peer:
    """Compares all the responses if they are few, or else a uniform sample. Those that differ are written to `file`."""

    def __init__(self, effort: Effort, file: IO[bytes]) -> None:
        self._effort, self._file = effort, file
        self._waiting: list[tuple[int, str, Episode]] = []
        self._random = random.Random(0)
        self._agreement = Agreement()

    def offer(self, where: str, episode: Episode) -> None:
        if episode.reference is None:
            return
        self._agreement.comparable += 1
        entry = self._agreement.comparable, where, episode
        whole, sample = self._effort
        if whole is None or self._agreement.comparable <= whole:
            self._waiting.append(entry)
            if whole is None and len(self._waiting) == _BATCH:
                self.finish()
            return
        if len(self._waiting) > sample:
            self._waiting = self._random.sample(self._waiting, sample)
        if (place := self._random.randrange(self._agreement.comparable)) < sample:
            self._waiting[place] = entry

    def finish(self) -> Agreement:
        waiting, self._waiting, agreement = sorted(self._waiting), [], self._agreement
        # Each worker takes seconds to start, which only a long comparison repays.
        at_once = 8 if agreement.compared else 1
        verdicts = run_all(_ask, [episode for _, _, episode in waiting], at_once)
        agreement.compared += len(waiting)
        for (_, where, episode), theirs in zip(waiting, verdicts, strict=True):
            is_ours, is_theirs = episode.status is Status.CORRECT, theirs.status is Status.CORRECT
            if is_ours != is_theirs:
                agreement.only_ours += is_ours
                agreement.only_theirs += is_theirs
                row = _difference(where, episode, theirs)
                # The checkers disagree only where there is an answer. The rest are mostly replies that were cut off.
                ranked = sorted([*agreement.examples, row], key=lambda each: each["status"] is Status.UNANSWERED)
                agreement.examples = ranked[:_EXAMPLES]
                self._file.write(json.dumps(row).encode() + b"\n")
        return agreement


def differences_of_others(folder: Path, env: str, policy: str) -> Iterator[bytes]:
    """The lines that earlier commands wrote for other environments and policies."""
    own = json.dumps({"env": env, "policy": policy}).encode().removesuffix(b"}")
    if (path := folder / DIFFERENCES_FILE).exists():
        with path.open("rb") as file:
            yield from itertools.filterfalse(lambda line: line.startswith(own), file)


def _response(episode: Episode) -> str:
    return str(episode.messages[1]["content"])


def _ask(episode: Episode) -> Verdict:
    return _math_verify.compare(episode.reference or "", _response(episode))


def _difference(where: str, episode: Episode, theirs: Verdict) -> dict[str, Any]:
    names = ("env", "policy", "task_id", "sample", "reference", "answer", "status", "reason")
    row = {name: getattr(episode, name) for name in names}
    return row | {
        "math_verify_status": theirs.status,
        "math_verify_reason": theirs.reason,
        "where": where,
        "response": _response(episode),
    }
