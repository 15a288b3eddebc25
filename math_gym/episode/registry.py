"""Gymnasium ids. Everything is registered by string, so that nothing is imported before it is used."""

import gymnasium as gym

_NAMESPACE = "math_gym"


def register(name: str, benchmark: str) -> None:
    """Offer a `Benchmark` subclass, given as `"module:Class"`, under the id `math_gym/<name>-v0`."""
    gym.register(
        f"{_NAMESPACE}/{name}-v0",
        entry_point="math_gym.episode.env:MathEnv",
        vector_entry_point="math_gym.episode.vector:MathVectorEnv",
        kwargs={"benchmark": benchmark},
    )


def names() -> list[str]:
    return [spec.name for spec in gym.registry.values() if spec.namespace == _NAMESPACE]


def benchmark_names() -> list[str]:
    """Those that have data of their own."""
    return [name for name in names() if name != "Custom"]


def env_id(name: str) -> str:
    """The id for an id's middle part in any letter case, or for a whole id."""
    for known in names():
        known_id = f"{_NAMESPACE}/{known}-v0"
        if name.lower() in (known.lower(), known_id.lower()):
            return known_id
    raise ValueError(f"There is no environment {name!r}. Choose from: {', '.join(names())}.")


def id_of(benchmark: str) -> str:
    """The id under which `"module:Class"` is registered, or else that string."""
    return next((spec.id for spec in gym.registry.values() if spec.kwargs.get("benchmark") == benchmark), benchmark)
