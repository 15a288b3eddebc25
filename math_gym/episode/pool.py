"""Environments to borrow, for code that scores many responses at once."""

import dataclasses
import json
import re
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, cast

import gymnasium as gym
from gymnasium.envs.registration import load_env_creator

from math_gym import _forks
from math_gym._forks import Lock
from math_gym.episode.benchmark import declaration
from math_gym.episode.core import core_of
from math_gym.episode.driver import Driver
from math_gym.episode.env import Located, MathEnv
from math_gym.episode.messages import CUT_OFF, Message, message_action
from math_gym.episode.mix import Mix, of_source
from math_gym.episode.registry import env_id
from math_gym.episode.settings import FIELDS, Role, names_of
from math_gym.episode.splits import GENERATED, GENERATED_TEST
from math_gym.episode.ticket import Ticket, digest
from math_gym.errors import DataError
from math_gym.task import Status, Task, Verdict

Env = gym.Env[str, str]

_GENERATED_ID = re.compile(r"[a-z0-9_]+-v\d+-\d-\d+")
_TASKS = names_of(Role.TASKS)
_TOLD = ("prompt", "tools", "max_turns")
"""What a row's prompt has told the model, so that a ticket's value always holds."""

_lent: weakref.WeakKeyDictionary[MathEnv, list[MathEnv]] = weakref.WeakKeyDictionary()
"""For each environment that is out, the list of idle ones that it goes back to."""


class _Shelf:
    """Environments that share one loading of the data, so that all agree even if its file is written again."""

    def __init__(self, name: str, keywords: Mapping[str, Any], boxed: bool) -> None:
        spec = gym.spec(env_id(name))
        self._wrappers = spec.additional_wrappers
        bare = dataclasses.replace(spec, additional_wrappers=())
        self.first = core_of(gym.make(bare, disable_env_checker=True, **keywords), "A pool")
        self.first.takes_boxes = boxed
        self._is_mix = isinstance(self.first.declared, Mix)
        self._idle, self._made = [self.first], [self.first]
        weakref.finalize(self, close_all, self._made)

    def take(self) -> MathEnv:
        try:
            env = self._idle.pop()
        except IndexError:
            self._made.append(env := self.first.sibling())
        _lent[env] = self._idle
        return env

    def wrapped(self, core: MathEnv) -> Env:
        """In the wrappers that its id was registered with."""
        env: Any = core
        for wrapper in self._wrappers:
            env = load_env_creator(wrapper.entry_point)(env=env, **wrapper.kwargs or {})
        return cast(Env, env)

    def take_at(self, task_id: str, expected: str) -> MathEnv | None:
        """None if this data has no task with that id and the expected digest."""
        env, is_found = self.take(), False
        try:
            is_found = _is(env.find(task_id), expected)
        finally:
            if not is_found:
                give_back(env)
        return env if is_found else None

    def score(self, located: Located, replies: Sequence[Message]) -> tuple[str | None, list[Verdict]] | None:
        source = located.source
        if self._wrappers or source.may_wait:
            return None
        env = self.take()
        try:
            return source.label if self._is_mix else None, [
                Verdict(0.0, Status.UNANSWERED, reply[CUT_OFF])
                if CUT_OFF in reply
                else env.verdict_alone(
                    located, message_action(reply, source.tool_specs, source.settings.opens_reasoning)
                )
                for reply in replies
            ]
        finally:
            give_back(env)


