"""Each trainer is an extra, imported only by its adapter."""

from importlib.util import find_spec

from math_gym.errors import MissingExtraError


def require(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtraError(
                f"This needs math_gym's extra {extra!r}, since {module} is not installed. "
                f'In a clone, run: pip install ".[{extra}]"'
            )
