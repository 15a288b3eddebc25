"""Construct the figure numerically from the statement's conditions, and measure it."""

from generated.checks._plane_solver import confirms

__all__ = ["confirms"]
