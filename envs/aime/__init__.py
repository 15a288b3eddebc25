"""The American Invitational Mathematics Examination: 30 problems a year, each with an answer from 0 to 999."""

from ._benchmark import AIME2024, AIME2025, AIME2026

__all__ = ["AIME2024", "AIME2025", "AIME2026"]
