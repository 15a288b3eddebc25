"""A report gets passed around, so it names no secret, and no folder of the machine that wrote it."""

import dataclasses
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePath
from typing import Any

import math_gym
from math_gym.run.records import Episode

_SECRET_NAME = re.compile(r"(key|(?<!eos_)(?<!stop_)token|secret|password|authorization|credentials?|cookie)$", re.I)
_PATH_SETTINGS = ("keywords", "regraded_from")

REFERENCES_LEFT_OUT = (
    "References are left out. A correct submission still gives its reference away, and a transcript or a verdict "
    "may hint at one."
)


class Redactor:
    """Shortens the paths that the runs' settings name, and those that a traceback would: home, Python and math_gym."""

    def __init__(self, descriptions: Iterable[Mapping[str, Any]]) -> None:
        settings = [each.get("settings", {}).get(name) for each in descriptions for name in _PATH_SETTINGS]
        short = {path: f"…/{PurePath(path).name}" for path in _strings(settings) if os.path.isabs(path)}
        folders = {
            os.getcwd(): ".",
            sys.base_prefix: "<python>",
            sys.prefix: "<python>",
            str(Path(math_gym.__file__).parent): "<math_gym>",
        }
        # A folder such as /app or /usr says nothing of the user, and means something in the sandbox.
        short |= {folder: name for folder, name in folders.items() if len(PurePath(folder).parts) > 2}
        short[os.path.expanduser("~")] = "~"
        self._short = {path: name for path, name in short.items() if PurePath(path).name}
        paths = "|".join(map(re.escape, sorted(self._short, key=len, reverse=True)))
        self._pattern = re.compile(rf"(?<![\w.])(?:{paths})(?![\w-])")

    def text(self, text: str) -> str:
        if not any(path in text for path in self._short):  # far quicker than the pattern
            return text
        return self._pattern.sub(lambda found: self._short[found[0]], text)

    def description(self, value: Any) -> Any:
        """A key is never recorded as such, but `extra_body` may hold one."""
        if isinstance(value, Mapping):
            return {
                key: "(hidden)" if inner and _SECRET_NAME.search(key) else self.description(inner)
                for key, inner in value.items()
            }
        if isinstance(value, list):
            return [self.description(inner) for inner in value]
        return self.text(value) if isinstance(value, str) else value


def without_reference(episode: Episode) -> Episode:
    """Our graders never quote the reference in a reason, but a user's own may."""
    reference = (episode.reference or "").strip().strip("$")
    is_quoted = (
        reference and reference in episode.reason and re.search(rf"(?<!\w){re.escape(reference)}(?!\w)", episode.reason)
    )
    reason = "The reason is left out too." if is_quoted else episode.reason
    return dataclasses.replace(episode, reference=None, reason=reason)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
