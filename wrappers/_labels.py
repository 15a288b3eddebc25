"""Scores one reply against a row's label, which is a ticket from `math-gym export` or a plain reference answer."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from math_gym.actions import ends_in_reasoning, open_reasoning
from math_gym.episode import pool
from math_gym.episode.driver import Driver
from math_gym.episode.messages import CUT_OFF
from math_gym.episode.settings import Role, Settings, names_of
from math_gym.task import Status, Verdict
from math_gym.wrappers import _reference

OUT_OF_TOKENS = "The reply was cut off at the limit on its length."

_OPTIONS = (*names_of(Role.SCORE, Role.PLACE), "opens_reasoning")
# No answer looks like a JSON object, so a damaged ticket is an error and not a reference that nothing equals.
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')
_NO_TOOLS = {"tool_calls": 0.0, "tool_errors": 0.0, "tool_timeouts": 0.0}


@dataclass(frozen=True)
class Result:
    """How an episode ended, as a trainer's logs need it."""

    verdict: Verdict
    source: str
    counts: Mapping[str, float] = field(default_factory=_NO_TOOLS.copy)

    @classmethod
    def of(cls, driver: Driver) -> Self:
        assert driver.verdict is not None
        return cls(driver.verdict, driver.core.source.label, driver.metrics())

    @property
    def is_ungraded(self) -> bool:
        return self.verdict.status is Status.UNGRADED

    def metrics(self) -> dict[str, float]:
        """Every episode gives the same keys."""
        statuses = (status for status in Status if status is not Status.PENDING)
        return {f"status/{status}": float(status is self.verdict.status) for status in statuses} | dict(self.counts)

    def metrics_by_source(self) -> dict[str, float]:
        """For a trainer that averages each key over the episodes that have it."""
        return self.metrics() | ({} if self.is_ungraded else {f"reward/{self.source}": self.verdict.reward})


def check_options(options: Mapping[str, Any]) -> None:
    """A row's prompt is already written, so only the keywords that bear on scoring can still be chosen."""
    if unknown := sorted(options.keys() - set(_OPTIONS)):
        raise TypeError(
            f"{unknown[0]!r} is not among the keywords for scoring a row: {', '.join(sorted({*_OPTIONS}))}."
        )
    Settings.of(options)


def score(label: Any, prompt: str, reply: str, *, is_cut_off: bool = False, **options: Any) -> Result:
    """Play the reply as the only turn. `prompt` is the text that the model was given, after any chat template."""
    check_options(options)
    reply = open_reasoning(reply, prompt) if ends_in_reasoning(prompt) else reply
    if isinstance(label, str) and _JSON_OBJECT.match(label):
        driver = pool.begin(label, **options)
        try:
            driver.finish({"content": reply, CUT_OFF: is_cut_off and OUT_OF_TOKENS})
            return Result.of(driver)
        finally:
            pool.end(driver)
    verdict = _reference.verdict("" if is_cut_off else reply, label, question=prompt, **options)
    return Result(Verdict(0.0, Status.UNANSWERED, OUT_OF_TOKENS) if is_cut_off else verdict, "reference")
