"""The run folder: `run.json`, and `episodes.jsonl` with a line appended as each episode ends."""

import dataclasses
import hashlib
import json
import os
import platform
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from types import NoneType
from typing import IO, Any

from filelock import BaseFileLock, FileLock

import math_gym
from math_gym.episode.benchmark import declaration
from math_gym.episode.messages import Message
from math_gym.episode.settings import Settings
from math_gym.errors import MathGymError
from math_gym.task import Status, Task

FORMAT = 1
RUN_FILE = "run.json"
EPISODES_FILE = "episodes.jsonl"
GROUPS = ("exam", "source", "type", "level", "family")
"""The keys of a task's metadata by which scores are broken down."""
TOKENS = ("prompt_tokens", "completion_tokens")
_encode = json.JSONEncoder(default=str, check_circular=False).encode
_SIZES = ("limit", "samples")
_PACKAGES = ("gymnasium", "math-verify", "mpmath", "numpy", "ray", "scipy", "sympy")
_TYPES: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("env", "task_id", "policy", "status", "reason", "answer"), str),
    "sample": int,
    "reward": (int, float),
    "messages": list,
    "groups": dict,
    "cut_off": bool,
    **dict.fromkeys(("reference", "finish_reason", "problem_hash"), (str, NoneType)),
    **dict.fromkeys(TOKENS, (int, NoneType)),
    "seconds": (int, float, NoneType),
}


@dataclass(frozen=True, kw_only=True)
class Episode:
    """One finished episode, as `rollout` returns it and as a line of a run folder's `episodes.jsonl` holds it.

    A field that may be None is None where it is not known, as in a folder from an earlier release.

    Attributes:
        env: The environment's id.
        task_id: The task's id in that environment.
        sample: Which of the task's episodes this is, counted from 0.
        policy: The name of the policy that played it.
        reward: The sum of its rewards.
        status: How it ended.
        reason: A sentence that explains the status.
        answer: What was submitted, or nothing.
        groups: The task's exam, source, type, level and family, as far as it has them.
        cut_off: Whether it ended because the model ran out of tokens.
        reference: The task's known answer. An open problem has none.
        prompt_tokens: The tokens that the model read, summed over the turns.
        completion_tokens: The tokens that the model wrote, summed over the turns.
        seconds: How long the episode took by the clock, with its tools and its grading.
        finish_reason: Why the last reply ended, in the server's word, such as `"stop"` or `"length"`.
        problem_hash: A hash of the problem's text, by which scores tell that two tasks pose the same problem.
        messages: The whole conversation, as chat messages.
    """

    env: str
    task_id: str
    sample: int = 0
    policy: str
    reward: float
    status: Status
    reason: str
    answer: str
    groups: dict[str, str] = field(default_factory=dict)
    cut_off: bool = False
    reference: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    seconds: float | None = field(default=None, compare=False)
    finish_reason: str | None = None
    problem_hash: str | None = None
    messages: list[Message]

    def line(self) -> bytes:
        # ASCII JSON, since a model's text may hold lone surrogates, which UTF-8 can't.
        return _encode(vars(self)).encode() + b"\n"


_REQUIRED = [
    each.name for each in dataclasses.fields(Episode) if each.default is each.default_factory is dataclasses.MISSING
]


def groups_of(task: Task) -> dict[str, str]:
    return {key: str(task.metadata[key]) for key in GROUPS if task.metadata.get(key) is not None}


