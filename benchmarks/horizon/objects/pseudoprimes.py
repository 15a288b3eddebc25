"""No valid object is known. These are near the limit on size, and pass every check before the first Lucas sequence."""

from collections.abc import Callable


def _mersenne() -> object:
    """A composite 2**p - 1 is a strong pseudoprime to base 2. This one is 2 modulo 5, and 2p + 1 divides it."""
    return {"n": "2**19919-1", "divisor": 2 * 19919 + 1}


def _certified_prime() -> object:
    two = {"prime": 2, "exp": 1, "certificate": {"n": 2}}
    three = {"prime": 3, "exp": 1, "certificate": {"n": 3, "a": 2, "factorization": [two]}}
    p = "3*2**3912+1"
    return {"p": p, "certificate": {"n": p, "a": 11, "factorization": [{**two, "exp": 3912}, three]}}


OBJECTS: dict[str, Callable[[], object]] = {
    "bpsw_pseudoprime": _mersenne,
    "bfw_enhanced": _mersenne,
    "selfridge_fibonacci": _mersenne,
    "grantham_challenge": _mersenne,
    "wall_sun_sun": _certified_prime,
}
