"""verl's hook on a training batch. Its public name is `math_gym.wrappers.verl.ReplayBuffer`."""

from collections import defaultdict
from itertools import compress
from statistics import fmean
from typing import Any

import transfer_queue as tq
from verl.trainer.ppo.v1 import replay_buffer

from math_gym.episode.env import COUNTS
from math_gym.errors import InfrastructureError
from math_gym.task import Status


class ReplayBuffer(replay_buffer.ReplayBuffer):  # type: ignore[misc]
    """verl's synchronous buffer, which also logs scores by source and takes `ungraded` rollouts out of their groups.

    Args:
        trainer_mode: verl's, which must be `sync`.
        **kwargs: verl's own.
    """

    def __init__(self, trainer_mode: str, **kwargs: Any) -> None:
        if trainer_mode != "sync":
            raise ValueError(f"math_gym's ReplayBuffer is for trainer.v1.trainer_mode=sync, not {trainer_mode!r}.")
        super().__init__(trainer_mode=trainer_mode, **kwargs)

    def sample(self, global_steps: int, partition_id: str, batch_size: int) -> tuple[Any, dict[str, Any]]:
        """Return a step's batch and its metrics. A validation batch is left as it is.

        Args:
            global_steps: The step of training.
            partition_id: `train` or `val`.
            batch_size: How many groups to take.
        """
        batch, metrics = super().sample(global_steps=global_steps, partition_id=partition_id, batch_size=batch_size)
        if partition_id != "train":
            return batch, metrics
        rows = tq.kv_batch_get(batch.keys, partition_id, select_fields=["data_source", "extra_fields"])
        scores = [fields.get("reward_extra_info", {}) for fields in rows["extra_fields"]]
        is_kept = [not each.get("ungraded") for each in scores]
        if not any(is_kept):
            raise InfrastructureError("No rollout of this step could be graded. Check the sandbox and any judge.")
        if not all(is_kept):
            tq.kv_clear([key for key, kept in zip(batch.keys, is_kept, strict=True) if not kept], partition_id)
            keys, tags = (list(compress(each, is_kept)) for each in (batch.keys, batch.tags))
            batch = tq.KVBatchMeta(partition_id=partition_id, keys=keys, tags=tags)
        return batch, metrics | _means(list(rows["data_source"]), scores)


def _means(sources: list[str], scores: list[dict[str, Any]]) -> dict[str, float]:
    values: dict[str, list[float]] = defaultdict(list)
    for source, each in zip(sources, scores, strict=True):
        if "ungraded" not in each:  # scored by something else
            continue
        for status in set(Status) - {Status.PENDING}:
            values[f"status/{status}"].append(each["status"] == status)
        for name in each.keys() & set(COUNTS):
            values[name].append(each[name])
        if not each["ungraded"]:
            values[f"reward/{source.removeprefix('math_gym/')}"].append(each["score"])
    return {f"math_gym/{name}": fmean(each) for name, each in sorted(values.items())}
