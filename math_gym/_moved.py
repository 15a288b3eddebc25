"""Keeps modules importable under the names that they were released with, for programs, pickles and saved specs."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_IN_EPISODE = (
    "benchmark",
    "env",
    "generated",
    "prompt",
    "registry",
    "resources",
    "spaces",
    "splits",
    "tools",
    "vector",
)
_NOW_AT = {f"math_gym.{name}": f"math_gym.episode.{name}" for name in _IN_EPISODE} | {
    "math_gym.grading._judge": "math_gym.grading.judge._settings",
    "math_gym.grading._judge_client": "math_gym.grading.judge._client",
    "math_gym.records": "math_gym.run.records",
    "math_gym.wrappers._boxed_answer": "math_gym.episode.boxed_answer",
}


class _MovedModules:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _NOW_AT else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_NOW_AT[module.__name__])


def keep_old_names() -> None:
    sys.meta_path.insert(0, _MovedModules())
