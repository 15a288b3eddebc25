"""Gymnasium ids. Everything is registered by string, so that nothing is imported before it is used."""

import os
from importlib import import_module

import gymnasium as gym

_NAMESPACE = "math_gym"

STANDARD = ("AIME2024", "AIME2025", "AMC23", "MATH500", "Minerva", "OlympiadBench")
"""The six sets that papers report, with the unweighted mean of their scores."""


def register(name: str, benchmark: str) -> None:
    """Give a benchmark the Gymnasium id `math_gym/<name>-v0`, so that `gym.make` can build it.

    Args:
        name: The middle part of the id. `evaluate` and the trainers' adapters accept it too.
        benchmark: Where the `Benchmark` subclass is, as `"package.module:Class"`. It is imported on first use.
    """
    gym.register(
        f"{_NAMESPACE}/{name}-v0",
        entry_point="math_gym.episode.env:MathEnv",
        vector_entry_point="math_gym.episode.vector:MathVectorEnv",
        kwargs={"benchmark": benchmark},
    )


def names() -> list[str]:
    return [spec.name for spec in gym.registry.values() if spec.namespace == _NAMESPACE and "." not in spec.name]


def benchmark_names() -> list[str]:
    """Return the names of the environments that have their own data, which is all but `Custom` and `Mix`."""
    return [name for name in names() if name not in ("Custom", "Mix")]


def env_id(name: str) -> str:
    """The id for an id's middle part in any letter case, or for a whole id."""
    for known in names():
        known_id = f"{_NAMESPACE}/{known}-v0"
        if name.lower() in (known.lower(), known_id.lower()):
            return known_id
    if os.path.isfile(name):
        raise ValueError(f"{name!r} is a file. To pose its problems, use the environment 'Custom' with data={name!r}.")
    path = name.removeprefix(f"{_NAMESPACE}/").removesuffix("-v0").replace(":", ".")
    if "." in path and all(part.isidentifier() for part in path.split(".")):
        return _outside_id(path)
    raise ValueError(f"There is no environment {name!r}. Choose from: {', '.join(names())}, or give module:Class.")


def _outside_id(path: str) -> str:
    """The id of a benchmark from outside the package. It holds the class's path, so that any process can find it."""
    module, _, attribute = path.rpartition(".")
    try:
        found = getattr(import_module(module), attribute)
    except (ImportError, AttributeError) as error:
        raise ValueError(f"The benchmark {module}:{attribute} can't be imported: {error}.") from error
    if not (isinstance(found, type) and issubclass(found, import_module("math_gym").Benchmark)):
        raise ValueError(f"{module}:{attribute} is not a subclass of math_gym.Benchmark.")
    if id_of(f"{module}:{attribute}") not in gym.registry:
        register(path, f"{module}:{attribute}")
    return id_of(f"{module}:{attribute}")


def id_of(benchmark: str) -> str:
    """The id under which `"module:Class"` is registered, or else that string."""
    return next((spec.id for spec in gym.registry.values() if spec.kwargs.get("benchmark") == benchmark), benchmark)
