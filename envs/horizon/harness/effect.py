"""Which steps the result hardly depends on, as it does on the deep digits of a number in disguise."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from mpmath import mp

from .formula import Run, is_number
from .rule import HYPERGEOMETRIC

_RERUN_DIGITS = 30
_NUDGE = 2.0**-10
_LEAST_EFFECT = 1e-9


@dataclass(frozen=True)
class Effects:
    """Lines of the code, by what their steps do to the result at one point."""

    felt: set[int] = field(default_factory=set)
    faint: set[int] = field(default_factory=set)
    unused: set[int] = field(default_factory=set)

    def needs(self, line: int) -> bool:
        return line in self.felt - self.faint - self.unused


def measure_effects(run: Run, hypergeometric_values: Sequence[Any]) -> Effects:
    plain = _Rerun(run, known={}, recorded=hypergeometric_values)
    result = plain.result()
    effects = Effects()
    for step, (line, value) in plain.nonzero_steps.items():
        try:
            factor = mp.mpc(1 + _NUDGE, _NUDGE) if mp.im(value) else mp.mpf(1 + _NUDGE)  # `arg` ignores a real one
            rerun = _Rerun(run, known=plain.known, plain=plain, change=(step, value * factor))
            moved = abs(rerun.result() - result)
            if not moved and not rerun.is_blurred and mp.isint(value):  # an order or an index is rounded down
                moved = abs(_Rerun(run, known=plain.known, plain=plain, change=(step, 2 * value)).result() - result)
                moved *= _NUDGE
        except Exception:  # noqa: BLE001 - whatever a nudge breaks, the step mattered
            effects.felt.add(line)
            continue
        if not moved and not rerun.is_blurred:
            (effects.unused if rerun.thresholds == plain.thresholds else effects.felt).add(line)
        else:
            (effects.faint if moved < _LEAST_EFFECT * abs(result) else effects.felt).add(line)
    return effects


class _Moved(Exception):
    """A nudge was felt in the arguments of a hypergeometric function, which is too slow to evaluate again."""


class _Rerun(Run):
    """A quick run, in which the value of one step may be changed."""

    def __init__(
        self,
        run: Run,
        *,
        known: dict[str, Any],
        recorded: Sequence[Any] = (),
        plain: "_Rerun | None" = None,
        change: tuple[int, Any] = (0, None),
    ) -> None:
        super().__init__(run.formula, run.rule, run.arguments)
        self.nonzero_steps: dict[int, tuple[int, Any]] = {}  # from a step's number to its line and value
        self.thresholds: list[Any] = []
        self.known = known
        self.hypergeometric_calls: list[tuple[Any, Any]] = []
        self.is_blurred = False  # the change reached a hypergeometric function, but faintly
        self._recorded = iter(recorded)
        self._plain = plain
        self._change = change

    def result(self) -> Any:
        return mp.convert(self.evaluate(_RERUN_DIGITS))

    def threshold(self, value: Any) -> Any:
        self.thresholds.append(value)
        return value

    def step(self, line: int, value: Any) -> Any:
        super().step(line, value)
        if is_number(value) and value != 0:
            self.nonzero_steps[self.steps] = line, value
        return self._change[1] if self.steps == self._change[0] else value

    def call_library(self, name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        if name in HYPERGEOMETRIC:
            return self._replay(name, arguments, keywords)
        key = repr((name, arguments, keywords))
        if key not in self.known:
            self.known[key] = super().call_library(name, arguments, keywords)
        return self.known[key]

    def _replay(self, name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        given = [arguments, keywords]
        if self._plain is None:
            value = next(self._recorded, None)
            value = super().call_library(name, arguments, keywords) if value is None else value
        else:
            before, value = self._plain.hypergeometric_calls[len(self.hypergeometric_calls)]
            if _differ(given, before):
                raise _Moved
            self.is_blurred |= given != before
        self.hypergeometric_calls.append((given, value))
        return value


def _differ(new: Any, old: Any) -> bool:
    if is_number(old):
        return bool(abs(new - old) > _LEAST_EFFECT * abs(old))
    if isinstance(old, dict):
        return _differ(list(new.values()), list(old.values()))
    if isinstance(old, list | tuple):
        return len(new) != len(old) or any(map(_differ, new, old))
    return bool(new != old)
