"""Reasoning that the chat template opens, so that the model's reply has no opening tag."""

import re

_OPENERS = (
    r"<(?:seed:|mm:)?think>|<thinking>|<reasoning>|\[THINK]|◁think▷|<\|channel>thought|<\|open\|>think<\|sep\|>"
    r"|<\|START_THINKING\|>|<\|content_thinking\|>|to=self<\|message\|>|<\|channel\|>analysis<\|message\|>"
)
_CLOSER = re.compile(
    r"</(?:seed:|mm:)?think>|</thinking>|</reasoning>|\[/THINK]|◁/think▷|<channel\|>|<\|close\|>think<\|sep\|>"
    r"|<\|END_THINKING\|>|<\|end_message\|>|<\|eom\|>|<\|end\|>"
)
_ENDS_OPEN = re.compile(rf"(?:{_OPENERS})\s*+\Z")


def ends_in_reasoning(prompt_text: str) -> bool:
    """Whether a prompt, as the chat template renders it, ends inside reasoning that it has opened."""
    return _ENDS_OPEN.search(prompt_text) is not None


def open_reasoning(reply: str) -> str:
    """The reply as it reads after a prompt that ends in reasoning.

    Everything up to its first closing tag is reasoning, and all of it is if there is none.
    """
    if not reply.strip():
        return reply
    return "<think>" + _CLOSER.sub("</think>", reply.removeprefix("<think>"), count=1)


def after_reasoning(text: str) -> str:
    """A reply that says `text`, after a prompt that ends in reasoning."""
    return f"</think>{text}"
