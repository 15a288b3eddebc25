"""verl's agent loop for rows from `math-gym export`. Its public name is `math_gym.wrappers.verl.AgentLoop`."""

import asyncio
from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from verl.experimental.agent_loop.agent_loop import AgentLoopOutput
from verl.experimental.agent_loop.single_turn_agent_loop import SingleTurnAgentLoop
from verl.utils.profiler import simple_timer

from math_gym.episode import pool
from math_gym.task import Status
from math_gym.wrappers._labels import check_options
from math_gym.wrappers._tokens import Transcript
from math_gym.wrappers.verl import _options, _scores


class AgentLoop(SingleTurnAgentLoop):  # type: ignore[misc]
    """Plays a row's episode, with its turns, tools and code blocks, and gives verl the reward.

    A row with no ticket gets verl's own single turn, and is scored by the job's reward function.

    Args:
        *args: verl's own.
        keywords: Keywords of `gym.make` that bear on scoring, such as `timeout`. They replace those of the export.
        **kwargs: verl's own.
    """

    def __init__(self, *args: Any, keywords: Mapping[str, Any] | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._keywords = _options(keywords or {})
        check_options(self._keywords)

    async def run(self, sampling_params: dict[str, Any], priority: int = 0, **row: Any) -> Any:
        """Play one rollout, and return verl's `AgentLoopOutput`.

        Args:
            sampling_params: For the server.
            priority: The request's place in the server's queue.
            **row: The row's columns, and its messages as `raw_prompt`.
        """
        if not (ticket := (row.get("extra_info") or {}).get("ticket")):
            return await super().run(sampling_params, priority=priority, **row)
        driver = await asyncio.to_thread(pool.begin, ticket, **self._keywords)
        try:
            arguments = self.tokenizer, list(row["raw_prompt"]), driver, self.response_length
            transcript = await asyncio.to_thread(Transcript, *arguments, **self.apply_chat_template_kwargs)
            if len(transcript.prompt_ids) > self.prompt_length:
                raise ValueError(
                    f"The prompt of task {driver.core.task.id!r} has {len(transcript.prompt_ids):,} tokens, and "
                    f"data.max_prompt_length is {self.prompt_length:,}. Raise it, or the problem would be cut off."
                )
            return await self._play(transcript, sampling_params, int(priority))
        finally:
            pool.end(driver)

    async def _play(self, transcript: Transcript, sampling: dict[str, Any], priority: int) -> Any:
        config, driver = self.rollout_config, transcript.driver
        request_id = f"det-{priority}" if config.full_determinism else uuid4().hex
        # A server with no tokenizer can't look for strings. The transcript then drops what follows a block.
        if transcript.stop_strings and (config.name == "vllm" or not config.skip_tokenizer_init):
            sampling = sampling | {"stop": transcript.stop_strings}
        seconds: dict[str, float] = {}
        replies = []
        while not transcript.is_over:
            with simple_timer("generate_sequences", seconds):
                reply = await self.server_manager.generate(
                    request_id=request_id,
                    prompt_ids=transcript.ids,
                    sampling_params=sampling | {"max_tokens": transcript.room},
                    priority=priority,
                )
            replies.append(reply)
            with simple_timer("tool_calls", seconds):
                if reply.stop_reason in ("abort", "aborted"):
                    await asyncio.to_thread(driver.give_up, Status.UNGRADED, "The server gave up on the request.")
                else:
                    await asyncio.to_thread(transcript.add, reply.token_ids, reply.log_probs or None)
        scores = _scores(driver.verdict) | driver.metrics()
        # verl puts the reward on the last token, so there must be one.
        ids = transcript.response_ids or [self.tokenizer.eos_token_id]
        is_learnt = transcript.response_ids and not scores["ungraded"]
        experts, total = reply.routed_experts, len(transcript.prompt_ids) + len(ids)
        versions = {"min_global_steps": replies[0].extra_fields.get("min_global_steps")}
        return AgentLoopOutput(
            prompt_ids=transcript.prompt_ids,
            response_ids=ids,
            response_mask=transcript.mask if is_learnt else [0] * len(ids),
            response_logprobs=(transcript.logprobs or [0.0]) if sampling.get("logprobs") else None,
            routed_experts=None if experts is None else experts[:total],
            reward_score=scores["score"],
            num_turns=2 * max(transcript.turns, 1),
            metrics=seconds,
            extra_fields=reply.extra_fields | versions | {"reward_extra_info": scores},
        )
