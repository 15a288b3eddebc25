"""An episode as token ids, for trainers that generate from ids and learn on exactly what they generated."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from math_gym.actions import (
    ToolCall,
    code_blocks,
    ends_in_reasoning,
    last_opener,
    open_reasoning,
    outside_reasoning,
    parse_action,
)
from math_gym.episode.driver import Driver
from math_gym.episode.messages import CUT_OFF, Message, within_limit
from math_gym.task import Status

# They stand for a reply and for an observation, to find what a chat template puts between the two.
_SAID, _SHOWN = "mathgymsaid", "mathgymshown"


class Transcript:
    """The tokens of one episode. The caller generates, and this plays the turns and adds what the model is shown.

        while not transcript.is_over:
            transcript.add(generate(transcript.ids, max_tokens=transcript.room, stop=transcript.stop_strings))

    Generated tokens are never encoded again. Those after a stop string are dropped, so the generator need not stop.

    Args:
        tokenizer: A Hugging Face tokenizer.
        prompt: The opening messages, or plain text for a model that has no chat template.
        driver: An episode that has begun.
        budget: The most tokens that may follow the prompt, observations included.
        **template: Keywords for the chat template. `tools` is by default the schemas of an episode with tool calls.

    Attributes:
        mask: For each of `response_ids`, 1 if the model generated it, and 0 if it was shown it.
        logprobs: For each of `response_ids`, what `add` was given, or else 0.
        turns: How many replies have been played.
    """

    def __init__(
        self, tokenizer: Any, prompt: str | Sequence[Message], driver: Driver, budget: int, **template: Any
    ) -> None:
        core = driver.core
        has_calls = not core.is_plain and len(core.tool_specs) > 1 and core.max_turns > 1
        self._template = {"tools": core.tool_schemas if has_calls else None} | template
        self._tokenizer, self._budget, self._is_chat = tokenizer, budget, not isinstance(prompt, str)
        self.driver = driver
        self.stop_strings = list(core.stop_strings)
        text = prompt if isinstance(prompt, str) else self._render(prompt)
        self.prompt_ids: list[int] = tokenizer.encode(text, add_special_tokens=not self._is_chat)
        self.response_ids: list[int] = []
        self.mask: list[int] = []
        self.logprobs: list[float] = []
        self.turns = 0
        self._reply_start = 0
        self._is_always_opened = core.source.settings.opens_reasoning
        self._in_reasoning = self._is_always_opened or ends_in_reasoning(text)
        self._opened_by = text

    @property
    def ids(self) -> list[int]:
        """What to generate from."""
        return self.prompt_ids + self.response_ids

    @property
    def room(self) -> int:
        """How many more tokens may be generated."""
        return self._budget - len(self.response_ids)

    @property
    def is_over(self) -> bool:
        """Whether the episode has ended, so that `driver.verdict` is set."""
        return self.driver.verdict is not None

    def add(self, generated: Sequence[int], logprobs: Sequence[float] | None = None) -> None:
        """Take one generation, with the token that ended it, and play it. This blocks while a tool runs."""
        ids = list(generated[: self.room])
        if (eos := self._tokenizer.eos_token_id) in ids:
            del ids[ids.index(eos) + 1 :]
        self._append(ids, 1, logprobs)
        text = self._decode(self.response_ids[self._reply_start :])
        if (end := self._end_of_block(text)) is not None:
            self._play(text[:end], self._length_with(end))
        elif ids and (ids[-1] == eos or (self.room and self._is_special(ids[-1]))):
            self._play(text, len(self.response_ids) - 1, self._decode(ids[-1:]))
        elif not (self.room and any(stop in self._decode(ids) for stop in self.stop_strings)):
            self.turns += 1
            self.driver.play({"content": text, CUT_OFF: "The reply was cut off at the limit of tokens."})
        # What is left is a stop string that ends no Python block. The same reply goes on.

    def _is_special(self, token: int) -> bool:
        """Many models end a turn, or a call, with a token other than the tokenizer's `eos_token`."""
        added = self._tokenizer.added_tokens_decoder.get(token)
        return added is not None and bool(added.special)

    def _end_of_block(self, text: str) -> int | None:
        """Where the first Python block ends, if generation should have stopped for it."""
        if not self.stop_strings or self.driver.core.turns_left <= 1:  # no turn would be left to use its output
            return None
        block = next((each for each in code_blocks(text) if each.is_python), None)
        if block is not None and any(stop in text[max(block.end - len(stop), 0) :] for stop in self.stop_strings):
            return block.end
        return None

    def _length_with(self, characters: int) -> int:
        """The fewest of `response_ids` that hold this much of the reply."""
        reply = self.response_ids[self._reply_start :]
        needed = bisect_left(range(len(reply)), characters, key=lambda count: len(self._decode(reply[:count])))
        return self._reply_start + needed

    def _play(self, text: str, length: int, ending: str = "") -> None:
        """Play a reply that takes up `length` of `response_ids`, before the token `ending` if it has one."""
        driver, runs = self.driver, self.driver.metrics()["tool_calls"]
        read = open_reasoning(text, self._opened_by) if self._in_reasoning else text
        # With `opens_reasoning` set, the environment would take the rest of an answer for reasoning.
        closer = "</think>" if self._is_always_opened and not self._in_reasoning else ""
        following, *_ = driver.play(closer + read)
        self.turns += 1
        calls = [] if self.is_over else parse_action(read, driver.core.tool_specs)
        ran_block = not self.is_over and not calls and driver.metrics()["tool_calls"] > runs
        if ran_block or not ending:
            for each in (self.response_ids, self.mask, self.logprobs):
                del each[length:]
        if self.is_over:
            return
        observation = following[0]["content"]
        if ran_block:
            is_new_line = self._decode(self.response_ids[-1:]).endswith("\n")
            shown = f"{observation}\n" if is_new_line else f"\n{observation}\n"
            before, after = (outside_reasoning(each).count(_SAID) for each in (read, f"{read}\n{_SAID}"))
            self._opened_by = self._opened_by if self._in_reasoning else last_opener(text)
            self._in_reasoning = before == after
        else:
            shown = self._tool_turn(calls, ending) or self._user_turn(observation, ending)
            self._in_reasoning, self._opened_by = self._is_always_opened or ends_in_reasoning(shown), shown
        self._show(shown)

    def _show(self, text: str) -> None:
        ids = self._tokenizer.encode(text, add_special_tokens=False)
        if len(ids) < self.room:
            self._append(ids, 0)
            self._reply_start = len(self.response_ids)
        else:
            self.driver.give_up(Status.UNANSWERED, "The limit of tokens left no room for another turn.")

    def _user_turn(self, observation: str, ending: str) -> str:
        if not self._is_chat:
            return f"\n\n{observation}\n\n"
        said = {"role": "assistant", "content": _SAID}
        between, rest = self._after(said, [{"role": "user", "content": observation}])
        return between.split(ending, 1)[-1] + rest if ending else between + rest

    def _tool_turn(self, calls: Sequence[object], ending: str) -> str | None:
        """The outputs as `tool` messages, if the template has them and the model ended its turn as they need."""
        from jinja2 import TemplateError

        names = [call.name for call in calls if isinstance(call, ToolCall)]
        core = self.driver.core
        outputs = within_limit(core.outputs, core.source.settings.max_output_chars)
        if not (self._is_chat and self._template["tools"] and ending and len(names) == len(calls) == len(outputs) > 0):
            return None
        made, answers = [], []
        for place, (name, output) in enumerate(zip(names, outputs, strict=True)):
            function = {"name": name, "arguments": {"text": _SAID if place == len(names) - 1 else ""}}
            made.append({"id": f"call{place:05}", "type": "function", "function": function})
            answers.append({"role": "tool", "tool_call_id": made[-1]["id"], "name": name, "content": output})
        try:
            between, rest = self._after({"role": "assistant", "content": "", "tool_calls": made}, answers)
        except (TemplateError, TypeError, ValueError):
            return None
        return between.split(ending, 1)[1] + rest if ending in between else None

    def _after(self, said: Message, answers: Sequence[Message]) -> tuple[str, str]:
        """What the template writes from the end of a reply to the first answer's content, and from there on.

        Many templates rewrite earlier turns, so the difference between two renderings would not do.
        """
        opening = [{"role": "user", "content": "?"}, said]
        probe = self._render([*opening, *(answer | {"content": _SHOWN} for answer in answers)]).partition(_SAID)[2]
        if _SHOWN not in probe:
            raise ValueError("The chat template leaves out a reply or what answers it, so an episode has one turn.")
        whole, split = self._render([*opening, *answers]).partition(_SAID)[2], probe.index(_SHOWN)
        return whole[:split], whole[split:]

    def _append(self, ids: Sequence[int], mask: int, logprobs: Sequence[float] | None = None) -> None:
        self.response_ids += ids
        self.mask += [mask] * len(ids)
        self.logprobs += [0.0] * len(ids) if logprobs is None else logprobs[: len(ids)]

    def _render(self, messages: Sequence[Message]) -> str:
        keywords = self._template | {"tokenize": False, "add_generation_prompt": True}
        return str(self._tokenizer.apply_chat_template(list(messages), **keywords))

    def _decode(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=False, clean_up_tokenization_spaces=False))
