"""What a row made for a trainer carries, so that it is never graded against another task."""

import hashlib
import json
import weakref
from dataclasses import dataclass
from typing import Any, Self

from math_gym.episode.env import MathEnv
from math_gym.episode.mix import Mix
from math_gym.episode.source import Source
from math_gym.task import Task

_FORMAT = 1
_FIELDS = {"env": str, "keywords": dict, "split": str, "task_id": str, "digest": str, "source": str}

_keywords: weakref.WeakKeyDictionary[Source, dict[str, Any]] = weakref.WeakKeyDictionary()


@dataclass(frozen=True)
class Ticket:
    """Names one task beyond doubt. It doesn't hold the reference."""

    env: str
    keywords: dict[str, Any]
    """Those of `gym.make` that give the task, but for the split. Of a mixture, only the task's own source is kept."""
    split: str
    task_id: str
    digest: str
    source: str
    """What scores are reported under."""

    @classmethod
    def of(cls, core: MathEnv) -> Self:
        """The ticket of an environment's current task."""
        if core.source not in _keywords:
            _keywords[core.source] = _origin(core)
        keywords = dict(_keywords[core.source])
        return cls(core.env_id, keywords, core.split.name, core.task.id, digest(core.task), core.source.label)

    def dumps(self) -> str:
        return json.dumps({"math_gym": _FORMAT, **vars(self)})

    @classmethod
    def loads(cls, text: object) -> Self:
        try:
            fields = json.loads(text) if isinstance(text, str) else None
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict) or "math_gym" not in fields:
            raise ValueError(f"This is not a ticket, as `math-gym export` writes it: {text!r:.80}.")
        if fields["math_gym"] != _FORMAT:
            raise ValueError(f"The ticket has format {fields['math_gym']!r}, and this release reads {_FORMAT}.")
        if damaged := [name for name, kind in _FIELDS.items() if not isinstance(fields.get(name), kind)]:
            raise ValueError(f"The ticket's {damaged[0]!r} is missing or damaged: {text!r:.80}.")
        return cls(**{name: fields[name] for name in _FIELDS})


def digest(task: Task) -> str:
    # A proof is graded by the formal statement, which another release may read differently from the same problem.
    graded_by = task.metadata.get("statement") if task.reference is None else task.reference
    text = f"{len(task.problem)} {task.problem}{graded_by}"
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def _origin(core: MathEnv) -> dict[str, Any]:
    if not isinstance(core.declared, Mix):
        return _for_any_task(core.source.keywords(), "split")
    own = _for_any_task(core.declared.sources[core.source.label], "weight") | {"split": core.source.split.name}
    shared = _for_any_task(core.settings.changed() | {"family": None}, "split")
    family = _for_any_task(core.source.keywords()).get("family")
    return shared | {"sources": {core.source.label: own | ({"family": family} if family else {})}}


def _for_any_task(keywords: Any, *dropped: str) -> dict[str, Any]:
    """A task's id says its level and its family, though a user's own family must still be named to be found."""
    kept = {name: value for name, value in keywords.items() if name not in ("task_ids", "level", "family", *dropped)}
    own_families = [each for each in keywords.get("family") or () if ":" in each]
    return kept | ({"family": own_families} if own_families else {})
