"""The outcome of comparing two objects. A reason reaches the policy's `info`, so it never quotes the reference."""

from collections.abc import Iterable
from typing import NamedTuple


class Finding(NamedTuple):
    is_equal: bool | None
    """None where the rules can't tell."""
    reason: str


def same(reason: str) -> Finding:
    return Finding(True, reason)


def different(reason: str) -> Finding:
    return Finding(False, reason)


def unknown(reason: str) -> Finding:
    return Finding(None, reason)


def all_of(findings: Iterable[Finding], reason: str) -> Finding:
    """The first difference; else the first doubt; else the same, for `reason`."""
    doubt = None
    for finding in findings:
        if finding.is_equal is False:
            return finding
        doubt = doubt or (finding if finding.is_equal is None else None)
    return doubt or same(reason)


def any_of(findings: Iterable[Finding]) -> Finding:
    """The first match; else the first doubt; else the first difference."""
    seen = []
    for finding in findings:
        if finding.is_equal:
            return finding
        seen.append(finding)
    return next((finding for finding in seen if finding.is_equal is None), seen[0])
