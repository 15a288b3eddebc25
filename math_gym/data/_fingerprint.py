"""A digest of rows, which stays the same however their file was saved."""

import hashlib
import json
import warnings
from collections.abc import Iterable


class DataWarning(UserWarning):
    """The data can be used, but is not what the benchmark's scores are reported on."""


def check_fingerprint(name: str, rows: Iterable[object], expected: str | None) -> str:
    """The fingerprint of `rows`, with a warning if another was expected. Only the order of keys is ignored."""
    digest = hashlib.sha256()
    for row in rows:
        digest.update(json.dumps(row, sort_keys=True, separators=(",", ":"), default=str).encode() + b"\n")
    actual = digest.hexdigest()[:16]
    if expected is not None and actual != expected:
        warnings.warn(
            f"The rows of {name} differ from the pinned ones: their fingerprint is {actual}, not {expected}. "
            "Scores may not be comparable with others'.",
            DataWarning,
            stacklevel=2,
        )
    return actual
