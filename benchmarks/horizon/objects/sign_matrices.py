"""No valid object is known. These get as far as orthogonality, for which the whole product is computed."""

from collections.abc import Callable


def _ones(order: int, diagonal: int = 1) -> list[list[int]]:
    return [[diagonal if row == column else 1 for column in range(order)] for row in range(order)]


OBJECTS: dict[str, Callable[[], object]] = {
    "skew_hadamard_356": lambda: {"strict_upper_triangle": [1] * 63_190},
    "cocyclic_hadamard_188": lambda: {
        "group_table": [[(x + y) % 188 for y in range(188)] for x in range(188)],
        "cocycle": _ones(188),
    },
    "symmetric_conference_matrix_86": lambda: {"conference_matrix": _ones(86, diagonal=0)},
    "rshcd_196_type_minus": lambda: {"matrix": _ones(196)},
}
