"""No counterexample is known. This automorphism has the greatest degree allowed, and fails only at the collision."""

from collections.abc import Callable


def _automorphism() -> object:
    inner = "x1+(x2+I)**2"
    return {"polynomials": [f"x2+({inner})**100", inner], "x": ["sqrt(2)", "1/3"], "y": [1, "I"]}


OBJECTS: dict[str, Callable[[], object]] = {"complex_jacobian": _automorphism}
