"""The checks on which soundness rests, found in the source's syntax tree, and a way to switch one off in memory."""

import ast
import copy
import inspect
from contextlib import contextmanager
from functools import cache, reduce
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import math_gym.proofs

from .traps import MISUSES, TRAPS

PACKAGE = Path(math_gym.proofs.__file__).parent

TRIALS = TRAPS | MISUSES

_AFTER_THE_VERDICT = {"_explaining", "_printing", "_refuting"}

CHECKS = {"require", "require_signs", "require_equal", "admit", "_require_kept", "_require_symmetry", "require_sharp"}
"""A statement that calls one of these is a guard. So is a `raise` in the kernel, and a list of conditions."""

BRANCHES = {
    "Bound.require_sharp": [("order > curve.series(slope).order", "order >= curve.series(slope).order")],
    "Context.shows": [("0 in needed", "True")],
    "Context.learn": [("signs <= ZERO", "0 in signs"), ("known <= ZERO", "0 in known")],
    "Context._solve": [
        ("self.knowledge.vanishing(multiplier)", "False"),
        ("name in multiplier.factors", "False"),
        ("len(polynomial) != 2", "len(polynomial) < 2"),
    ],
    "Context._by_shape": [("term.data % 2", "False")],
    "Context._root": [("order % 2", "False"), ("self.shows(part, NONNEGATIVE)", "True")],
    "Curve._expand": [("self._exact.shows(part, ZERO)", "True")],
    "Curve._collect": [("Series(kept, exponent)", "Series(kept)"), ("each < error", "True")],
    "Curve._multiply": [("one.error is not None", "False")],
    "Curve._power": [("Series([], term.order)", "Series([])"), ("base.error * exponent", "base.error")],
    "Knowledge.record": [("0 not in signs", "True"), ("multiply(direction, signs)", "signs")],
    "Knowledge.vanishing": [("0 in self.factor(name)", "self.factor(name) == ANY")],
    "Knowledge._unsigned_part": [("signs in (POSITIVE, NEGATIVE)", "signs <= NONNEGATIVE"), ("2 - exponent % 2", "1")],
    "Knowledge._generator": [("radical.order % 2", "False")],
    "Knowledge._by_coefficients": [
        ("signs == POSITIVE", "signs <= NONNEGATIVE"),
        ("min(scales) * max(scales) > 0", "True"),
    ],
    "Knowledge._recorded": [("sign_of(offset - known_offset)", "ZERO"), ("multiply(direction, found)", "found")],
    "Prover.contradiction": [("POSITIVE", "NONNEGATIVE")],
    "Prover.case": [("self.context.shows(condition.gap, condition.signs)", "True")],
    "Prover._fork": [("self.context.fork()", "self.context")],
    "constant_sign": [("precision - zero_bits", "precision")],
    "Ring.radical": [("known.order % needed == 0", "True")],
    "Radicand.root": [
        ("0 in exponentiate(self._signs[name], k)", "False"),
        ("sum((factors[name] for name in flipped))", "0"),
        ("sum((together.get(name, 0) for name in flipped))", "0"),
        ("name in self.unsigned", "False"),
        ("-base", "base"),
        ("scale > 0", "True"),
    ],
    "_power_mean": [("p > q", "True"), ("p * q != 0", "True")],
    "_jensen": [("0 < p < 1", "False"), ("0 < p < 1", "p < 1")],
}
"""Other expressions that soundness rests on, by function, each with what a careless kernel would have there."""

REDUNDANT = {
    "Context.admit: self.admit(claim.gap)": "A condition is made of parts that were admitted before the whole.",
    "Curve.__init__: self._exact.admit(PARAMETER)": "A variable is always defined.",
    "Prover.assume_scale: scaled.admit(scale)": "A variable is always defined.",
    "Prover._require_kept: context.admit(gap)": "What makes an assumption defined is an earlier assumption.",
    "with_rest: context.admit(plain)": "Its parts are admitted, and its divisor is shown to be nonzero.",
    "with_rest: context.admit(candidate)": "It chooses among candidates. The kernel admits the chosen one again.",
    "_sorted_alike: context.admit(total(gaps))": "`Prover.have` admits each again.",
    "_sorted_alike: context.admit(total(reasons))": "`Prover.have` admits each again.",
}
"""Guards that no input needs, and why."""


class Guard(NamedTuple):
    module: str
    function: str
    definition: ast.FunctionDef
    node: ast.AST
    replacement: str

    @property
    def name(self):
        return f"{self.function}: {ast.unparse(self.node)}"

    @contextmanager
    def switched_off(self):
        module = import_module(self.module)
        function = inspect.unwrap(reduce(getattr, self.function.split("."), module))
        new = ast.parse(self.replacement).body[0]
        changed = copy.deepcopy(self.definition, {id(self.node): getattr(new, "value", new)})
        changed.decorator_list, names = [], dict(vars(module))
        exec("from __future__ import annotations\n" + ast.unparse(changed), names)
        original, function.__code__ = function.__code__, names[changed.name].__code__
        try:
            yield
        finally:
            function.__code__ = original


def failures(titles):
    """The traps and misuses on which the checker goes wrong, and how."""
    for title in titles:
        try:
            how = TRIALS[title].failure()
        except Exception:  # noqa: BLE001
            how = "crashes"
        if how:
            yield title, how


def _called(node):
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else None


def _sites(name, definition, is_kernel):
    nodes = list(ast.walk(definition))
    for node in nodes:
        is_refusal = isinstance(node, ast.Raise) and is_kernel and name not in ("limit", "spend")
        if is_refusal or (isinstance(node, ast.Expr) and _called(node.value) in CHECKS):
            yield node, "pass"
        elif _called(node) == "_nonnegative":
            yield node, "[]"
        elif name == "conditions" and isinstance(node, ast.Return) and ast.unparse(node.value.elts[0]) != "[]":
            yield node.value.elts[0], "[]"
    written = {ast.unparse(node): node for node in nodes if isinstance(node, ast.expr)} if name in BRANCHES else {}
    for old, new in BRANCHES.get(name, ()):
        assert old in written, f"{name} no longer holds `{old}`. Bring BRANCHES up to date."
        yield written[old], new


@cache
def guards():
    found, seen = [], set()
    for path in sorted(path for path in PACKAGE.rglob("*.py") if path.stem not in _AFTER_THE_VERDICT):
        module = ".".join(["math_gym.proofs", *path.relative_to(PACKAGE).with_suffix("").parts])
        for top in ast.parse(path.read_text(encoding="utf-8")).body:
            prefix, members = (f"{top.name}.", top.body) if isinstance(top, ast.ClassDef) else ("", [top])
            for definition in (member for member in members if isinstance(member, ast.FunctionDef)):
                seen.add(name := prefix + definition.name)
                sites = _sites(name, definition, is_kernel=".kernel." in module)
                found += [Guard(module, name, definition, *site) for site in sites]
    assert set(BRANCHES) <= seen, f"{set(BRANCHES) - seen} are gone. Bring BRANCHES up to date."
    return found
