"""Reasoning that the chat template opens, so that the model's reply has no opening tag."""

from math_gym.actions._formats import FORMATS
from math_gym.actions._markers import CLOSERS

_OPEN, _CLOSE = "<think>", "</think>"
# What the prompt ends in, and then the token that closes it with the token that must follow, if one must.
_ENDS = {opener: (closer, "") for opener, closer in CLOSERS.items()} | {
    row.channel + row.channel_body: (row.channel_ends.split()[0], row.next_message) for row in FORMATS if row.channel
}
_WORDS = {token for row in FORMATS if row.is_plain_text for token in row.reasoning.split()}
_TOKENS = tuple(opener for opener in _ENDS if opener not in _WORDS)


def ends_in_reasoning(prompt_text: str) -> bool:
    """Whether a prompt ends in a token with which some family of models opens its reasoning.

    Args:
        prompt_text: The prompt as the chat template renders it.
    """
    return prompt_text.rstrip().endswith(_TOKENS)


def open_reasoning(reply: str, prompt_text: str = "") -> str:
    """The reply as it reads after a prompt that ends in reasoning. With no closing token, all of it is reasoning.

    Args:
        reply: What the model wrote.
        prompt_text: The rendered prompt, or its end. Only the token that closes its last one then ends the reasoning.
            Without it any family's does, and the reasoning lasts until each of those in the reply has occurred.
    """
    if not reply.strip():
        return reply
    prompt_text = prompt_text.rstrip()
    openers = [opener for opener in _ENDS if prompt_text.endswith(opener)] if prompt_text else []
    if not openers and reply.startswith((_OPEN, _CLOSE)):  # as this function and `after_reasoning` write it
        return _OPEN + reply.removeprefix(_OPEN)
    ends = (_ENDS[opener] for opener in openers or _TOKENS)
    start, closer = max((reply.find(closer + following), closer) for closer, following in ends)
    thought, rest = (reply, "") if start < 0 else (reply[:start], _CLOSE + reply[start + len(closer) :])
    return _OPEN + thought.removeprefix(_OPEN).replace(_CLOSE, "</ think>") + rest


def last_opener(reply: str) -> str:
    """The last token in a reply that opens reasoning, which can stand for the prompt of the reply's continuation."""
    return max(_ENDS, key=reply.rfind)


def after_reasoning(text: str) -> str:
    """A reply that says `text`, after a prompt that ends in reasoning."""
    return _CLOSE + text
