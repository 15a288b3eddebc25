"""The part of the closed-form rule that is decided before anything runs: syntax, names and literals."""

import ast
import re
from dataclasses import dataclass
from decimal import Decimal

from . import rule as terms
from .rule import Breach, Rule

_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,8})?")
_HYPER2D_KEY = re.compile(r"m|n|m\+n|m-n|n-m|2m\+n|2m-n|2n-m")
_FREE_NAMES = ("mpf", "mpc")

_FORMULA: tuple[type[ast.AST], ...] = (
    *(ast.Module, ast.Import, ast.ImportFrom, ast.FunctionDef, ast.Lambda, ast.arguments, ast.arg, ast.Return),
    *(ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Name, ast.Attribute, ast.Constant, ast.Load, ast.Store),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow, ast.UnaryOp, ast.UAdd, ast.USub),
    *(ast.List, ast.Tuple, ast.Dict, ast.Call, ast.keyword, ast.Pass),
)
_BRANCHES = (ast.If, ast.IfExp, ast.Compare, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.BoolOp, ast.And, ast.Or)
_FINITE_SUMS = (ast.For, ast.ListComp, ast.GeneratorExp, ast.comprehension, ast.Subscript, ast.Slice)
_IN_WORDS = {
    "a loop": (ast.For, ast.While),
    "a comprehension": (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "a subscript": (ast.Subscript,),
    "a class": (ast.ClassDef,),
    "a branch": (ast.If, ast.IfExp),
    "`==` or `!=`": (ast.Eq, ast.NotEq),
    "`//` or `%`": (ast.FloorDiv, ast.Mod),
    "`with`": (ast.With,),
}


@dataclass(frozen=True)
class Size:
    """How much a formula has written down."""

    literals: int
    """Their digits."""
    names: int
    operators: int


def check_syntax(tree: ast.Module, rule: Rule) -> Size:
    """Raise a `Breach`, or measure the formula."""
    checker = _Checker(tree, rule)
    checker.visit(tree)
    sizes = [_size(literal) for literal in checker.literals]
    if rule.exact:
        if sum(sizes) > terms.MAX_EXACT_LITERALS:
            raise Breach(f"the literals have {sum(sizes)} digits together, over {terms.MAX_EXACT_LITERALS}")
    elif max(sizes, default=0) > terms.MAX_LITERAL:
        raise Breach(f"a literal has {max(sizes)} digits, over {terms.MAX_LITERAL}")
    else:
        total = sum(size for size in map(_size, set(checker.literals)) if size >= terms.LONG_LITERAL)
        if total > terms.MAX_LONG_LITERALS:
            raise Breach(f"the long literals have {total} digits together, over {terms.MAX_LONG_LITERALS}")
    operators = sum(isinstance(node, ast.BinOp | ast.AugAssign) for node in ast.walk(tree))
    return Size(sum(sizes), checker.name_uses, operators)


def _size(literal: Decimal) -> int:
    return max(1, len("".join(map(str, literal.as_tuple().digits)).strip("0")))


class _Checker(ast.NodeVisitor):
    def __init__(self, tree: ast.Module, rule: Rule) -> None:
        self.literals: list[Decimal] = []
        self.name_uses = 0
        self._line = 1
        self._names = set(rule.names())
        self._nodes = _FORMULA + _BRANCHES * rule.branches + _FINITE_SUMS * rule.finite_sums
        self._builtins = set(rule.builtins())
        self._variables = {"mp"}
        self._imported: dict[str, str] = {}  # from the name in the code to mpmath's own
        self._survey(tree)

    def _survey(self, tree: ast.Module) -> None:
        # Scopes are ignored. A name that is wrongly let through is undefined when the formula runs.
        everything = False
        for node in ast.walk(tree):
            match node:
                case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name) | ast.arg(arg=name):
                    self._variables.add(name)
                case ast.alias(name="*"):
                    everything = True
                case ast.alias(name=name, asname=alias):
                    self._imported[alias or name] = name
        if everything:
            self._imported = {name: name for name in self._names - self._variables} | self._imported
        for name in (*self._variables, *self._imported):
            if name.startswith("__"):
                raise Breach(f"the name `{name}` is not allowed")

    def _forbid(self, what: str) -> Breach:
        return Breach(f"{what} is not allowed (line {self._line})")

    def visit(self, node: ast.AST) -> None:
        self._line = getattr(node, "lineno", self._line)
        if not isinstance(node, self._nodes):
            known = (words for words, kinds in _IN_WORDS.items() if isinstance(node, kinds))
            raise self._forbid(next(known, f"the syntax `{type(node).__name__}`"))
        super().visit(node)

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            if alias.name != "mpmath":
                raise self._forbid(f"importing `{alias.name}`")

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        if node.module != "mpmath" or node.level:
            raise self._forbid(f"importing from `{node.module or '.'}`")
        for alias in node.names:
            if alias.name not in self._names and alias.name not in ("mp", "*"):
                raise self._forbid(f"the name `{alias.name}`")

    # Annotations are dropped, here and below, so they are neither judged nor run.
    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        if node.decorator_list:
            raise self._forbid("a decorator")
        node.returns = None
        self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> None:
        node.annotation = None

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        node.annotation = ast.copy_location(ast.Constant(None), node)
        self.visit(node.target)
        if node.value is not None:
            self.visit(node.value)

    def visit_Expr(self, node: ast.Expr) -> None:
        if not (isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)):
            self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            return
        if node.id in self._imported:
            self._count(self._imported[node.id])
        elif node.id not in self._variables and node.id not in self._builtins:
            raise self._forbid(f"the name `{node.id}`, which is neither defined nor imported,")

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if not isinstance(node.ctx, ast.Load):
            raise self._forbid("setting an attribute, except by `mp.dps = N`,")
        if node.attr not in self._names and node.attr not in ("mp", "real", "imag"):
            raise self._forbid(f"the name `{node.attr}`")
        self._count(node.attr)
        self.visit(node.value)

    def visit_Dict(self, node: ast.Dict) -> None:
        for key, value in zip(node.keys, node.values, strict=True):
            is_key = isinstance(key, ast.Constant) and isinstance(key.value, str) and _HYPER2D_KEY.fullmatch(key.value)
            if not is_key or "hyper2d" not in self._names:
                raise self._forbid("a dict, except as an argument of `hyper2d`,")
            self.visit(value)

    def visit_keyword(self, node: ast.keyword) -> None:
        if node.arg is None:
            raise self._forbid("unpacking with `**`")
        self.visit(node.value)

    def visit_Constant(self, node: ast.Constant) -> None:
        value = node.value.imag if isinstance(node.value, complex) else node.value
        if isinstance(value, bool) or not isinstance(value, int | float | str):
            raise self._forbid("a constant that is not a number")
        for text in str(value).split("/", 1):
            if not _DECIMAL.fullmatch(text):
                raise self._forbid("a string or number that is not a finite decimal or a fraction")
            literal = Decimal(text).copy_abs()
            if abs(literal.adjusted()) > terms.MAX_EXPONENT:
                raise self._forbid(f"a literal whose exponent is beyond {terms.MAX_EXPONENT}")
            self.literals.append(literal)

    def _count(self, name: str) -> None:
        self.name_uses += name in self._names and name not in _FREE_NAMES
