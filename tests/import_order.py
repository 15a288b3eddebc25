"""Checks that each part of the package imports only from those before it. Run it as a script.

import-linter can't follow the mapping of envs/ and wrappers/ into the math_gym namespace.
"""

import ast
import sys
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
CORE = [
    *("_checkout", "_moved", "_forks", "_threads", "errors", "limits", "task"),
    *("actions", "data", "llm", "sandbox", "grading", "proofs", "episode", "run"),
]
ALLOWED = {part: set(CORE[:position]) for position, part in enumerate(CORE)} | {
    "envs": set(CORE) - {"run"},
    "wrappers": set(CORE),
    "cli": {*CORE, "wrappers"},  # `export` and `serve` are commands for adapters
    "__main__": {"cli"},
    "__init__": set(CORE),
}


def imported_parts(source, package):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in names:
            if name.startswith("math_gym."):
                yield node.lineno, name.split(".")[1]


def breaches(root=ROOT):
    for folder, prefix in (("math_gym", ()), ("envs", ("math_gym",)), ("wrappers", ("math_gym",))):
        for path in sorted((root / folder).rglob("*.py")):
            relative = path.relative_to(root)
            dotted = (*prefix, *relative.with_suffix("").parts)
            part = dotted[1]
            if part not in ALLOWED:
                yield f"{relative}: {part} has no place in the order"
                continue
            for line, imported in imported_parts(path.read_text(encoding="utf-8"), ".".join(dotted[:-1])):
                if imported != part and imported not in ALLOWED[part]:
                    yield f"{relative}:{line}: {part} may not import {imported}"


if __name__ == "__main__":
    found = list(breaches())
    print("\n".join(found) or "The import order holds.")
    sys.exit(bool(found))
