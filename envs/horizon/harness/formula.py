"""Running a formula that has passed the syntax check, with every operation and call routed through a `Run`."""

import ast
import builtins
import copy
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

from mpmath import mp

from .rule import CONSTANTS, EXACT_DIGITS, MAX_STEPS, ZETA, Breach, Rule
from .submission import FILE_NAME, find_solution
from .syntax import precision_setting

EXACT_WORKING_DIGITS = 130

# Not an identifier, so the formula can neither read nor rebind it.
_RUN = "<run>"
_OPERATORS = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mult": operator.mul,
    "Div": operator.truediv,
    "Pow": operator.pow,
}


@dataclass(frozen=True)
class LibraryFunction:
    """Stands for a function of mpmath, so that it is known under any alias. Only `Run.call` can call it."""

    name: str


def compile_formula(tree: ast.Module) -> CodeType:
    return compile(ast.fix_missing_locations(_Router().visit(tree)), FILE_NAME, "exec")


class Run:
    """One evaluation. A step is a binary operation or a call; subclasses watch or alter the steps."""

    def __init__(self, formula: CodeType, rule: Rule, arguments: Sequence[Any]) -> None:
        self.steps = 0
        self.operations = 0
        self._formula = formula
        self._rule = rule
        self._arguments = arguments
        self._active: list[CodeType] = []

    def evaluate(self, digits: int) -> Any:
        mp.dps = digits
        offered = {
            name: getattr(mp, name) if name in CONSTANTS else LibraryFunction(name) for name in self._rule.names()
        }
        library = SimpleNamespace(**offered)
        library.mp = library
        permitted = {name: getattr(builtins, name) for name in self._rule.builtins()}
        namespace = {_RUN: self, "mp": library, "__builtins__": {**permitted, "__import__": lambda *_: library}}
        exec(self._formula, namespace)
        return self._enter(find_solution(namespace), self._arguments, {})

    def binary(self, line: int, name: str, left: Any, right: Any) -> Any:
        if isinstance(left, str) or isinstance(right, str):
            raise Breach(f"arithmetic on a string is not allowed (line {line})")
        self.operations += 1
        return self.step(line, _OPERATORS[name](left, right))

    def call(self, line: int, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if not isinstance(function, LibraryFunction):
            return self.step(line, self._enter(function, arguments, keywords))
        derivative = arguments[2] if len(arguments) > 2 else keywords.get("derivative", 0)
        if function.name in ZETA and not self._rule.zeta_derivatives and derivative != 0:
            raise Breach(f"a derivative of `{function.name}` is not allowed in this problem (line {line})")
        return self.step(line, self.call_library(function.name, arguments, keywords))

    def call_library(self, name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        return getattr(mp, name)(*arguments, **keywords)

    def step(self, line: int, value: Any) -> Any:
        self.steps += 1
        if self._rule.examines_steps and self.steps > MAX_STEPS:
            raise Breach(f"more than {MAX_STEPS} operations and calls ran")
        return value

    def turns(self, line: int, items: Any) -> range:
        limit = 4 * int(self._arguments[0]) + 8
        if not isinstance(items, range) or items[limit:]:
            raise Breach(f"a loop must run over a `range` of at most 4n + 8 turns (line {line})")
        return items

    def set_precision(self, unit: str, amount: int) -> None:
        setattr(mp, unit, amount)
        # `mp.dps = 100` means to give 100 digits, and rounding errors in the last few shouldn't undo that.
        if self._rule.exact and EXACT_DIGITS <= mp.dps < EXACT_WORKING_DIGITS:
            mp.dps = EXACT_WORKING_DIGITS

    def _enter(self, function: Callable[..., Any], arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        if not isinstance(function, FunctionType):
            if function is range:  # a mode order arrives as an mpf
                arguments = [int(bound) if mp.isint(bound) else bound for bound in arguments]
            return function(*arguments, **keywords)
        if any(code is function.__code__ for code in self._active):
            raise Breach(f"recursion is not allowed (line {function.__code__.co_firstlineno})")
        self._active.append(function.__code__)
        value = function(*arguments, **keywords)
        self._active.pop()
        return value


def _hook(name: str, source: ast.AST, *arguments: ast.expr, keywords: Sequence[ast.keyword] = ()) -> ast.Call:
    method = ast.Attribute(ast.Name(_RUN, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(method, list(arguments), list(keywords)), source)


def _line(node: ast.expr | ast.stmt) -> ast.Constant:
    return ast.Constant(node.lineno)


class _Router(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return _hook("binary", node, _line(node), ast.Constant(type(node.op).__name__), node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        current = copy.copy(node.target)
        current.ctx = ast.Load()
        value = _hook("binary", node, _line(node), ast.Constant(type(node.op).__name__), current, node.value)
        return ast.copy_location(ast.Assign([node.target], value), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        return _hook("call", node, _line(node), node.func, *node.args, keywords=node.keywords)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        setting = precision_setting(node)
        if setting is None:
            return self.generic_visit(node)
        unit, amount = setting
        return ast.copy_location(ast.Expr(_hook("set_precision", node, ast.Constant(unit), ast.Constant(amount))), node)

    def visit_For(self, node: ast.For) -> ast.AST:
        return self._bound_turns(node)

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        return self._bound_turns(node)

    def _bound_turns(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = _hook("turns", node.iter, _line(node.iter), node.iter)
        return node
