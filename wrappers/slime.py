"""For slime: a reward function. Pass `--custom-rm-path math_gym.wrappers.slime.reward`."""

import asyncio
from typing import Any

from math_gym.episode.settings import FIELDS
from math_gym.llm import text_of
from math_gym.task import Status, Verdict
from math_gym.wrappers._labels import score

__all__ = ["reward"]


async def reward(args: Any, sample: Any, **options: Any) -> float | list[float]:
    """Score a sample or a list of them, as slime calls a custom reward model.

    A truncated sample is `unanswered`. One that was aborted, or that our side failed to grade, is `ungraded` and gets
    `remove_sample`, which leaves it out of the loss. `sample.metadata["math_gym"]` gets the status, reason, source and
    tools' counts.

    Args:
        args: slime's arguments, which are not used.
        sample: A `Sample`, or a list of them. Its `label` is a ticket from `math-gym export`, or a reference answer.
        **options: Keywords of `gym.make` that bear on scoring, such as `judge`. slime's own are ignored.

    Returns:
        The reward, or a list of them.
    """
    ours = {name: value for name, value in options.items() if name in FIELDS}
    samples = sample if isinstance(sample, list) else [sample]
    rewards = await asyncio.gather(*(asyncio.to_thread(_reward, each, ours) for each in samples))
    return rewards if isinstance(sample, list) else rewards[0]


def _reward(sample: Any, options: dict[str, Any]) -> float:
    prompt = sample.prompt if isinstance(sample.prompt, str) else "\n\n".join(map(text_of, sample.prompt))
    ending = sample.status.name
    result = score(sample.label, prompt, sample.response, is_cut_off=ending in ("TRUNCATED", "ABORTED"), **options)
    verdict = Verdict(0.0, Status.UNGRADED, "slime aborted the reply.") if ending == "ABORTED" else result.verdict
    if verdict.status is Status.UNGRADED:
        sample.remove_sample = True
    record = {"status": verdict.status.value, "reason": verdict.reason, "source": result.source, **result.counts}
    sample.metadata = {**(sample.metadata or {}), "math_gym": record}  # a group's samples may share one dict
    return float(verdict.reward)
