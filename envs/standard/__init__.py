"""The evaluation sets that papers report. Each has a `test` split alone."""

from ._competitions import AMC23, BRUMO2025, HMMT2025
from ._gsm8k import GSM8K
from ._imo import IMOAnswerBench
from ._math500 import MATH500
from ._minerva import Minerva
from ._olympiad import OlympiadBench

__all__ = ["AMC23", "BRUMO2025", "GSM8K", "HMMT2025", "MATH500", "IMOAnswerBench", "Minerva", "OlympiadBench"]
