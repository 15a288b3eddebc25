"""What the OpenReward server offers: environments by their published names, with their splits, tasks and tools."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import gymnasium as gym
from starlette.exceptions import HTTPException

from math_gym.actions import ToolSpec
from math_gym.episode.benchmark import declaration, needs_sandbox
from math_gym.episode.core import core_of
from math_gym.episode.driver import Driver
from math_gym.episode.mix import Mix
from math_gym.episode.pool import Env
from math_gym.episode.registry import env_id
from math_gym.episode.settings import Settings
from math_gym.episode.splits import GENERATED, Choice, Split, split_names
from math_gym.episode.tools import OPTIONAL_TOOLS
from math_gym.errors import DataError
from math_gym.task import Task

PUBLISHED = ("AIME2024", "AIME2025", "IneqMath", "PrincipiaBench", "HorizonMath")
# The other three are described without their owners, so any owner is taken for those.
_OWNERS = {"aime2024": "generalreasoning", "ineqmath": "generalreasoning"}
_MOST_GENERATED_AT_ONCE = 1000


class Offer:
    """One environment. Methods that take a split may load data, so they belong on a thread."""

    def __init__(self, name: str, add_splits: Sequence[str], options: Mapping[str, Any]) -> None:
        self._id = env_id(name)
        self._options = options
        self.name = gym.spec(self._id).name.lower()
        benchmark = declaration(name)
        self.splits = [each for each in split_names(benchmark) if _is_published(each) or each in add_splits]
        self._opened: dict[str, Split] = {}
        # Closing an environment stops the grader's idle workers, so one whose episode is over plays the next.
        self._spares: defaultdict[str, list[Env]] = defaultdict(list)
        if not self.splits:
            raise ValueError(f"{name} has only the splits {', '.join(split_names(benchmark))}, and none was added.")
        try:
            self._split(self.splits[0])
        except DataError as error:
            warnings.warn(f"Split {self.splits[0]!r} of {self.name} will answer with this error: {error}", stacklevel=2)
        # From the declaration, so that they can be listed without the data.
        tools = (*benchmark.tools, *(OPTIONAL_TOOLS[each] for each in Settings.of(options).tools))
        self.tools: list[ToolSpec] = [benchmark.submit_tool, *dict.fromkeys(tool.spec for tool in tools)]
        self.needs_sandbox = needs_sandbox(benchmark, tools)
        if benchmark is Mix:
            with core_of(self._make(self.splits[0]), "A server") as env:
                self.tools = list({spec.name: spec for each in env.sources for spec in each.tool_specs}.values())
                self.needs_sandbox = env.needs_sandbox

    def count(self, split: str) -> int:
        if (tasks := self._split(split).tasks) is None:
            raise HTTPException(400, f"Split {split!r} is endless. Ask for a task by its index, or for a range.")
        return len(tasks)

    def task_spec(self, split: str, index: int) -> dict[str, str]:
        return _spec(split, self._pick(split, {"index": index}))

    def task_specs(self, split: str, start: int | None = None, stop: int | None = None) -> list[dict[str, str]]:
        """Those of a slice."""
        if self._split(split).tasks is not None or stop is None:
            indices = range(self.count(split))[start:stop]
        elif (indices := range(start or 0, stop))[_MOST_GENERATED_AT_ONCE:]:
            raise HTTPException(400, f"A range of split {split!r} is limited to {_MOST_GENERATED_AT_ONCE:,} tasks.")
        return [self.task_spec(split, index) for index in indices]

    def begin(self, split: str, choice: Choice) -> Driver:
        """Begin an episode on the chosen task."""
        self._pick(split, choice)  # so that a client's mistake is told apart from an error in reset
        try:
            driver = Driver(self._spares[split].pop())
        except IndexError:
            driver = Driver(self._make(split))
        driver.reset(options=dict(choice))
        return driver

    def take_back(self, driver: Driver) -> None:
        self._spares[driver.core.split.name].append(driver.env)

    def close(self) -> None:
        for spares in list(self._spares.values()):
            while spares:
                spares.pop().close()

    def _pick(self, split: str, choice: Choice) -> Task:
        opened = self._split(split)
        try:
            return opened.pick(choice)
        except (ValueError, OverflowError) as error:
            raise HTTPException(400, str(error)) from error

    def _split(self, name: str) -> Split:
        if name not in self.splits:
            offered = f"Choose from: {', '.join(self.splits)}. The server's --add-split offers more."
            raise HTTPException(400, f"{self.name} has no split {name!r} here. {offered}")
        if name not in self._opened:
            driver = Driver(self._make(name))
            self._opened[name] = driver.core.split
            self.take_back(driver)
        return self._opened[name]

    def _make(self, split: str) -> Env:
        return gym.make(self._id, split=split, disable_env_checker=True, **self._options)


class Catalogue:
    def __init__(self, names: Sequence[str], add_splits: Sequence[str], options: Mapping[str, Any]) -> None:
        if not names:
            raise ValueError("There must be at least one environment to serve.")
        if "split" in options:
            raise ValueError("A client chooses its split. add_splits= offers training and generated ones.")
        known = dict.fromkeys(split for name in names for split in split_names(declaration(name)))
        if unknown := [split for split in add_splits if split not in known]:
            raise ValueError(f"No environment named has a split {unknown[0]!r}. Choose from: {', '.join(known)}.")
        offers = [Offer(each, add_splits, options) for each in dict.fromkeys(map(env_id, names))]
        self._offers = {offer.name: offer for offer in offers}
        self.names = list(self._offers)
        self.needs_sandbox = any(offer.needs_sandbox for offer in offers)

    def find(self, names: Iterable[str | None]) -> Offer:
        """The environment that every name in a request means. There is no default one."""
        found = {self._named(name) for name in names if name is not None}
        if len(found) != 1:
            named = " and ".join(sorted(offer.name for offer in found)) or "none"
            raise HTTPException(400, f"A request must name one environment, and this names {named}.")
        return found.pop()

    def close(self) -> None:
        for offer in self._offers.values():
            offer.close()

    def _named(self, written: str) -> Offer:
        owner, _, name = written.lower().rpartition("/")
        if name not in self._offers or owner not in ("", _OWNERS.get(name, owner)):
            raise HTTPException(404, f"{written!r} is not served here. Choose from: {', '.join(self.names)}.")
        return self._offers[name]


def _is_published(split: str) -> bool:
    return not split.startswith(("train", GENERATED))


def _spec(split: str, task: Task) -> dict[str, str]:
    """It goes to the client whole, so it only says where to find the task."""
    return {"split": split, "id": task.id}
