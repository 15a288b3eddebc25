"""Writes docs/reference.md from the docstrings of the public names. It needs the extras trl, rllib and openreward."""

import ast
import inspect
import re
import textwrap
from dataclasses import is_dataclass
from importlib import import_module
from itertools import pairwise, zip_longest
from pathlib import Path
from types import GenericAlias

from math_gym.episode import registry
from math_gym.episode.benchmark import declaration
from math_gym.episode.settings import FIELDS, Settings
from math_gym.episode.vector import MathVectorEnv

PAGE = Path(__file__).with_name("reference.md")
MODULES = [
    "math_gym",
    "math_gym.data",
    "math_gym.wrappers",
    *(f"math_gym.wrappers.{adapter}" for adapter in ("trl", "verl", "openrlhf", "slime", "rllib", "openreward")),
]
_SECTION = re.compile(r"^(?:Args|Attributes):\n((?: {4}.*\n?)+)", re.MULTILINE)
_ENTRY = re.compile(r"^ {4}\**(\w+)(?: \(.*?\))?:(.*(?:\n {5}.*)*)", re.MULTILINE)


def public():
    """Each section's title, with the objects that it documents, by name."""
    sections = {
        "Benchmarks": {name: declaration(name) for name in registry.names()},
        "The vector env": {"MathVectorEnv": MathVectorEnv},
    }
    for module in map(import_module, MODULES):
        sections[f"`{module.__name__}`"] = {name: getattr(module, name) for name in module.__all__}
    return sections


def is_code(thing):
    """Whether it is a class or a function, and not a type alias."""
    return inspect.isfunction(thing) or (inspect.isclass(thing) and not isinstance(thing, GenericAlias))


def members(owner):
    """A class's own public methods and properties. One without a docstring is internal, and is left out."""
    for name, member in vars(owner).items() if inspect.isclass(owner) else ():
        function = getattr(member, "__func__", None) or getattr(member, "fget", member)
        if not name.startswith("_") and inspect.isfunction(function) and function.__doc__:
            yield name, function


def parameters(thing):
    """The name, type and default of each parameter, as the source spells them, so that any Python writes one page."""
    if inspect.isclass(thing):
        if is_dataclass(thing):
            taken = inspect.signature(thing).parameters
            return [row for row in _attributes(thing) if row[0] in taken and not row[0].startswith("_")]
        return parameters(thing.__init__) if "__init__" in vars(thing) and not issubclass(thing, str) else []
    given = _source(thing).args
    positional = list(zip_longest(reversed(given.posonlyargs + given.args), reversed(given.defaults)))[::-1]
    pairs = [*positional, (given.vararg, None), *zip(given.kwonlyargs, given.kw_defaults, strict=True)]
    stars = {given.vararg: "*", given.kwarg: "**"}
    return [
        (stars.get(each, "") + each.arg, _spelt(each.annotation), _spelt(default))
        for each, default in [*pairs, (given.kwarg, None)]
        if each and each.arg not in ("self", "cls")
    ]


def meanings(thing):
    """What the docstrings say of each parameter or attribute: under `Args:`, or in a string below the attribute."""
    found = {}
    if inspect.isclass(thing):
        for first, second in pairwise(_source(thing).body):
            if _assigned(first) and isinstance(second, ast.Expr):
                found[_assigned(first)] = second.value.value
        if "__init__" in vars(thing) and inspect.isfunction(thing.__init__):
            found |= meanings(thing.__init__)
    if thing is Settings:
        found |= {name: field.metadata["description"] for name, field in FIELDS.items()}
    for section in _SECTION.findall(inspect.cleandoc(thing.__doc__ or "")):
        found |= dict(_ENTRY.findall(section))
    return {name: " ".join(text.split()) for name, text in found.items()}


def description(thing):
    return _SECTION.sub("", ast.get_docstring(_source(thing)) or "").strip()


def page():
    sections = public()
    titles = ["Keywords of `gym.make`", *sections]
    keywords = [(f"`{name}`", f"`{field.default!r}`", field.metadata["description"]) for name, field in FIELDS.items()]
    parts = [
        "# API reference",
        "This page is made from the docstrings by `python docs/make_reference.py`. To change it, edit them.",
        "\n".join(f"- [{title}](#{re.sub('[`.]', '', title).lower().replace(' ', '-')})" for title in titles),
        f"## {titles[0]}",
        "Every environment takes these, and so do `gym.make_vec`, `evaluate` and the trainers' adapters. Where several "
        "values make sense, pass one or a list. [Some benchmarks](#benchmarks) take more keywords. A misspelt keyword "
        "is an error.",
        _table(("keyword", "default", "meaning"), keywords),
    ]
    for title, things in sections.items():
        parts.append(f"## {title}")
        for name, thing in things.items():
            parts += _entry(f"### `{name}`", thing)
            for member, function in members(thing):
                parts += _entry(f"#### `{name}.{member}`", function)
    return "\n\n".join(filter(None, parts)) + "\n"


def _entry(heading, thing):
    if not is_code(thing):
        return [heading, f"An alias of {_code(str(thing).replace('typing.', ''))}."]
    taken, said = parameters(thing), meanings(thing)
    shown = [row for row in taken if not (thing is Settings and row[0] in FIELDS)]
    rows = [(*map(_code, row), said.get(row[0].lstrip("*"), "")) for row in shown]
    names = {name.lstrip("*") for name, _, _ in taken}
    attributes = [(_code(name), text) for name, text in said.items() if name not in names and name[0] != "_"]
    return [
        heading,
        _signature(heading.split("`")[1], thing),
        re.sub(r"^(Returns|Raises|Yields):\n +", r"\1: ", description(thing), flags=re.MULTILINE),
        _table(("argument", "type", "default", "meaning"), rows),
        _table(("attribute", "meaning"), attributes),
    ]


def _signature(name, thing):
    """The order of the arguments, which of them must be passed by name, and the type of the result."""
    if not parameters(thing) or thing is Settings:
        return ""
    full = inspect.signature(thing.__init__ if inspect.isclass(thing) else thing)
    shown = [each for key, each in full.parameters.items() if key not in ("self", "cls") and not key.startswith("_")]
    bare = [inspect.Parameter(each.name, each.kind) for each in shown]
    result = "" if inspect.isclass(thing) else _spelt(_source(thing).returns)
    prefix = "async " if inspect.iscoroutinefunction(thing) else ""
    return _code(f"{prefix}{name}{inspect.Signature(bare)}{result and f' -> {result}'}")


def _attributes(cls):
    fields = [node for node in _source(cls).body if isinstance(node, ast.AnnAssign)]
    return [(_assigned(node), _spelt(node.annotation), _field_default(node.value)) for node in fields]


def _field_default(node):
    if not (isinstance(node, ast.Call) and _spelt(node.func).endswith("field")):
        return _spelt(node)
    given = {each.arg: _spelt(each.value) for each in node.keywords}
    return f"{given['default_factory']}()" if "default_factory" in given else given.get("default", "")


def _assigned(node):
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    return getattr(target, "id", None)


def _source(thing):
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def _spelt(node):
    return "" if node is None else ast.unparse(node)


def _code(text):
    return text and f"`{text}`"


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows] if rows else []
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
