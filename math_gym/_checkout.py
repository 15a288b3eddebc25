"""Finds `math_gym.envs` and `math_gym.wrappers` when the package is imported from a checkout.

There they lie beside the package, not in it. Python started in the checkout's root finds `./math_gym` before any
installed copy, and would otherwise be left without them.
"""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_FOLDERS = {f"math_gym.{name}": _PACKAGE.parent / name for name in ("envs", "wrappers")}


class _CheckoutFinder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        folder = _FOLDERS.get(name)
        return None if folder is None else spec_from_file_location(name, folder / "__init__.py")


def mount_checkout_folders() -> None:
    if not (_PACKAGE / "envs" / "__init__.py").exists():
        sys.meta_path.insert(0, _CheckoutFinder())
