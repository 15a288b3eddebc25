"""Sequences of signs with small autocorrelations."""

from collections.abc import Sequence
from fractions import Fraction

from . import _encodings as encodings
from . import _read as read
from . import _signs as signs
from ._frame import Invalid, validator

MAX_LENGTH = 100_000


@validator("merit_factor_6_5", limits=f"{MAX_LENGTH} coefficients", shortest=100)
def merit_factor(answer: object, *, shortest: int) -> Fraction:
    data = read.field(answer, "coefficients", bare=True)
    coefficients = read.items(data, "coefficients", (shortest, MAX_LENGTH), signs.unit)
    read.declared(answer, "n", len(coefficients))
    energy = sum(value**2 for value in _autocorrelations(coefficients)[1:])
    return Fraction(len(coefficients) ** 2, 2 * energy)


@validator("hadamard_668", length=167)
@validator("hadamard_716", length=179)
def goethals_seidel(answer: object, *, length: int) -> None:
    """The first rows of four circulants whose Gram matrices add up to a multiple of the identity."""
    rows = read.table(read.field(answer, "rows", bare=True), "rows", 4, length, signs.unit)
    aperiodic = [sum(values) for values in zip(*map(_autocorrelations, rows), strict=True)]
    for shift in range(1, length):
        if total := aperiodic[shift] + aperiodic[length - shift]:
            raise Invalid(f"the periodic autocorrelations at shift {shift} add up to {total}, not to 0")


@validator("turyn_type_tt46", length=46)
def turyn_type(answer: object, *, length: int) -> None:
    def quadruple(value: object) -> list[list[int]]:
        parts = zip(read.items(value, "sequences", 4, encodings.keep), "ABCD", strict=True)
        return [signs.sequence(part, name, length - (name == "D")) for part, name in parts]

    forms = {"sequences": answer}
    if isinstance(answer, dict):
        forms = {"sequences": answer["sequences"]} if "sequences" in answer else {}
        if not forms or encodings.has(answer, "AaXx"):
            forms["A, B, C, D"] = [read.field(answer, *aliases) for aliases in ("AaXx", "BbYy", "CcZz", "DdWw")]
    sequences = encodings.decode(forms, "the answer", {(key,): quadruple for key in forms})
    a, b, c, d = map(_autocorrelations, sequences)
    d.append(0)
    for shift in range(1, length):
        if total := a[shift] + b[shift] + 2 * c[shift] + 2 * d[shift]:
            raise Invalid(f"N_A + N_B + 2 N_C + 2 N_D is {total} at shift {shift}, not 0")


def _autocorrelations(sequence: Sequence[int]) -> list[int]:
    """The aperiodic ones, from shift 0."""
    from flint import fmpz_poly

    product = fmpz_poly(list(sequence)) * fmpz_poly(list(reversed(sequence)))
    return [int(value) for value in product.coeffs()[len(sequence) - 1 :]]
