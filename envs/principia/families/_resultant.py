"""The resultant of two polynomials. Released tasks depend on every result here."""

from ..._algebra import Polynomial, determinant


def resultant(first: Polynomial, second: Polynomial) -> int:
    """Sylvester's determinant, which vanishes exactly when two nonzero polynomials share a root."""
    rows = [
        [0] * shift + list(polynomial) + [0] * (len(other) - 2 - shift)
        for polynomial, other in ((first, second), (second, first))
        for shift in range(len(other) - 1)
    ]
    return determinant(rows)
