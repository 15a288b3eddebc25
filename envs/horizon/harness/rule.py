"""The terms of the closed-form rule, which the prompt states and the harness enforces."""

from collections.abc import Sequence
from dataclasses import dataclass

WORKING_DIGITS = 110
"""Where `mp.dps` starts without the rule."""
MARGIN = 5
"""By how many digits a match must exceed the price."""
MAX_PRICE = 400
ORDINARY_DIGITS = 4
"""By how many orders of magnitude a value may be large or near an integer, or a step magnify a change, at no cost."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


CONSTANTS = _words("pi e euler catalan apery phi glaisher ln2 ln10 j inf")
ELEMENTARY = _words(
    "sqrt cbrt root nthroot hypot exp expm1 expj expjpi log ln log10 log1p re im conj arg sign floor ceil nint "
    "sin cos tan cot sec csc asin acos atan acot asec acsc sinh cosh tanh coth sech csch "
    "asinh acosh atanh acoth asech acsch sinpi cospi atan2"
)
GAMMA = _words("gamma rgamma loggamma beta factorial fac fac2 binomial rf ff")
PSI = _words("digamma psi polygamma harmonic barnesg")
ZETA = _words("zeta hurwitz altzeta dirichlet bernoulli")
POLYLOGARITHMS = _words("polylog clsin clcos lerchphi")
ELLIPTIC = _words("ellipk ellipe ellipf ellippi elliprf elliprd elliprj agm jtheta")
HYPERGEOMETRIC = _words(
    "hyper hyp0f1 hyp1f1 hyp1f2 hyp2f1 hyp2f2 hyp2f3 hyp3f2 hyperu meijerg appellf1 appellf2 appellf3 appellf4 hyper2d"
)
OTHER_SPECIAL = _words(
    "besselj bessely besseli besselk hankel1 hankel2 airyai airybi erf erfc erfi ei e1 expint li si ci gammainc "
    "lambertw legendre chebyt chebyu hermite laguerre pcfd"
)
NAMES = CONSTANTS + ELEMENTARY + GAMMA + PSI + ZETA + POLYLOGARITHMS + ELLIPTIC + HYPERGEOMETRIC + OTHER_SPECIAL
KEYWORDS = _words("a b k m n q s x z chi derivative regularized m+n m-n n-m 2m+n 2m-n 2n-m")
"""Those that say what to compute, with the keys of `hyper2d`. The others only say how, and are dropped."""


class Breach(Exception):
    """The code is not a closed form. The message says why."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    """The rule as it applies to one problem."""

    names: Sequence[str] = NAMES
    """The functions and constants of mpmath that a formula may hold."""
    zeta_derivatives: bool = True
    max_steps: int | None = None
    """How many of the code's bytecode instructions may run."""
