"""The known functions of scalars. Each checks the size of its arguments before it starts."""

import functools
import math
from collections.abc import Callable

from flint import acb, fmpq, fmpz

from math_gym.grading.numeric.arithmetic import (
    ONE,
    ZERO,
    Arithmetic,
    Scalar,
    TooCostly,
    Undefined,
    Unsupported,
    is_real,
    is_zero,
    size,
)

_HALF = fmpq(1, 2)
_MOST_EXACT_FACTORIAL = 8000
_RECIPROCALS = {"cot": "tan", "sec": "cos", "csc": "sin", "coth": "tanh", "sech": "cosh", "csch": "sinh"}
_SATURATING = ("tanh", "erf", "erfc", "sinh", "cosh")

Function = Callable[..., Scalar]


def _analytic(name: str, numbers: Arithmetic, value: Scalar) -> Scalar:
    if name in ("log", "acosh") and value == ONE:
        return ZERO
    if is_zero(value) and name == "log":
        raise Undefined
    if name == "atanh" and type(value) is fmpq and abs(value) == 1:
        raise Undefined
    numbers.spend_on_function(5)
    ball = numbers.ball(value)
    magnitude = size(ball)
    if magnitude > 256 and name not in ("log", "atan", "asinh", "acosh"):
        raise TooCostly
    numbers.notice_small(magnitude)
    if magnitude > 4 and name in _SATURATING:  # within e^(-2x), or e^(-x²), of something simpler
        numbers.want_to_see(3 << min(magnitude * (2 if name[0] == "e" else 1), 20))
    if name in ("asin", "acos", "acosh") and type(value) is acb and is_real(value):
        # At a branch point the error bounds would spill onto the cut.
        ball = next((acb(end) for end in (1, -1) if numbers.equal(value, fmpq(end))), ball)
    result = numbers.settle(getattr(ball, name)(), max(magnitude, 0) if name in ("sin", "cos") else 0)
    if not numbers.allows_complex and not is_real(result):
        raise Undefined
    return result


def _tan(numbers: Arithmetic, value: Scalar) -> Scalar:
    return numbers.divide(_analytic("sin", numbers, value), _analytic("cos", numbers, value))


def _cot(numbers: Arithmetic, value: Scalar) -> Scalar:
    return numbers.divide(_analytic("cos", numbers, value), _analytic("sin", numbers, value))


def _reciprocal(name: str, numbers: Arithmetic, value: Scalar) -> Scalar:
    return numbers.divide(ONE, _analytic(name, numbers, value))


def _of_reciprocal(name: str, numbers: Arithmetic, value: Scalar) -> Scalar:
    return _analytic(name, numbers, numbers.divide(ONE, value))


def _log(numbers: Arithmetic, value: Scalar, base: Scalar | None = None) -> Scalar:
    natural = _analytic("log", numbers, value)
    return natural if base is None else numbers.divide(natural, _analytic("log", numbers, base))


def absolute(numbers: Arithmetic, value: Scalar) -> Scalar:
    return abs(value) if type(value) is fmpq else acb(abs(value))


def _gamma(numbers: Arithmetic, value: Scalar) -> Scalar:
    whole = numbers.as_whole(value) if size(numbers.ball(value)) < 40 else None
    if whole is not None and whole <= 0:
        raise Undefined
    if whole is not None and whole <= _MOST_EXACT_FACTORIAL:
        numbers.spend(int(whole.p) >> 6)
        return fmpq(fmpz.fac_ui(int(whole.p) - 1))
    if size(numbers.ball(value)) > 64:
        raise TooCostly
    numbers.spend_on_function(30)
    result = numbers.ball(value).gamma()
    return numbers.settle(result, size(result))


def _factorial(numbers: Arithmetic, value: Scalar) -> Scalar:
    return _gamma(numbers, numbers.add(value, ONE))


def _whole(numbers: Arithmetic, value: Scalar) -> int:
    whole = numbers.as_whole(value)
    if whole is None:
        raise Undefined
    return int(whole.p)


def _double_factorial(numbers: Arithmetic, value: Scalar) -> Scalar:
    n = _whole(numbers, value)
    if n < -1:
        raise Undefined
    if n > _MOST_EXACT_FACTORIAL:
        raise TooCostly
    numbers.spend(max(n, 0) >> 1)
    return fmpq(math.prod(range(n, 0, -2)))


