"""Finds a benchmark's families, so that a new one needs only its module."""

import importlib
import inspect
import pkgutil
from typing import Any

from math_gym.episode.generated import Family


def families_in(package: str) -> tuple[Family[Any], ...]:
    """One of each `Family` that the package's modules define, in the order of their names."""
    paths = importlib.import_module(package).__path__
    modules = [importlib.import_module(f"{package}.{module.name}") for module in pkgutil.iter_modules(paths)]
    classes = [
        each
        for module in modules
        for _, each in inspect.getmembers(module, inspect.isclass)
        if issubclass(each, Family) and each.__module__ == module.__name__ and not inspect.isabstract(each)
    ]
    return tuple(each() for each in sorted(classes, key=lambda each: (each.name, each.version)))
