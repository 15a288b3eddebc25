"""Running code so that it returns a tree, and can reach nothing but numbers, lists and its own functions."""

import __future__

import ast
import builtins
import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from types import FrameType, SimpleNamespace
from typing import Any, NoReturn

from mpmath import mp

from .rule import CONSTANTS, KEYWORDS, WORKING_DIGITS, ZETA, Breach, Rule
from .submission import FILE_NAME, find_solution, parse
from .term import Term, apply, lift

_GUARD, _LIBRARY = "<guard>", "<library>"  # not identifiers, so the code can neither read nor rebind them
_BUILTINS = (
    "abs all any bool dict enumerate len list map max min pow range reversed sorted sum tuple zip "
    "ArithmeticError Exception ImportError NotImplementedError TypeError ValueError ZeroDivisionError"
)


def define(code: str, rule: Rule) -> Callable[..., Any]:
    """Every module is the same stand-in for mpmath. Assertions, annotations and printing are not run."""
    library = _Library(**_SPELLINGS | {name: _offer(name, rule) for name in rule.names})
    library.mp, library.clone = library, lambda: library
    if "apery" in rule.names and "zeta" not in rule.names:  # ζ(3) by its usual name, but not Hurwitz's function
        library.zeta = lambda s, *rest, **keywords: library.hurwitz if rest or keywords else apply("zeta", s)
    permitted = {name: getattr(builtins, name) for name in _BUILTINS.split()} | _STAND_INS
    namespace = {_GUARD: _guard, _LIBRARY: library, "mp": library, "__name__": "submission", "__builtins__": permitted}
    tree = ast.fix_missing_locations(_Guarded(list(vars(library))).visit(parse(code)))
    exec(compile(tree, FILE_NAME, "exec", __future__.annotations.compiler_flag, optimize=1), namespace)
    return find_solution(namespace)


@contextlib.contextmanager
def counting_steps(limit: int | None) -> Iterator[None]:
    """Python stops tracing after any error in the tracer, and the code may catch that, so it must last to the end."""
    count = 0
    breach = Breach(f"it runs over {limit or 0:,} instructions or recurses without end, as a search does")

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal count
        if frame.f_code.co_filename != FILE_NAME:
            return None
        frame.f_trace_opcodes = True
        count += event == "opcode"
        if limit and count > limit:
            raise breach
        return trace

    sys._getframe().f_trace_opcodes = True  # Python 3.12 traces no instruction unless some frame has asked already
    sys.settrace(trace if limit else None)
    try:
        yield
        if limit and sys.gettrace() is not trace:
            raise breach
    finally:
        sys.settrace(None)


def _refuse(what: str) -> NoReturn:
    raise Breach(f"{what} is not allowed")


def _offer(name: str, rule: Rule) -> Any:
    def call(*operands: Any, **keywords: Any) -> Term:
        if name in ZETA and not rule.zeta_derivatives and (operands[2:] or "derivative" in keywords):
            return _Refused(partial(_refuse, f"a derivative of `{name}`"))
        return apply(name, *operands, **{key: value for key, value in keywords.items() if key in KEYWORDS})

    return apply(name) if name in CONSTANTS else call


class _Refused(Term):
    """It is a breach only if the result needs it."""

    def __call__(self, *_: Any, **__: Any) -> Term:
        return self


class _Library(SimpleNamespace):
    def __getattr__(self, name: str) -> Term:
        return _Refused(partial(_refuse, f"the name `{name}`"))


def _number(value: Any = 0, *_: Any, **__: Any) -> Term:
    return lift(value)


def _complex(real: Any = 0, imag: Any = 0) -> Term:
    return apply("add", real, apply("mul", imag, apply("j")))


def _whole(value: Any) -> Any:
    if not isinstance(value, Term):
        return int(value)
    return value if mp.isint(value.priced.value) else int(value.priced.value)


def _test(name: str, *operands: Any) -> bool:
    return bool(getattr(mp, name)(*(lift(operand).priced.value for operand in operands)))


def _fold(name: str, start: int) -> Callable[[Iterable[Any]], Term]:
    return lambda terms: reduce(partial(apply, name), terms, lift(start))


def _operator(name: str) -> Callable[..., Term]:
    return lambda *operands, **_: apply(name, *operands)


@contextlib.contextmanager
def _same_precision(*_: Any) -> Iterator[None]:
    yield


_STAND_INS: dict[str, Any] = {
    "str": lambda value: value,
    "float": _number,
    "int": _whole,
    "round": _operator("nint"),
    "complex": _complex,
    **dict.fromkeys(("isinstance", "hasattr"), lambda *_: True),
}
# Other ways to write numbers and arithmetic. Settings of the precision do nothing.
_SPELLINGS: dict[str, Any] = {
    "zero": lift(0),
    "one": lift(1),
    "dps": WORKING_DIGITS,
    "prec": 4 * WORKING_DIGITS,
    "mpc": _complex,
    **dict.fromkeys(("mpf", "convert", "mpmathify", "chop", "nstr"), _number),
    **dict.fromkeys(("fraction", "Fraction"), lambda above, below=1: apply("truediv", above, below)),
    **dict.fromkeys(("workdps", "workprec", "extradps", "extraprec"), _same_precision),
    "fsum": _fold("add", 0),
    "fdot": lambda left, right: _fold("add", 0)(map(_operator("mul"), left, right)),
    "polyval": lambda coefficients, x: reduce(lambda total, each: total * x + each, coefficients),
    **{name: partial(_test, name) for name in ("isfinite", "isinf", "isnan", "isint", "almosteq")},
    **dict.fromkeys(("fprod", "prod"), _fold("mul", 1)),
    **{f"f{name}": _operator(name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{name: _operator(name) for name in ("re", "im", "conj")},
    "fdiv": _operator("truediv"),
    **dict.fromkeys(("power", "pow"), _operator("pow")),
    **dict.fromkeys(("cache", "lru_cache"), lambda given=None, **_: given if callable(given) else lambda each: each),
    "j": apply("j"),
}
_ATTRIBUTES = {
    (Term, int, float, complex): ("real", "imag", "conjugate"),
    (list,): ("append", "extend"),
    (dict,): ("items", "keys", "values"),
}


def _guard(owner: Any, name: str) -> Any:
    is_listed = any(isinstance(owner, kinds) and name in names for kinds, names in _ATTRIBUTES.items())
    return owner if is_listed or isinstance(owner, _Library) else _refuse(f"the attribute `{name}`")


class _Guarded(ast.NodeTransformer):
    """Python's syntax reads attributes by name only with a dot, in an import, and in a class pattern."""

    def __init__(self, offered: list[str]) -> None:
        self._offered = offered

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Name("print")):
                return ast.Pass()
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        owner = [self.visit(node.value), ast.Constant(_public(node.attr))]
        node.value = ast.Call(ast.Name(_GUARD, ast.Load()), owner, [])
        return node

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        return [_bind(alias.asname or alias.name.partition(".")[0], "mp") for alias in node.names]

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        aliases = map(ast.alias, self._offered) if node.names[0].name == "*" else node.names
        return [_bind(alias.asname or alias.name, alias.name) for alias in aliases]

    def visit_ClassDef(self, node: ast.AST) -> NoReturn:
        _refuse("a class")

    visit_MatchClass = visit_ClassDef


def _bind(variable: str, name: str) -> ast.stmt:
    value = ast.Attribute(ast.Name(_LIBRARY, ast.Load()), _public(name), ast.Load())
    return ast.Assign([ast.Name(variable, ast.Store())], value)


def _public(name: str) -> str:
    return _refuse(f"the name `{name}`") if name.startswith("_") else name
