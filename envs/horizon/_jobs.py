"""Shipping `harness/` and `validators/` to the sandbox, which can't see this package."""

import marshal
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from math_gym.episode.resources import Resources
from math_gym.sandbox import Outcome
from math_gym.task import Verdict

_MAX_QUOTED_CHARACTERS = 600


@cache
def sources(package: str) -> Mapping[str, str]:
    here = Path(__file__).parent
    return {path.relative_to(here).as_posix(): path.read_text("utf-8") for path in (here / package).rglob("*.py")}


@cache
def _compiled_harness() -> Mapping[str, str]:
    """Compiling it would cost each job as much as its sandbox does.

    The bytecode travels as hex, so only the submission can name a library that calls for a larger fork server.
    """
    modules = {}
    for path, source in sources("harness").items():
        code = marshal.dumps(compile(source, f"<{path}>", "exec", dont_inherit=True, optimize=0))
        modules[path] = f"exec(__import__('marshal').loads(bytes.fromhex('{code.hex()}')))"
    return modules


def run_submission(resources: Resources, entry: str, request: Mapping[str, Any]) -> dict[str, Any] | Verdict:
    """The harness's reply, or the verdict if there is none. The submission could have forged any part of a reply."""
    result = resources.run(_compiled_harness(), f"harness.{entry}", request)
    if result.outcome is not Outcome.OK:
        return Verdict.invalid(f"The code gave no result. {clip(result.message)}")
    if not isinstance(result.value, dict):
        return unreadable()
    if isinstance(refusal := result.value.get("refusal"), str):
        return Verdict.invalid(clip(refusal))
    return result.value


def unreadable() -> Verdict:
    return Verdict.invalid("The code sent a result that can't be read.")


def clip(text: str) -> str:
    """Text that a submission had a hand in, made short and printable."""
    half = _MAX_QUOTED_CHARACTERS // 2
    short = text if len(text) <= _MAX_QUOTED_CHARACTERS else f"{text[:half]} ... {text[-half:]}"
    return short.encode("utf-8", "replace").decode()