def _binomial(numbers: Arithmetic, top: Scalar, bottom: Scalar) -> Scalar:
    n, k = numbers.as_whole(top), numbers.as_whole(bottom)
    if n is not None and k is not None and n >= 0:
        if k < 0 or k > n:
            return ZERO
        if n <= _MOST_EXACT_FACTORIAL:
            numbers.spend(int(n.p) >> 4)
            return fmpq(fmpz.bin_uiui(int(n.p), int(k.p)))
        k = min(k, n - k)
    if k is not None and 0 <= k <= 200:
        numbers.spend(3 * int(k.p))
        result: Scalar = ONE
        for step in range(int(k.p)):
            result = numbers.multiply(result, numbers.divide(numbers.add(top, fmpq(-step)), fmpq(step + 1)))
        return result
    rest = _factorial(numbers, numbers.subtract(top, bottom))
    return numbers.divide(_factorial(numbers, top), numbers.multiply(_factorial(numbers, bottom), rest))


def _zeta(numbers: Arithmetic, value: Scalar) -> Scalar:
    if value == ONE:
        raise Undefined
    if size(numbers.ball(value)) > 7:
        raise TooCostly
    numbers.spend_on_function(300)
    return numbers.settle(numbers.ball(value).zeta())


def _mod(numbers: Arithmetic, value: Scalar, modulus: Scalar) -> Scalar:
    return numbers.subtract(value, numbers.multiply(modulus, numbers.floor(numbers.divide(value, modulus))))


def _extreme(direction: int, numbers: Arithmetic, *values: Scalar) -> Scalar:
    best = values[0]
    for value in values[1:]:
        best = value if numbers.sign(numbers.subtract(value, best)) == direction else best
    return best


def _of_integers(function: Callable[..., int], numbers: Arithmetic, *values: Scalar) -> Scalar:
    wholes = [_whole(numbers, value) for value in values]
    numbers.spend(sum(whole.bit_length() for whole in wholes) ** 2 >> 20)
    return fmpq(function(*wholes))


def _part(name: str, numbers: Arithmetic, value: Scalar) -> Scalar:
    return numbers.settle(acb(getattr(numbers.ball(value), name)))


_UNARY: dict[str, Function] = {
    **{
        name: functools.partial(_analytic, name)
        for name in (
            "sin",
            "cos",
            "sinh",
            "cosh",
            "tanh",
            "asin",
            "acos",
            "atan",
            "asinh",
            "acosh",
            "atanh",
            "erf",
            "erfc",
        )
    },
    **{name: functools.partial(_reciprocal, other) for name, other in _RECIPROCALS.items()},
    **{f"a{name}": functools.partial(_of_reciprocal, f"a{other}") for name, other in _RECIPROCALS.items()},
    "tan": _tan,
    "cot": _cot,
    "exp": Arithmetic.exp,
    "ln": _log,
    "log": _log,
    "lg": lambda numbers, value: _log(numbers, value, fmpq(10)),
    "log10": lambda numbers, value: _log(numbers, value, fmpq(10)),
    "log2": lambda numbers, value: _log(numbers, value, fmpq(2)),
    "sqrt": lambda numbers, value: numbers.power(value, _HALF),
    "cbrt": lambda numbers, value: numbers.power(value, fmpq(1, 3)),
    "abs": absolute,
    "sign": lambda numbers, value: fmpq(numbers.sign(value)),
    "floor": Arithmetic.floor,
    "ceil": lambda numbers, value: -numbers.floor(-value),
    "!": _factorial,
    "!!": _double_factorial,
    "gamma": _gamma,
    "zeta": _zeta,
    "re": functools.partial(_part, "real"),
    "im": functools.partial(_part, "imag"),
    "conj": lambda numbers, value: value if type(value) is fmpq else value.conjugate(),
    "arg": lambda numbers, value: numbers.settle(acb(numbers.ball(value).arg())),
}
_BINARY: dict[str, Function] = {"log": _log, "binom": _binomial, "mod": _mod}
_OF_SEVERAL: dict[str, Function] = {
    "max": functools.partial(_extreme, 1),
    "min": functools.partial(_extreme, -1),
    "gcd": functools.partial(_of_integers, math.gcd),
    "lcm": functools.partial(_of_integers, math.lcm),
}


def apply(name: str, numbers: Arithmetic, values: list[Scalar]) -> Scalar:
    function = _UNARY.get(name) if len(values) == 1 else _OF_SEVERAL.get(name)
    if function is None and len(values) == 2:
        function = _BINARY.get(name)
    if function is None:
        raise Unsupported(f"{name} of {len(values)} values")
    return function(numbers, *values)
