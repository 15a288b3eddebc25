"""Exact checks of constructions.

This package is shipped as source to a sandbox of its own, so it imports nothing from `math_gym`, and its siblings only
relatively. Each module whose name has no leading underscore is a field of mathematics, and is found without being
listed anywhere. Fields are imported outside the sandbox too, to learn which problems they cover, so a field imports a
heavy library inside the function that uses it.

    @validator("dts_7_5_min_scope", count=7, order=5)
    def difference_triangle_set(answer: object, *, count: int, order: int) -> int: ...

A validator reads `answer` through `_read` alone. It raises `Invalid` with the rule and a witness, or returns the metric
that it recomputed: an int, a `Fraction`, an `Interval`, or None if the problem has no record. It wraps that in
`Uncertified` when the check was not a proof. A search that runs out of its budget is `Invalid`, with the limit named.
"""

from ._frame import Interval, Invalid, Uncertified, Validator, catalogue, validator

__all__ = ["Interval", "Invalid", "Uncertified", "Validator", "catalogue", "validator"]
