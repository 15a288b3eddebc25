"""A run as one HTML file that works offline."""

from math_gym.run.report._write import write_report

__all__ = ["write_report"]
