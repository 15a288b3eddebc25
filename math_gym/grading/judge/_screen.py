"""Hedges that the rules couldn't read. A lenient judge would pay for them, so under "auto" it never sees them."""

import re

_DOUBT = re.compile(r"\b(maybe|perhaps|possibly|alternatively|at least|at most)\b", re.IGNORECASE)
_OR = re.compile(
    r"(?<![A-Za-z])(or|lor|if)\b(?!\W*(equal|equivalent|more|less|fewer|greater|in other words|simply)(ly)?\b)",
    re.IGNORECASE,
)
_HAS_PARTS = re.compile(r"[,;|±∓∪∨≠<>≤≥]|\b(or|and|if)\b|\\(pm|mp|cup|lor|vee|setminus|neq?|[lg]eq?|begin)(?![a-z])")


def is_hedge(reference: str, answer: str) -> bool:
    """Whether the final answer voices doubt, or says `or` or `if` where the reference is one thing."""
    if _DOUBT.search(answer) and not _DOUBT.search(reference):
        return True
    return bool(_OR.search(answer)) and not _HAS_PARTS.search(reference)
