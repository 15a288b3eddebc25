"""The `math-gym` command."""

from math_gym.cli._app import app, main

__all__ = ["app", "main"]
