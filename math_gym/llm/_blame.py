"""Whose fault a refused conversation is: the model's, which scores 0, or the endpoint's, which is not scored."""

import json
from dataclasses import replace
from itertools import groupby
from typing import Any

from math_gym.llm._client import Question
from math_gym.llm._endpoints import Failure
from math_gym.llm._exchange import Exchange

ROUNDS = 3
"""How often a request must fail between successes of a harmless one, so that chance is not taken for a cause."""
_PLAIN = {"role", "content"}


async def is_the_models_doing(failure: Failure, question: Question, exchange: Exchange) -> bool:
    """It is if the server takes the conversation without what the model wrote, and refuses it with that."""
    messages = question.messages
    turns = [place for place, message in enumerate(messages) if message["role"] == "assistant"]
    if not (turns and failure.may_be_provoked):
        return False
    opening = messages[: turns[0]]
    emptied = replace(question, messages=opening + _emptied(messages[turns[-1] :], question))
    # A 500 says that the server is at fault, so it must first be seen to take a turn of the same form.
    harmless = emptied if failure.status == 500 else replace(question, messages=opening)
    try:
        for _ in range(ROUNDS):
            if not await exchange.accepts(harmless) or await exchange.accepts(question):
                return False
        if all(message.keys() == _PLAIN for message in messages) or await exchange.accepts(emptied):
            return True
        # The server refuses calls or fields in the form that we send. Was the context full as well?
        return not await exchange.accepts(replace(question, messages=opening + _as_text(messages[turns[0] :])))
    except Failure:
        return False


def _emptied(turn: list[dict[str, Any]], question: Question) -> list[dict[str, Any]]:
    """A turn and its first answer in the same form, with nothing left that the model chose."""
    said: dict[str, Any]
    said, *answers = (
        message | {key: "OK" for key in ("content", "reasoning", "reasoning_content") if message.get(key)}
        for message in turn[:2]
    )
    if calls := said.get("tool_calls"):
        name = question.tools[0]["function"]["name"] if question.tools else "answer"
        said["tool_calls"] = [calls[0] | {"function": {"name": name, "arguments": "{}"}}]
    elif not said.get("content"):
        said["content"] = "OK"
    return [said, *answers]


def _as_text(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Turns that are no shorter, in the form that every server takes."""
    return [
        {"role": "assistant" if is_own else "user", "content": json.dumps(list(group), ensure_ascii=False)}
        for is_own, group in groupby(messages, key=lambda message: message["role"] == "assistant")
    ]
