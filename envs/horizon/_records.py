"""Records, and the exact comparison of a recomputed metric with one."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from decimal import Context
from fractions import Fraction
from typing import Any

from math_gym.task import Verdict

from ._errata import RECORD_VALUES
from .validators import Interval

_log = logging.getLogger(__name__)

_MARGIN = Fraction(1, 10**12)
_ROUNDED = {
    "autocorr_signed_upper",
    "autocorr_upper",
    "heilbronn_n12",
    "keich_thin_triangles_128",
    "lattice_packing_dim10",
    "lattice_packing_dim12",
    "periodic_packing_dim10",
    "tammes_n15",
}
_PROVEN_BOUNDS = {
    "A21_10_binary_code": "47",
    "autocorr_upper": "1.28",
    "bklc_68_15": "26",
    "covering_C13_k7_t4": "28",
    "cwcode_29_8_5": "40",
    "dts_7_5_min_scope": "105",
    "kissing_number_dim5": "44",
    "kissing_number_dim6": "77",
    "kissing_number_dim9": "363",
    "kissing_number_dim11": "868",
    "ramsey_coloring_k5": "45",
    "spherical_7_design_minimal": "40",
    "spherical_9_design_s2": "30",
}


@dataclass(frozen=True, kw_only=True)
class Record:
    """The best known value of a metric. A task's `metadata["record"]` holds these fields."""

    value: str
    """An integer, a decimal or `p/q`."""
    direction: str
    rounded: bool = False
    """Whether `value` is a known object's metric, rounded. Lest that object beat itself, a win takes a margin."""
    bound: str | None = None
    """No object is better than this, by a theorem."""

    def __post_init__(self) -> None:
        Fraction(self.value)
        if self.direction not in ("minimize", "maximize"):
            raise ValueError(f"A record's direction is 'minimize' or 'maximize', not {self.direction!r}.")

    def goal(self) -> str:
        side = "above" if self.direction == "maximize" else "below"
        margin = " by more than a relative 1e-12" if self.rounded else ""
        return f"strictly {side} {self.value}{margin}"

    def judge(self, metric: Interval) -> Verdict:
        """The verdict on a valid object whose metric lies in the interval."""
        sign = 1 if self.direction == "maximize" else -1
        worst, best = sorted((sign * metric.low, sign * metric.high))
        to_beat = sign * Fraction(self.value)
        if self.rounded:
            to_beat += abs(to_beat) * _MARGIN
        found = f"The object is valid, with metric {_show(metric.low)}"
        if self.bound is not None and worst > sign * Fraction(self.bound):
            reason = f"{found}. That is beyond the proven bound of {self.bound}, so the validator must be at fault."
            _log.error(reason)
            return Verdict.undecided(reason)
        if worst > to_beat:
            return Verdict.correct(f"{found}, and beats the record of {self.value}.")
        if best > to_beat:
            return Verdict.undecided(f"{found}, too close to the threshold to tell. It must be {self.goal()}.")
        return Verdict.incorrect(f"{found}, but no better than the record. It must be {self.goal()}.")


def describe_record(problem_id: str, baseline: Mapping[str, Any]) -> dict[str, Any]:
    record = Record(
        value=RECORD_VALUES.get(problem_id, str(baseline["value"])),
        direction=baseline["direction"],
        rounded=problem_id in _ROUNDED,
        bound=_PROVEN_BOUNDS.get(problem_id),
    )
    return asdict(record)


def _show(number: int | Fraction) -> str:
    return str(Context(prec=20, traps=[]).divide(number.numerator, number.denominator))
