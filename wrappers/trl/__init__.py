"""For TRL's `GRPOTrainer`: a data set, a reward function, episodes of several turns, and a sampler of tasks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from math_gym.episode.pool import Envs
from math_gym.episode.sampler import Sampler
from math_gym.episode.settings import Keywords
from math_gym.wrappers._extras import require
from math_gym.wrappers._prompts import prompts, trl_row
from math_gym.wrappers.trl import _rollouts
from math_gym.wrappers.trl._rewards import Rewards
from math_gym.wrappers.trl._tools import environment_class

if TYPE_CHECKING:
    from datasets import Dataset
    from trl.trainer.grpo_trainer import GRPOTrainer

require("trl", "trl", "datasets")

__all__ = ["dataset", "environment_factory", "play_episodes", "reward_function", "use_sampler"]


def dataset(
    name: str,
    *,
    size: int | None = None,
    seed: int = 0,
    system: str | None = None,
    conversational: bool = True,
    **keywords: Unpack[Keywords],
) -> "Dataset":
    """Make a data set of prompts, to pass to `GRPOTrainer` as `train_dataset`.

    Args:
        name: The environment's name, such as `"AIME2025"`.
        size: How many tasks. By default all of a finite split, or 1,000 of the endless split `generated`. A `Mix`
            with weights or an endless source is drawn by weight, for as many rows as it has tasks, and at least 1,000.
        seed: Decides which tasks are drawn from the endless split or by weight. A finite split keeps its order.
        system: A system message to put before each problem.
        conversational: Whether a prompt is a list of chat messages. If false it is plain text, for a base model.
        **keywords: Keywords of `gym.make`, such as `split` and `level`.

    Returns:
        Rows of `prompt`, `task_id`, `split` and `ticket`, which names the task. They hold no reference answer.
    """
    from datasets import Dataset

    rows = [
        trl_row(env, messages if conversational else "\n\n".join(message["content"] for message in messages))
        for env, messages in prompts(name, size, seed, system, dict(keywords))
    ]
    return Dataset.from_list(rows)


def reward_function(
    name: str, *, boxed: bool = True, **keywords: Unpack[Keywords]
) -> Callable[..., list[float | None]]:
    r"""Make a reward function, to pass to `GRPOTrainer` in `reward_funcs`.

    It grades each row against the task that its ticket names, even in other data, or raises `DataError` if that task
    has changed. It logs statuses, rewards by source and counts of tool errors. If the trainer plays episodes, by
    `play_episodes` or an `environment_factory`, this function reports their rewards, so that each counts once.

    Args:
        name: The environment's name, such as `"AIME2025"`.
        boxed: Whether `\boxed{}` submits an answer, as well as a tool call.
        **keywords: Keywords of `gym.make`, such as `judge`.

    Returns:
        A function that gives each completion's reward, or None where our side failed to grade it. It can be pickled.
    """
    rewards: Callable[..., list[float | None]] = Rewards(Envs(name, boxed, keywords))
    return rewards


def environment_factory(name: str, *, boxed: bool = True, **keywords: Unpack[Keywords]) -> Callable[[], Any]:
    r"""Make the `environment_factory` of `GRPOTrainer`, with which the model calls tools over several turns.

    The first submission decides an episode's reward, and later calls are not run.

    Args:
        name: The environment's name, such as `"AIME2025"`.
        boxed: Whether `\boxed{}` submits an answer, as well as a tool call.
        **keywords: Keywords of `gym.make`, such as `tools=["python"]`.

    Returns:
        A class of environments that have a method for each tool. It can be pickled.
    """
    factory: type = environment_class(Envs(name, boxed, keywords))
    return factory


def play_episodes(trainer: "GRPOTrainer") -> None:
    """Have a trainer play whole episodes, so that the model's code blocks run and it goes on from their output.

    This sets the trainer's `rollout_func`. What the model is shown is left out of the loss, but counts toward
    `max_completion_length`.

    Args:
        trainer: One that has a `reward_function` among its `reward_funcs`, and no tools or `environment_factory`.
    """
    _rollouts.attach(trainer)


def use_sampler(trainer: "GRPOTrainer", sampler: Sampler) -> None:
    """Have a sampler choose a trainer's training tasks, learn from their rewards, and be saved in its checkpoints.

    Args:
        trainer: One that has a `reward_function` among its `reward_funcs`. Its `train_dataset` then gives only the
            length of an epoch and the form of a prompt, such as its system message.
        sampler: One with the same name and keywords as that data set.
    """
    from math_gym.wrappers.trl._sampling import Steering  # it imports PyTorch

    Steering(trainer, sampler).attach()
