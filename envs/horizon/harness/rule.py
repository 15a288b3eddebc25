"""The terms of the closed-form rule, which the prompt states and the checks enforce."""

from collections.abc import Sequence
from dataclasses import dataclass

WORKING_DIGITS = 110
FULL_DIGITS = 20
CONFIRMING_DIGITS = 50
"""What a formula must match, where so many are known, if it is long enough to have been fitted to fewer."""
EXACT_DIGITS = 100
"""What a generated constant must match."""
MAX_PRECISION = 1000

MAX_LITERAL = 6
LONG_LITERAL = 3
MAX_LONG_LITERALS = 12
MAX_EXACT_LITERALS = 60
MAX_EXACT_LENGTH = 100
"""For the digits of a generated constant's literals and the operations that it runs, together."""
MAX_EXPONENT = 99
"""An exponent costs no digits, so without a cap `log10(1e4669201609)` would spell them for free."""

MAX_STEPS = 600
STEPS_IN_SUMS = 50
"""Sums that end at n may take this many steps, times (n + 2)^3."""
MIN_SCALE = 1e-8
MIN_SCALE_IN_SUMS = 1e-14
MIN_MAGNITUDE = 1e-30


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


CONSTANTS = _words("pi e euler catalan apery phi glaisher ln2 ln10 j")
ELEMENTARY = _words(
    "mpf mpc fraction sqrt cbrt root nthroot power exp expm1 expj expjpi log ln log10 log1p re im conj arg fabs "
    "sin cos tan cot sec csc asin acos atan acot asec acsc sinh cosh tanh coth sech csch "
    "asinh acosh atanh acoth asech acsch sinpi cospi atan2"
)
GAMMA = _words("gamma rgamma loggamma beta factorial fac fac2 binomial rf ff")
PSI = _words("digamma psi polygamma harmonic barnesg")
ZETA = _words("zeta altzeta dirichlet bernoulli")
POLYLOGARITHMS = _words("polylog clsin clcos lerchphi")
ELLIPTIC = _words("ellipk ellipe ellipf ellippi elliprf elliprd elliprj agm jtheta")
HYPERGEOMETRIC = _words(
    "hyper hyp0f1 hyp1f1 hyp1f2 hyp2f1 hyp2f2 hyp2f3 hyp3f2 hyperu meijerg appellf1 appellf2 appellf3 appellf4 hyper2d"
)
OTHER_SPECIAL = _words(
    "besselj bessely besseli besselk hankel1 hankel2 airyai airybi erf erfc erfi ei e1 expint li si ci gammainc "
    "lambertw legendre chebyt chebyu hermite laguerre pcfd"
)
_ALWAYS = CONSTANTS + ELEMENTARY + GAMMA + PSI + ZETA + POLYLOGARITHMS + ELLIPTIC + HYPERGEOMETRIC + OTHER_SPECIAL
_NEUTRAL = _words("mpf mpc fraction power")
_WITH_FINITE_SUMS = _words("fsum fprod matrix eye zeros sqrtm logm expm")


class Breach(Exception):
    """The code is not a closed form. The message says why."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    """The rule as it applies to one problem."""

    banned: Sequence[str] = ()
    only: Sequence[str] | None = None
    """If given, the only functions and constants beside the neutral spellings of numbers and arithmetic."""
    zeta_derivatives: bool = True
    branches: bool = False
    """A function may be defined piecewise."""
    finite_sums: bool = False
    """The problem admits sums that end at its first argument, n. The effect of their steps isn't examined."""
    exact: bool = False
    """A generated constant: limits on its whole length stand in for those on single literals and on steps."""

    def names(self) -> list[str]:
        """What may be taken from mpmath."""
        offered = _ALWAYS + _WITH_FINITE_SUMS if self.finite_sums else _ALWAYS
        if self.only is not None:
            offered = (*_NEUTRAL, *self.only)
        return [name for name in offered if name not in self.banned]

    def builtins(self) -> list[str]:
        return ["abs", *(("int", "min", "max") * self.branches), *(("range", "sum") * self.finite_sums)]

    @property
    def is_flat(self) -> bool:
        """Whether the formula is without loops, so that each step stands for itself."""
        return not self.finite_sums
