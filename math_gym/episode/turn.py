"""What a turn has produced so far, and the time that it has left."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from math_gym.episode.settings import Settings, turn_seconds
from math_gym.episode.tools import Tool, head_and_tail


class Turn:
    """It outlasts a failure in the middle.

    Time is counted as the sandbox charges it, so load doesn't decide which calls run. The file tools have an account
    of their own: they write IneqMath's submission, which slow code must not cost, but a background job can stall them.
    """

    def __init__(self, settings: Settings) -> None:
        self.outputs: list[str] = []
        """One for each call, in order."""
        self.submission = ""
        self.called: set[str] = set()
        """The names of the tools that have run."""
        self._settings = settings
        self._charged: defaultdict[bool, float] = defaultdict(float)
        self._not_run: list[int] = []

    def charge(self, tool: Tool, seconds: float) -> None:
        self.called.add(tool.spec.name)
        self._charged[tool.runs_code] += seconds

    def has_time_for(self, tool: Tool) -> bool:
        charged, bound = self._charged[tool.runs_code], turn_seconds(self._settings)
        return charged < bound and not math.isclose(charged, bound)  # five timeouts may add up to a hair less

    def leave_out(self) -> str:
        """Record that the next call is not run, and return the sentence that names all such calls."""
        self.outputs.append(self._out_of_time("This call was"))
        self._not_run.append(len(self.outputs))
        return self._summary()

    def observation(self) -> str:
        """Calls that were not run share one sentence. It comes last, where a cut spares it."""
        shown = [output for number, output in enumerate(self.outputs, start=1) if number not in self._not_run]
        shown += [self._summary()] if self._not_run else []
        return head_and_tail("\n\n".join(shown), self._settings.max_output_chars)

    def _summary(self) -> str:
        numbers = _as_ranges(self._not_run)
        return self._out_of_time(f"Call {numbers} was" if len(self._not_run) == 1 else f"Calls {numbers} were")

    def _out_of_time(self, subject: str) -> str:
        return f"{subject} not run: the turn had used its {turn_seconds(self._settings):g} s."


def _as_ranges(numbers: Sequence[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
