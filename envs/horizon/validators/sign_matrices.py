"""Hadamard and conference matrices with further structure."""

import math
import re
from collections.abc import Callable
from functools import partial
from itertools import combinations

from . import _adjacency as graphs
from . import _encodings as encodings
from . import _operation_tables as tables
from . import _read as read
from . import _signs as signs
from ._adjacency import first_true
from ._encodings import Keys, Labels
from ._frame import Invalid, validator
from ._signs import Matrix

_TRIANGLE = ("strict_upper_triangle", "upper_triangle", "upper_triangle_signs")
_CORE = ("normalized_core", "skew_core", "core")
_TOURNAMENT = ("doubly_regular_tournament", "drt", "tournament")
_GROUP = ("group_table", "operation_table", "cayley_table", "multiplication_table", "group")
_COCYCLE = ("cocycle", "psi", "cocycle_matrix", "derived_matrix", "matrix", "H")
_ENTRIES = ("entries", "values")
_CONFERENCE = ("conference_matrix", "C")
_BY_SIZE = ("matrix", "rows", "array", "M", "incidence_matrix")


@validator("skew_hadamard_356", order=356)
def skew_hadamard(answer: object, *, order: int) -> None:
    matrix = _skew_candidate(answer, order) if isinstance(answer, dict) else signs.matrix(answer, "matrix", order)
    for row in range(order):
        if matrix[row][row] != 1:
            raise Invalid(f"the diagonal entry in row {row} is not 1")
    for row, column in combinations(range(order), 2):
        if matrix[row][column] == matrix[column][row]:
            raise Invalid(f"the matrix is not skew: its entries ({row}, {column}) and ({column}, {row}) are equal")
    _require_orthogonal(matrix)


@validator("rshcd_196_type_minus", order=196)
def regular_symmetric_hadamard(answer: object, *, order: int) -> None:
    matrix = signs.matrix(answer, "matrix", order)
    _require_symmetric(matrix)
    _require_orthogonal(matrix)
    diagonal, total = matrix[0][0], sum(matrix[0])
    for index, row in enumerate(matrix):
        if row[index] != diagonal:
            raise Invalid(f"the diagonal is not constant: it differs in rows 0 and {index}")
        if sum(row) != total:
            raise Invalid(f"the row sum is not constant: it is {total} in row 0, and {sum(row)} in row {index}")
    if diagonal * total != -math.isqrt(order):
        raise Invalid(f"the diagonal sign times the row sum is {diagonal * total}, not {-math.isqrt(order)}")


@validator("cocyclic_hadamard_188", order=188)
def cocyclic_hadamard(answer: object, *, order: int) -> None:
    import numpy as np

    table = read.field(answer, *_GROUP)
    labels = {key: read.field(answer, key) for key in tables.LABEL_KEYS if encodings.has(answer, [key])}
    group = tables.operation({"table": table, **labels}, order, order)
    encodings.declared(answer, signs.ORDER_KEYS, order)
    cocycle = _cocycle(read.field(answer, *_COCYCLE), group.labels)
    _require_group(group)
    times, psi = np.array(group.products), np.array(cocycle)
    for x in range(order):
        if rest := first_true(psi[x][:, None] * psi[times[x]] != psi[x][times] * psi):
            raise Invalid(f"the cocycle identity fails at ({', '.join(map(group.labels.show, (x, *rest)))})")
    _require_orthogonal(cocycle)


@validator("symmetric_conference_matrix_86", order=86)
def symmetric_conference(answer: object, *, order: int) -> None:
    """The matrix, or the strongly regular graph with one vertex fewer."""
    if isinstance(answer, list):
        answer = {"matrix": answer}
    if isinstance(answer, dict) and encodings.has(answer, _CONFERENCE + _BY_SIZE):
        rows = read.field(answer, *_CONFERENCE, *_BY_SIZE)
        if encodings.has(answer, _CONFERENCE) or not (isinstance(rows, list) and len(rows) == order - 1):
            encodings.declared(answer, signs.ORDER_KEYS, order)
            _require_conference(read.items(rows, "matrix", order, partial(_conference_row, length=order)))
            return
        answer = {**answer, "matrix": rows}
    _require_conference_graph(graphs.simple_graph(answer, order - 1, order - 1))


def _skew_candidate(answer: dict[str, object], order: int) -> Matrix:
    named = [
        form
        for form in (_TRIANGLE, _CORE, _TOURNAMENT)
        if answer.get("construction") in form or answer.get("type") in form
    ]
    if len(named) > 1:
        raise Invalid("the keys 'construction' and 'type' conflict")
    if named == [_TOURNAMENT] and not encodings.has(answer, _TOURNAMENT):
        return _from_tournament(answer, order)
    for key in signs.ORDER_KEYS:
        if key in answer:  # Beside a core or a tournament, it may count either the whole or that part.
            smaller = named == [_CORE] or encodings.has(answer, (*_CORE, *_TOURNAMENT, "tournament_matrix"))
            read.integer(answer[key], key, low=order - smaller, high=order)
    labels = {key: answer[key] for key in graphs.LABEL_KEYS if key in answer}
    triangle = _TRIANGLE + (("signs", "sequence", "entries", "data", "bitstring") if named == [_TRIANGLE] else ())
    core = _CORE + (("matrix",) if named == [_CORE] else ())
    forms: dict[Keys, Callable[[object], Matrix]] = {
        triangle: lambda data: _from_triangle(data, order),
        core: lambda data: _bordered(signs.matrix(data, "core", order - 1)),
        (*_TOURNAMENT, "tournament_matrix"): lambda data: _from_tournament({"digraph": data, **labels}, order),
    }
    if not named and encodings.has(answer, signs.MATRIX_KEYS):
        present = next(key for key in signs.MATRIX_KEYS if key in answer)
        forms[(present,)] = lambda _: signs.matrix(answer, "matrix", order)
    return encodings.decode(answer, "the answer", forms)


