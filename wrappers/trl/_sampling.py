"""Lets a `Sampler` choose each batch just before it is generated. A data set would be read ahead of the rewards."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

import gymnasium as gym
from accelerate.utils import broadcast_object_list  # type: ignore[import-untyped]
from transformers import TrainerCallback
from transformers.trainer_utils import PREFIX_CHECKPOINT_DIR

from math_gym.episode.core import core_of
from math_gym.episode.registry import env_id
from math_gym.episode.sampler import Sampler
from math_gym.episode.ticket import Ticket
from math_gym.wrappers._prompts import trl_row
from math_gym.wrappers.trl import _internals
from math_gym.wrappers.trl._internals import Row
from math_gym.wrappers.trl._rewards import find_rewards

_FILE = "math_gym_sampler.json"
_ROWS_COMPARED = 1000


class Steering(TrainerCallback):
    """Every process's sampler learns of all rewards, and the main one draws for all."""

    def __init__(self, trainer: Any, sampler: Sampler) -> None:
        self._trainer, self._sampler = trainer, sampler
        self._column = trainer.reward_funcs.index(find_rewards(trainer, "use_sampler"))
        if any(isinstance(each, Steering) for each in trainer.callback_handler.callbacks):
            raise ValueError("The trainer already has a sampler.")
        self._rows = _Rows(sampler, list(islice(trainer.train_dataset, _ROWS_COMPARED)))
        self._drawn: list[str] = []

    def attach(self) -> None:
        _internals.before_generating(self._trainer, self._draw)
        _internals.after_scoring(self._trainer, self._update)
        _internals.after_resuming(self._trainer, self._load)
        self._trainer.add_callback(self)

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if args.should_save:
            folder = Path(args.output_dir, f"{PREFIX_CHECKPOINT_DIR}-{state.global_step}")
            (folder / _FILE).write_text(json.dumps(self._sampler.state_dict()), encoding="utf-8")

    def _load(self, checkpoint: str) -> None:
        if (path := Path(checkpoint, _FILE)).exists():  # the job may have begun with no sampler
            self._sampler.load_state_dict(json.loads(path.read_text(encoding="utf-8")))

    def _draw(self, rows: list[Row]) -> None:
        if not self._trainer.model.training:
            return
        group, processes = self._trainer.num_generations, self._trainer.accelerator
        (drawn,) = broadcast_object_list([self._sampler.sample(len(rows) * processes.num_processes // group)])
        self._drawn = [task_id for task_id in drawn for _ in range(group)]
        start = processes.process_index * len(rows)
        rows[:] = map(self._rows.make, self._drawn[start : start + len(rows)])

    def _update(self, rewards: Any) -> None:
        if self._trainer.model.training:
            self._sampler.update(self._drawn, rewards[:, self._column])


class _Rows:
    """Makes the row of any task of a sampler's, with the form and the opening of a row of the trainer's data set."""

    def __init__(self, sampler: Sampler, rows: list[Row]) -> None:
        example = rows[0]
        self._env = core_of(gym.make(env_id(sampler._name), **sampler._keywords), "use_sampler")
        self._example = example["prompt"]
        task_id = example.get("task_id")
        if not isinstance(task_id, str) or self._env.find(task_id) is None:
            raise _misfit("task_id")
        self._problem = self._env.reset(options={"task_id": task_id})[0]
        text = self._example if isinstance(self._example, str) else self._example[-1]["content"]
        if self._problem not in text:
            raise _misfit("prompt")
        made = self.make(task_id)
        if extra := sorted(example.keys() - made.keys()):
            raise ValueError(f"The sampler's rows could not have train_dataset's column {extra[0]!r}. Remove it.")
        of_each_source = {Ticket.loads(row["ticket"]).source: row for row in reversed(rows) if row.get("ticket")}
        for row in of_each_source.values():
            if self._env.find(row["task_id"]) is None or self.make(row["task_id"])["ticket"] != row["ticket"]:
                raise _misfit("ticket")

    def make(self, task_id: str) -> Row:
        problem, _ = self._env.reset(options={"task_id": task_id})
        if isinstance(self._example, str):
            return trl_row(self._env, self._with(problem, self._example))
        *opening, last = self._example
        return trl_row(self._env, [*map(dict, opening), last | {"content": self._with(problem, last["content"])}])

    def _with(self, problem: str, text: str) -> str:
        before, _, after = text.rpartition(self._problem)
        return before + problem + after


def _misfit(column: str) -> ValueError:
    return ValueError(
        f"The {column} of a row of train_dataset is not one that the sampler would give. "
        "Make dataset() and the Sampler with the same name and keywords."
    )
