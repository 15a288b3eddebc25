"""Running a formula that has passed the syntax check, with every operation and call routed through a `Run`."""

import ast
import builtins
import copy
import itertools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

from mpmath import mp

from .rule import CONSTANTS, MAX_STEPS, STEPS_IN_SUMS, ZETA, Breach, Rule
from .source import FILE_NAME
from .submission import find_solution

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


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | complex) or hasattr(value, "_mpf_") or hasattr(value, "_mpc_")


class Run:
    """One evaluation. A step is a binary operation or a call; subclasses watch or alter the steps."""

    def __init__(self, formula: CodeType, rule: Rule, arguments: Sequence[Any]) -> None:
        self.steps = 0
        self.operations = 0
        self.decisions: set[tuple[int, bool]] = set()
        self.formula = formula
        self.rule = rule
        self.arguments = arguments
        self._active: list[CodeType] = []

    def evaluate(self, digits: int) -> Any:
        mp.dps = digits
        offered = {
            name: getattr(mp, name) if name in CONSTANTS else LibraryFunction(name) for name in self.rule.names()
        }
        library = SimpleNamespace(**offered)
        library.mp = library
        permitted = {name: getattr(builtins, name) for name in self.rule.builtins()}
        namespace = {_RUN: self, "mp": library, "__builtins__": {**permitted, "__import__": lambda *_: library}}
        exec(self.formula, namespace)
        return self._enter(find_solution(namespace), self.arguments, {})

    def binary(self, line: int, name: str, left: Any, right: Any) -> Any:
        if isinstance(left, str) or isinstance(right, str):
            raise Breach(f"arithmetic on a string is not allowed (line {line})")
        self.operations += 1
        return self.step(line, _OPERATORS[name](left, right))

    def call(self, line: int, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if not isinstance(function, LibraryFunction):
            if any(function is choice for choice in (int, min, max)):
                self.threshold(arguments)
            return self.step(line, self._enter(function, arguments, keywords))
        derivative = arguments[2] if len(arguments) > 2 else keywords.get("derivative", 0)
        if function.name in ZETA and not self.rule.zeta_derivatives and derivative != 0:
            raise Breach(f"a derivative of `{function.name}` is not allowed in this problem (line {line})")
        if function.name == "dirichlet" and not _is_character(
            arguments[1] if arguments[1:] else keywords.get("chi", ())
        ):
            raise Breach(f"a coefficient of `dirichlet` must be 0 or have modulus 1 (line {line})")
        self.operations += (function.name not in ("mpf", "mpc")) + sum(
            map(_count_items, (*arguments, *keywords.values()))
        )
        return self.step(line, self.call_library(function.name, arguments, keywords))

    def call_library(self, name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        return getattr(mp, name)(*arguments, **keywords)

    def step(self, line: int, value: Any) -> Any:
        self.steps += 1
        limit = MAX_STEPS if self.rule.is_flat else STEPS_IN_SUMS * (int(self.arguments[0]) + 2) ** 3
        if self.steps > limit:
            raise Breach(f"more than {limit} operations and calls ran")
        return value

    def threshold(self, value: Any) -> Any:
        """A value that is compared or rounded, and so may matter without moving the result."""
        return value

    def decide(self, place: int, condition: Any) -> Any:
        self.decisions.add((place, bool(condition)))
        return condition

    def turns(self, line: int, items: Any) -> range:
        limit = 4 * int(self.arguments[0]) + 8
        if not isinstance(items, range) or items[limit:]:
            raise Breach(f"a loop must run over a `range` of at most 4n + 8 turns (line {line})")
        return items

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


def _is_character(coefficients: Sequence[Any]) -> bool:
    """Any other list would be a series with digits for its terms."""
    return all(not size or mp.almosteq(size, 1, 1e-12) for size in map(mp.fabs, coefficients))


def _count_items(argument: Any) -> int:
    if not isinstance(argument, list | tuple | dict):
        return 0
    return sum(max(1, _count_items(item)) for item in (argument.values() if isinstance(argument, dict) else argument))


def _hook(name: str, source: ast.AST, *arguments: ast.expr, keywords: Sequence[ast.keyword] = ()) -> ast.expr:
    method = ast.Attribute(ast.Name(_RUN, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(method, list(arguments), list(keywords)), source)


def _line(node: ast.expr | ast.stmt) -> ast.Constant:
    return ast.Constant(node.lineno)


class _Router(ast.NodeTransformer):
    def __init__(self) -> None:
        self._places = itertools.count()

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

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        node.left, *node.comparators = (_hook("threshold", side, side) for side in (node.left, *node.comparators))
        return self._decision(node)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        node.values = [self._decision(value) for value in node.values]
        return node

    def visit_If(self, node: ast.If) -> ast.AST:
        return self._branch(node)

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return self._branch(node)

    def _branch(self, node: ast.If | ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        node.test = self._decision(node.test)
        return node

    def _decision(self, condition: ast.expr) -> ast.expr:
        return _hook("decide", condition, ast.Constant(next(self._places)), condition)

    def visit_For(self, node: ast.For) -> ast.AST:
        return self._bound_turns(node)

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        return self._bound_turns(node)

    def _bound_turns(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = _hook("turns", node.iter, _line(node.iter), node.iter)
        return node
