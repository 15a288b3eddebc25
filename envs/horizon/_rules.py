"""Which form of the closed-form rule a problem is under."""

from math_gym.task import Task

from ._modes import is_generated
from .harness import rule as names
from .harness.rule import Rule

_DILOGARITHMS = (*names.POLYLOGARITHMS, *names.HYPERGEOMETRIC)
_DOUBLE_SERIES = ("hyper2d", "appellf1", "appellf2", "appellf3", "appellf4", "meijerg")
_ANY_SERIES = ("lerchphi", *names.HYPERGEOMETRIC)
_GENERATED_STEPS = 20_000
"""Too few for PSLQ or LLL, with which one program could answer every task from its digits."""

# What the problem's own text forbids, or what would only restate its definition.
_BANS = {
    "euler_mascheroni_closed_form": ("euler", "glaisher", *_ANY_SERIES, *names.PSI, *names.OTHER_SPECIAL),
    "central_binomial_s5": names.HYPERGEOMETRIC,
    "knot_volume_6_3": _DILOGARITHMS,
    "knot_volume_7_2": _DILOGARITHMS,
    "sextic_freud_moment_mu0": _DOUBLE_SERIES,
    "sextic_freud_moment_mu2": _DOUBLE_SERIES,
}
_NO_ZETA_DERIVATIVES = {"euler_mascheroni_closed_form", "stieltjes_gamma_1"}


def rule_for(task: Task) -> Rule:
    """A generated task may list its own `names`."""
    banned = _ANY_SERIES if is_generated(task) else _BANS.get(task.id, ())
    usual = [name for name in names.NAMES if name not in banned]
    return Rule(
        names=task.metadata.get("names", usual),
        zeta_derivatives=task.id not in _NO_ZETA_DERIVATIVES,
        max_steps=_GENERATED_STEPS if is_generated(task) else None,
    )