def text_hash(text: str) -> str:
    """The same for texts that differ only in the kind or the amount of whitespace."""
    return hashlib.blake2b(" ".join(text.split()).encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def lock(folder: Path) -> BaseFileLock:
    """Whoever writes holds it. The system releases it when a process dies."""
    if folder.exists() and not folder.is_dir():
        raise MathGymError(f"{folder} is a file, and a run needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    return FileLock(folder / ".lock", thread_local=False)


def read_description(folder: Path) -> dict[str, Any]:
    path = folder / RUN_FILE
    if not path.is_file():
        inside = sorted(folder.glob(f"*/{RUN_FILE}"))
        hint = f" Name one inside it, as {inside[0].parent}." if inside else ""
        raise MathGymError(f"{folder} is not a run folder: it has no {RUN_FILE}.{hint}")
    try:
        description: dict[str, Any] = json.loads(path.read_bytes())
        stored = description["format"]
    except (ValueError, LookupError, TypeError) as error:
        raise MathGymError(f"{path} is damaged: {error!r}.") from error
    if stored != FORMAT:
        raise MathGymError(f"{path} has format {stored!r}, and this release reads format {FORMAT}. Upgrade math_gym.")
    return description


def stored_families(folder: Path) -> dict[str, list[str]]:
    """For each environment, the families and versions that the run serves. The first release stored none."""
    families = read_description(folder).get("families", {})
    if not isinstance(families, dict) or not all(
        isinstance(labels, list) and all(isinstance(each, str) for each in labels) for labels in families.values()
    ):
        raise MathGymError(f"{folder / RUN_FILE} is damaged: its 'families' are not lists of names.")
    return families


def describe(folder: Path, description: Mapping[str, Any]) -> None:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    _write_description(folder, {"format": FORMAT, "started": started, **description, "versions": _versions()})


def _write_description(folder: Path, record: Mapping[str, Any]) -> None:
    write_whole(folder / RUN_FILE, [json.dumps(record, indent=2, default=str).encode(), b"\n"])


def begin(folder: Path, description: Mapping[str, Any], free: Collection[str] = ()) -> None:
    """Write `run.json`, or check that the one there has the same settings, but for the `free` ones, and data."""
    episodes = folder / EPISODES_FILE
    if not has_run(folder):
        describe(folder, description)
        episodes.touch()
        return
    stored = read_description(folder)
    if not _extends(description, stored):
        check_same(folder, stored, description, free)
        return
    check_same(folder, stored, description, (*free, *_SIZES))
    sizes = {name: description["settings"][name] for name in _SIZES}
    _write_description(folder, stored | {"settings": stored["settings"] | sizes, "planned": description["planned"]})


def has_run(folder: Path) -> bool:
    episodes = folder / EPISODES_FILE
    return bool(episodes.exists() and episodes.stat().st_size) or _is_recording(folder)


def check_same(folder: Path, stored: Mapping[str, Any], given: Mapping[str, Any], free: Collection[str]) -> None:
    old, new = (_with_defaults(each.get("settings", {})) for each in (stored, given))
    if old.get("scored") != new.get("scored"):
        holds = "responses that `math-gym score` graded" if old.get("scored") else "a run that was played"
        raise MathGymError(f"{folder} holds {holds}, and the two kinds can't share a folder. Use another folder.")
    differences = [
        *_differences(old, new, "", free),
        *_differences(stored.get("fingerprints", {}), given["fingerprints"], "the data of ", ()),
    ]
    if not differences and "families" in stored:  # a user's family has a new version, or a later release began the run
        differences += _differences(stored["families"], given.get("families", {}), "the list of families of ", ())
    if differences:
        hint = " A run can grow, but not shrink." if any(each.startswith(_SIZES) for each in differences) else ""
        raise MathGymError(
            f"{folder} holds a run with other settings: {'; '.join(differences)}.{hint} Use another folder."
        )


def _extends(given: Mapping[str, Any], stored: Mapping[str, Any]) -> bool:
    """Whether a plan has other sizes, and still all of the stored one's episodes. A limit takes the first tasks."""
    old, new = stored.get("settings", {}), given["settings"]
    if not (old.get("samples") and new.get("samples")) or all(old.get(name) == new[name] for name in _SIZES):
        return False
    has_the_tasks = given["planned"] // new["samples"] >= stored.get("planned", 0) // old["samples"]
    return bool(has_the_tasks and new["samples"] >= old["samples"])


def read_episodes(folder: Path, start: int = 0) -> Iterator[tuple[Episode, int]]:
    """Each episode from the byte `start` on, with the byte after it. A torn last line is passed over."""
    path = folder / EPISODES_FILE
    with path.open("rb") as file:
        file.seek(start)
        for number, line in enumerate(file, start=1):
            start += len(line)
            if not line.strip():
                continue
            try:
                yield _episode(json.loads(line.decode("utf-8-sig"))), start
            except (ValueError, RecursionError) as error:
                if not line.endswith(b"\n"):
                    return
                raise MathGymError(f"Line {number} of {path} is damaged: {error}. Mend or remove it.") from error


def append(folder: Path, lines: bytes, after: int) -> int:
    """Add lines after the last whole one, which ends at the byte `after`. Returns where they end."""
    with (folder / EPISODES_FILE).open("r+b") as file:
        if file.seek(0, os.SEEK_END) > after:
            file.truncate(after)
        file.seek(max(after - 1, 0))
        if after and file.read(1) != b"\n":
            file.write(b"\n")
        file.write(lines)
        return file.tell()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write. It replaces the file once it is whole, or not at all."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, parts: Iterable[bytes]) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(parts)
        sync(file)


def sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _with_defaults(settings: Mapping[str, Any]) -> Any:
    """A keyword that was not recorded was at its default, as when it was added after the run began."""
    own: dict[str, Any] = {}
    for name in settings.get("names", ()):
        with suppress(ValueError):  # a benchmark that this process can't find
            own |= {
                each.name: each.default
                for each in dataclasses.fields(declaration(name))
                if each.default is not dataclasses.MISSING
            }
    filled = {**Settings().record(), **settings, "keywords": own | settings.get("keywords", {})}
    return json.loads(json.dumps(filled, default=str))


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], label: str, free: Collection[str]) -> Iterator[str]:
    for key in dict.fromkeys([*old, *new]):
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from _differences(old[key], new[key], f"{label}{key}.", free)
        elif key not in free and old.get(key) != new.get(key):
            yield f"{label}{key} was {old.get(key)!r}, and is now {new.get(key)!r}"


def _is_recording(folder: Path) -> bool:
    """A recording's writers hold the lock only line by line, so an empty one may still be in use."""
    return (folder / RUN_FILE).exists() and bool(read_description(folder).get("settings", {}).get("recorded"))


def _episode(row: object) -> Episode:
    if not isinstance(row, dict):
        raise ValueError("it is not a JSON object")
    if missing := [name for name in _REQUIRED if name not in row]:
        raise ValueError(f"it has no {missing[0]!r}")
    known = {name: row[name] for name in _TYPES if name in row}
    if wrong := [name for name, value in known.items() if not isinstance(value, _TYPES[name])]:
        raise ValueError(f"its {wrong[0]!r} has the wrong type")
    known["status"] = Status(known["status"])
    return Episode(**known)


def _versions() -> dict[str, str | None]:
    versions: dict[str, str | None] = {"math-gym": math_gym.__version__, "python": platform.python_version()}
    for package in _PACKAGES:
        try:
            versions[package] = version(package)
        except PackageNotFoundError:
            versions[package] = None
    return versions
