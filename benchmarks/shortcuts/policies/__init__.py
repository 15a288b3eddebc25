"""Policies that do no mathematics. Each module here registers its own with `fixed` or `fitted`, and is found by itself.

A policy is given a task's statement as text: the problem, or for a proof the formal statement. It applies by the shape
of that text, never by a family's name. It returns a submission, or None if it doesn't apply. It may also return a list
of spellings of one idea, and is then credited with the best. It must not catch its own errors.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

ANSWER, CODE, PROOF = "answer", "code", "proof"
"""What a benchmark takes as a submission."""

_REGISTERED = {}


class Example(NamedTuple):
    """Another task of the same family and level."""

    statement: str
    reference: str


@dataclass(frozen=True)
class Policy:
    name: str
    kinds: tuple[str, ...]
    fit: Callable
    """From a list of examples to a function of the statement, or to None if nothing can be fitted."""
    is_slow: bool = False
    """It costs too much for the quick run, which leaves it out."""
    is_limited: bool = True
    """If not, its reward is shown and never fails a family."""


def fitted(name, *kinds, **traits):
    """Register a function from examples to a policy."""

    def register(fit):
        if name in _REGISTERED:
            raise ValueError(f"Two policies are named {name!r}.")
        _REGISTERED[name] = Policy(name, kinds, fit, **traits)
        return fit

    return register


def fixed(name, *kinds, **traits):
    """Register a function of the statement alone."""

    def register(submit):
        fitted(name, *kinds, **traits)(lambda examples: submit)
        return submit

    return register


def all_policies():
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return sorted(_REGISTERED.values(), key=lambda policy: policy.name)
