"""TRL's completions as the assistant's messages, with what only the trainer knows of them put back."""

from typing import Any

from math_gym.actions import after_reasoning, ends_in_reasoning, open_reasoning, outside_reasoning
from math_gym.episode.messages import CUT_OFF, Message, assistant_message
from math_gym.wrappers.trl import _internals

Completion = str | list[Message]

_CLOSER = after_reasoning("")
_PROBE = "mathgymprobe"


def said(prompt: Completion, completion: Completion) -> list[Message]:
    """The assistant's messages, for a caller that is not a trainer. There are several if tools were run."""
    messages = _messages(completion)
    if isinstance(prompt, str):
        messages[-1]["content"] = _as_read(messages[-1]["content"], prompt)
    return messages


class Reader:
    """Reads one batch of a trainer's. It knows the chat template, the limit of tokens and the special tokens."""

    def __init__(self, trainer: Any) -> None:
        self._trainer, self._tokenizer = trainer, _internals.tokenizer(trainer)
        self._endings = {*trainer.eos_token_ids, self._tokenizer.pad_token_id}
        self._special = {number for number, token in self._tokenizer.added_tokens_decoder.items() if token.special}
        self._rendered: tuple[Completion, str] = "", ""

    def said(self, prompt: Completion, completion: Completion, ids: list[int]) -> list[Message]:
        *earlier, last = _messages(completion)
        if ids and ids[-1] in self._endings:
            ids = ids[:-1]
        elif len(ids) >= (self._trainer.max_completion_length or len(ids) + 1):
            return [*earlier, last | {CUT_OFF: "The completion was cut off at max_completion_length."}]
        return [*earlier, self._restored(last, self._render(prompt), ids)]

    def _restored(self, message: Message, prompt_text: str, ids: list[int]) -> Message:
        text = _as_read(message["content"], prompt_text)
        has_special = not self._special.isdisjoint(ids)
        if not has_special and (_CLOSER in text or not ends_in_reasoning(prompt_text)):
            return message | {"content": text}
        whole = _as_read(self._tokenizer.decode(ids, clean_up_tokenization_spaces=False), prompt_text)
        if message["content"] == self._tokenizer.decode(ids, skip_special_tokens=True):
            return message | {"content": whole}
        # A parser has taken the reasoning out, or a function around ours has. The tokens show whether it ever ended.
        has_ended = _PROBE in outside_reasoning(f"{whole}\n{_PROBE}")
        return {"reasoning": "It was taken out."} | message if has_ended else assistant_message("")

    def _render(self, prompt: Completion) -> str:
        """A group's prompts are next to each other, so each is rendered once."""
        if isinstance(prompt, str):
            return prompt
        if prompt != self._rendered[0]:
            trainer = self._trainer
            keywords = {"chat_template": trainer.chat_template, **trainer.chat_template_kwargs}
            text = trainer.processing_class.apply_chat_template(
                prompt, tokenize=False, add_generation_prompt=True, **keywords
            )
            self._rendered = prompt, text
        return self._rendered[1]


def _messages(completion: Completion) -> list[Message]:
    if isinstance(completion, str):
        return [assistant_message(completion)]
    own = [assistant_message(each) for each in completion if each.get("role", "assistant") == "assistant"]
    return own or [assistant_message("")]


def _as_read(text: str, prompt_text: str) -> str:
    return open_reasoning(text, prompt_text) if ends_in_reasoning(prompt_text) else text
