"""For OpenRLHF: a reward function. Give this file's path as `--reward.remote_url`.

OpenRLHF loads the file by its path, so its imports are absolute.
"""

import logging
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from math_gym.wrappers._labels import score

__all__ = ["reward_func"]

_LEAST_KEPT = 16
"""With fewer characters of the prompt's end at the start of a query, the match could be chance."""


class _RewardError(BaseException):
    """Not an `Exception`, because OpenRLHF catches those, logs them as information and goes on with no reward."""


def reward_func(
    queries: Sequence[str],
    prompts: Sequence[str],
    labels: Sequence[Any],
    *,
    log_sources: Sequence[str] = (),
    **options: Any,
) -> dict[str, Any]:
    """Score one rollout, as OpenRLHF calls a reward function. Any error stops the job.

    Args:
        queries: A list of one text: the prompt, whose start OpenRLHF may have cut off, and then the response.
        prompts: A list of the whole prompt.
        labels: A list of the row's label: a ticket from `math-gym export`, or a reference answer.
        log_sources: The sources to log `share/<source>` and `reward/<source>` for. OpenRLHF needs the same keys from
            every rollout, so they can't be taken from the rows.
        **options: Keywords of `gym.make` that bear on scoring, such as `judge`.

    Returns:
        The reward as `rewards` and `scores`, and `extra_logs`, with a 0 or 1 for each status and the tools' counts.
    """
    try:
        if not len(queries) == len(prompts) == len(labels) == 1:
            raise ValueError(f"OpenRLHF passes one rollout at a time, but this call has {len(queries)}.")
        if isinstance(log_sources, str):
            raise TypeError(f"log_sources must be a list of sources, such as [{log_sources!r}].")
        result = score(labels[0], prompts[0], _response(queries[0], prompts[0]), **options)
    except Exception as error:
        logging.getLogger("math_gym").exception("A rollout could not be scored.")
        raise _RewardError(f"math_gym could not score a rollout. {type(error).__name__}: {error}") from error
    reward, logs = result.verdict.reward, result.metrics()
    for source in log_sources:
        share = float(source == result.source and not result.is_ungraded)
        logs |= {f"share/{source}": share, f"reward/{source}": share * reward}
    return {"rewards": reward, "scores": reward, "extra_logs": logs}


def _response(query: str, prompt: str) -> str:
    """What follows the longest end of the prompt that the query starts with, so that none of the prompt is graded."""
    if query.startswith(prompt):
        return query[len(prompt) :]
    whole = "".join(character for character, _ in _lasting(prompt))
    opening = list(islice(_lasting(query), len(whole)))
    text = "".join(character for character, _ in opening)
    for kept in range(len(text), min(_LEAST_KEPT, len(whole) or 1) - 1, -1):
        if text[kept - 1] == whole[-1] and whole.endswith(text[:kept]):
            return query[opening[kept - 1][1] :]
    raise ValueError(
        f"The query doesn't start with the end of its prompt, so the response can't be told from it: {query!r:.80}. "
        "Leave more room for prompts in --data.max_len."
    )


def _lasting(text: str) -> Iterator[tuple[str, int]]:
    """The characters that outlast encoding and decoding, each with the index after it.

    A tokenizer may change spaces and normalise Unicode, and a cut inside a character leaves U+FFFD.
    """
    for end, written in enumerate(text, start=1):
        for character in unicodedata.normalize("NFKD", written):
            if not (character.isspace() or character == "\ufffd" or unicodedata.combining(character)):
                yield character, end
