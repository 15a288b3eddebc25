"""The client for OpenAI-compatible endpoints, which the runner and the judge share."""

from math_gym.llm._blame import ROUNDS, is_the_models_doing
from math_gym.llm._checks import check, checked_key, checked_url
from math_gym.llm._client import Client, Question
from math_gym.llm._endpoints import Cause, Failure
from math_gym.llm._exchange import Exchange, complete
from math_gym.llm._replies import Reply, text_of, token_counts

__all__ = [
    "ROUNDS",
    "Cause",
    "Client",
    "Exchange",
    "Failure",
    "Question",
    "Reply",
    "check",
    "checked_key",
    "checked_url",
    "complete",
    "is_the_models_doing",
    "text_of",
    "token_counts",
]