def _from_triangle(data: object, order: int) -> Matrix:
    triangle = signs.sequence(data, "the upper triangle", math.comb(order, 2))
    matrix = [[1] * order for _ in range(order)]
    for (row, column), sign in zip(combinations(range(order), 2), triangle, strict=True):
        matrix[row][column], matrix[column][row] = sign, -sign
    return matrix


def _from_tournament(data: object, order: int) -> Matrix:
    """The tournament is doubly regular exactly if this matrix is Hadamard."""
    import numpy as np

    graph = graphs.oriented_graph(data, order - 1, order - 1)
    core = np.eye(order - 1, dtype=int) + graph.adjacency - graph.adjacency.T
    if pair := first_true(core == 0):
        raise Invalid(f"it is no tournament: no arc joins vertices {graph.show(*pair)}")
    return _bordered(core.tolist())


def _bordered(core: Matrix) -> Matrix:
    return [[1] * (len(core) + 1), *([-1, *row] for row in core)]


def _cocycle(value: object, labels: Labels) -> Matrix:
    order = len(labels)
    if isinstance(value, dict) and (keys := encodings.pair_keys(value)):
        if len(keys) != order**2:
            raise Invalid(f"the cocycle must have {order**2} pairs, not {len(keys)}")
        return _from_entries([[encodings.parse_pair(key), value[key]] for key in keys], labels)
    if not encodings.has(value, _ENTRIES):
        return signs.matrix(value, "cocycle", order)
    encodings.declared(value, signs.ORDER_KEYS, order)
    matrix = _from_entries(read.field(value, *_ENTRIES), labels)
    if encodings.has(value, signs.MATRIX_KEYS) and signs.matrix(value, "cocycle", order) != matrix:
        raise Invalid("the entries and the matrix of the cocycle conflict")
    return matrix


def _from_entries(value: object, labels: Labels) -> Matrix:
    order = len(labels)
    entries = read.items(value, "entries", order**2, _entry)
    if not all(row in labels and column in labels for row, column, _ in entries):
        labels = Labels(range(order), "indices")
    cells = [(labels.number(row, "a row"), labels.number(column, "a column")) for row, column, _ in entries]
    read.distinct(cells, "entries")
    matrix = [[1] * order for _ in range(order)]
    for (row, column), (_, _, sign) in zip(cells, entries, strict=True):
        matrix[row][column] = sign
    return matrix


def _entry(value: object, what: str) -> tuple[object, object, int]:
    *place, sign = read.items(value, what, (2, 3), encodings.keep)
    row, column = place if len(place) == 2 else read.items(place[0], f"the pair in {what}", 2, encodings.keep)
    return row, column, signs.sign(sign, f"the sign in {what}")


def _conference_row(value: object, what: str, length: int) -> list[int]:
    if isinstance(value, str):
        value = [
            int(item) if re.fullmatch("[+-]?[0-9]", item) else item for item in encodings.tokens(value, what, length)
        ]
    return read.items(value, what, length, partial(read.integer, low=-1, high=1))


def _require_group(group: tables.Operation) -> None:
    import numpy as np

    times, elements = np.array(group.products), np.arange(len(group.labels))
    identities = first_true((times == elements).all(axis=1) & (elements == times.T).all(axis=1))
    if not identities:
        raise Invalid("the table has no identity element")
    if lacking := first_true(~((times == identities[0]) & (identities[0] == times.T)).any(axis=1)):
        raise Invalid(f"the element {group.labels.show(lacking[0])} has no inverse")
    for x in range(len(times)):
        if rest := first_true(times[times[x]] != times[x][times]):
            raise Invalid(f"the table is not associative at ({', '.join(map(group.labels.show, (x, *rest)))})")


def _require_conference(matrix: Matrix) -> None:
    for index, row in enumerate(matrix):
        if row[index] != 0 or row.count(0) != 1:
            raise Invalid(f"row {index} must have a zero on the diagonal and nowhere else")
    _require_symmetric(matrix)
    _require_orthogonal(matrix)


def _require_conference_graph(graph: graphs.Graph) -> None:
    import numpy as np

    adjacency, quarter = graph.adjacency.astype(np.int64), graph.order // 4
    common = adjacency @ adjacency
    if vertex := first_true(common.diagonal() != 2 * quarter):
        raise Invalid(f"vertex {graph.show(*vertex)} has degree {common.diagonal()[vertex]}, not {2 * quarter}")
    wanted = quarter - adjacency
    if pair := first_true(np.triu(common != wanted, 1)):
        raise Invalid(f"vertices {graph.show(*pair)} have {common[pair]} common neighbours, not {wanted[pair]}")


def _require_symmetric(matrix: Matrix) -> None:
    for row, column in combinations(range(len(matrix)), 2):
        if matrix[row][column] != matrix[column][row]:
            raise Invalid(f"the matrix is not symmetric at ({row}, {column})")


def _require_orthogonal(matrix: Matrix) -> None:
    import numpy as np

    rows = np.array(matrix, np.int64)
    if pair := first_true(np.triu(rows @ rows.T, 1) != 0):
        raise Invalid(f"rows {pair[0]} and {pair[1]} are not orthogonal")
