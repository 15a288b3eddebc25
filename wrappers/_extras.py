"""Each trainer is an extra, imported only by its adapter."""

from importlib.util import find_spec

from math_gym.errors import MissingExtraError


def require(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtraError(
                f"This needs math_gym's extra {extra!r}, which brings the missing module {module!r}. "
                f'In a clone, run: pip install ".[{extra}]". Otherwise, add [{extra}] to what you installed.'
            )
