"""Reading sequences and matrices of signs."""

from collections.abc import Callable
from functools import partial

from . import _encodings as encodings
from . import _read as read
from ._frame import Invalid

Matrix = list[list[int]]

WRAPPERS = ("matrix", "H", "M", "array")
_BIT_ROWS = ("bit_rows",)
_CELLS = ("negative_positions", "minus_positions")
_CELLS_BY_ROW = ("row_negative_positions", "rows_negative_positions", "negative_positions_by_row")
MATRIX_KEYS = WRAPPERS + _BIT_ROWS + _CELLS + _CELLS_BY_ROW
ORDER_KEYS = ("n", "order", "size")

_POSITIONS = ("minus_positions", "negative_positions", "negatives", "minus_indices")
_LENGTH_KEYS = ("length", "n")
_SYMBOLS = {"+": 1, "-": -1, "1": 1, "+1": 1, "-1": -1}


def unit(value: object, what: str) -> int:
    """The integer 1 or -1."""
    if type(value) is not int or value not in (1, -1):
        raise Invalid(f"{what} must be the integer 1 or -1, not {read.show(value)}")
    return value


def sign(value: object, what: str) -> int:
    return _SYMBOLS[value] if isinstance(value, str) and value in _SYMBOLS else unit(value, what)


def sequence(value: object, what: str, length: int, depth: int = 0) -> list[int]:
    if isinstance(value, dict):
        encodings.declared(value, _LENGTH_KEYS, length)
        depth = encodings.deeper(depth, what)
        return encodings.decode(
            value,
            what,
            {
                ("sequence",): lambda inner: sequence(inner, what, length, depth),
                _POSITIONS: lambda positions: _from_positions(positions, what, length),
            },
        )
    if isinstance(value, str):
        text, value = value.strip(), encodings.tokens(value, what, length)
        if set(text) <= {"0", "1"}:
            return [-1 if bit == "1" else 1 for bit in text]
        # Next to + and -, a 1 could be either a bit or a sign.
        if len(text) == length and not set(text) <= {"+", "-"}:
            raise Invalid(f"{what} must be all of + and -, or all of 0 and 1")
    return read.items(value, what, length, sign)


def matrix(value: object, what: str, order: int, depth: int = 0) -> Matrix:
    if not isinstance(value, dict):
        return read.items(value, what, order, partial(_row, length=order))
    encodings.declared(value, ORDER_KEYS, order)
    depth = encodings.deeper(depth, what)
    forms: dict[encodings.Keys, Callable[[object], Matrix]] = {
        WRAPPERS: lambda inner: matrix(inner, what, order, depth),
        _BIT_ROWS: lambda rows: read.items(rows, "bit_rows", order, partial(_bit_row, length=order)),
        _CELLS: lambda cells: _from_cells(cells, order),
        _CELLS_BY_ROW: lambda rows: read.items(rows, _CELLS_BY_ROW[0], order, partial(_from_positions, length=order)),
    }
    return encodings.decode(value, what, forms)


def _row(value: object, what: str, length: int) -> list[int]:
    if encodings.has(value, _POSITIONS) and not encodings.has(value, _LENGTH_KEYS):
        raise Invalid(f"{what} gives negative positions, so it must declare its length")
    return sequence(value, what, length)


def _bit_row(value: object, what: str, length: int) -> list[int]:
    if isinstance(value, list):
        return [1 - 2 * bit for bit in read.items(value, what, length, partial(read.integer, low=0, high=1))]
    return _row(value, what, length)


def _from_positions(value: object, what: str, length: int) -> list[int]:
    name = f"the negative positions of {what}"
    positions = read.items(value, name, (0, length), partial(read.integer, low=0, high=length - 1))
    read.distinct(positions, name)
    signs = [1] * length
    for position in positions:
        signs[position] = -1
    return signs


def _from_cells(value: object, order: int) -> Matrix:
    cells = read.table(value, _CELLS[0], (0, order**2), 2, partial(read.integer, low=0, high=order - 1))
    read.distinct(map(tuple, cells), _CELLS[0])
    signs = [[1] * order for _ in range(order)]
    for row, column in cells:
        signs[row][column] = -1
    return signs