class Envs:
    """Lends each thread an environment of its own, for whichever split or data a task is from.

    With no `name`, it plays only rows that have a ticket. A ticket's keywords hold unless others are given.
    """

    def __init__(self, name: str | None, boxed: bool, keywords: Mapping[str, Any]) -> None:
        self._arguments = name, boxed, dict(keywords)
        self._shelves: dict[tuple[str, ...], _Shelf] = {}
        self._lock = Lock()
        if name is not None:
            # So that a bad keyword is an error before training starts. The generated split needs no data.
            self.sample = self._own(None, None, {}).first

    def begin(
        self, task_id: str, split: str | None = None, ticket: Ticket | str | None = None, seed: int = 0
    ) -> Driver:
        """Begin an episode on a row's task. Give the driver to `end` afterwards. A row with no ticket is trusted."""
        shelf, env = self._take_for(task_id, split, ticket)
        try:
            driver = Driver(shelf.wrapped(env))
            driver.reset(seed, {"task_id": task_id})
        except BaseException:
            give_back(env)
            raise
        return driver

    def score_at_once(
        self, groups: Sequence[tuple[str, str | None, str | None, Sequence[Message]]]
    ) -> list[tuple[str | None, list[Verdict]] | None]:
        """For each task's id, split, ticket and replies: its label in a mixture, and what `finish` gives each reply.

        A group gets None if it needs episodes: to run code, to wait on a grader, or for wrappers to see them.
        """
        # Each stage is taken over the whole batch, which keeps it in the processor's caches.
        tickets = [Ticket.loads(ticket) if ticket else None for _, _, ticket, _ in groups]
        found = []
        for (task_id, split, _, _), ticket in zip(groups, tickets, strict=True):
            shelf, env = self._take_for(task_id, split, ticket)
            try:
                found.append((shelf, env.locate({"task_id": task_id})))
            finally:
                give_back(env)
        return [shelf.score(located, group[3]) for (shelf, located), group in zip(found, groups, strict=True)]

    def end(self, driver: Driver) -> None:
        """Give back a driver's environment. If its episode is not over, its workspace is freed."""
        end(driver)

    @contextmanager
    def at(self, task_id: str, split: str | None, seed: int = 0, ticket: Ticket | str | None = None) -> Iterator[Env]:
        driver = self.begin(task_id, split, ticket, seed)
        try:
            yield driver.env
        finally:
            give_back(driver.core)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def _take_for(self, task_id: str, split: str | None, ticket: Ticket | str | None) -> tuple[_Shelf, MathEnv]:
        if not ticket:
            return (shelf := self._own(task_id, split, {})), shelf.take()
        ticket = ticket if isinstance(ticket, Ticket) else Ticket.loads(ticket)
        if task_id != ticket.task_id:
            raise DataError(f"The row's task_id is {task_id!r}, but its ticket is that of {ticket.task_id!r}.")
        for shelf in self._shelves_for(ticket):
            if env := shelf.take_at(task_id, ticket.digest):
                return shelf, env
        where = of_source(ticket.keywords, ticket.source).get("data", ticket.env)
        raise DataError(
            f"Task {task_id!r} of {where} is no longer the one that this row was made from, so it can't be graded. "
            "Restore the data, or make the rows again."
        )

    def _shelves_for(self, ticket: Ticket) -> Iterator[_Shelf]:
        """Our own data comes first, since the ticket's paths may be those of another machine."""
        name, _, keywords = self._arguments
        made, given = of_source(ticket.keywords, ticket.source), of_source(keywords, ticket.source)
        given = {key: value for key, value in given.items() if key not in _TOLD or key not in made}
        if name is not None and ticket.env == self.sample.env_id:
            inherited = {key: value for key, value in made.items() if key not in given and _is_inherited(key, made)}
            own_values = of_source(keywords, ticket.source)  # so that the data that was loaded first is used again
            inherited = {key: value for key, value in inherited.items() if own_values.get(key) != value}
            try:
                own = self._own(ticket.task_id, ticket.split, _change(keywords, ticket.source, inherited))
            except (DataError, ValueError):  # the ticket's split is one of other data
                pass
            else:
                yield own
        ours = {key: value for key, value in given.items() if key in FIELDS and key not in _TASKS}
        key = ticket.env, ticket.split, json.dumps(ticket.keywords)
        arguments = (
            ticket.env,
            ticket.keywords | _change(ticket.keywords, ticket.source, ours) | {"split": ticket.split},
        )
        yield (shelf := self._shelf(key, *arguments))
        while shelf.first.split.is_stale():  # the row may be newer than our loading of its file
            is_new = (key := (*key, "again")) not in self._shelves  # type: ignore[assignment]
            yield (shelf := self._shelf(key, *arguments))
            if is_new:
                break

    def _own(self, task_id: str | None, split: str | None, inherited: Mapping[str, Any]) -> _Shelf:
        name, _, keywords = self._arguments
        if name is None:
            raise ValueError("The row has no ticket, and no environment is named for it.")
        split = split or keywords.get("split")
        if split is None:
            could_be_generated = task_id is None or _GENERATED_ID.fullmatch(task_id)
            is_generated = could_be_generated and "task_ids" not in keywords and declaration(name).families
            split = GENERATED if is_generated else "test"
        if keywords.get("split", "test") != split:  # they choose among the training set
            keywords = keywords | {"task_ids": None}
        if split not in (GENERATED, GENERATED_TEST) and keywords.get("split") != split and "sources" not in keywords:
            keywords = keywords | {"level": None, "family": None}
        return self._shelf((split, repr(inherited)), name, {**keywords, **inherited, "split": split})

    def _shelf(self, key: tuple[str, ...], name: str, keywords: Mapping[str, Any]) -> _Shelf:
        if key not in self._shelves:
            with self._lock:
                if key not in self._shelves:
                    self._shelves[key] = _Shelf(name, keywords, self._arguments[1])
        return self._shelves[key]


_by_keywords: dict[tuple[Any, ...], Envs] = {}
_forks.in_child(_by_keywords.clear)


def begin(ticket: Ticket | str, **keywords: Any) -> Driver:
    """Begin the episode of a ticket, for a hook that is given nothing but a row. A box submits."""
    ticket = ticket if isinstance(ticket, Ticket) else Ticket.loads(ticket)
    key = tuple((name, tuple(value) if isinstance(value, list) else value) for name, value in sorted(keywords.items()))
    envs = _by_keywords.get(key) or _by_keywords.setdefault(key, Envs(None, True, keywords))
    return envs.begin(ticket.task_id, ticket=ticket)


def end(driver: Driver) -> None:
    """Give back the environment of a driver from any `begin`. It does no harm to do so twice."""
    if driver.release():
        give_back(driver.core)


def give_back(env: MathEnv) -> None:
    if (idle := _lent.pop(env, None)) is not None:
        idle.append(env)


def last_step(env: Env, action: str) -> Verdict:
    """End the episode with this action, however many turns it had left."""
    return Driver(env).finish(action)


def close_all(envs: list[Any]) -> None:
    for env in envs:
        env.close()


def _is_inherited(key: str, made: Mapping[str, Any]) -> bool:
    """Whether one of a row's keywords also holds when its task is found in the pool's own data."""
    if key not in FIELDS:
        return "data" not in made  # the columns of one file say nothing of another
    return key not in _TASKS


def _change(keywords: Mapping[str, Any], label: str, values: dict[str, Any]) -> dict[str, Any]:
    """What to put over these keywords to give a source these values."""
    if "sources" not in keywords or not values:
        return values
    sources = keywords["sources"]
    return {"sources": {**sources, label: {**sources[label], **values}}} if label in sources else {}


def _is(task: Task | None, expected: str) -> bool:
    return task is not None and digest(task) == expected
