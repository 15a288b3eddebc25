"""Reading a submission's text, and setting aside what is no part of its formula."""

import ast
import re
import textwrap

from mpmath.libmp import prec_to_dps

from .rule import MAX_PRECISION, WORKING_DIGITS, Breach

FILE_NAME = "<submission>"
SOLUTION = "proposed_solution"

_FENCE = re.compile(r"^[ \t]*```.*\n?", re.MULTILINE)
_PRINTING = ("print", "nprint", "nstr")
_CONTEXTS = {"workdps": "dps", "workprec": "prec", "extradps": None, "extraprec": None}


def parse(code: str) -> ast.Module:
    """Text that is not Python as it stands may be indented, or hold the solution in a Markdown fence."""
    try:
        return ast.parse(code, FILE_NAME)
    except SyntaxError:
        blocks = [block for block in _FENCE.split(code)[1::2] if SOLUTION in block]
        defining = [block for block in blocks if f"def {SOLUTION}" in block]
        return ast.parse(textwrap.dedent((defining or blocks or [code])[-1]), FILE_NAME)


def trim(tree: ast.Module) -> int | None:
    """Remove demonstrations, assertions and settings of the precision. Return the most digits that were asked for.

    What is removed never runs, so it need not be judged. With one precision throughout, settings can't carry data.
    """
    tree.body = [statement for statement in tree.body if not _is_demonstration(statement)]
    trimmer = _Trimmer()
    trimmer.visit(tree)
    return max(trimmer.digits, default=None)


def _is_demonstration(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=test, orelse=[]):
            return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")
        case ast.Expr(ast.Call(ast.Name(name))) | ast.Assign(value=ast.Call(ast.Name(name))):
            return name == SOLUTION
    return False


def _last_name(node: ast.expr) -> str | None:
    """The `name` of `name`, `mp.name` or `mpmath.mp.name`."""
    match node:
        case ast.Name(name) | ast.Attribute(ast.Name() | ast.Attribute(ast.Name(), "mp"), name):
            return name
    return None


class _Trimmer(ast.NodeTransformer):
    def __init__(self) -> None:
        self.digits: list[int] = []

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        match node:
            case ast.Assert() | ast.ImportFrom(module="__future__"):
                return ast.copy_location(ast.Pass(), node)
            case ast.ImportFrom(module="mpmath"):
                node.names = [alias for alias in node.names if alias.name not in (*_CONTEXTS, *_PRINTING)]
                return node if node.names else ast.copy_location(ast.Pass(), node)
            case ast.Expr(ast.Call(function)) if _last_name(function) in _PRINTING:
                return ast.copy_location(ast.Pass(), node)
            case ast.Raise():  # a guard on the domain; if it is reached, there is no result either way
                return ast.copy_location(ast.Return(None), node)
            case ast.Assign([ast.Attribute() as target], value) if _last_name(target) == "pretty":
                return ast.copy_location(ast.Pass(), node)
            case ast.Assign([ast.Attribute() as target], value) if _last_name(target) in ("dps", "prec"):
                self._note(target.attr, value)
                return ast.copy_location(ast.Pass(), node)
            case ast.AugAssign(ast.Attribute() as target) if _last_name(target) in ("dps", "prec"):
                self.digits.append(WORKING_DIGITS)
                return ast.copy_location(ast.Pass(), node)
            case ast.With([ast.withitem(ast.Call(function, [value]), None)]) if _last_name(function) in _CONTEXTS:
                self._note(_CONTEXTS[str(_last_name(function))], value)
                self.generic_visit(node)
                return node.body
        return self.generic_visit(node)

    def _note(self, unit: str | None, amount: ast.expr) -> None:
        if unit is None or not (isinstance(amount, ast.Constant) and isinstance(amount.value, int)):
            self.digits.append(WORKING_DIGITS)
        elif 1 <= amount.value <= MAX_PRECISION:
            self.digits.append(amount.value if unit == "dps" else prec_to_dps(amount.value))
        else:
            raise Breach(f"a precision outside 1 to {MAX_PRECISION} is not allowed (line {amount.lineno})")
